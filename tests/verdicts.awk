# Reads an expected.ini, then rows of case|verdict|detail, and prints those that differ from it.
# Variables: who, the submission; cases, how many rows are due; too_large, the cases that need a GPU
# if there is none, each between spaces.

FNR == NR {
    if (/^\[/)
        section = $0
    else if (section == "[verdicts]" && $2 == "=") {
        gsub(/\*/, ".*", $1)
        patterns[++rules] = "^" $1 "$"
        verdicts[rules] = $3
    }
    next
}

{
    rows++
    want = "nothing"
    for (rule = 1; rule <= rules; rule++)
        if ($1 ~ patterns[rule])
            want = verdicts[rule]
    if (want != "not_built" && index(too_large, " " $1 " "))
        want = "needs_gpu"
    if ($2 != want)
        print who ": " $1 ": expected " want ", got " $2 " " substr($3, 1, 200)
}

END {
    if (rows != cases)
        print who ": expected " cases " verdicts, got " rows + 0
}
