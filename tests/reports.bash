# Reads the reports in $RESULTS without a browser.

# report FILE: its text without tags, scripts and styles.
report() {
    tr '\n' ' ' <"$RESULTS/$1" | sed -E 's/<style>[^<]*<.style>//g; s/<script>.*//; s/<[^>]*>/ /g
                                         s/\xc2\xa0|&nbsp;/ /g; s/ +/ /g'
}

raw() {
    cat "$RESULTS/$1"
}
