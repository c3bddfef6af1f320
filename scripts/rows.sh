# shellcheck shell=bash
# Sourced by the scripts that run sweeps and read their rows. They work in `work`, which goes when
# they end, and run `dse`: the program that LE1_DSE names, or else the checkout's, freshly built.
# shellcheck source=scripts/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/setup.sh"
export LC_ALL=C
dse=${LE1_DSE:-$build_dir/le1-dse}
[[ ${LE1_DSE-} ]] || build le1-dse le1_opencl benchmarks
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    "$@" >"$work/output" 2>&1 || fail "$* failed: $(cat "$work/output")"
}

# ask DATABASE SQL: the answer as CSV, without its header.
ask() {
    "$dse" query --db "$1" --format csv "$2" | tail -n +2
}

all_rows() {
    for view in results totals launches failures; do
        ask "$1" "select * from $view" | sort
    done
}

# same_rows DATABASE DATABASE WHAT
same_rows() {
    all_rows "$1" >"$work/first.csv"
    all_rows "$2" >"$work/second.csv"
    [[ -s $work/first.csv ]] || fail "$1 has no rows"
    cmp -s "$work/first.csv" "$work/second.csv" || fail "the rows differ $3"
    echo "All $(wc -l <"$work/first.csv") rows are equal $3."
}
