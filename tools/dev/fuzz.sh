# shellcheck shell=bash
# `./dev fuzz`. A part of ./dev.

fuzz_readers=(json binary delta query-text)

# fuzz_reader NAME SECONDS. The corpus is kept, so each run goes on from the last.
fuzz_reader() {
    local corpus=$built/corpus/$1 log=$built/$1.log
    say "Fuzzing the $1 reader for $2 seconds"
    mkdir -p "$corpus"
    if UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 "$built/tests/fuzz/fuzz-$1" "--seeds=$corpus" \
        "-max_total_time=$2" -entropic=0 -timeout=20 -max_len=16384 "-artifact_prefix=$built/$1-" "$corpus" >"$log" 2>&1; then
        tail -n 1 "$log"
    else
        grep -v '^#[0-9]*[[:space:]]*\(NEW\|REDUCE\|pulse\)' "$log" | tail -n 100 >&2
        say "To repeat it, give the input that was written to $built/tests/fuzz/fuzz-$1"
        return 1
    fi
}

command_fuzz() {
    local seconds=60 readers=() reader failures=()
    while (($#)); do
        if [[ $1 == --seconds ]]; then
            seconds=${2:-}
            [[ $seconds =~ ^[1-9][0-9]*$ ]] || die "--seconds takes a whole number above 0"
            shift
        elif [[ " ${fuzz_readers[*]} " == *" $1 "* ]]; then
            readers+=("$1")
        else
            die "there is no reader '$1' (choose from: ${fuzz_readers[*]})"
        fi
        shift
    done
    ((${#readers[@]})) || readers=("${fuzz_readers[@]}")
    need "${build_packages[@]}" clang libclang-rt-dev
    CC=clang build fuzz -Ddebug=true -Doptimization=1 -Db_ndebug=false -Db_sanitize=address,undefined -Db_lundef=false \
        -Dfuzzers=true
    for reader in "${readers[@]}"; do
        fuzz_reader "$reader" "$seconds" || failures+=("$reader")
    done
    ((${#failures[@]} == 0)) || die "fuzzing found a fault in: ${failures[*]}"
}
