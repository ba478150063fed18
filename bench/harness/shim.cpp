#include <benchmark/benchmark.h>

#include <chrono>
#include <vector>

extern "C" {
#include "harness/shim.h"
}

namespace {

struct silent_reporter final : benchmark::BenchmarkReporter {
    double nanoseconds = 0;

    bool ReportContext(const Context &) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        nanoseconds = runs.front().GetAdjustedRealTime();
    }
};

// Manual time, because PauseTiming makes system calls that take as long as the shortest workloads.
void iterate(benchmark::State &state, const bench_timing *timing) {
    using clock = std::chrono::steady_clock;
    for ([[maybe_unused]] auto iteration : state) {
        timing->before(timing->context);
        const clock::time_point start = clock::now();
        timing->timed(timing->context);
        const std::chrono::duration<double> elapsed = clock::now() - start;
        state.SetIterationTime(elapsed.count());
        timing->after(timing->context);
    }
}

} // namespace

double bench_time(const bench_timing *timing) {
    // A fixed count, because checksums agree only if every library does the same amount of work.
    benchmark::RegisterBenchmark(timing->name, iterate, timing)
        ->Iterations(static_cast<benchmark::IterationCount>(timing->iterations))
        ->UseManualTime()
        ->Unit(benchmark::kNanosecond);
    silent_reporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter, "all");
    benchmark::ClearRegisteredBenchmarks();
    return reporter.nanoseconds;
}
