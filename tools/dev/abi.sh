# shellcheck shell=bash
# `./dev abi`. A part of ./dev.

command_abi() {
    [[ $# == 0 || $* == --record ]] || die "abi takes no argument but --record"
    need gcc libc6-dev python3 abigail-tools
    "$root/tools/amalgamate.py" "$root/build-dev/abi"
    "$root/tools/abi.py" "$@" "$root/build-dev/abi" "$root/tools/weft.abi"
    if (($#)); then
        say "Recorded the ABI in tools/weft.abi"
    else
        say "The library keeps the recorded ABI"
    fi
}
