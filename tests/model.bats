#!/usr/bin/env bats
# A quick share of `make test-model`.

load helpers

@test "random sequences of events give the model's grades, and keep the seven rules" {
    XDG_CACHE_HOME=$BUILD/xdg-cache run "$BUILD/model-test" 1 60 1
    [[ $status == 0 && $output == "60 of 60 sequences passed." ]]
}

@test "the faults that the model test must find can still be put back" {
    "$ROOT/tests/model/faults.sh" --check
}
