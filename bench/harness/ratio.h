// What a measured line comes to: who Weft is compared with, and the ratios.
#ifndef BENCH_RATIO_H
#define BENCH_RATIO_H

#include "harness/measure.h"

typedef struct bench_ratio {
    /// Either is NULL if it did not run. A row with a budget has no rival.
    const bench_result *subject, *rival;
    /// Against the rival or the budget, and against the cheapest of all others at the same size. Zero if unknown.
    double value, against_all;
    /// Whether the row's target holds at this size.
    bool has_target;
} bench_ratio;

typedef struct bench_name {
    char text[64];
} bench_name;

bench_ratio bench_ratio_of(const bench_line *line);

/// Whether the row counts this result.
bool bench_is_rival(const bench_line *line, const bench_result *result);

/// Returns the cheapest result of the space-separated libraries, or NULL if none of them ran.
const bench_result *bench_cheapest(const bench_line *line, const char *libraries, bool is_tenth);

bench_name bench_result_name(const bench_result *result, bool with_variant);
const char *bench_unit_name(bench_unit unit);

#endif
