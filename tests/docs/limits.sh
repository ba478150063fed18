#!/bin/sh
# Usage: limits.sh SOURCE_ROOT
# docs/limits.md names every constant of the headers that is a limit, and no other.
set -eu
cd "$1"
constant='WEFT_(MAX|DEFAULT)_[A-Z_]*[A-Z]\b'
defined=$(grep -rhoE "^#define $constant" include | cut -d ' ' -f 2 | sort -u)
listed=$(grep -oE "$constant" docs/limits.md | sort -u)
if [ -z "$defined" ] || [ "$defined" != "$listed" ]; then
    echo "The headers and docs/limits.md do not both have:" >&2
    printf '%s\n' "$defined" "$listed" | sort | uniq -u >&2
    exit 1
fi
