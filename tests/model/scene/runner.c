// Runs the sequence: picks each call, has it made, and has the result verified.
#include <stdio.h>
#include <stdlib.h>

#include "state.h"

enum { STEPS_BETWEEN_LOOK_UPS = 12 };

void scene_fail(scene_model *m, const char *what, const char *file, int line) {
    if (!has_failed(m)) {
        (void)snprintf(m->result.model.failure, sizeof m->result.model.failure,
                       "seed %llu, step %zu, %s: %s:%d: %s (last error: %.200s)", (unsigned long long)m->options.seed,
                       m->step, m->operation, file, line, what, weft_last_error_message(m->world));
    }
}

size_t roll(scene_model *m, size_t bound) {
    return random_below(&m->random, bound);
}

ref pick_node(scene_model *m, need wanted) {
    ref picked = REF_DEAD;
    for (size_t tries = roll(m, 40) && m->now.used ? 20 : 0; tries > 0; tries--) {
        const node *n = &m->now.nodes[roll(m, m->now.used)];
        const bool fits = wanted == NEED_ANY        ? true
                          : wanted == NEED_INSTANCE ? n->prefab != 0
                                                    : n->is_prefab && (wanted == NEED_PREFAB || !n->parent);
        picked = n->alive ? n->self : picked;
        tries = n->alive && fits ? 1 : tries;
    }
    return picked;
}

static const operation *pick_operation(scene_model *m) {
    const bool crowded = weft_entity_count(m->world) - m->ballast_count >= m->options.population;
    for (;;) {
        const operation *op = scene_operations;
        size_t total = 0;
        for (; op->name; op++) {
            total += op->weight;
        }
        for (size_t ticket = roll(m, total), left = (op = scene_operations)->weight; ticket >= left;) {
            left += (++op)->weight;
        }
        if (!(op->grows && crowded) && !(op->idle && (m->meddling || m->in_frame || in_transaction(m)))) {
            return op;
        }
    }
}

static void prepare(scene_model *m, const operation *op, call *c) {
    *c = (call){.given_count = MAX_GIVEN};
    c->subject = pick_node(m, op->subject);
    c->other = roll(m, 8) ? pick_node(m, roll(m, 3) ? NEED_ANY : NEED_PREFAB) : 0;
    c->flag = roll(m, 2);
    c->count = 1 + roll(m, MAX_MADE);
    for (size_t i = 0, k = roll(m, KIND_COUNT); i < MAX_GIVEN; i++, k += 1 + roll(m, KIND_COUNT / MAX_GIVEN)) {
        c->kinds[i] = (kind)(k % KIND_COUNT);
        c->values[i] = pick_value(m, c->kinds[i]);
    }
    if (op->adjust) {
        op->adjust(m, c);
    }
    c->subject_id = entity_of(m, c->subject);
    c->parent.entity = c->other_id = entity_of(m, c->other);
    c->before_id = entity_of(m, c->before);
    for (size_t i = 0; i < c->given_count; i++) {
        c->given[c->value_count++] = (weft_value){.component = m->components[c->kinds[i]],
                                                  .data = value_to_world(m, c->kinds[i], &c->values[i], &c->rooms[i])};
    }
    if (c->other) {
        c->given[c->value_count++] = (weft_value){.component = WEFT_COMPONENT(weft_parent), .data = &c->parent};
    }
}

static void release(scene_model *m, call *c) {
    for (size_t i = 0; i < c->given_count; i++) {
        if (c->given[i].component.id == WEFT_COMPONENT(Owned).id) {
            owned_release(&m->ledger, (void *)c->rooms[i].bytes);
        }
    }
}

// Asks the world, because nothing else knows.
static void adopt_nodes(scene_model *m) {
    weft_entity entities[MAX_NODES + MAX_BALLAST];
    const size_t count = weft_list_entities(m->world, entities, COUNT_OF(entities));
    m->now.used = 0;
    for (size_t i = 0; i < count && i < COUNT_OF(entities) && m->now.used < MAX_NODES - 1; i++) {
        if (!weft_has(m->world, entities[i], m->ballast_tag)) {
            m->now.nodes[m->now.used] = (node){.self = (ref)(MAX_NODES + m->now.used),
                                               .alive = true,
                                               .is_prefab = WEFT_HAS(m->world, entities[i], weft_prefab),
                                               .entity = entities[i],
                                               .prefab = weft_get_prefab(m->world, entities[i]).id ? REF_DEAD : 0};
            m->now.used++;
        }
    }
}

void meddle(scene_model *m) {
    if (m->mode != SCENE_MEDDLING || m->meddling == NO_MEDDLING || (m->meddling && roll(m, 6))) {
        return;
    }
    m->meddling++;
    adopt_nodes(m);
    const operation *op = pick_operation(m);
    call c;
    prepare(m, op, &c);
    m->operation = m->meddling == 1 ? op->name : m->operation;
    m->successes[op - scene_operations] += op->perform(m, &c) == WEFT_OK;
    release(m, &c);
    m->meddling--;
}

void copy_reference(reference *to, const reference *from) {
    memcpy(to, from, offsetof(reference, nodes) + from->used * sizeof(node));
}

static void make_call(scene_model *m, const operation *op, call *c, way_fn how) {
    reference *r = &m->now;
    copy_reference(&m->saved, r);
    op->expect(r, c);
    const weft_status expected = r->status;
    if (expected == WEFT_OK) {
        destroy_doomed(r);
    } else {
        copy_reference(r, &m->saved);
    }
    if (expected == WEFT_ERROR_LIMIT) {
        return;
    }
    weft_clear_error(m->world);
    const weft_status status = how(m, op, c);
    if (status != expected) {
        char what[100];
        (void)snprintf(what, sizeof what, "\"%s\", not \"%s\"", weft_status_text(status), weft_status_text(expected));
        scene_fail(m, what, __FILE__, __LINE__);
    }
    m->successes[op - scene_operations] += status == WEFT_OK;
    for (size_t i = 0; i < MAX_MADE && expected == WEFT_OK; i++) {
        if (node_at(r, c->expected[i])) {
            node_at(r, c->expected[i])->entity = c->made[i];
        }
    }
}

void operate(scene_model *m, way_fn how) {
    const operation *op = pick_operation(m);
    call c;
    m->operation = op->name;
    prepare(m, op, &c);
    make_call(m, op, &c, how);
    release(m, &c);
    bind_nodes(m);
    if (!has_failed(m)) {
        verify_nodes(m);
    }
}

// The first few stay, for commands to leave ids in.
void shift_ballast(scene_model *m) {
    const size_t wanted = MAX_MADE + roll(m, roll(m, 2) ? 20 : MAX_BALLAST - MAX_MADE);
    const weft_value values[] = {{.component = m->ballast_tag}, {.component = m->components[KIND_PAIR]}};
    const size_t value_count = 1 + roll(m, 2), meddling = m->meddling;
    m->operation = "ballast";
    m->meddling = NO_MEDDLING;
    while (m->ballast_count < wanted) {
        (void)CHECK(m, (m->ballast[m->ballast_count++] = weft_spawn(m->world, values, value_count)).id != 0);
    }
    while (m->ballast_count > wanted) {
        weft_entity *victim = &m->ballast[MAX_MADE + roll(m, m->ballast_count - MAX_MADE)];
        (void)CHECK(m, weft_destroy(m->world, *victim) == WEFT_OK);
        *victim = m->ballast[--m->ballast_count];
    }
    m->meddling = meddling;
}

static void take_step(scene_model *m) {
    if (m->step % 150 == 0) {
        shift_ballast(m);
    }
    if (roll(m, m->mode == SCENE_MEDDLING ? 10 : m->options.steps / 8 + 1) == 0) {
        m->meddling = NO_MEDDLING;
        start_watching(m, (kind)roll(m, KIND_COUNT));
        m->meddling = 0;
    }
    if (m->mode == SCENE_MEDDLING) {
        meddle(m);
        m->meddling = NO_MEDDLING;
        (void)CHECK(m, roll(m, 100) || weft_compact(m->world) == WEFT_OK);
        m->meddling = 0;
        verify_soundness(m);
    } else {
        operate(m, perform_in_any_way);
    }
    if (!has_failed(m)) {
        verify_watchers(m);
    }
    if (m->mode != SCENE_MEDDLING && m->step % STEPS_BETWEEN_LOOK_UPS == 0 && !has_failed(m)) {
        verify_soundness(m);
        verify_look_ups(m);
    }
}

void scene_close(scene_model *m) {
    m->operation = "shutdown";
    m->meddling = 1;
    if (CHECK(m, weft_world_destroy(m->world) == WEFT_OK)) {
        m->world = NULL;
    }
    finish_watching(m);
    const char *faults[] = {heap_check_empty(&m->heap), ledger_close(&m->ledger)};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        if (faults[i]) {
            scene_fail(m, faults[i], __FILE__, __LINE__);
        }
    }
    for (size_t i = 0; scene_operations[i].name; i++) {
        if (!m->successes[i] && !scene_operations[i].idle) {
            m->result.model.never_run = scene_operations[i].name;
        }
    }
}

void scene_open(scene_model *m, model_options options, scene_mode mode) {
    m->options = options;
    m->mode = mode;
    m->random = options.seed;
    m->operation = "start";
    m->world = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&m->heap)});
    m->commands = weft_commands_create(m->world);
    m->grave = weft_create(m->world);
    (void)CHECK(m, m->commands && register_kinds(m) && weft_destroy(m->world, m->grave) == WEFT_OK);
}

scene_result scene_model_run(model_options options, scene_mode mode) {
    scene_model *m = calloc(1, sizeof *m);
    if (!m) {
        abort();
    }
    scene_open(m, options, mode);
    (void)CHECK(m, register_guests(m));
    for (; m->step < options.steps && !has_failed(m); m->step++) {
        take_step(m);
    }
    scene_close(m);
    const scene_result result = m->result;
    free(m);
    return result;
}
