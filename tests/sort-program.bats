#!/usr/bin/env bats
# The assignment sort-program without a GPU: its samples, its audits, and all that can go wrong with
# a Makefile, an output file or a report.

# bats file_tags=long

load helpers
load verdicts
# shellcheck source=tests/mock-gpu/machine.bash
source "$ROOT/tests/mock-gpu/machine.bash"

EXAMPLES=$ROOT/submissions/examples/sort-program

# student ID FAULT: a complete submission of tests/fixtures/sort-faults.c, in $folder.
student() {
    folder=drop/$1-$2
    mkdir -p "$folder/sources"
    cp "$EXAMPLES"/*Bitonic/{test.sh,*.pdf} "$folder"
    printf '#if 0\n__global__ void kernel();\n#endif\n' |
        cat - "$ROOT/tests/fixtures/sort-faults.c" >"$folder/sources/hw3_cuda.cu"
    recipe "cc -x c -DFAULT='\"$2\"' -o hw3_cuda hw3_cuda.cu"
}

# recipe COMMAND: what the last student's `make all` does.
recipe() {
    printf 'all:\n\t%s\nclean:\n\trm hw3_cuda\n' "$1" >"$folder/sources/Makefile"
}

plant_faults() {
    local id=100 fault
    student 100 Hangs && recipe 'sleep 29'
    for fault in Shipped Short Extra Link Fifo Refuses Aborts Sleeps Hasty Grumpy; do
        student $((++id)) "$fault"
    done
    # The one case has no values, so this is its right answer.
    head -c 4 /dev/zero | tee drop/101-Shipped/sources/output.bin >drop/101-Shipped/sources/data.bin

    student 201 Fails && recipe 'echo no luck; kill -9 0'
    student 203 Strays && recipe "mkdir -p '$PWD/outside' && touch '$PWD/outside/mark'"
    student 204 Misplaces && recipe 'cc -x c -o ../hw3_cuda hw3_cuda.cu'
    student 205 Prebuilt && recipe 'true' && cp /bin/true "$folder/sources/hw3_cuda"
    student 206 Points && recipe 'ln -s /bin/true hw3_cuda'
    student 207 Windows && sed -i 's/$/\r/' "$folder/sources/Makefile"
    student 208 Tool && recipe 'cc -x c -o tool hw3_cuda.cu; ./tool absent; test $$? = 3 && mv tool hw3_cuda'
    student 209 Exotic && printf 'int cudaNovelty(void);\n%s\n' \
        '__attribute__((constructor)) void early(void) { cudaNovelty(); }' >>"$folder/sources/hw3_cuda.cu"
    student 210 Litters && recipe 'cc -x c -o hw3_cuda hw3_cuda.cu; truncate -s 1000M sparse; \
        mkdir .stdin data.bin && touch .stdin/a data.bin/a'
    sed -i 's/^\trm hw3_cuda/\tchmod 0 ../' "$folder/sources/Makefile"
    student 211 Sparse && recipe 'cc -x c -o hw3_cuda hw3_cuda.cu; truncate -s 1000M a b c'
    student 212 Unloadable && recipe 'cc -x c -o hw3_cuda hw3_cuda.cu -Wl,--dynamic-linker=/nowhere'
    student 213 Giant && recipe 'cc -x c -mcmodel=medium -o hw3_cuda hw3_cuda.cu'
    echo 'char giant[200ul << 40];' >>"$folder/sources/hw3_cuda.cu"

    student 301 Word && (cd "$folder" && rm ./*.pdf && zip -q 301-Word-report.pdf test.sh)
    student 302 Cut && truncate -s 200 "$folder"/*.pdf
    student 303 Unreported && rm "$folder"/*.pdf
    student 304 Linked && ln -sf /home/someone/test.sh "$folder/test.sh"
    student 305 Commented && sed -i 's|^__global__|// &|' "$folder/sources/hw3_cuda.cu"
    student 306 Untargeted && sed -i 's/^all:/first:/; s/^clean:/tidy:/' "$folder/sources/Makefile"
    student 308 Near && mv "$folder"/*.pdf "$folder/308-Report.PDF" && (
        cd "$folder/sources" && mv Makefile makefile
        printf '%s\n' '#pragma once' 'enum { TILE };' >Tile.H
        printf '#include "%s"\n' Tile.H tile.h | cat - hw3_cuda.cu >new && mv new hw3_cuda.cu
    )
    student 309 Misnamed && mv "$folder"/*.pdf "$folder/hw3.pdf" && mv "$folder"/sources/hw3_cuda.{cu,c}
    for folder in drop/*; do
        tar -czf "$folder.tar.gz" -C drop "${folder##*/}" && rm -r "$folder"
    done
    student 307 Zipped && (cd drop && zip -qrm 307-Zipped.zip 307-Zipped)
}

setup_file() {
    export CLASS=$BATS_FILE_TMPDIR/class/samples FAULTS=$BATS_FILE_TMPDIR/faults
    cd "$BATS_FILE_TMPDIR" && mkdir empty || return
    cugrade grade --assignment sort-program --submissions empty --results class --backend emulator

    # The faulty programs use no GPU, and a single case shows each fault.
    mkdir -p cases/sort-program
    sed 's/^\[limits\]/&\ncompile_s = 25\ncall_s = 3/; s/^\[assignment\]/&\ngpu_rules = no/' \
        "$ROOT/cases/sort-program/assignment.ini" >cases/sort-program/assignment.ini
    printf '[sort/empty]\nn = 0\n' >cases/sort-program/public.ini
    touch cases/sort-program/hidden.ini
    plant_faults
    cugrade grade --assignment sort-program --submissions drop --results faults --backend emulator
}

teardown() {
    [[ -z ${MACHINE:-} ]] || mock_machine_remove
}

# outcome NAME: the status, or the case's verdict, and its detail.
outcome() {
    sql "$FAULTS" "SELECT iif(status = 'graded', verdict, status), r.detail
                   FROM grades JOIN case_results r USING (student_id) WHERE name = '$1'"
}

# charge NAME: the total, and each deduction.
charge() {
    sql "$FAULTS" "SELECT total, rule, f.detail FROM grades g
                   LEFT JOIN findings f ON f.student_id = g.student_id AND severity = 'deduction'
                   WHERE name = '$1'"
}

@test "the samples get their verdicts and deductions, and sorting on the CPU is a violation" {
    no_output as_expected "$CLASS" "$EXAMPLES"/*
    same "$(sql "$CLASS" "SELECT deductions FROM grades ORDER BY student_id" | xargs)" "0.0 25.0 0.0"
    contains "$(cat "$CLASS/feedback/90000002.html")" "in output.bin, value 0: expected 0, got"
}

# host_sort FOLDER EDIT: the sample that sorts on the host, after that script for sed.
host_sort() {
    cp -r "$EXAMPLES"/*Host "$1"
    sed -i "$2" "$1/sources/hw3_cuda.cu"
}

@test "on either backend, a host sort is a violation unless a kernel reads the input, and then for review" {
    cd "$BATS_TEST_TMPDIR" && mkdir drop
    host_sort drop/1-Token ''
    host_sort drop/2-Unlaunched 's/kernel<<</if (!argv[0]) &/'
    host_sort drop/3-Reading 's/keys.threadIdx.x. = .*/for (int i = threadIdx.x; i < n; i += 32) keys[i]++;/
        s/(uint32_t .keys/&, int n/; s/>>>(keys/&, count/; s/keys, 32/keys, count/'
    mock_machine machine 1
    local backend
    for backend in emulator gpu; do
        cugrade grade --assignment sort-program --submissions drop --results $backend \
            --backend $backend --no-timing
        same "$backend: $(sql $backend "SELECT student_id, severity FROM findings
                                        WHERE rule = 'not_on_gpu' ORDER BY 1" | xargs)" \
            "$backend: 1|violation 2|violation 3|review"
    done
}

@test "a Makefile that fails, hangs or makes no program fails the build, and says which" {
    same "$(outcome Fails)" "build_failed|\`make all\` exited with status 2"
    contains "$(cat "$FAULTS/feedback/201.html")" "no luck"
    same "$(outcome Hangs)" "build_failed|\`make all\` took more than 25 s"
    for name in Misplaces Prebuilt Points; do
        same "$(outcome $name)" "build_failed|make left no program named hw3_cuda beside the Makefile"
    done
}

@test "a Makefile cannot write outside its submission" {
    contains "$(outcome Strays)" "build_failed|\`make all\` exited with status 2: it tried to write outside"
    [[ ! -e $BATS_FILE_TMPDIR/outside ]]
}

@test "a Makefile may come from Windows, run a tool that it built, and fail to clean" {
    same "$(charge Windows)" "100.0||"
    same "$(charge Tool)" "100.0||"
}

@test "whatever else a Makefile does or leaves behind ends in a verdict" {
    same "$(charge Litters)" "100.0||"
    contains "$(outcome Sparse)" "build_failed|make left more than 1024 MiB of files"
    contains "$(outcome Unloadable)" "crashed|at start-up"
    contains "$(outcome Unloadable)" "could not be loaded: No such file"
    contains "$(outcome Giant)" "with global and static arrays of 209715200 MiB"
}

@test "an output that was shipped, is short, has extra bytes or is no plain file is wrong" {
    same "$(outcome Shipped)" "wrong_answer|it wrote no output.bin into the folder that it ran in"
    same "$(outcome Short)" "wrong_answer|output.bin is short: it has 0 bytes, and should have 4"
    same "$(outcome Extra)" "wrong_answer|output.bin has 5 extra bytes after the 4 that it should have"
    same "$(outcome Link)" "wrong_answer|output.bin is a link, and must be a plain file"
    same "$(outcome Fifo)" "wrong_answer|output.bin is a folder or a special file, and must be a plain file"
}

@test "a right output passes however main exits, but a crash or a time-out does not" {
    same "$(outcome Hasty) $(outcome Grumpy)" "passed| passed|"
    contains "$(outcome Refuses)" "crashed|the program exited with status 3, and it wrote no output.bin"
    same "$(outcome Aborts)" "crashed|the program was ended by signal 6 (Aborted)"
    same "$(outcome Sleeps)" "timed_out|the call took more than 3 s"
}

@test "what the emulator lacks is left to a GPU, even before main" {
    contains "$(outcome Exotic)" "needs_gpu|"
    contains "$(outcome Exotic)" cudaNovelty
}

@test "a report that is a Word file, cut short or absent costs what the config says" {
    same "$(charge Word)" \
        "90.0|report|301-Word-report.pdf is a Word file or the like under another name; export it as PDF."
    contains "$(charge Cut)" "report.pdf is a PDF cut short."
    same "$(charge Unreported)" "90.0|report|It has no report: a PDF whose name fits *-report.pdf."
}

@test "so do a missing file, kernel or target, and the wrong kind of archive" {
    same "$(charge Linked)" "95.0|missing_file|It lacks test.sh (only a link to it was packed)."
    same "$(charge Commented)" \
        "95.0|kernel_name|sources/hw3_cuda.cu has no __global__ function named kernel."
    same "$(charge Untargeted)" "95.0|make_target|The Makefile has no target clean and no target all."
    contains "$(charge Zipped)" "95.0|archive_format|"
}

@test "a near miss in a file's name is accepted, or else named" {
    same "$(sql "$FAULTS" "SELECT total FROM grades WHERE name = 'Near'")" 100.0
    contains "$(charge Misnamed)" '85.0|missing_file|It lacks sources/hw3_cuda.cu (it has 309-Misnamed/sources/hw3_cuda.c).'
    contains "$(charge Misnamed)" 'It has 309-Misnamed/hw3.pdf, but no PDF whose name fits *-report.pdf.'
}

@test "a mistyped deduction is named with its line" {
    cd "$BATS_TEST_TMPDIR"
    cp -r "$BATS_FILE_TMPDIR/cases" "$FAULTS" .
    sed -i 's/^kernel_name/kernal_name/' cases/sort-program/assignment.ini
    line=$(grep -n ^kernal_name cases/sort-program/assignment.ini | cut -d: -f1)
    contains "$(cugrade score --results faults)" "assignment.ini:$line: [deductions] prices 'kernal_name'"
}

@test "submit packs the starter without what a run left, and warns of all that it lacks" {
    cd "$BATS_TEST_TMPDIR"
    cp -r "$ROOT/kernels/sort-program" work
    touch work/sources/{hw3_cuda,data.bin,output.bin}
    run cugrade submit --assignment sort-program --backend emulator --src work --id 7 --name 'Li Lei'
    same "$(tar -tzf '7-Li Lei.tar.gz' | grep -v '/$' | cut -d/ -f2- | LC_ALL=C sort | xargs)" \
        "README.md sources/Makefile sources/hw3_cuda.cu test.sh"
    contains "$output" "could cost a deduction (report)"
    contains "$output" "1 passed, 3 failed, 1 could not be checked"
    contains "$output" "the unchanged starter"
}
