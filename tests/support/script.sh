# shellcheck shell=sh
# For scripts that test a program. It moves to an empty folder, which goes when the script ends.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

fail() {
    echo "$*" >&2
    exit 1
}

# expect STATUS PATTERN COMMAND... leaves what was printed in $output.
expect() {
    wanted=$1
    pattern=$2
    shift 2
    status=0
    output=$("$@" 2>&1) || status=$?
    [ "$status" = "$wanted" ] || fail "$*: the status is $status, not $wanted: $output"
    printf '%s\n' "$output" | grep -q -e "$pattern" || fail "$*: '$pattern' is not in: $output"
}
