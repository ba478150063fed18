# shellcheck shell=bash
# `./dev soak`. A part of ./dev.

soak_jobs=()

# soak_lane NAME SEED SECONDS PROGRAM [LAUNCHER...] runs one program of the soak, with its output in a log beside it.
soak_lane() {
    local log=$4.log
    if "${@:5}" "$4" --seed "$2" --seconds "$3" >"$log" 2>&1; then
        printf '\n==> %s\n%s\n' "$1" "$(<"$log")"
    else
        printf '\n==> %s FAILED (the whole log is %s)\n%s\n' "$1" "$log" "$(tail -n 150 "$log")"
        return 1
    fi
}

# soak_under_asan SEED SECONDS FOLDER. The last third of the time goes to the library with tiny limits.
soak_under_asan() {
    local status=0 share=$(($2 / 3))
    soak_lane 'ASan and UBSan' "$1" $(($2 - share)) "$3/soak" || status=1
    soak_lane 'ASan and UBSan, with tiny limits' $(($1 + 1000000)) "$share" "$3/soak_tiny" || status=1
    return "$status"
}

command_soak() {
    local minutes=30 seed=$EPOCHSECONDS sanitized job status=0
    while (($#)); do
        case $1 in
        --minutes)
            minutes=${2:-}
            [[ $minutes =~ ^[1-9][0-9]{0,5}$ ]] || die "--minutes takes a whole number from 1 to 999999"
            ;;
        --seed)
            seed=${2:-}
            [[ $seed =~ ^(0|[1-9][0-9]{0,17})$ ]] || die "--seed takes a whole number of up to 18 digits"
            ;;
        *) die "soak has no option '$1' (it takes --minutes N and --seed S)" ;;
        esac
        shift 2
    done
    need "${build_packages[@]}" "${example_packages[@]}" "${test_packages[@]}"
    if [[ ${CC:-} == *clang* ]]; then
        need clang libclang-rt-dev
    fi
    target=soak-programs
    build_sanitized
    sanitized=$built
    build_threads
    export ASAN_OPTIONS=abort_on_error=1${ASAN_OPTIONS:+:$ASAN_OPTIONS}
    export UBSAN_OPTIONS=halt_on_error=1:abort_on_error=1:print_stacktrace=1${UBSAN_OPTIONS:+:$UBSAN_OPTIONS}
    export TSAN_OPTIONS=halt_on_error=1:abort_on_error=1${TSAN_OPTIONS:+:$TSAN_OPTIONS}
    choose_launcher
    say "Soaking for $minutes min with --seed $seed"
    # A script's background jobs ignore Ctrl-C, so each gets a process group to be ended by.
    set -m
    trap 'kill -- "${soak_jobs[@]/#/-}" 2>/dev/null; exit 130' INT TERM HUP
    soak_under_asan "$seed" $((minutes * 60)) "$sanitized/tests/soak" &
    soak_jobs+=($!)
    soak_lane ThreadSanitizer $((seed + 2000000)) $((minutes * 60)) "$built/tests/soak/soak" "${launcher[@]}" &
    soak_jobs+=($!)
    set +m
    for job in "${soak_jobs[@]}"; do
        wait "$job" || status=1
    done
    ((status == 0)) || die "the soak found a fault"
    say "The soak is clean"
}
