# A machine with mock GPUs, on which cugrade takes all the paths that it takes with real ones while
# the emulator runs the kernels. `make mock-gpu` builds it. Load this after helpers.

# mock_machine FOLDER CARDS: from now on, programs see that many cards. A number written to one of
# these files in $MACHINE changes card N at once, in sandboxes too:
#   lost-N    1: every copy and every wait fails
#   slow-N    every copy and every wait takes this many milliseconds longer
#   busy-N    another program uses this percentage of it
#   model-N   it is a "Mock GPU" of this number, and not 0
#   exclusive-N   1: it refuses a second process. A test that locks this file is the first
#   full-N    1: the grader's own context gets no memory
#   unshared-N    1: runners cannot map that memory
#   stolen-N  the gate is kept off the card for this many milliseconds
mock_machine() {
    local card
    mkdir -p "$1"
    MACHINE=$(realpath "$1")
    cp "$BUILD/mock-gpu/driver.so" "$MACHINE/libcuda.so.1"
    ln -sf libcuda.so.1 "$MACHINE/libnvidia-ml.so.1"
    # Turns are taken by UUID, and tests that run side by side must not wait for each other.
    for ((card = 0; card < $2; card++)); do
        stat -c %i "$MACHINE" >"$MACHINE/serial-$card"
    done
    unset CUDA_VISIBLE_DEVICES
    export MACHINE LD_LIBRARY_PATH=$MACHINE CUGRADE_NVCC=$BUILD/mock-gpu/bin/nvcc
}

# mock_mig: divides card 0 by MIG. This user has instance 7, and a neighbour 3. Run commands by way
# of the array WITH_MIG, which gives them the driver's nodes.
mock_mig() {
    local instance node driver=$MACHINE/proc-0/nvidia
    echo 7 >"$MACHINE/mig-0"
    for instance in 3 7; do
        mkdir -p "$driver/capabilities/gpu0/mig/gi$instance/ci0"
        printf 'DeviceFileMinor: %s\nDeviceFileMode: 292\nDeviceFileModify: 1\n' "${instance}1" \
            >"$driver/capabilities/gpu0/mig/gi$instance/access"
        printf 'DeviceFileMinor: %s\nDeviceFileMode: 292\nDeviceFileModify: 1\n' "${instance}2" \
            >"$driver/capabilities/gpu0/mig/gi$instance/ci0/access"
    done
    touch "$driver/mock"
    WITH_MIG=(bwrap --dev-bind / / --dev /dev)
    for node in nvidia0 nvidia-caps/nvidia-cap{1,2,31,32,71,72}; do
        WITH_MIG+=(--dev-bind /dev/null "/dev/$node")
    done
}

# Removes the files in /tmp by which the cards were shared.
mock_machine_remove() {
    local uuid
    for uuid in $(LD_LIBRARY_PATH=$MACHINE "${WITH_MIG[@]}" "$BUILD/cugrade" probe | cut -f 1); do
        rm -f "/tmp/cugrade-$uuid".*
    done
}

# mock_course: makes the current folder a course with the tiny assignment `twice`.
mock_course() {
    cp -r "$ROOT/tests/mock-gpu/course/." .
}

# mock_student FOLDER ID KIND: hands in a solution. Those of one kind are compiled only once.
mock_student() {
    local first
    case $3 in
    Good) first='' ;;
    Slow) first='#define PAUSE_MS 40' ;;
    Crash) first='#define FIRST if (n > 100) abort()' ;;
    Wrong) first='#define FIRST if (n < 10) return' ;;
    Typo) first='#error a typo' ;;
    esac
    mkdir -p "$1"
    echo "$first" | cat - "$ROOT/tests/mock-gpu/course/reference/twice/staff/kernels.cu" \
        >"$1/$2-Sample $3.cu"
}
