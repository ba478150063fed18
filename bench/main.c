#include "harness/heap.h"
#include "harness/report.h"
#include "harness/support.h"

#include <stdlib.h>

/// Writes the sizes at which a row runs, and returns how many there are.
static size_t choose_sizes(const bench_row *row, const bench_options *options, size_t sizes[BENCH_MAX_SIZES]) {
    size_t greatest = 0, count = 0;
    for (size_t i = 0; i < options->size_count; i++) {
        greatest = options->sizes[i] > greatest ? options->sizes[i] : greatest;
    }
    if (row->only_entities) {
        sizes[count++] = row->only_entities;
    } else if (row->scales) {
        sizes[count++] = greatest * BENCH_GROWTH;
    } else if (row->unit == BENCH_NS_AT_WORST) {
        sizes[count++] = greatest;
        sizes[count++] = greatest * BENCH_GROWTH;
    } else {
        for (; count < options->size_count; count++) {
            sizes[count] = options->sizes[count];
        }
    }
    return count;
}

/// Returns the lines that have a case to run, for `free`.
static bench_line *select_lines(const bench_options *options, size_t *count) {
    size_t row_count = 0;
    while (bench_rows[row_count].name) {
        row_count++;
    }
    bench_line *lines = bench_allocate(row_count * BENCH_MAX_SIZES, sizeof *lines);
    *count = 0;
    for (const bench_row *row = bench_rows; row->name; row++) {
        size_t sizes[BENCH_MAX_SIZES];
        const size_t size_count = choose_sizes(row, options, sizes);
        for (size_t i = 0; i < size_count; i++) {
            bench_line line = bench_line_select(row, sizes[i], options);
            if (line.count > 0) {
                lines[(*count)++] = line;
            }
        }
    }
    return lines;
}

int main(int argc, char **argv) {
    bench_heap_keep_warm();
    bench_options options;
    bench_options_parse(&options, argc, argv);

    size_t count;
    bench_line *lines = select_lines(&options, &count);
    if (count == 0) {
        bench_fail("nothing to run: no workload that --filter picks has an installed library that --libraries picks "
                   "(--help lists the workloads)");
    }

    bench_report report = bench_report_begin(&options);
    for (size_t i = 0; i < count; i++) {
        bench_line_measure(&lines[i], options.repetitions);
        bench_report_line(&report, &lines[i]);
    }
    bool agreed = bench_report_end(&report);

    free(lines);
    bench_options_free(&options);
    return agreed ? EXIT_SUCCESS : EXIT_FAILURE;
}
