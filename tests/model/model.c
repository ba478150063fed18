// Runs the sequence.
#include <stdio.h>
#include <stdlib.h>

#include "state.h"

enum { STEPS_BETWEEN_CHECKS = 16 };

static const operation *const tables[] = {entity_operations,  component_operations, loop_operations,
                                          command_operations, reaction_operations,  world_operations};

// NULL past the end.
static const operation *operation_at(size_t index) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const operation *row = tables[i]; row->run; row++) {
            if (index-- == 0) {
                return row;
            }
        }
    }
    return NULL;
}

void model_fail(model *m, const char *what, const char *file, int line) {
    if (!model_failed(m)) {
        (void)snprintf(m->result.failure, sizeof m->result.failure,
                       "seed %llu, step %zu, %s: %s:%d: %s (last error: %.200s)", (unsigned long long)m->options.seed,
                       m->step, m->operation, file, line, what, weft_last_error_message(m->world));
    }
}

bool model_failed(const model *m) {
    return m->result.failure[0] != '\0';
}

size_t pick(model *m, size_t bound) {
    return random_below(&m->random, bound);
}

bool one_in(model *m, size_t odds) {
    return pick(m, odds) == 0;
}

void *checked_calloc(size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    if (!block) {
        abort();
    }
    return block;
}

void model_operate(model *m) {
    size_t total = 0;
    for (size_t i = 0; operation_at(i); i++) {
        total += operation_at(i)->weight;
    }
    size_t index = 0;
    for (size_t ticket = pick(m, total); ticket >= operation_at(index)->weight; index++) {
        ticket -= operation_at(index)->weight;
    }
    if (!model_failed(m) && EXPECT(m, index < COUNT_OF(m->runs))) {
        m->runs[index]++;
        m->operation = operation_at(index)->name;
        operation_at(index)->run(m);
        (void)EXPECT(m, weft_entity_count(m->world) == m->living_count);
    }
}

static void start(model *m) {
    m->operation = "start";
    m->world = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&m->heap)});
    if (!EXPECT(m, m->world != NULL)) {
        return;
    }
    while (m->kind_count < FIRST_LATE_KIND) {
        register_next_kind(m);
    }
    commands_register(m);
    for (size_t i = 0; i < QUERY_COUNT; i++) {
        model_query *query = &m->queries[i];
        query_pick(m, query, false);
        query->handle = weft_query_create(m->world, query->terms, query->term_count);
        (void)EXPECT(m, query->handle.id != 0);
    }
}

static void finish(model *m) {
    m->operation = "shutdown";
    if (EXPECT(m, weft_world_destroy(m->world) == WEFT_OK)) {
        m->world = NULL;
    }
    const char *faults[] = {heap_check_empty(&m->heap), ledger_close(&m->ledger)};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        if (faults[i]) {
            model_fail(m, faults[i], __FILE__, __LINE__);
        }
    }
    for (size_t i = 0; i < COUNT_OF(m->runs) && operation_at(i); i++) {
        if (m->runs[i] == 0) {
            m->result.never_run = operation_at(i)->name;
        }
    }
    reactions_finish(m);
    reference_free(m);
}

model_result model_run(model_options options) {
    model *m = checked_calloc(1, sizeof *m);
    m->options = options;
    m->random = options.seed;
    start(m);
    for (; m->step < options.steps && !model_failed(m); m->step++) {
        model_operate(m);
        if (m->step % STEPS_BETWEEN_CHECKS == 0 || m->step + 1 == options.steps) {
            verify_world(m);
        }
    }
    finish(m);
    model_result result = m->result;
    free(m);
    return result;
}
