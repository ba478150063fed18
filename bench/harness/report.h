#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "harness/measure.h"

#include <stdio.h>

typedef struct bench_report {
    /// NULL for no file.
    FILE *csv;
    const char *csv_path;
    size_t met;
    size_t missed;
    size_t mismatches;
} bench_report;

/// Opens the file, if there is a path, and prints the legend, what is skipped and the table's heading.
bench_report bench_report_begin(const char *csv_path);

/// Prints a measured line, and compares its checksums.
void bench_report_line(bench_report *report, const bench_line *line);

/// Prints the totals and closes the file. Returns whether all checksums agreed.
bool bench_report_end(bench_report *report);

#endif
