// Runs the sequence: picks each call, makes it in one of several ways, and has the result verified.
#include <stdio.h>
#include <stdlib.h>

#include "state.h"
#include "support/digest.h"

enum { STEPS_BETWEEN_LOOK_UPS = 12 };

static bool has_failed(const scene_model *m) {
    return m->result.model.failure[0] != '\0';
}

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
        if (!(op->grows && crowded) && !(op->idle && m->meddling)) {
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
    if (m->mode != SCENE_MEDDLING || m->meddling == 3 || (m->meddling && roll(m, 6))) {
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

static uint64_t fingerprint(const scene_model *m) {
    const uint64_t state = digest_add(world_digest_in_place(m->world), weft_world_hash(m->world));
    return digest_add(digest_add(state, m->ledger.live), m->notices);
}

// Each attempt gets one step further than the last, and the first that meets no failure counts.
static weft_status perform_despite_failures(scene_model *m, const operation *op, call *c, bool hooks, bool cold) {
    const uint64_t before = fingerprint(m);
    for (size_t successes = 0;; successes++) {
        const size_t refusals = m->heap.refusals;
        m->ledger.fail_in = hooks ? successes + 1 : 0;
        heap_fail(&m->heap, successes, hooks ? 0 : m->step % 2 ? 1 : SIZE_MAX);
        const weft_status status = op->perform(m, c);
        heap_recover(&m->heap);
        const bool failed = hooks ? !m->ledger.fail_in : m->heap.refusals != refusals;
        m->ledger.fail_in = 0;
        if (status != (hooks ? WEFT_ERROR_HOOK_FAILED : WEFT_ERROR_OUT_OF_MEMORY) || !CHECK(m, failed) ||
            !CHECK(m, fingerprint(m) == before)) {
            return status;
        }
        m->result.failed_calls++;
        verify_soundness(m);
        (void)CHECK(m, !cold || weft_trim(m->world) == WEFT_OK);
    }
}

static weft_status perform(scene_model *m, const operation *op, call *c, bool in_loop) {
    const bool failing = roll(m, 3) == 0, hooks = roll(m, 5) == 0;
    // Without its spare memory, the world has to allocate.
    (void)CHECK(m, !failing || in_loop || weft_trim(m->world) == WEFT_OK);
    return failing && m->mode == SCENE_FAILING ? perform_despite_failures(m, op, c, hooks, !in_loop)
                                               : op->perform(m, c);
}

// A command that names the dead is dropped without an error.
static weft_status perform_as_command(scene_model *m, const operation *op, call *c) {
    const uint64_t dropped = weft_commands_dropped(m->world);
    const weft_status recorded = op->record(m, c), status = weft_commands_flush(m->commands);
    (void)CHECK(m, recorded == WEFT_OK || recorded == WEFT_ERROR_STALE_HANDLE);
    (void)CHECK(m, status == WEFT_OK || weft_commands_dropped(m->world) == dropped + 1);
    for (size_t i = 0; i < MAX_MADE; i++) {
        const weft_entity *aim = weft_get(m->world, m->ballast[i], m->components[KIND_AIM]);
        c->made[i] = aim ? *aim : WEFT_NULL_ENTITY;
    }
    return status == WEFT_OK && weft_commands_dropped(m->world) != dropped ? WEFT_ERROR_STALE_HANDLE : status;
}

// The call comes at a random point of a loop, which must visit once what matches both before and after it.
static weft_status perform_in_loop(scene_model *m, const operation *op, call *c) {
    const weft_term terms[] = {{.component = m->ballast_tag, .match = WEFT_MATCH_NONE},
                               {.component = m->components[roll(m, 2) ? c->kinds[0] : KIND_NAME],
                                .match = roll(m, 3) ? WEFT_MATCH_ALL : WEFT_MATCH_NONE},
                               {.component = m->components[KIND_PAIR], .match = WEFT_MATCH_PARENT}};
    const weft_query query = weft_query_create(m->world, terms, 2 + roll(m, 2));
    weft_entity due[MAX_NODES];
    size_t count = 0;
    WEFT_EACH (m->world, query, it) {
        due[count++] = it.entity;
    }
    weft_iter it = weft_iter_begin(m->world, query);
    size_t turn = roll(m, count + 1);
    for (size_t i = 0; i < turn; i++) {
        (void)CHECK(m, weft_iter_next(&it) && it.entity.id == due[i].id);
    }
    const weft_status status = perform(m, op, c, true);
    for (; turn < count; turn++) {
        if (weft_query_matches(m->world, query, due[turn]) && CHECK(m, weft_iter_next(&it))) {
            (void)CHECK(m, it.entity.id == due[turn].id);
            (void)CHECK(m, weft_batch_value(it.batch, 1, it.row) == weft_get(m->world, it.entity, terms[1].component));
        }
    }
    (void)CHECK(m, !weft_iter_next(&it));
    weft_iter_end(&it);
    (void)CHECK(m, weft_query_destroy(m->world, query) == WEFT_OK);
    return status;
}

static void copy_reference(reference *to, const reference *from) {
    memcpy(to, from, offsetof(reference, nodes) + from->used * sizeof(node));
}

static void make_call(scene_model *m, const operation *op, call *c) {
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
    const size_t way = roll(m, 5);
    weft_clear_error(m->world);
    const weft_status status = way == 0 && op->record && c->other != REF_DEAD ? perform_as_command(m, op, c)
                               : way == 1 && !op->idle                        ? perform_in_loop(m, op, c)
                                                                              : perform(m, op, c, false);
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

static void operate(scene_model *m) {
    const operation *op = pick_operation(m);
    call c;
    m->operation = op->name;
    prepare(m, op, &c);
    make_call(m, op, &c);
    release(m, &c);
    bind_nodes(m);
    if (!has_failed(m)) {
        verify_nodes(m);
    }
}

// The first few stay, for commands to leave ids in.
static void shift_ballast(scene_model *m) {
    const size_t wanted = MAX_MADE + roll(m, roll(m, 2) ? 20 : MAX_BALLAST - MAX_MADE);
    const weft_value values[] = {{.component = m->ballast_tag}, {.component = m->components[KIND_PAIR]}};
    const size_t value_count = 1 + roll(m, 2), meddling = m->meddling;
    m->operation = "ballast";
    m->meddling = 3;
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
        m->meddling = 3;
        start_watching(m, (kind)roll(m, KIND_COUNT));
        m->meddling = 0;
    }
    if (m->mode == SCENE_MEDDLING) {
        meddle(m);
        m->meddling = 3;
        (void)CHECK(m, roll(m, 100) || weft_compact(m->world) == WEFT_OK);
        m->meddling = 0;
        verify_soundness(m);
    } else {
        operate(m);
    }
    if (!has_failed(m)) {
        verify_watchers(m);
    }
    if (m->mode != SCENE_MEDDLING && m->step % STEPS_BETWEEN_LOOK_UPS == 0 && !has_failed(m)) {
        verify_soundness(m);
        verify_look_ups(m);
    }
}

static void finish(scene_model *m) {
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

scene_result scene_model_run(model_options options, scene_mode mode) {
    scene_model *m = calloc(1, sizeof *m);
    if (!m) {
        abort();
    }
    m->options = options;
    m->mode = mode;
    m->random = options.seed;
    m->operation = "start";
    m->world = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&m->heap)});
    m->commands = weft_commands_create(m->world);
    m->grave = weft_create(m->world);
    (void)CHECK(m, m->commands && register_kinds(m) && weft_destroy(m->world, m->grave) == WEFT_OK);
    for (; m->step < options.steps && !has_failed(m); m->step++) {
        take_step(m);
    }
    finish(m);
    const scene_result result = m->result;
    free(m);
    return result;
}
