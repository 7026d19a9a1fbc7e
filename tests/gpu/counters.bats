#!/usr/bin/env bats
# The emulator's counts against Nsight Compute's.

load ../helpers
load ../profile/totals

# ncu_totals PROGRAM: rows like those of profile_totals. Sectors are the cache's own counters. Its
# counters of bank conflicts also count clashes with other traffic, so those are taken as the turns
# of shared memory beyond the ideal, as on Nsight Compute's source page.
ncu_totals() {
    local sectors=l1tex__t_sectors_pipe_lsu_mem_global_op turns=memory_l1_wavefronts_shared
    local used=memory_l2_theoretical_sectors_global_ideal
    ncu --clock-control none --csv --print-units base --log-file "$BATS_TEST_TMPDIR/ncu.csv" \
        --metrics "${sectors}_ld.sum,${sectors}_st.sum,$turns,${turns}_ideal,$used" "$1" || return
    awk -F'","' -v turns=$turns -v used=$used '
        !/^"[0-9]/ { next }
        { name = $5; sub(/\(.*/, "", name); metric = $(NF - 2); value = $NF; gsub(/[",]/, "", value) }
        metric == used { ideal[name] = value }
        metric ~ /^l1tex/ { fetched[name] += value }
        metric == turns { conflicts[name] += value }
        metric == turns "_ideal" { conflicts[name] -= value }
        END { for (name in fetched) print name, ideal[name], fetched[name], conflicts[name] + 0 }' \
        "$BATS_TEST_TMPDIR/ncu.csv"
}

@test "sectors and bank conflicts of ten textbook kernels are within 10% of Nsight Compute's" {
    need_gpu
    command -v ncu || skip "needs ncu"
    cd "$BATS_TEST_TMPDIR"
    nvcc -O2 -arch=native -o textbook "$ROOT/tests/profile/textbook.cu"
    ncu_totals ./textbook >measured || {
        grep -q ERR_NVGPUCTRPERM ncu.csv && skip "this user may not read the GPU's counters"
        cat ncu.csv
        false
    }
    cugrade run --profile --verbose "$ROOT/tests/profile/textbook.cu" | profile_totals >counted
    join <(sort counted) <(sort measured) | tee both
    same "$(wc -l <both)" 10
    same "$(awk 'function apart(a, b) { return a > 1.1 * b || a < 0.9 * b }
                 apart($3, $6) || apart($4, $7)' both)" ""
}
