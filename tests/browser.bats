#!/usr/bin/env bats
# The pages in headless Chromium, with a made-up class.

load helpers

setup_file() {
    export RESULTS=$BATS_FILE_TMPDIR/results
    "$ROOT/tests/fixtures/made-up-class.sh" "$RESULTS" 12
    sql "$RESULTS" "UPDATE students SET name = printf('%.90c', 'W') WHERE id = 's0003';
        INSERT INTO baselines SELECT run_id, problem, case_name, 98765, 4321, 128, 1 FROM timings WHERE run_id = 1"
    cugrade scoreboard --results "$RESULTS"
}

setup() {
    CHROMIUM=$(command -v chromium || command -v chromium-browser || command -v google-chrome) ||
        skip "needs Chromium"
}

# drive PAGE SCRIPT: runs the script in the page, and puts what it reports in SEEN.
drive() {
    local copy=$BATS_TEST_TMPDIR/page.html
    printf '%s<script>%s\n%s</script>' "$(cat "$RESULTS/$1")" \
        "$(cat "$BATS_TEST_DIRNAME/fixtures/drive-page.js")" "$2" >"$copy"
    mapfile -t SEEN < <(
        HOME=$BATS_TEST_TMPDIR timeout 60 "$CHROMIUM" --headless --no-sandbox --disable-gpu \
            --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
            --user-data-dir="$BATS_FILE_TMPDIR/profile" --window-size=1200,800 \
            --dump-dom "file://$copy" 2>/dev/null 3>&- | sed -n 's/^seen //p'
    )
}

listed() {
    sql "$RESULTS" "$1" | paste -sd "${2:- }"
}

@test "without JavaScript every page has its content, fits a phone in a wide font and loads nothing else" {
    local pages
    pages=$(cd "$RESULTS" && for page in {public,staff}/index {feedback,staff/students}/s0003; do
        jq -Rs . "$page.html"
    done | jq -sc . | sed 's/</\\u003c/g')
    drive feedback/s0001.html "const pseudonym = '$(listed "SELECT pseudonym FROM students WHERE id = 's0003'")';
        const frames = $pages.map(onPhone);"'
        report(() => frames.map(({ contentDocument: { body, documentElement: root }, contentWindow }) =>
            [root.scrollWidth - root.clientWidth, body.innerText.includes(pseudonym),
             contentWindow.performance.getEntriesByType("resource").length,
             root.querySelectorAll("[src], [href*=\"//\"], label:not([hidden])").length].join()))'
    same "${SEEN[*]}" '0,true,0,0 0,true,0,0 0,true,0,0 0,true,0,0'
}
