// Queries, loops and systems. Their bodies run further operations, so loops nest and the world changes under them.
#include "state.h"

// About this many operations run in the course of one loop.
enum { OPERATIONS_IN_A_LOOP = 6 };

typedef struct loop {
    model *model;
    const model_query *query;
    size_t depth;
    size_t due;
    bool read_only;
} loop;

void query_pick(model *m, model_query *query, bool with_condition) {
    static const weft_match matches[] = {WEFT_MATCH_ALL, WEFT_MATCH_ALL,      WEFT_MATCH_NONE,    WEFT_MATCH_ANY,
                                         WEFT_MATCH_ANY, WEFT_MATCH_OPTIONAL, WEFT_MATCH_OPTIONAL};
    static const weft_access accesses[] = {WEFT_ACCESS_READ, WEFT_ACCESS_WRITE, WEFT_ACCESS_NONE};
    bool used[KIND_COUNT] = {0};
    *query = (model_query){0};
    for (size_t tries = pick(m, MAX_QUERY_TERMS - 1) + with_condition; tries > 0; tries--) {
        size_t kind = pick_kind(m);
        if (used[kind]) {
            continue;
        }
        used[kind] = true;
        query->kinds[query->term_count] = kind;
        weft_term *term = &query->terms[query->term_count++];
        term->component = m->components[kind];
        term->match = with_condition && query->term_count == 1 ? WEFT_MATCH_ALL : matches[pick(m, COUNT_OF(matches))];
        term->access = accesses[pick(m, COUNT_OF(accesses))];
        term->group = term->match == WEFT_MATCH_ANY && one_in(m, 4) ? 1 : 0;
    }
}

static loop loop_open(model *m, const model_query *query) {
    loop l = {.model = m, .query = query, .depth = m->depth};
    for (size_t i = 0; i < m->living_count; i++) {
        bool matches = reference_matches(m->living[i], query);
        m->living[i]->turns[l.depth] = matches ? TURN_DUE : TURN_NONE;
        l.due += matches;
    }
    m->loops[m->depth++] = query;
    return l;
}

static void loop_close(const loop *l, bool finished) {
    model *m = l->model;
    for (size_t i = 0; i < m->living_count && finished; i++) {
        (void)EXPECT(m, m->living[i]->turns[l->depth] != TURN_DUE);
    }
    m->depth--;
}

static record *take_turn(const loop *l, weft_entity entity) {
    model *m = l->model;
    record *r = reference_find(m, entity);
    if (!EXPECT(m, r && r->turns[l->depth] != TURN_NONE) || !EXPECT(m, reference_matches(r, l->query))) {
        return NULL;
    }
    r->turns[l->depth] = TURN_NONE;
    m->result.digest = digest_add(m->result.digest, entity.id);
    return r;
}

static void use_columns(const loop *l, record *r, const weft_batch *batch, size_t row) {
    model *m = l->model;
    for (size_t i = 0; i < l->query->term_count; i++) {
        const weft_term *term = &l->query->terms[i];
        size_t kind = l->query->kinds[i];
        void *value = weft_batch_value(batch, i, row);
        slot absent = {0};
        bool has_access = term->access != WEFT_ACCESS_NONE && term->match != WEFT_MATCH_NONE;
        (void)EXPECT(m, weft_batch_has(batch, term->component, row) == r->slots[kind].present);
        verify_slot(m, kind, has_access ? &r->slots[kind] : &absent, value);
        bool writable = term->access == WEFT_ACCESS_WRITE && !l->read_only;
        if (value && EXPECT(m, batch->columns[i].writable == writable) && writable) {
            uint64_t payload = pick_payload(m, kind);
            bool shows = kinds[kind].class != CLASS_PLAIN && payload != r->slots[kind].payload;
            reactions_note_write(m, r, kind, false, shows);
            r->slots[kind].payload = payload;
            value_overwrite(kind, value, payload);
        }
    }
}

static bool time_to_act(const loop *l) {
    return !l->read_only && pick(l->model, l->due + 1) < OPERATIONS_IN_A_LOOP;
}

// A random operation seldom hits the batch in hand, where a loop has the most to keep up to date.
static void change_neighbour(const loop *l, const weft_batch *batch, size_t row) {
    model *m = l->model;
    size_t near = row + pick(m, 3);
    if (near >= WEFT_PAGE_ROWS || !weft_mask_has_(batch->mask, near)) {
        return;
    }
    record *r = reference_find(m, batch->entities[near]);
    if (!EXPECT(m, r != NULL)) {
        return;
    }
    size_t kind = l->query->term_count ? l->query->kinds[pick(m, l->query->term_count)] : KIND_DISABLED;
    if (one_in(m, 3)) {
        (void)EXPECT(m, weft_destroy(m->world, r->entity) == WEFT_OK);
        reference_destroy(m, r);
    } else if (r->slots[kind].present) {
        (void)EXPECT(m, weft_remove(m->world, r->entity, m->components[kind]) == WEFT_OK);
        reference_remove(m, r, kind);
    } else {
        (void)EXPECT(m, weft_add(m->world, r->entity, m->components[kind]) == WEFT_OK);
        reference_add(m, r, kind);
    }
}

static void visit_row(const loop *l, const weft_batch *batch, size_t row) {
    record *r = take_turn(l, batch->entities[row]);
    if (!r) {
        return;
    }
    use_columns(l, r, batch, row);
    if (time_to_act(l)) {
        change_neighbour(l, batch, row);
    }
    if (time_to_act(l)) {
        model_operate(l->model);
    }
}

// For a type with hooks, each row that a write term hands over counts as changed, whether or not it is written.
static void note_write_access(const loop *l, record *r) {
    for (size_t i = 0; r && !l->read_only && i < l->query->term_count; i++) {
        size_t kind = l->query->kinds[i];
        if (l->query->terms[i].access == WEFT_ACCESS_WRITE && kinds[kind].class == CLASS_OWNED &&
            r->slots[kind].present) {
            reactions_note_write(l->model, r, kind, false, false);
        }
    }
}

static void visit_batch(const loop *l, const weft_batch *batch) {
    (void)EXPECT(l->model, weft_batch_count(batch) > 0 && batch->column_count == l->query->term_count);
    WEFT_EACH_ROW (batch, row) {
        note_write_access(l, reference_find(l->model, batch->entities[row]));
    }
    WEFT_EACH_ROW (batch, row) {
        visit_row(l, batch, row);
    }
}

static void iterate(model *m, bool by_batch, bool read_only) {
    if (m->depth == MAX_DEPTH) {
        return;
    }
    loop l = loop_open(m, &m->queries[pick(m, QUERY_COUNT)]);
    l.read_only = read_only;
    size_t steps_left = one_in(m, 5) ? pick(m, by_batch ? 3 : l.due) : SIZE_MAX;
    weft_iter it =
        read_only ? weft_iter_begin_const(m->world, l.query->handle) : weft_iter_begin(m->world, l.query->handle);
    (void)EXPECT(m, it.status == WEFT_OK);
    for (; steps_left > 0 && (by_batch ? weft_iter_next_batch(&it) : weft_iter_next(&it)); steps_left--) {
        if (by_batch) {
            visit_batch(&l, it.batch);
        } else if (EXPECT(m, it.batch->entities[it.row].id == it.entity.id)) {
            visit_row(&l, it.batch, it.row);
        }
    }
    if (steps_left == 0) {
        weft_iter_end(&it);
    }
    loop_close(&l, steps_left > 0);
}

static void entity_loop(model *m) {
    iterate(m, false, false);
}

static void batch_loop(model *m) {
    iterate(m, true, false);
}

static void const_loop(model *m) {
    iterate(m, one_in(m, 2), true);
}

static void replace_query(model *m) {
    model_query *query = &m->queries[pick(m, QUERY_COUNT)];
    bool open = false;
    for (size_t depth = 0; depth < m->depth; depth++) {
        open = open || m->loops[depth] == query;
    }
    (void)EXPECT(m, weft_query_destroy(m->world, query->handle) == (open ? WEFT_ERROR_BUSY : WEFT_OK));
    if (!open) {
        weft_query old = query->handle;
        query_pick(m, query, false);
        query->handle = weft_query_create(m->world, query->terms, query->term_count);
        (void)EXPECT(m, query->handle.id != 0 && query->handle.id != old.id);
    }
}

static void on_declared_batch(const weft_step *step, const weft_batch *batch) {
    const loop *l = step->context;
    model *m = l->model;
    m->system_pending.buffer = step->commands;
    (void)EXPECT(m, weft_create(m->world).id == 0 && weft_last_error(m->world) == WEFT_ERROR_BUSY);
    WEFT_EACH_ROW (batch, row) {
        record *r = take_turn(l, batch->entities[row]);
        if (r) {
            use_columns(l, r, batch, row);
        }
        while (r && time_to_act(l) && !one_in(m, 3)) {
            commands_record(m, &m->system_pending, one_in(m, 2) ? r->entity : pick_entity(m));
        }
    }
}

static void on_entity(weft_world *world, weft_entity entity, void *context) {
    const loop *l = context;
    (void)EXPECT(l->model, world == l->model->world);
    record *r = take_turn(l, entity);
    note_write_access(l, r);
    if (r && time_to_act(l)) {
        model_operate(l->model);
    }
}

static void on_world_batch(weft_world *world, const weft_batch *batch, void *context) {
    const loop *l = context;
    (void)EXPECT(l->model, world == l->model->world);
    visit_batch(l, batch);
}

static weft_status run_somehow(model *m, weft_system system) {
    switch (pick(m, 3)) {
    case 0:
        return weft_progress(m->world, 1);
    case 1:
        return weft_run_phase(m->world, WEFT_ON_UPDATE, 1);
    default:
        return weft_run_system(m->world, system, 1);
    }
}

static void run_once(model *m, weft_system_desc desc) {
    if (m->in_system) {
        (void)EXPECT(m, weft_progress(m->world, 1) == WEFT_ERROR_BUSY);
        return;
    }
    if (m->depth == MAX_DEPTH) {
        return;
    }
    model_query query;
    query_pick(m, &query, true);
    loop l = loop_open(m, &query);
    desc.context = &l;
    desc.terms = query.terms;
    desc.term_count = query.term_count;
    weft_system system = weft_system_add(m->world, &desc);
    m->in_system = true;
    (void)EXPECT(m, system.id != 0 && run_somehow(m, system) == WEFT_OK);
    m->in_system = false;
    (void)EXPECT(m, weft_system_remove(m->world, system) == WEFT_OK);
    loop_close(&l, true);
    commands_replay(m, &m->system_pending);
}

static void declared_system(model *m) {
    run_once(m, (weft_system_desc){.name = "declared", .batch = on_declared_batch});
}

static void world_system(model *m) {
    run_once(m, (weft_system_desc){.name = "world", .each = on_entity});
}

static void world_batch_system(model *m) {
    run_once(m, (weft_system_desc){.name = "world", .world_batch = on_world_batch});
}

const operation loop_operations[] = {
    OPERATION(entity_loop, 16),       OPERATION(batch_loop, 12),
    OPERATION(const_loop, 5),         OPERATION(replace_query, 12),
    OPERATION(declared_system, 10),   OPERATION(world_system, 4),
    OPERATION(world_batch_system, 4), {0},
};
