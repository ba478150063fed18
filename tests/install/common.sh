# shellcheck shell=sh
# What the scripts here share. Each takes SOURCE_ROOT C_COMPILER CPP_COMPILER, and works in a temporary directory.
set -eu
root=$(realpath "$1")
here=$root/tests/install
export CC="$2" CXX="$3" CMAKE_GENERATOR=Ninja

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -R "$here/game" .
version=$("$root/tools/version.py" "$root/include/weft/base.h")

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Commits the sources as they are now, with changes that the checkout has not committed, to a new repository.
make_repository() {
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
    git init -q -b main repository
    git -C repository --work-tree="$root" add -A
    git -C repository -c user.name=test -c user.email=test@example.invalid commit -qm Test
    git -C repository reset -q --hard
    # shellcheck disable=SC2034 # For the callers.
    url=file://$work/repository
}

# play PROGRAM FEATURES. The game must work, and find that the library has just these features.
play() {
    output=$("$1") || fail "$1 failed"
    [ "$output" = "Weft $version with:${2:+ $2}" ] || fail "$1 printed '$output', but should have found '$2'"
}

# expect_linkage PROGRAM static|shared
expect_linkage() {
    if readelf -d "$1" | grep -qF "[libweft.so.${version%%.*}]"; then
        linkage=shared
    else
        linkage=static
    fi
    [ "$linkage" = "$2" ] || fail "$1 uses the $linkage library"
}

# The functions that the public headers declare.
declared_functions() {
    cat "$root"/include/weft/*.h "$root"/include/weft/detail/*.h | grep -v '^#' | tr '\n' ' ' |
        grep -oE 'WEFT_API [^(;#]*\(' | sed 's/.*[ *]//; s/($//' | sort -u
}

# expect_interface NM_ARGUMENTS... The file must define each function of the headers, and no other external name.
expect_interface() {
    declared_functions >declared.txt
    nm -P --defined-only "$@" | cut -d ' ' -f 1 | sort | diff declared.txt - ||
        fail "the headers (<) and the external names of the library (>) differ"
}

# system_calls FILE. Prints the features whose functions the file takes from the system.
system_calls() {
    nm -P -u "$1" | sed 's/[ @].*//' >undefined.txt
    {
        ! grep -qxE 'pthread_.*|sched_.*|thrd_.*|mtx_.*' undefined.txt || echo threads
        ! grep -qxE '_*(f?open|f?read|f?write|f?close|[fl]?x?stat|rename|unlink|remove|fsync|readlink|fchmod)(at)?(64)?(_2|_chk)?' \
            undefined.txt || echo files
        ! grep -qxE 'dl[a-z]*' undefined.txt || echo loader
    } | xargs
}

# The file must need nothing from the system that belongs to a feature.
expect_no_features() {
    calls=$(system_calls "$1")
    [ -z "$calls" ] || fail "$1 still calls the system for: $calls"
}
