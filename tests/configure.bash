# configure LINE...: makes the current folder a course whose kth-attention has only these settings.
configure() {
    mkdir -p cases
    cp -r "$ROOT/cases/kth-attention" cases/
    printf '%s\n' '[assignment]' 'title = HW3' '[problem kth]' '[problem attention]' "$@" \
        >cases/kth-attention/assignment.ini
}
