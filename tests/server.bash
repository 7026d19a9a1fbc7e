# A server on loopback, for the course in the current folder. Load this after helpers, and call
# stop_server in teardown.

# start_server OPTION...: sets URL and SERVER, its process. The variable PORT chooses the port.
start_server() {
    launch_server "$BUILD/cugrade" serve --cache "$BUILD/cache" --port "${PORT:-0}" "$@"
}

# launch_server COMMAND...: the same with any command that starts one.
launch_server() {
    local deadline=$((SECONDS + 120))
    : >server.log
    "$@" >>server.log 2>&1 3>&- &
    SERVER=$!
    until grep -q '^Serving on port' server.log; do
        if ! kill -0 "$SERVER" 2>/dev/null || ((SECONDS > deadline)); then
            cat server.log >&2
            return 1
        fi
        sleep 0.05
    done
    URL=http://127.0.0.1:$(sed -n 's/^Serving on port \([0-9]*\).*/\1/p' server.log)
}

# stop_server [SIGNAL]: after TERM, fails unless the server ends cleanly.
stop_server() {
    local process=${SERVER:-}
    SERVER=
    [[ $process ]] || return 0
    kill "-${1:-TERM}" "$process"
    wait "$process" || [[ ${1:-} == KILL ]]
}

# link_of ID [OPTION...]
link_of() {
    "$BUILD/cugrade" links --cache "$BUILD/cache" "$@" | sed -n '2s/.*,//p'
}

# token_of ID: the first that they had. The variable RESULTS is as the server has it.
token_of() {
    [[ -s token-$1 ]] || link_of "$1" --results "${RESULTS:-}" | sed 's,.*/,,' >"token-$1"
    cat "token-$1"
}

# visit ID PATH [CURL_OPTION...]: as that person's browser, or with the id `nobody` as a stranger's.
# Prints the status on a line, and then the page.
visit() {
    local cookie=() page=page-$BASHPID
    [[ $1 == nobody ]] || cookie=(--cookie "cugrade=$(token_of "$1")")
    curl --silent --noproxy '*' --max-time 60 --path-as-is --output "$page" \
        --write-out '%{http_code}\n' "${cookie[@]}" "${@:3}" "$URL$2"
    [[ ! -e $page ]] || cat "$page"
    rm -f "$page"
}

form_key_of() {
    visit "$1" / | sed -n 's/.*name="form_key" value="\([^"]*\)".*/\1/p' | head -n 1
}

# send ID ASSIGNMENT FILE: uploads it as `make submit` does. Prints the status, and then the receipt's
# number or the refusal.
send() {
    local page=page-$BASHPID
    curl --silent --noproxy '*' --max-time 60 --header "Authorization: Bearer $(token_of "$1")" \
        --header 'Accept: text/plain' --form "upload=@$3" --output "$page" \
        --write-out '%{http_code} %{redirect_url}' "$URL/a/$2/uploads" | sed 's,http.*/,,'
    [[ ! -e $page ]] || cat "$page"
    rm -f "$page"
}

# eventually COMMAND...: returns once that succeeds, and fails after three minutes.
eventually() {
    local deadline=$((SECONDS + 180))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || {
            "$@"
            return
        }
        sleep 0.2
    done
}
