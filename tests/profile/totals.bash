# profile_totals: from a profile on standard input, a row for each kernel, with the sectors that it
# used, those that it fetched, and its bank conflicts.
profile_totals() {
    awk '$1 == "kernel" { name = substr($2, 1, length($2) - 1) }
         $1 == "whole" { print name, $7 + 0, $8 + 0, $9 + 0 }'
}
