// Every name is a literal of the benchmark's own, and none needs an escape.
#include "harness/json.h"

#include "harness/ratio.h"

static void write_figure(FILE *file, const char *key, double figure) {
    if (figure > 0) {
        fprintf(file, ", \"%s\": %.9g", key, figure);
    } else {
        fprintf(file, ", \"%s\": null", key);
    }
}

void bench_json_write_line(FILE *file, const bench_line *line) {
    const bench_row *row = line->row;
    const bench_ratio ratio = bench_ratio_of(line);
    fprintf(file, "{\"workload\": \"%s\", \"entities\": %zu, \"unit\": \"%s\"", row->name, line->entities,
            bench_unit_name(row->unit));
    write_figure(file, "ratio", ratio.value);
    write_figure(file, "target", ratio.has_target ? row->target : 0);
    write_figure(file, "vs-all", ratio.against_all);
    if (ratio.rival) {
        fprintf(file, ", \"rival\": \"%s\"", bench_result_name(ratio.rival, true).text);
    } else {
        fputs(", \"rival\": null", file);
    }
    fputs(", \"costs\": {", file);
    for (size_t i = 0; i < line->count; i++) {
        const bench_result *result = &line->results[i];
        fprintf(file, "%s\"%s\": %.9g", i > 0 ? ", " : "", bench_result_name(result, true).text, result->cost);
    }
    fputs("}}", file);
}
