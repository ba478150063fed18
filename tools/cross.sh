# shellcheck shell=bash disable=SC2154,SC2034
# `./dev cross`, which docs/platforms.md describes. It is a part of ./dev, whose functions and variables it shares.

cross_platforms=(native windows x86 aarch64 s390x wasm)

cross_usage() {
    cat <<EOF
Usage: ./dev cross [OPTIONS] [PLATFORM...]

Builds Weft with warnings as errors and tests it on each platform, then opens the saves of each on all.
Platforms (default: all): ${cross_platforms[*]}

  --all           run every test that is in C, not only the model, thread-count, persistence and reload tests
  --seeds N       run N seeds in the random tests (default: the usual number, but 2 under QEMU, Wine and Node)
  --only PATTERN  run only the tests whose PROGRAM/SUITE/NAME matches this extended regular expression
  --debug         build without optimisation, which is quicker
EOF
}

# cross_choose PLATFORM sets the packages that it needs, how its programs are found and run, and its seeds.
cross_choose() {
    packages=() emulator=() suffix=''
    case $1 in
    native) ;;
    windows) packages=(gcc-mingw-w64-x86-64 wine wine64) emulator=(wine) suffix=.exe ;;
    x86)
        packages=(gcc-i686-linux-gnu libc6-dev-i386-cross)
        if [[ $(uname -m) == x86_64 ]]; then
            emulator=(/usr/i686-linux-gnu/lib/ld-linux.so.2 --library-path /usr/i686-linux-gnu/lib)
        else
            packages+=(qemu-user) emulator=(qemu-i386 -L /usr/i686-linux-gnu)
        fi
        ;;
    aarch64)
        packages=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
        emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
        ;;
    s390x)
        packages=(gcc-s390x-linux-gnu libc6-dev-s390x-cross qemu-user)
        emulator=(qemu-s390x -L /usr/s390x-linux-gnu)
        ;;
    wasm) packages=(emscripten) emulator=(node) suffix=.js ;;
    *) die "there is no platform '$1' (choose from: ${cross_platforms[*]})" ;;
    esac
    seeds=$asked_seeds
    [[ ! ${emulator[0]:-} =~ ^(qemu-|wine|node) ]] || seeds=${seeds:-2}
    programs=$root/build-dev/cross-$1$flavour/tests/portable
}

cross_prepare_tools() {
    # Wine's prefix links to the root of the disk, which no search of the checkout should follow.
    export WINEPREFIX=${XDG_CACHE_HOME:-$HOME/.cache}/weft/wine WINEDLLOVERRIDES='mscoree,mshtml=' WINEDEBUG=-all
    export WINEPATH=$root/build-dev/cross-windows$flavour/src
    # Emscripten's own scripts need Debian's modules, where a Node from elsewhere does not look.
    export NODE_PATH=/usr/share/nodejs${NODE_PATH:+:$NODE_PATH}
    # Wine takes the encoding of file names from the locale.
    export LC_ALL=C.UTF-8
}

cross_build() {
    local options=(-Dportable_tests=true -Dwerror=true "--buildtype=$buildtype") target=portable_$scope
    [[ $1 == native ]] || options+=(--cross-file "$root/tools/cross/$1.ini")
    build "cross-$1$flavour" "${options[@]}"
}

# Debian's Wine shuts down as each program ends, and takes seconds to boot for the next. This one stays for a minute.
cross_wake() {
    if [[ $1 == windows ]]; then
        mkdir -p "$WINEPREFIX"
        wineserver -p60 </dev/null >/dev/null 2>&1 || true
        wine cmd /c exit </dev/null >/dev/null 2>&1 || true
    fi
}

# cross_run PROGRAM ARGUMENTS...
cross_run() {
    timeout "$((600 + 60 * ${seeds:-0}))" "${emulator[@]}" "$programs/$1$suffix" "${@:2}" </dev/null | tr -d '\r'
}

# cross_test PROGRAM/SUITE/NAME prints its outcome, and what a test that did not pass had to say.
cross_test() {
    local output status=0
    output=$(cross_run "${1%%/*}_test" "${1#*/}" ${seeds:+"WEFT_SEEDS=$seeds"} 2>&1) || status=$?
    if [[ $status == 0 && $output == *"passed ${1#*/}"* ]]; then
        echo "passed $1"
    elif ((status == 77)); then
        echo "skipped $1"
        printf 'Skipped %s: %s\n' "$1" "$output" >&2
    else
        echo "failed $1"
        printf 'FAILED %s, with status %d\n%s\n' "$1" "$status" "$output" >&2
    fi
}

cross_tests() {
    local program names name running=0
    for program in $(<"$programs/$scope.txt"); do
        names=$(cross_run "${program}_test" --list) && [[ $names ]] || echo "failed $program/--list"
        for name in $names; do
            [[ $program/$name =~ $only ]] || continue
            if ((++running > $(nproc))); then
                wait -n
            fi
            cross_test "$program/$name" &
        done
    done
    wait
}

# The DLL exports what the headers declare and nothing else, and needs only what every Windows has.
cross_check_dll() {
    local facts
    facts=$(x86_64-w64-mingw32-objdump -p "$WINEPATH"/libweft*.dll) || return
    diff <(cat "$root"/include/weft/{,detail/}*.h | tr '\n' ' ' | grep -oP '(?<!define )WEFT_API [^;(#]*\K\bweft_\w+(?=\()' | sort -u) \
        <(sed -n '/Ordinal\/Name Pointer/,/^$/s/^\s*\[ *[0-9]*\] //p' <<<"$facts" | sort) >&2 &&
        ! grep 'DLL Name:' <<<"$facts" | grep -viE ' (kernel32|msvcrt)\.dll$' >&2
}

# cross_platform PLATFORM leaves its saves in $saves/PLATFORM, and a line in $tallies.
cross_platform() {
    local outcomes hash
    tallies[$1]='not built'
    cross_build "$1" || return
    cross_wake "$1"
    say "Testing on $1"
    outcomes=$(cross_tests)
    matched+=${outcomes:+yes}
    if [[ $1 == windows ]]; then
        cross_check_dll && outcomes+=$'\npassed exports' || outcomes+=$'\nfailed exports'
    fi
    mkdir -p "$saves/$1"
    hash=$(cross_run exchange write "$saves/$1") && writers+=("$1") || outcomes+=$'\nfailed exchange'
    tallies[$1]=$(printf '%6d %6d %7d  %-16s' "$(grep -c ^passed <<<"$outcomes")" "$(grep -c ^failed <<<"$outcomes")" \
        "$(grep -c ^skipped <<<"$outcomes")" "$hash")
    ! grep ^failed <<<"$outcomes" >&2
}

# cross_exchange PLATFORM opens the saves of every platform on it.
cross_exchange() {
    local writer opened=0
    cross_wake "$1"
    for writer in "${writers[@]}"; do
        if [[ $(cross_run exchange read "$saves/$writer") == "read $saves/$writer" ]]; then
            opened=$((opened + 1))
        fi
    done
    tallies[$1]+="  $opened of ${#writers[@]}"
    ((opened == ${#writers[@]}))
}

command_cross() {
    local scope=core asked_seeds='' only=. buildtype=release flavour='' chosen=() wanted=() platform failures=() writers=()
    local packages emulator suffix seeds programs saves matched=''
    local -A tallies
    while (($#)); do
        case $1 in
        --seeds)
            [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || die "--seeds takes a whole number above 0"
            asked_seeds=$2 && shift
            ;;
        --only)
            [[ ${2:-} ]] || die "--only takes a pattern"
            only=$2 && shift
            ;;
        --all) scope=all ;;
        --debug) buildtype=debug flavour=-debug ;;
        -h | --help) cross_usage && return ;;
        -*) die "there is no option '$1' (./dev cross --help lists them)" ;;
        *) [[ " ${chosen[*]} " == *" $1 "* ]] || chosen+=("$1") ;;
        esac
        shift
    done
    ((${#chosen[@]})) || chosen=("${cross_platforms[@]}")
    for platform in "${chosen[@]}"; do
        cross_choose "$platform"
        wanted+=("${packages[@]}")
    done
    need "${build_packages[@]}" "${wanted[@]}"
    cross_prepare_tools

    saves=$root/build-dev/cross-saves
    rm -rf "$saves"
    for platform in "${chosen[@]}"; do
        cross_choose "$platform"
        cross_platform "$platform" || failures+=("$platform")
    done
    say "Opening the saves of each platform on all"
    for platform in "${writers[@]}"; do
        cross_choose "$platform"
        cross_exchange "$platform" || failures+=("saves-on-$platform")
    done

    printf '\nplatform  passed failed skipped  simulation        saves opened\n'
    for platform in "${chosen[@]}"; do
        printf '%-9s %s\n' "$platform" "${tallies[$platform]}"
    done
    ((${#failures[@]} == 0)) || die "cross failed: ${failures[*]}"
    [[ $matched ]] || die "no test matches '$only'"
}
