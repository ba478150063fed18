#!/bin/sh
# Usage: size.sh [FLAGS...]
# Prints how many bytes of Weft a program holds that uses only entities, components and systems, when it is linked
# from the two files at -O2 and unused sections are dropped. FLAGS, such as -Os, are added to those of the compiler.
set -eu
root=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$root/tools/amalgamate.py" weft
compile="${CC:-cc} -std=c11 -O2 -ffunction-sections -fdata-sections $* -I. -c"
$compile weft/weft.c
$compile "$root/examples/basics/hello.c"
${CC:-cc} hello.o weft.o -pthread -Wl,--gc-sections,-Map=hello.map -o hello
./hello >/dev/null

# The map gives each section that was kept as a name, an address, a size and a file, with a long name on its own line.
sed -n '/^Linker script and memory map/,$p' hello.map | awk '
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
printf '%8d %s\n' "$code" code "$constants" constants $((code + constants)) 'bytes of Weft' \
    "$unwinding" 'more in unwind tables, which -fno-asynchronous-unwind-tables leaves out'
