#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "harness/case.h"
#include "harness/options.h"

enum { BENCH_MAX_CASES = 32, BENCH_GROWTH = 10 };

typedef struct bench_result {
    const bench_case *of;
    /// In a row that scales: whether it is for a tenth of the entities.
    bool is_tenth;
    /// The best of the repetitions, in the row's unit. A tenth's bytes are multiplied by ten.
    double cost;
    uint64_t checksum;
} bench_result;

/// One row at one size.
typedef struct bench_line {
    const bench_row *row;
    size_t entities;
    bench_result results[BENCH_MAX_CASES];
    size_t count;
} bench_line;

/// Returns the line with the cases that the options pick, not yet measured. There may be none.
bench_line bench_line_select(const bench_row *row, size_t entities, const bench_options *options);

/// Fills in the costs and checksums. The cases take turns, so that a slow spell of the machine hits them all.
void bench_line_measure(bench_line *line, size_t repetitions);

#endif
