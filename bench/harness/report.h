#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "harness/measure.h"

#include <stdio.h>

typedef struct bench_report {
    const bench_options *options;
    /// NULL for no file.
    FILE *csv, *json;
    size_t lines;
    size_t met;
    size_t missed;
    size_t mismatches;
} bench_report;

/// Opens the files that the options ask for, and prints the legend, what is skipped and the table's heading.
bench_report bench_report_begin(const bench_options *options);

/// Prints a measured line, and compares its checksums.
void bench_report_line(bench_report *report, const bench_line *line);

/// Prints the totals and closes the files. Returns whether all checksums agreed.
bool bench_report_end(bench_report *report);

#endif
