#include "harness/report.h"

#include "harness/heap.h"
#include "harness/json.h"
#include "harness/ratio.h"
#include "harness/support.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define COLUMNS "%-14s %8s %-9s %10s %6s %6s %-6s %6s"

typedef struct cell {
    char text[64];
} cell;

static cell number_cell(bool is_known, double value) {
    cell c = {"-"};
    if (is_known) {
        snprintf(c.text, sizeof c.text, "%.*f", value < 1000 ? 2 : 0, value);
    }
    return c;
}

static void print_line(bench_report *report, const bench_line *line) {
    const bench_row *row = line->row;
    const bench_ratio ratio = bench_ratio_of(line);
    const char *verdict = "-";
    if (ratio.value > 0 && ratio.has_target) {
        bool is_met = ratio.value >= row->target;
        verdict = is_met ? "met" : "short";
        report->met += is_met;
        report->missed += !is_met;
    }

    cell entities;
    snprintf(entities.text, sizeof entities.text, "%zu", line->entities);
    printf(COLUMNS, row->name, entities.text, bench_unit_name(row->unit),
           number_cell(ratio.subject, ratio.subject ? ratio.subject->cost : 0).text,
           number_cell(ratio.value > 0, ratio.value).text, number_cell(ratio.has_target, row->target).text, verdict,
           number_cell(ratio.against_all > 0, ratio.against_all).text);
    if (row->budget > 0) {
        printf("  budget %s*", number_cell(true, row->budget).text);
    }
    for (const bench_result *result = line->results; result < line->results + line->count; result++) {
        if (result != ratio.subject) {
            printf(bench_is_rival(line, result) ? "  %s %s%s" : "  (%s %s%s)", bench_result_name(result, true).text,
                   number_cell(true, result->cost).text, result == ratio.rival ? "*" : "");
        }
    }
    putchar('\n');
    fflush(stdout);
}

static void write_csv(FILE *csv, const bench_line *line) {
    for (const bench_result *result = line->results; result < line->results + line->count; result++) {
        if (result == bench_cheapest(line, result->of->library, result->is_tenth)) {
            fprintf(csv, "%s,%zu,%s,%.*f\n", line->row->name, line->entities, bench_result_name(result, false).text,
                    line->row->unit == BENCH_BYTES ? 0 : 4, result->cost);
        }
    }
}

static void compare_checksums(bench_report *report, const bench_line *line) {
    for (const bench_result *result = line->results; result < line->results + line->count; result++) {
        // Each result for a tenth follows that for the whole.
        const bench_result *first = &line->results[result->is_tenth];
        if (result->checksum != first->checksum) {
            fprintf(stderr,
                    "weft-bench: checksum mismatch in %s at %zu entities: %s gives %016" PRIx64
                    " but %s gives %016" PRIx64 ", so they did different work\n",
                    line->row->name, line->entities, bench_result_name(first, true).text, first->checksum,
                    bench_result_name(result, true).text, result->checksum);
            report->mismatches++;
        }
    }
}

static _Noreturn void fail_to_write(const char *path) {
    bench_fail("cannot write \"%s\": %s", path, strerror(errno));
}

/// Returns NULL if there is no path.
static FILE *open_file(const char *path, const char *heading) {
    FILE *file = path ? fopen(path, "w") : NULL;
    if (path && (!file || fputs(heading, file) == EOF)) {
        fail_to_write(path);
    }
    return file;
}

static void close_file(FILE *file, const char *path, const char *ending) {
    if (file && (fputs(ending, file) == EOF || ferror(file) || fclose(file) != 0)) {
        fail_to_write(path);
    }
}

bench_report bench_report_begin(const bench_options *options) {
    bench_report report = {
        .options = options,
        .csv = open_file(options->csv_path, "workload,entities,library,cost\n"),
        .json = open_file(options->json_path, "["),
    };
#if !defined(NDEBUG) || !defined(__OPTIMIZE__)
    puts("This is not a release build, so its times mean little (use -Dbuildtype=release -Db_ndebug=true).");
#endif
    for (const bench_suite *suite = bench_suites; suite->name; suite++) {
        if (!suite->cases) {
            printf("Skipped %s: it was not found when this program was built.\n", suite->name);
        }
    }
    if (!bench_heap_is_measurable()) {
        puts("Skipped the memory workloads: this C library has no mallinfo2.");
    }
    puts("The ratio is the cost of the cheapest rival (*) divided by Weft's, so above 1 is better.\n"
         "A library in parentheses counts only for vs-all. ns/entity is over all of the world's entities, matching or "
         "not.\n"
         "LIBRARY-tenth is that library among a tenth of the entities, with its bytes multiplied by ten.\n");
    printf(COLUMNS "  %s\n", "workload", "entities", "unit", BENCH_SUBJECT, "ratio", "target", "result", "vs-all",
           "rivals");
    return report;
}

void bench_report_line(bench_report *report, const bench_line *line) {
    print_line(report, line);
    if (report->csv) {
        write_csv(report->csv, line);
    }
    if (report->json) {
        fputs(report->lines > 0 ? ",\n" : "\n", report->json);
        bench_json_write_line(report->json, line);
    }
    report->lines++;
    compare_checksums(report, line);
}

bool bench_report_end(bench_report *report) {
    printf("\nTargets: %zu met, %zu short. Checksum mismatches: %zu.\n", report->met, report->missed,
           report->mismatches);
    close_file(report->csv, report->options->csv_path, "");
    close_file(report->json, report->options->json_path, "\n]\n");
    return report->mismatches == 0;
}
