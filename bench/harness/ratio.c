#include "harness/ratio.h"

#include "harness/support.h"

#include <stdio.h>

const bench_result *bench_cheapest(const bench_line *line, const char *libraries, bool is_tenth) {
    const bench_result *best = NULL;
    for (const bench_result *result = line->results; result < line->results + line->count; result++) {
        if (result->is_tenth == is_tenth && bench_list_has(libraries, result->of->library) &&
            (!best || result->cost < best->cost)) {
            best = result;
        }
    }
    return best;
}

static bool is_subject(const bench_result *result) {
    return strcmp(result->of->library, BENCH_SUBJECT) == 0;
}

/// The cheapest of all the others, whether the row counts them or not.
static const bench_result *cheapest_other(const bench_line *line) {
    const bench_result *best = NULL;
    for (const bench_result *result = line->results; result < line->results + line->count; result++) {
        if (!is_subject(result) && !result->is_tenth && (!best || result->cost < best->cost)) {
            best = result;
        }
    }
    return best;
}

static bool target_applies(const bench_line *line) {
    if (line->row->scales) {
        return line->entities == 10000000;
    }
    if (line->row->unit == BENCH_NS_AT_WORST) {
        return line->entities == 1000000 || line->entities == 10000000;
    }
    return line->row->only_entities > 0 || line->entities == 100000 || line->entities == 1000000;
}

bool bench_is_rival(const bench_line *line, const bench_result *result) {
    return result->is_tenth ? is_subject(result) : bench_list_has(line->row->rivals, result->of->library);
}

bench_ratio bench_ratio_of(const bench_line *line) {
    const bench_row *row = line->row;
    bench_ratio ratio = {
        .subject = bench_cheapest(line, BENCH_SUBJECT, false),
        .rival = bench_cheapest(line, row->scales ? BENCH_SUBJECT : row->rivals, row->scales),
        .has_target = target_applies(line),
    };
    if (ratio.subject) {
        const bench_result *other = cheapest_other(line);
        ratio.value = (ratio.rival ? ratio.rival->cost : row->budget) / ratio.subject->cost;
        ratio.against_all = other ? other->cost / ratio.subject->cost : 0;
    }
    return ratio;
}

bench_name bench_result_name(const bench_result *result, bool with_variant) {
    const char *variant = with_variant ? result->of->variant : NULL;
    bench_name name;
    snprintf(name.text, sizeof name.text, "%s%s%s%s", result->of->library, result->is_tenth ? "-tenth" : "",
             variant ? "/" : "", variant ? variant : "");
    return name;
}

const char *bench_unit_name(bench_unit unit) {
    static const char *const names[] = {
        [BENCH_NS_PER_ENTITY] = "ns/entity", [BENCH_NS_PER_OPERATION] = "ns/op",
        [BENCH_NS_PER_FRAME] = "ns/frame",   [BENCH_BYTES] = "bytes",
        [BENCH_NS_AT_WORST] = "ns/worst",
    };
    return names[unit];
}
