#include "harness/measure.h"

#include "harness/heap.h"
#include "harness/shim.h"
#include "harness/stall.h"
#include "harness/support.h"

#include <stdlib.h>

enum {
    // A workload that uses up its world is set up afresh until it has covered this many entities.
    ENTITIES_PER_REPETITION = 200000,
    MAX_SET_UPS = 50,
    MAX_RUNS = 20000,
    MAX_LONG_REPETITIONS = 3,
};

/// What the trials of one size share.
typedef struct workload {
    bench_inputs inputs;
    void *handles, *spare_handles;
} workload;

typedef struct sample {
    const bench_steps *steps;
    bench_trial trial;
    bool warms_up;
    size_t runs;
    /// Where the checksum goes, or NULL once it is known: it can take longer than the workload.
    uint64_t *checksum;
    /// For BENCH_NS_AT_WORST: the case's times, and the result.
    bench_stalls *stalls;
    double longest;
} sample;

static size_t clamp_count(size_t count, size_t limit) {
    return count < 1 ? 1 : count > limit ? limit : count;
}

static void begin_sample(void *context) {
    sample *s = context;
    s->trial.state = NULL;
    s->trial.sum = 0;
    if (s->steps->set_up) {
        s->steps->set_up(&s->trial);
    }
    if (s->warms_up) {
        s->steps->run(&s->trial);
    }
}

static void run_sample(void *context) {
    sample *s = context;
    for (size_t i = 0; i < s->runs; i++) {
        s->steps->run(&s->trial);
    }
}

static void end_sample(void *context) {
    sample *s = context;
    if (s->checksum) {
        *s->checksum = (s->steps->checksum ? s->steps->checksum(&s->trial) : 0) + s->trial.sum;
        s->checksum = NULL;
    }
    if (s->steps->tear_down) {
        s->steps->tear_down(&s->trial);
    }
    bench_heap_settle();
}

static double measure_bytes(sample *s) {
    begin_sample(s);
    size_t before = bench_heap_in_use();
    s->steps->run(&s->trial);
    size_t after = bench_heap_in_use();
    end_sample(s);
    return (double)after - (double)before;
}

static void measure_stalls(void *context) {
    sample *s = context;
    begin_sample(s);
    s->longest = bench_stalls_time(s->stalls, &s->trial, s->steps->run);
    end_sample(s);
}

static double measure_time(sample *s, const bench_row *row, size_t entities) {
    bool repeats = row->repeat_until > 0;
    s->warms_up = repeats;
    s->runs = clamp_count(row->repeat_until / entities, MAX_RUNS);
    bench_timing timing = {
        .name = row->name,
        .iterations = repeats ? 1 : clamp_count(ENTITIES_PER_REPETITION / entities, MAX_SET_UPS),
        .before = begin_sample,
        .timed = run_sample,
        .after = end_sample,
        .context = s,
    };
    size_t units_per_run = row->unit == BENCH_NS_PER_FRAME ? BENCH_TIMED_FRAMES : entities;
    return bench_time(&timing) / (double)s->runs / (double)units_per_run;
}

bench_line bench_line_select(const bench_row *row, size_t entities, const bench_options *options) {
    bench_line line = {.row = row, .entities = entities};
    if (!bench_matches(&options->rows, row->name) || (row->unit == BENCH_BYTES && !bench_heap_is_measurable())) {
        return line;
    }
    for (const bench_suite *suite = bench_suites; suite->name; suite++) {
        for (const bench_case *c = suite->cases; c && c->rows; c++) {
            bool fits = c->max_entities == 0 || entities <= c->max_entities;
            if (!fits || !bench_list_has(c->rows, row->name) || !bench_matches(&options->libraries, c->library)) {
                continue;
            }
            if (line.count + row->scales >= BENCH_MAX_CASES) {
                bench_fail("%s has more than %d cases (raise BENCH_MAX_CASES)", row->name, BENCH_MAX_CASES);
            }
            line.results[line.count++].of = c;
            if (row->scales) {
                line.results[line.count++] = (bench_result){.of = c, .is_tenth = true};
            }
        }
    }
    return line;
}

static workload make_workload(const bench_row *row, size_t entities) {
    return (workload){bench_inputs_make(entities, row->churn), bench_allocate(entities, sizeof(uint64_t)),
                      bench_allocate(entities, sizeof(uint64_t))};
}

static void free_workload(workload *work) {
    free(work->spare_handles);
    free(work->handles);
    bench_inputs_free(&work->inputs);
}

static double measure(sample *s, const bench_row *row) {
    switch (row->unit) {
    case BENCH_BYTES:
        return measure_bytes(s);
    case BENCH_NS_AT_WORST:
        bench_heap_run_cold(measure_stalls, s);
        return s->longest;
    default:
        return measure_time(s, row, s->trial.inputs->entities);
    }
}

// The heap is not noisy, so one reading is enough. The rows of the greatest worlds would take minutes.
static size_t limit_repetitions(const bench_row *row, size_t repetitions) {
    const bool is_long = row->scales || row->unit == BENCH_NS_AT_WORST;
    return row->unit == BENCH_BYTES ? 1 : is_long ? clamp_count(repetitions, MAX_LONG_REPETITIONS) : repetitions;
}

void bench_line_measure(bench_line *line, size_t repetitions) {
    const bench_row *row = line->row;
    workload whole = make_workload(row, line->entities);
    workload tenth = row->scales ? make_workload(row, line->entities / BENCH_GROWTH) : (workload){0};
    bench_stalls stalls[BENCH_MAX_CASES] = {0};
    for (size_t i = 0; i < line->count && row->unit == BENCH_NS_AT_WORST; i++) {
        stalls[i] = bench_stalls_make(line->entities);
    }
    for (size_t repetition = 0; repetition < limit_repetitions(row, repetitions); repetition++) {
        for (size_t i = 0; i < line->count; i++) {
            bench_result *result = &line->results[i];
            const workload *work = result->is_tenth ? &tenth : &whole;
            sample s = {
                .steps = result->of->steps ? result->of->steps : row->steps,
                .trial = {.inputs = &work->inputs,
                          .store = result->of->store,
                          .setting = result->of->setting,
                          .handles = work->handles,
                          .spare_handles = work->spare_handles},
                .checksum = repetition == 0 ? &result->checksum : NULL,
                .stalls = &stalls[i],
            };
            const double cost = measure(&s, row) * (result->is_tenth && row->unit == BENCH_BYTES ? BENCH_GROWTH : 1);
            if (repetition == 0 || cost < result->cost) {
                result->cost = cost;
            }
        }
    }
    for (size_t i = 0; i < line->count; i++) {
        bench_stalls_free(&stalls[i]);
    }
    free_workload(&tenth);
    free_workload(&whole);
}
