#!/usr/bin/env bash
# One platform's part of what `./dev cross` asks of all: it reads what it has written.
# Usage: exchange_test.sh PROGRAM
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$1" write "$folder"
"$1" read "$folder"
