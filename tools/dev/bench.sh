# shellcheck shell=bash
# `./dev bench`, and its chart. A part of ./dev.

command_bench() {
    local arguments=() name value chart='' from='' json=''
    while (($#)); do
        name=${1%%=*}
        if [[ ! $name =~ ^--(chart|from|json)$ ]]; then
            arguments+=("$1")
            shift
            continue
        fi
        [[ $1 == *=* ]] && value=${1#*=} || value=${2:-}
        [[ $value && $value != --* ]] || die "$name needs a value (write $name FILE)"
        [[ $1 == *=* ]] || shift
        shift
        printf -v "${name#--}" %s "$value"
    done

    if [[ $from && (! $chart || $json || ${#arguments[@]} != 0) ]]; then
        die "--from measures nothing, so it goes with --chart and no other option (write --from JSON --chart FILE)"
    fi
    if [[ $chart ]]; then
        # Before the run, which is long.
        [[ $chart =~ \.(svg|png)$ ]] || die "cannot draw \"$chart\" (give it a name that ends in .svg or .png)"
        [[ -w $(dirname -- "$chart") ]] || die "cannot write \"$chart\": its folder is missing or read-only"
        need python3-matplotlib
        json=${json:-$root/build-dev/bench.json}
    fi
    if [[ ! $from ]]; then
        need "${build_packages[@]}" "${bench_packages[@]}"
        [[ -z $werror ]] || need "${example_packages[@]}" "${test_packages[@]}"
        build_bench
        if [[ " ${arguments[*]} " == *" --help "* ]]; then
            "$built/bench/weft-bench" --help
            cat <<'END'

./dev bench also takes:
  --chart       FILE      draw the ratios, as .svg or .png
  --from        JSON      draw them from a file that --json wrote, and measure nothing
END
            return
        fi
        "$built/bench/weft-bench" "${arguments[@]}" ${json:+--json "$json"}
    fi
    if [[ $chart ]]; then
        "$(python_with matplotlib)" "$root/bench/chart.py" -- "${from:-$json}" "$chart"
        say "Drew $chart"
    fi
}
