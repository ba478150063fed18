# shellcheck shell=bash
# `./dev test`, and its count of the cases. A part of ./dev.

passed=0
failed=0
launcher=(env)

# Prints "PASSED FAILED" for a Meson test log. A Criterion program counts as its cases, and any other as one test.
# A leak fails the program while Criterion still counts the case as passing, so one case then changes sides.
count_tests() {
    jq -rs '
        map(select(.result != "SKIP")
            | (.result == "OK" or .result == "EXPECTEDFAIL") as $ok
            | [(.stdout // "") + (.stderr // "")
               | capture("Synthesis: Tested: \\d+ \\| Passing: (?<passed>\\d+) \\| Failing: (?<failed>\\d+)"; "g")
               | map_values(tonumber)][-1] as $cases
            | if $ok then {passed: (if $cases.failed == 0 then $cases.passed else 1 end), failed: 0}
              elif $cases.failed > 0 then $cases
              else {passed: ([($cases.passed // 0) - 1, 0] | max), failed: 1} end)
        | "\(map(.passed) | add // 0) \(map(.failed) | add // 0)"' "$1"
}

# run_tests BUILD_FUNCTION MESON_TEST_OPTIONS... A build or a run that breaks counts as one failure.
run_tests() {
    local status=0 counts='0 0' log
    if "$1"; then
        log=$built/meson-logs/testlog.json
        rm -f "$log"
        "${launcher[@]}" meson test -C "$built" --no-rebuild --print-errorlogs "${@:2}" || status=$?
        counts=$(count_tests "$log") || counts='0 1'
    else
        status=1
    fi
    if ((status != 0 && ${counts#* } == 0)); then
        counts="${counts% *} 1"
    fi
    passed=$((passed + ${counts% *}))
    failed=$((failed + ${counts#* }))
}

choose_launcher() {
    # Older runtimes of ThreadSanitizer crash at the start where the kernel randomises many bits of an address.
    if setarch -R true 2>/dev/null; then
        launcher=(setarch -R)
    fi
}

command_test() {
    need "${build_packages[@]}" "${example_packages[@]}" "${test_packages[@]}"
    [[ -z $werror ]] || need "${bench_packages[@]}"
    if [[ ${CC:-} == *clang* ]]; then
        need clang libclang-rt-dev
    fi
    run_tests build_release
    # Criterion passes a test whose process only exits with an error after it, as on a leak, so the sanitizers abort.
    export ASAN_OPTIONS=abort_on_error=1${ASAN_OPTIONS:+:$ASAN_OPTIONS}
    export UBSAN_OPTIONS=halt_on_error=1:abort_on_error=1:print_stacktrace=1${UBSAN_OPTIONS:+:$UBSAN_OPTIONS}
    run_tests build_sanitized --no-suite tooling --timeout-multiplier 4
    choose_launcher
    run_tests build_threads --timeout-multiplier 4
    printf '\n%d passed, %d failed\n' "$passed" "$failed"
    ((failed == 0 && passed > 0))
}

build_covered() {
    CC=gcc CXX=g++ build coverage --buildtype=plain -Db_coverage=true -Dtests=enabled
}

command_coverage() {
    need "${build_packages[@]}" "${test_packages[@]}" gcovr
    # The counts of one run would be added to those of the last.
    [[ ! -d $root/build-dev/coverage ]] || find "$root/build-dev/coverage" -name '*.gcda' -delete
    run_tests build_covered --no-suite tooling --timeout-multiplier 4
    ((failed == 0 && passed > 0)) || die "$failed tests failed"
    mkdir -p "$built/report"
    # Threads share the counters, which can then come out negative.
    gcovr --root "$root" --filter "$root/src/" --gcov-ignore-parse-errors -j "$(nproc)" \
        --html-details "$built/report/index.html" --json-summary "$built/report/summary.json" "$built/src"
    say "The report is $built/report/index.html"
    jq -r '"\(.line_covered) of \(.line_total) lines of src/: \(.line_percent)%"' "$built/report/summary.json"
}
