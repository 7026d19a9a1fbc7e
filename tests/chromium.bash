# One headless Chromium for all tests of a file, driven through its DevTools pipe, so that keys,
# clicks and Back are the browser's own.

chromium_path() {
    command -v chromium || command -v chromium-browser || command -v google-chrome
}

# For setup_file.
chromium_start() {
    export BROWSER=$BATS_FILE_TMPDIR/chromium
    mkdir "$BROWSER"
    mkfifo "$BROWSER"/{in,out}
    # The pipes are open before anything is sent, or that would be lost.
    {
        HOME=$BROWSER setsid "$(chromium_path)" --headless --no-sandbox --disable-gpu \
            --disable-background-networking \
            --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --no-proxy-server \
            --disable-smooth-scrolling --user-data-dir="$BROWSER/profile" --remote-debugging-pipe \
            about:blank >/dev/null 2>&1 &
    } 3<>"$BROWSER/in" 4<>"$BROWSER/out"
    echo $! >"$BROWSER/pid"
    new_tab
}

# new_tab [CONTEXT]: makes it the one that SESSION names, and that the functions below work in.
new_tab() {
    export SESSION=
    local tab
    tab=$(devtools Target.createTarget "{\"url\": \"about:blank\"${1:+, \"browserContextId\": \"$1\"}}" | jq -r .targetId)
    SESSION=$(devtools Target.attachToTarget "{\"targetId\": \"$tab\", \"flatten\": true}" | jq -r .sessionId)
    devtools Emulation.setFocusEmulationEnabled '{"enabled": true}' >/dev/null
}

# The same with cookies of its own, as on somebody else's computer.
new_private_tab() {
    new_tab "$(SESSION='' devtools Target.createBrowserContext '{}' | jq -r .browserContextId)"
}

# For teardown_file.
chromium_stop() {
    [[ ${BROWSER:-} && -s $BROWSER/pid ]] || return 0
    kill -KILL -- "-$(cat "$BROWSER/pid")"
}

# devtools METHOD PARAMETERS: prints the result.
devtools() {
    local id=$((RANDOM * 32768 + RANDOM)) reply
    printf '{"id": %d, "method": "%s", "params": %s%s}\0' "$id" "$1" "$2" \
        "${SESSION:+, \"sessionId\": \"$SESSION\"}" 1<>"$BROWSER/in"
    while IFS= read -r -d '' -t 120 reply; do
        [[ $reply == "{\"id\":$id,"* ]] || continue
        [[ $reply == "{\"id\":$id,\"result\":"* ]] || break
        reply=${reply#*\"result\":}
        reply=${reply%,\"sessionId\":\""$SESSION"\"\}}
        [[ $SESSION ]] || reply=${reply%\}}
        printf '%s\n' "$reply"
        return
    done <>"$BROWSER/out"
    echo "Chromium gave no result for $1: $reply" >&2
    return 1
}

# in_page EXPRESSION: prints its value, once it is settled. It may use fixtures/read-page.js.
in_page() {
    local script reply
    script="(async () => { $(<"$ROOT/tests/fixtures/read-page.js"); return String(await ($1)); })()"
    script=${script//\\/\\\\}
    script=${script//\"/\\\"}
    reply=$(devtools Runtime.evaluate "{\"expression\": \"${script//$'\n'/\\n}\", \"awaitPromise\": true}") || return
    if [[ $reply =~ ^\{\"result\":\{\"type\":\"string\",\"value\":\"([^\\]*)\"\}\}$ ]]; then
        printf '%s\n' "${BASH_REMATCH[1]}"
    else
        jq -r '.result.value // error(.result.description)' <<<"$reply"
    fi
}

# arrive PATTERN: waits until a page whose address fits is loaded.
arrive() {
    local deadline=$((SECONDS + 60))
    # shellcheck disable=SC2053
    until [[ $(in_page 'loaded()' 2>/dev/null) == $1 ]]; do
        ((SECONDS < deadline)) || {
            echo "never reached $1, but $(in_page location.href)" >&2
            return 1
        }
        sleep 0.05
    done
}

# visit FILE: an absolute path, perhaps with a query or a fragment.
visit() {
    browse "file://$1" "*/${1##*/}*"
}

# browse URL PATTERN: goes there, and arrives where that leads.
browse() {
    devtools Page.navigate "{\"url\": \"$1\"}" >/dev/null
    arrive "$2"
}

# type_into SELECTOR TEXT: which must need no escaping in JSON.
type_into() {
    in_page "\$('$1').focus()" >/dev/null
    devtools Input.insertText "{\"text\": \"$2\"}" >/dev/null
}

# choose_file SELECTOR PATH
choose_file() {
    local input
    input=$(devtools Runtime.evaluate "{\"expression\": \"document.querySelector('$1')\"}" | jq -r .result.objectId)
    devtools DOM.setFileInputFiles "{\"objectId\": \"$input\", \"files\": [\"$2\"]}" >/dev/null
}

go_back() {
    in_page 'setTimeout(() => history.back())' >/dev/null
    arrive "$1"
}

window_size() {
    devtools Emulation.setDeviceMetricsOverride \
        "{\"width\": $1, \"height\": $2, \"deviceScaleFactor\": 1, \"mobile\": false}" >/dev/null
}

# press KEY...: Tab, Enter, Escape, ArrowRight, or one character each.
press() {
    local key more
    for key; do
        case $key in
        Tab) more='"windowsVirtualKeyCode": 9' ;;
        Escape) more='"windowsVirtualKeyCode": 27' ;;
        ArrowRight) more='"windowsVirtualKeyCode": 39' ;;
        Enter) more='"windowsVirtualKeyCode": 13, "text": "\r"' ;;
        *) more="\"text\": \"$key\"" ;;
        esac
        devtools Input.dispatchKeyEvent "{\"type\": \"keyDown\", \"key\": \"$key\", $more}" >/dev/null
        devtools Input.dispatchKeyEvent "{\"type\": \"keyUp\", \"key\": \"$key\"}" >/dev/null
    done
}
