#!/bin/sh
# schema_test.sh PROGRAM: an independent validator accepts what Weft saves by Weft's schema, and refuses mistakes.
set -eu
command -v jsonschema >/dev/null || exit 77
export PYTHONWARNINGS=ignore
program=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
"$program"

jsonschema -i scene.json scene.schema.json
jsonschema -i value.json value.schema.json

for mistake in 's/"armour": 9/"armor": 9/' 's/"armour": 9/"armour": 40000/' 's/"order": "Retreat"/"order": "Flee"/' \
    's/"Docked": {"station"/"Dockd": {"station"/' 's/"level": 0.1/"level": 0.2/' 's/"instance_of"/"instance"/'; do
    sed "$mistake" scene.json >wrong.json
    if jsonschema -i wrong.json scene.schema.json 2>/dev/null; then
        echo "The schema allows $mistake" >&2
        exit 1
    fi
done
