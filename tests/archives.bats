#!/usr/bin/env bats
# Archives as students really send them, and as they should not.

load helpers
load configure

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p hw/src
    printf '#include "../tester/utils.h"\n' >hw/src/kernels.cu
}

unpack() {
    rm -rf out
    run cugrade unpack "$@" out
}

# accepted UPLOAD [PATH]: its source is found there, and is what the student wrote.
accepted() {
    local path=out/${2:-hw/src/kernels.cu}
    unpack "$1"
    same "${lines[0]}" "source: $path"
    cmp "$path" hw/src/kernels.cu
}

# rejected UPLOAD WORDS
rejected() {
    unpack "$1"
    contains "$output" "$2"
    same "$status" 1
}

unpacked() {
    (cd out && find . ! -type d | LC_ALL=C sort | cut -c3- | paste -sd ' ')
}

@test "the content decides the format, whatever the name says" {
    zip -qr - hw >zip.tar.gz
    tar -cf plain.tar.gz hw
    tar -cJf xz.tar.gz hw
    tar -cz hw | gzip >twice.tar.gz.gz
    for name in HW.TAR.GZ hw.tgz hw.zip hw; do tar -czf "named-$name" hw; done
    for name in *.tar.gz twice* named-*; do
        accepted "$name"
        contains "$output" "format: not a gzipped tar named .tar.gz"
    done
}

@test "a number that Canvas or a browser adds is no wrong format" {
    for name in hw.tar.gz hw-1.tar.gz hw.tar-1.gz "hw.tar (2).gz"; do
        tar -czf "$name" hw
        accepted "$name"
        lacks "$output" format
    done
}

@test "an owner id past 2,097,151 is no obstacle" {
    for format in gnu posix; do
        tar -czf hw.tar.gz --format=$format --owner=s:1234567890 --group=s:3000000 hw
        accepted hw.tar.gz
    done
}

@test "a bare source file is taken, under any name" {
    cp hw/src/kernels.cu mine.cu
    cp mine.cu "1-李雷 \$(x).cu"
    cp mine.cu hw.tar.gz
    gzip -k mine.cu
    accepted mine.cu mine.cu
    for name in 1-*.cu hw.tar.gz mine.cu.gz; do accepted "$name" submission.cu; done
}

@test "wrapper folders may be many or none, and clutter is not even written" {
    tar -czf none.tar.gz -C hw .
    accepted none.tar.gz src/kernels.cu
    mkdir -p a/b __MACOSX/a hw/{.git,src/.ipynb_checkpoints}
    for junk in __MACOSX/a/kernels.cu hw/{.git/HEAD,.DS_Store} \
        hw/src/{._kernels.cu,kernels.o,kernels.cu~,.ipynb_checkpoints/kernels.cu}; do
        echo junk >"$junk"
    done
    cp -r hw a/b/
    zip -qr many.zip a __MACOSX
    accepted many.zip a/b/hw/src/kernels.cu
    same "$(unpacked)" a/b/hw/src/kernels.cu
}

@test "two different candidates are refused by name, unless one is in the standard place" {
    mkdir hw/old
    echo old >hw/old/kernels.cu
    tar -czf hw.tar.gz hw
    accepted hw.tar.gz
    mv hw/src hw/new
    tar -czf hw.tar.gz hw
    rejected hw.tar.gz "both 'hw/new/kernels.cu' and 'hw/old/kernels.cu'"
}

@test "bytes arrive as they were sent: CRLF, a BOM, GBK comments, and Chinese names either way" {
    printf '\xef\xbb\xbf// \xd7\xf7\xd2\xb5\r\n#include <vector>\r\n' >hw/src/kernels.cu
    cp -r hw 作业
    zip -qr utf8.zip 作业
    tar -czf utf8.tar.gz --format=posix 作业
    accepted utf8.zip 作业/src/kernels.cu
    accepted utf8.tar.gz 作业/src/kernels.cu

    gbk=$(printf '\xd7\xf7\xd2\xb5')
    cp -r hw "$gbk"
    LC_ALL=C zip -qr gbk.zip "$gbk"
    unpack gbk.zip
    same "$status" 0
    cmp "out/$gbk/src/kernels.cu" hw/src/kernels.cu
}

@test "a zip with Windows's backslashes has folders all the same" {
    cp hw/src/kernels.cu 'hw\src\kernels.cu'
    zip -q hw.zip ./hw?src*
    accepted hw.zip
}

@test "an archive inside an archive is opened, but not one inside that" {
    tar -czf inner.tar.gz hw
    zip -q outer.zip inner.tar.gz
    accepted outer.zip
    tar -czf third.tar.gz outer.zip
    rejected third.tar.gz "there is no src/kernels.cu"
}

@test "a link to a file in the archive becomes that file; no other link or special file is made" {
    echo secret >secret
    mv hw/src/kernels.cu hw/real.txt
    ln -s ../real.txt hw/src/kernels.cu
    ln hw/real.txt hw/same.txt
    ln -s "$PWD/secret" hw/absolute
    ln -s ../../secret hw/relative
    ln -s loop hw/loop
    mkfifo hw/pipe
    install -m 4755 /dev/null hw/test.sh
    tar -czf hw.tar.gz --sort=name hw
    accepted hw.tar.gz
    contains "$output" "link: hw/absolute"
    same "$(unpacked)" "hw/real.txt hw/same.txt hw/src/kernels.cu hw/test.sh"
    same "$(find out ! -type d \( ! -type f -o -links +1 -o -perm /7000 \))" ""
    same "$(find out -type f -perm /100)" out/hw/test.sh
}

@test "a source that is a link to the student's own disk is refused as that" {
    ln -sf /home/student/kernels.cu hw/src/kernels.cu
    tar -czf hw.tar.gz hw
    rejected hw.tar.gz "'hw/src/kernels.cu' is only a link"
}

@test "no path leads outside, even without the sandbox" {
    mkdir outside
    ln -s "$PWD/outside" door
    touch x
    tar -cf hw.tar hw door
    for path in door/through ../climbed "$PWD/outside/absolute"; do
        tar -rPf hw.tar --transform "s|^x$|$path|" x
    done
    unpack --no-sandbox hw.tar
    same "$status" 0
    same "$(find . -name through -o -name climbed -o -name absolute | grep -vc '^./out/')" 0
}

@test "a small archive of gigabytes is refused before it is written" {
    truncate -s 8G hw/zeros
    tar -cSzf hw.tar.gz hw
    rejected hw.tar.gz "it unpacks to more than 1024 MiB"
    [[ ! -e out/hw/zeros ]]
}

@test "each limit is named when it is passed, and clutter does not count towards the files" {
    configure '[limits]' 'archive_mib = 1' 'unpacked_mib = 2' 'files = 20'
    mkdir hw/.git
    touch hw/.git/{1..40}
    tar -czf hw.tar.gz hw
    accepted hw.tar.gz
    touch hw/{1..20}
    tar -czf hw.tar.gz hw
    rejected hw.tar.gz "it holds more than 20 files"
    seq 400000 >big.cu
    rejected big.cu "it is larger than 1 MiB"
    gzip big.cu
    rejected big.cu.gz "it unpacks to more than 2 MiB"
    truncate -s 900K part
    for copy in 1 2 3; do ln -s part "copy$copy"; done
    tar -czf links.tar.gz part copy?
    rejected links.tar.gz "it unpacks to more than 2 MiB"
}

@test "what cannot be unpacked is refused with its cause" {
    : >empty.tar.gz
    rejected empty.tar.gz "it is empty"
    echo '%PDF-1.7' >report.tar.gz
    rejected report.tar.gz "is a PDF"
    echo '<!DOCTYPE html>' >page.tar.gz
    rejected page.tar.gz "is a web page"
    zip -qr -P word locked.zip hw
    rejected locked.zip "protected by a password"
    seq 100000 >hw/numbers
    tar -czf cut.tar.gz hw
    truncate -s -5000 cut.tar.gz
    rejected cut.tar.gz "damaged or cut short"
}

@test "a full disk is the machine's fault and no rejection" {
    head -c 100000 /dev/zero >hw/data
    tar -czf hw.tar.gz hw
    accepted hw.tar.gz
    mkdir small
    run bwrap --dev-bind / / --size 16384 --tmpfs "$PWD/small" \
        "$BUILD/cugrade" unpack --cache "$BUILD/cache" --no-sandbox hw.tar.gz small/out
    contains "$output" "No space left on device"
    same "$status" 2
}

@test "awkward uploads each get their own result when a class is graded" {
    mkdir drop
    printf '\xef\xbb\xbf#error reached the compiler // \xd7\xf7\xd2\xb5\r\n' >hw/src/kernels.cu
    touch hw/src/{._kernels.cu,kernels.o}
    zip -qr - hw >"drop/1001-李雷.tar-1.gz"
    : >drop/1002-Empty.tar.gz
    mkdir -p drop/1003-Twice/{a,b}
    for place in a b; do echo "// $place" >drop/1003-Twice/$place/kernels.cu; done
    truncate -s 8G hw/zeros
    tar -cSzf drop/1004-Huge.tar.gz hw
    printf 'ID;Name\r\n1001;李雷\r\n1002;Empty\r\n1003;Twice\r\n1004;Huge\r\n1005;Absent\r\n' >roster.csv
    cugrade grade --backend emulator --submissions drop --roster roster.csv --results results
    same "$(sql results "SELECT student_id, status FROM grades ORDER BY 1" | paste -sd ' ')" \
        "1001|build_failed 1002|rejected 1003|rejected 1004|rejected 1005|missing"
    contains "$(<results/feedback/1001.html)" "reached the compiler"
    contains "$(<results/feedback/1003.html)" "b/kernels.cu"
    same "$(sql results "SELECT student_id FROM findings WHERE rule = 'archive_format'")" 1001
}
