#!/usr/bin/env bats
# cugrade doctor, on this machine and on ones that lack something.

load helpers
load mock-gpu/machine
load stand-ins

@test "a machine that passes the other tests has nothing broken" {
    ulimit -t 36000
    run cugrade doctor
    same "$status" 0
    contains "$output" 'no      ulimit              this shell limits CPU time to 36000 s'
    contains "$output" 'CUDA libraries'
    for subject in nvcc 'host compiler' SQLite sandbox 'temporary files'; do
        contains "$output" "ok      $subject"
    done
    if has_gpu; then
        contains "$output" "can run and time every case"
    else
        contains "$output" "no      GPU"
        contains "$output" "in the emulator"
    fi
}

# bats test_tags=long
@test "a GPU counts only if it runs a kernel" {
    mock_machine "$BATS_TEST_TMPDIR/machine" 2
    echo 1 >"$MACHINE/exclusive-0"
    run cugrade doctor
    contains "$output" "ok      GPU                 2 x Mock GPU 0, compute capability 8.0, in exclusive-process mode"
    contains "$output" "can run and time every case"
    echo 1 >"$MACHINE/lost-0"
    run cugrade doctor
    same "$status" 1
    contains "$output" "BROKEN  GPU"
    mock_machine_remove
}

@test "without nvcc it says where to get one, and still looks at the sandbox" {
    CUGRADE_NVCC=/no/nvcc run cugrade doctor
    same "$status" 1
    contains "$output" "BROKEN  nvcc"
    contains "$output" "nvidia-cuda-toolkit"
    contains "$output" "ok      sandbox"
}

@test "a host compiler that nvcc refuses is quoted, even under a parent that ignores SIGCHLD" {
    fake nvcc "case \$1 in --*) exec '$(command -v nvcc)' \"\$@\" ;; esac
               echo 'unsupported GNU version'; exit 1"
    run env --ignore-signal=CHLD "$BUILD/cugrade" doctor --cache "$BUILD/cache"
    same "$status" 1
    contains "$output" "BROKEN  host compiler"
    contains "$output" "unsupported GNU version"
}

@test "an nvcc that fails only on the standard headers, as 11.5 does with gcc 11, is found" {
    echo "#error parameter packs not expanded with '...'" >"$BATS_TEST_TMPDIR/functional"
    fake nvcc "[ \$1 != --version ] || exec echo 'Cuda compilation tools, release 11.5, V11.5.119'
               exec '$(command -v nvcc)' -I'$BATS_TEST_TMPDIR' \"\$@\""
    run cugrade doctor
    same "$status" 1
    contains "${output#*BROKEN  host compiler}" "parameter packs not expanded"
    contains "$output" "Install CUDA 12"
}

# bats test_tags=long
@test "a host compiler that is another in the sandbox is found" {
    fake gcc "exec '$(command -v gcc)' \${CHOSEN:+-w -D__VERSION__='\"99\"'} \"\$@\""
    CHOSEN=yes run cugrade doctor
    same "$status" 1
    contains "${output#*BROKEN  sandbox}" "in it, and 99 outside"
}

@test "a sandbox that cannot start is quoted, with a remedy" {
    fake bwrap 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1'
    CUGRADE_NVCC=/no/nvcc run cugrade doctor
    contains "$output" "BROKEN  sandbox"
    contains "${output#*BROKEN  sandbox}" "setting up uid map"
    contains "${output#*BROKEN  sandbox}" "to mend it:"
}

@test "a small disk for temporary files is named" {
    run bwrap --dev-bind / / --size 1048576 --tmpfs "$BATS_TEST_TMPDIR" \
        env TMPDIR="$BATS_TEST_TMPDIR" CUGRADE_NVCC=/no/nvcc "$BUILD/cugrade" doctor --cache "$BUILD/cache"
    contains "$output" "BROKEN  temporary files"
    contains "$output" "Set TMPDIR"
}

@test "AppArmor's limit on user namespaces is told from the kernel's own" {
    local kernel=$BATS_TEST_TMPDIR/kernel real_bwrap
    real_bwrap=$(command -v bwrap)
    fake bwrap 'exit 1'
    remedy() {
        rm -rf "$kernel" && mkdir "$kernel" && echo "$2" >"$kernel/$1"
        CUGRADE_NVCC=/no/nvcc "$real_bwrap" --dev-bind / / --ro-bind "$kernel" /proc/sys/kernel \
            "$BUILD/cugrade" doctor --cache "$BUILD/cache"
    }
    contains "$(remedy apparmor_restrict_unprivileged_userns 1)" "apparmor_parser -r"
    contains "$(remedy unprivileged_userns_clone 0)" "sysctl kernel.unprivileged_userns_clone=1"
    contains "$(remedy apparmor_restrict_unprivileged_userns 0)" "a container or a chroot"
}
