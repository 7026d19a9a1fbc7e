# hand_in_real_class FOLDER: a submission for each line of students.txt.
hand_in_real_class() {
    local number=0 sample kth kth_fails attention attention_fails traits folder
    while read -r sample kth kth_fails attention attention_fails traits; do
        folder=$1/$((92000000 + ++number))-Sample
        mkdir -p "$folder"
        cp -r "$EXAMPLES"/*"Sample $sample"/src "$folder"
        cp "$PROGRAMS/instances.cuh" "$folder/src"
        mv "$folder/src/kernels.cu" "$folder/src/original.cuh"
        printf '#define %s\n' "NUMBER $number" "KTH $kth" "KTH_FAILS $kth_fails" \
            "ATTENTION $attention" "ATTENTION_FAILS $attention_fails" "TRAITS \"$traits\"" |
            cat - "$ROOT/bench/real-class/flawed.cuh" >"$folder/src/kernels.cu"
    done < <(grep -v '^#' "$ROOT/bench/real-class/students.txt")
}
