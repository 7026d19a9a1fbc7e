# A student's machine: no root, no checkout, and none of the libraries that cugrade is built on.

# as_student FOLDER COMMAND...: runs the command in FOLDER, which is all that there is under /tmp.
as_student() {
    local file hidden=() user=()
    for file in /usr/include/{sqlite3,archive,archive_entry,seccomp,ini,csv,sodium}.h /usr/bin/bwrap \
        /usr/lib{,64,/*-linux-gnu}/lib{sqlite3,archive,seccomp,inih,csv,sodium}.{a,so.*}; do
        [[ -f $file && ! -L $file ]] && hidden+=(--ro-bind /dev/null "$file")
    done
    if ((EUID == 0)); then
        chown -R 65534 "$1"
        user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    fi
    bwrap --dev-bind / / "${hidden[@]}" --tmpfs "$ROOT" --perms 1777 --tmpfs /tmp \
        --bind "$1" "/tmp/Li's work, new" --chdir "/tmp/Li's work, new" \
        "${user[@]}" env -i PATH="$(dirname "$(command -v nvcc)"):/usr/bin:/bin" "${@:2}"
}
