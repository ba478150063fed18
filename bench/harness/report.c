#include "harness/report.h"

#include "harness/heap.h"
#include "harness/support.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define COLUMNS "%-14s %8s %-9s %10s %6s %6s %-6s %6s"

typedef struct cell {
    char text[64];
} cell;

static const char *const unit_names[] = {
    [BENCH_NS_PER_ENTITY] = "ns/entity",
    [BENCH_NS_PER_OPERATION] = "ns/op",
    [BENCH_NS_PER_FRAME] = "ns/frame",
    [BENCH_BYTES] = "bytes",
};

static cell number_cell(bool is_known, double value) {
    cell c = {"-"};
    if (is_known) {
        snprintf(c.text, sizeof c.text, "%.*f", value < 1000 ? 2 : 0, value);
    }
    return c;
}

static cell name_cell(const bench_case *of) {
    cell c;
    snprintf(c.text, sizeof c.text, "%s%s%s", of->library, of->variant ? "/" : "", of->variant ? of->variant : "");
    return c;
}

/// Returns the cheapest result of the space-separated libraries, or NULL if none of them ran.
static const bench_result *cheapest(const bench_line *line, const char *libraries) {
    const bench_result *best = NULL;
    for (const bench_result *result = line->results; result < line->results + line->count; result++) {
        if (bench_list_has(libraries, result->of->library) && (!best || result->cost < best->cost)) {
            best = result;
        }
    }
    return best;
}

/// The cheapest of all the others, whether the row counts them or not.
static const bench_result *cheapest_other(const bench_line *line) {
    const bench_result *best = NULL;
    for (const bench_result *result = line->results; result < line->results + line->count; result++) {
        if (strcmp(result->of->library, BENCH_SUBJECT) != 0 && (!best || result->cost < best->cost)) {
            best = result;
        }
    }
    return best;
}

static bool target_applies(const bench_line *line) {
    return line->row->only_entities > 0 || line->entities == 100000 || line->entities == 1000000;
}

static void print_line(bench_report *report, const bench_line *line) {
    const bench_row *row = line->row;
    const bench_result *subject = cheapest(line, BENCH_SUBJECT);
    const bench_result *rival = cheapest(line, row->rivals);
    const bench_result *other = subject ? cheapest_other(line) : NULL;
    bool has_ratio = subject && rival;
    double ratio = has_ratio ? rival->cost / subject->cost : 0;

    const char *verdict = "-";
    if (has_ratio && target_applies(line)) {
        bool is_met = ratio >= row->target;
        verdict = is_met ? "met" : "short";
        report->met += is_met;
        report->missed += !is_met;
    }

    cell entities;
    snprintf(entities.text, sizeof entities.text, "%zu", line->entities);
    printf(COLUMNS, row->name, entities.text, unit_names[row->unit],
           number_cell(subject, subject ? subject->cost : 0).text, number_cell(has_ratio, ratio).text,
           number_cell(target_applies(line), row->target).text, verdict,
           number_cell(other, other ? other->cost / subject->cost : 0).text);
    for (const bench_result *result = line->results; result < line->results + line->count; result++) {
        if (result != subject) {
            bool counts = bench_list_has(row->rivals, result->of->library);
            printf(counts ? "  %s %s%s" : "  (%s %s%s)", name_cell(result->of).text,
                   number_cell(true, result->cost).text, result == rival ? "*" : "");
        }
    }
    putchar('\n');
    fflush(stdout);
}

static void write_csv(FILE *csv, const bench_line *line) {
    for (const bench_result *result = line->results; result < line->results + line->count; result++) {
        if (result == cheapest(line, result->of->library)) {
            fprintf(csv, "%s,%zu,%s,%.*f\n", line->row->name, line->entities, result->of->library,
                    line->row->unit == BENCH_BYTES ? 0 : 4, result->cost);
        }
    }
}

static void compare_checksums(bench_report *report, const bench_line *line) {
    const bench_result *first = line->results;
    for (const bench_result *result = first; result < first + line->count; result++) {
        if (result->checksum != first->checksum) {
            fprintf(stderr,
                    "weft-bench: checksum mismatch in %s at %zu entities: %s gives %016" PRIx64
                    " but %s gives %016" PRIx64 ", so they did different work\n",
                    line->row->name, line->entities, name_cell(first->of).text, first->checksum,
                    name_cell(result->of).text, result->checksum);
            report->mismatches++;
        }
    }
}

static _Noreturn void fail_to_write(const bench_report *report) {
    bench_fail("cannot write \"%s\": %s", report->csv_path, strerror(errno));
}

bench_report bench_report_begin(const char *csv_path) {
    bench_report report = {.csv_path = csv_path};
    if (csv_path) {
        report.csv = fopen(csv_path, "w");
        if (!report.csv) {
            fail_to_write(&report);
        }
        fputs("workload,entities,library,cost\n", report.csv);
    }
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
         "not.\n");
    printf(COLUMNS "  %s\n", "workload", "entities", "unit", BENCH_SUBJECT, "ratio", "target", "result", "vs-all",
           "rivals");
    return report;
}

void bench_report_line(bench_report *report, const bench_line *line) {
    print_line(report, line);
    if (report->csv) {
        write_csv(report->csv, line);
    }
    compare_checksums(report, line);
}

bool bench_report_end(bench_report *report) {
    printf("\nTargets: %zu met, %zu short. Checksum mismatches: %zu.\n", report->met, report->missed,
           report->mismatches);
    if (report->csv && (ferror(report->csv) || fclose(report->csv) != 0)) {
        fail_to_write(report);
    }
    return report->mismatches == 0;
}
