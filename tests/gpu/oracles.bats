#!/usr/bin/env bats
# The generators, oracles and checkers of reference/ against PyTorch, on every case. Python runs
# once, because importing torch takes longer than the checks.

load ../helpers

setup_file() {
    export REPORT=$BATS_FILE_TMPDIR/report
    python3 -c 'import importlib.util as u; exit(not u.find_spec("torch"))' || return 0
    local problem
    for problem in kth attention; do
        cc -std=gnu17 -D_GNU_SOURCE -O3 -ffp-contract=off -fPIC -shared -I"$ROOT/grader" \
            "$ROOT/reference/$problem"/*.c "$ROOT"/grader/kit/*.c -lm -lpthread \
            -o "$BATS_FILE_TMPDIR/$problem.so"
    done
    python3 "$ROOT/tests/gpu/oracles.py" "$BATS_FILE_TMPDIR" \
        "$ROOT"/cases/kth-attention/{public,hidden}.ini "$ROOT/tests/course/cases/attention-half/public.ini" >"$REPORT"
}

setup() {
    [[ -e $REPORT ]] || skip "needs PyTorch"
}

# all_agree PROBLEM
all_agree() {
    same "$(grep "^$1/" "$REPORT" | grep -v ': agrees$')" ""
    same "$(grep "^$1/" "$REPORT" | grep -vc /half-)" \
        "$(cat "$ROOT"/cases/kth-attention/{public,hidden}.ini | grep -c "^\[$1/")"
}

@test "kth's checker accepts torch.kthvalue, and neither number next to it" {
    all_agree kth
}

@test "attention's oracle and variations match float64 SDPA; float32 passes and fp16 does not" {
    all_agree attention
}

@test "in half they match too; PyTorch's half passes and 8-bit inputs do not" {
    same "$(grep -c '^attention/half-.*: agrees$' "$REPORT")" \
        "$(grep -c '^\[' "$ROOT/tests/course/cases/attention-half/public.ini")"
}
