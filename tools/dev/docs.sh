# shellcheck shell=bash
# `./dev docs`. A part of ./dev.

# It fails on any warning, such as a reference to a name that does not exist.
write_reference() (
    cd "$root" && rm -rf build-dev/docs && mkdir -p build-dev &&
        WEFT_VERSION=$(tools/version.py include/weft/base.h) doxygen tools/Doxyfile
)

command_docs() {
    need doxygen python3
    write_reference
    say "The reference is in $root/build-dev/docs/index.html"
}
