#!/usr/bin/env bats
# tests/layers, on a made-up tree. `make lint` runs it on the real one.

load helpers

setup() {
    local header
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p docs scoreboard grader/{top/inner,left,right,kit,harness,emulator}
    cat >docs/development.md <<'END'
## Before

```
kit/
top/
```

## Layers

```
top/ scoreboard/
left/  right/       a remark about top/
kit/
```
END
    for header in top/top left/left right/right kit/kit harness/{protocol,harness} \
        emulator/{emulator,device}; do
        touch "grader/$header.h"
    done
    touch scoreboard/scoreboard.h
}

# refuses FILE HEADER: the check fails for that one include, which is then taken out again.
refuses() {
    printf '#include <stdio.h>\n#include %s\n' "$2" >"$1"
    run "$ROOT/tests/layers" .
    rm "$1"
    same "$status ${#lines[@]}" '1 1'
    contains "$output" "$1:2: "
}

@test "a folder may include itself, what lies below it, and the system's headers" {
    printf '#include %s\n' '"top/top.h"' '"left/left.h"' '"kit/kit.h"' '"harness/protocol.h"' \
        '<sys/stat.h>' >grader/top/inner/a.c
    printf '#include "%s.h"\n' scoreboard/scoreboard right/right >scoreboard/a.c
    printf '#include "%s.h"\n' harness/harness emulator/emulator kit/kit >grader/harness/a.cpp
    printf '#include "%s.h"\n' emulator/device harness/protocol >grader/emulator/a.c
    run "$ROOT/tests/layers" .
    same "$status:$output" 0:
}

@test "an upward include fails, however it is spelt" {
    refuses grader/left/a.c '"top/top.h"'
    contains "$output" 'left/ may not include top/top.h'
    refuses grader/left/a.h '<top/top.h>'
    refuses grader/left/a.c '"../top/top.h"'
    refuses grader/left/a.c '"grader/top/top.h"'
    refuses grader/kit/a.c '"scoreboard/scoreboard.h"'
}

@test "a sideways include fails" {
    refuses grader/left/a.c '"right/right.h"'
    refuses grader/right/a.c '"left/left.h"'
    refuses scoreboard/a.c '"top/top.h"'
}

@test "the harness, the emulator and the grader see only each other's public headers" {
    refuses grader/top/a.c '"harness/harness.h"'
    refuses grader/top/a.c '"emulator/emulator.h"'
    refuses grader/harness/a.cpp '"emulator/device.h"'
    refuses grader/harness/a.cpp '"left/left.h"'
    refuses grader/emulator/a.c '"harness/harness.h"'
    refuses grader/emulator/a.c '"kit/kit.h"'
}

@test "a folder that has no place in the order fails, and so does a page without the order" {
    mkdir grader/novel
    run "$ROOT/tests/layers" .
    same "$status" 1
    contains "$output" 'grader/novel has no place'

    sed -i 's/^## Layers/## Other/' docs/development.md
    run "$ROOT/tests/layers" .
    same "$status" 1
    contains "$output" 'no fenced block'
}
