#!/usr/bin/env bats
# The emulator's counts, and the advice that follows from them.

load helpers
load profile/totals

setup_file() {
    export WASTES=$BATS_FILE_TMPDIR/wastes
    cugrade nvcc -O2 -o "$WASTES" "$ROOT/tests/profile/wastes.cu"
}

# profile MODE: sets $report, and $changes with one line for each piece of advice.
profile() {
    report=$(cugrade run --profile "$WASTES" -- "$1")
    changes=$(sed '1,/^The changes most worth/d' <<<"$report" | tr -s ' \n' ' ' | sed 's/ \([1-3]\. \)/\n\1/g' | sed 1d)
}

# advises MODE WORDS: the first advice opens so, and names the line that is marked for the mode.
advises() {
    local line
    profile "$1"
    contains "${changes%%$'\n'*}" "1. $2"
    line=$(grep -n "// at $1\$" "$ROOT/tests/profile/wastes.cu" | cut -d: -f1)
    [[ -z $line ]] || contains "${changes%%$'\n'*}" "wastes.cu:$line "
}

@test "sectors and bank conflicts of ten textbook kernels are those worked out on paper" {
    local name used fetched conflicts expected
    expected=$(grep '^[a-z]' "$ROOT/tests/profile/textbook.txt" | while read -r name used fetched conflicts; do
        echo "$name $((used)) $((fetched)) $((conflicts))"
    done)
    same "$(wc -l <<<"$expected")" 10
    same "$(cugrade run --profile --verbose "$ROOT/tests/profile/textbook.cu" | profile_totals)" "$expected"
}

@test "a kernel that wastes nothing gets its counts, its occupancy and no advice" {
    profile plain
    contains "$report" "1 launch of 1 kernel; 1048576 bytes to the device in 1 copy, 0 bytes back"
    [[ $report =~ \ [1-9][0-9]?' registers a thread, 0 bytes of shared memory a block: occupancy 100%' ]]
    [[ $report =~ wastes.cu:15\ .*\ 32768\ +32768\ +-\ +-\ +'data[place()] *= 2;' ]]
    contains "$report" "no waste that is worth a change"
    lacks "$report" " ms"
}

@test "each waste within a kernel is named first, with its line" {
    advises strided "Coalesce global accesses. In kernel strided"
    contains "$changes" "8.0 times as many sectors"
    advises rereading "Keep data that is used again close by"
    advises conflicting "Avoid bank conflicts"
    contains "$changes" "32.0 times as many turns"
    advises diverging "Reduce divergence"
    contains "$changes" "different ways 4096 times"
    advises contending "Reduce atomic contention"
    contains "$changes" "131072 times"
    advises indexing "Keep small arrays in registers"
}

@test "so is each waste in how kernels are launched and fed" {
    advises hoarding "Raise the occupancy of hoarding"
    contains "$report" "occupancy 9%, limited by shared memory"
    advises lonely "Give plain more threads"
    advises ragged "Launch plain with a multiple of 32"
    advises launching "Launch fewer kernels"
    advises copying "Copy less often"
    contains "$report" "1200 bytes back in 50 copies"
}

@test "three wastes are ranked by what they cost" {
    profile several
    same "$(cut -d' ' -f1-3 <<<"$changes" | xargs)" "1. Reduce atomic 2. Coalesce global 3. Avoid bank"
}

# example LANGUAGE: the block of docs/profile.md that is in it.
example() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$ROOT/docs/profile.md"
}

@test "the example in docs/profile.md prints what is shown there" {
    [[ $(nvcc --version) == *"release 13.0"* ]] || skip "other compilers make other instructions"
    cd "$BATS_TEST_TMPDIR"
    example cuda >transpose.cu
    same "$(cugrade run --profile transpose.cu | sed 1d)" "$(example text)"
}
