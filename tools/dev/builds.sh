# shellcheck shell=bash
# The builds under build-dev/. A part of ./dev.

# build NAME MESON_OPTIONS... builds build-dev/NAME (only $target, if that is set) and leaves its path in $built.
build() {
    built=$root/build-dev/$1
    say "Building build-dev/$1"
    shift
    # Meson remembers compilers and failed probes. Without its memory it finds what has been installed since the last
    # run, and ninja still keeps every object whose command is the same.
    rm -rf "$built/meson-private"
    local log
    if ! log=$(meson setup "$built" "$root" "$@" 2>&1); then
        printf '%s\n' "$log" >&2
        return 1
    fi
    if [[ -t 2 ]]; then
        ninja -C "$built" -k 0 "${target:-all}" >&2
    else
        NINJA_STATUS='[ninja] ' ninja -C "$built" -k 0 "${target:-all}" |
            sed -e '/^\[ninja\] /d' -e '/^ninja: \(Entering\|no work\)/d' >&2
    fi
}

build_optimised() {
    build "$1${werror:+-werror}" --buildtype=release "-Dwerror=${werror:-false}" "${@:2}"
}

# Lint needs both, so with warnings as errors they are one build, which compiles the library once.
build_release() {
    build_optimised release -Dtests=enabled -Dexamples=enabled ${werror:+-Dbenchmarks=enabled}
}

build_bench() {
    if [[ $werror ]]; then
        build_release
    else
        build_optimised bench -Dbenchmarks=enabled
    fi
}

build_sanitized() {
    # Clang leaves the sanitizers' symbols in a shared library for the program to supply, hence b_lundef.
    build sanitize -Ddebug=true -Doptimization=1 -Db_ndebug=false -Db_sanitize=address,undefined -Db_lundef=false \
        -Dtests=enabled -Dexamples=enabled
}

build_threads() {
    build threads -Ddebug=true -Doptimization=1 -Db_ndebug=false -Db_sanitize=thread -Db_lundef=false -Dtests=enabled
}
