#!/bin/sh
# Usage: size.sh [FLAGS...]
# Prints how many bytes of Weft two programs hold that use only entities, components and systems, when they are linked
# from the two files at -O2 and unused sections are dropped. FLAGS, such as -Os, are added to those of the compiler.
# Without FLAGS, and with GCC for x86-64, it fails if either holds more than the limit.
set -eu
limit=100000
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$root/tools/amalgamate.py" weft
compile="${CC:-cc} -std=c11 -O2 -ffunction-sections -fdata-sections $* -I. -c"
$compile weft/weft.c

# Links and runs a program, prints its row and sets `total`.
measure() {
    $compile "$root/$1" -o program.o
    ${CC:-cc} program.o weft.o -pthread -Wl,--gc-sections,-Map=program.map -o program
    ./program >/dev/null

    # The map gives each section that was kept as a name, an address, a size and a file, with a long name on its own line.
    sed -n '/^Linker script and memory map/,$p' program.map | awk '
        /^ \./ { name = $1 }
        $NF == "weft.o" && $(NF - 1) ~ /^0x/ { print name, $(NF - 1) }' >kept.txt

    code=0 constants=0 unwinding=0
    while read -r name size; do
        case $name in
        .text*) code=$((code + size)) ;;
        .rodata* | .data*) constants=$((constants + size)) ;;
        .eh_frame*) unwinding=$((unwinding + size)) ;;
        esac
    done <kept.txt
    if [ "$code" -eq 0 ]; then
        echo "size.sh: found no code of weft.o in the linker's map (use GNU ld)" >&2
        exit 1
    fi
    total=$((code + constants))
    row "$1" "$code" "$constants" "$total" "$unwinding"
}

row() {
    printf '%-24s %8s %10s %14s %14s\n' "$@"
}

# The limit is stated for this compiler and processor alone.
is_gcc_for_x86_64() {
    printf '#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__)\nyes\n#endif\n' |
        ${CC:-cc} -E -P - | grep -q yes
}

row program code constants 'bytes of Weft' 'unwind tables'
status=0
for program in examples/basics/hello.c tools/size_sample.c; do
    measure "$program"
    if [ $# -eq 0 ] && is_gcc_for_x86_64 && [ "$total" -gt "$limit" ]; then
        echo "size.sh: $program holds $total bytes of Weft, over the limit of $limit" \
            "(reach a feature that it does not use through src/world/extras.h, or mark a rare path COLD)" >&2
        status=1
    fi
done
exit "$status"
