// Observers, readers of changes and removals, events and the hash.
//
// What observers are told is only recorded, in a mirror of the world. Whatever the order of the calls, the mirror must
// then agree with the reference.
#include <stdlib.h>

#include "state.h"

static mirror *mirror_of(model *m, weft_entity entity) {
    reactions *r = &m->reactions;
    size_t index = entity.id ? (uint32_t)entity.id + (size_t)1 : 0;
    if (index >= r->mirror_count) {
        mirror *grown = checked_calloc(2 * index + 1, sizeof *grown);
        for (size_t i = 0; i < r->mirror_count; i++) {
            grown[i] = r->mirrors[i];
        }
        free(r->mirrors);
        r->mirrors = grown;
        r->mirror_count = 2 * index + 1;
    }
    return &r->mirrors[index];
}

static void on_notice(weft_world *world, const weft_notice *notice) {
    const watch *w = notice->context;
    model *m = w->model;
    bool *known = &mirror_of(m, notice->entity)->known[w - m->reactions.watches];
    bool gains = notice->change == WEFT_ON_ADD || notice->change == WEFT_ON_ENTER;
    (void)EXPECT(m, world == m->world && *known == !gains);
    *known = gains || notice->change == WEFT_ON_SET;
    if (notice->change < WEFT_ON_ENTER && kinds[w->query.kinds[0]].class == CLASS_OWNED) {
        (void)EXPECT(m, owned_is_live(&m->ledger, notice->value));
    }
    m->result.digest = digest_add(m->result.digest, notice->entity.id + notice->change);
}

static bool watches_terms(size_t index) {
    return index % 2;
}

static void replace_observer(model *m) {
    size_t index = pick(m, WATCH_COUNT);
    watch *w = &m->reactions.watches[index];
    (void)EXPECT(m, !w->observer.id || weft_observer_remove(m->world, w->observer) == WEFT_OK);
    for (size_t i = 0; i < m->reactions.mirror_count; i++) {
        m->reactions.mirrors[i].known[index] = false;
    }
    *w = (watch){.model = m};
    // At times nothing observes, so that the paths without observers stay tested.
    if (one_in(m, 3)) {
        return;
    }
    query_pick(m, &w->query, true);
    weft_observer_desc desc = {.callback = on_notice, .context = w, .catch_up = true};
    if (watches_terms(index)) {
        desc.on = WEFT_ON_ENTER | WEFT_ON_LEAVE;
        desc.terms = w->query.terms;
        desc.term_count = w->query.term_count;
    } else {
        desc.on = WEFT_ON_ADD | WEFT_ON_SET | WEFT_ON_REMOVE;
        desc.component = w->query.terms[0].component;
    }
    w->observer = weft_observer_add(m->world, &desc);
    (void)EXPECT(m, w->observer.id != 0);
}

static void verify_watch(model *m, size_t index) {
    const watch *w = &m->reactions.watches[index];
    size_t kind = w->query.kinds[0];
    size_t expected = !watches_terms(index) && m->singletons[kind].present;
    for (size_t i = 0; i < m->living_count; i++) {
        const record *r = m->living[i];
        bool holds = watches_terms(index) ? reference_matches(r, &w->query) : r->slots[kind].present;
        (void)EXPECT(m, mirror_of(m, r->entity)->known[index] == holds);
        expected += holds;
    }
    for (size_t i = 0; i < m->reactions.mirror_count; i++) {
        expected -= m->reactions.mirrors[i].known[index];
    }
    (void)EXPECT(m, expected == 0);
}

static void push(backlog *b, uint64_t item) {
    b->count++;
    b->digest = digest_add(b->digest, item);
}

static bool reads(const reader *rd, weft_match match, size_t kind) {
    return rd->query.id && rd->match == match && rd->kind == kind;
}

void reactions_note_write(model *m, record *r, size_t kind, bool gained, bool certain) {
    for (size_t i = 0; i < READER_COUNT; i++) {
        const reader *rd = &m->reactions.readers[i];
        if (reads(rd, WEFT_MATCH_CHANGED, kind) || (gained && reads(rd, WEFT_MATCH_ADDED, kind))) {
            r->news[i] = certain || r->news[i] == NEWS_DUE ? NEWS_DUE : NEWS_POSSIBLE;
        }
    }
}

void reactions_note_loss(model *m, const record *r, size_t kind) {
    for (size_t i = 0; i < READER_COUNT && r->slots[kind].present; i++) {
        if (reads(&m->reactions.readers[i], WEFT_MATCH_REMOVED, kind)) {
            push(&m->reactions.readers[i].backlog, r->entity.id);
        }
    }
}

void reactions_note_event(model *m, size_t kind, uint64_t payload) {
    for (size_t i = 0; i < READER_COUNT; i++) {
        reader *rd = &m->reactions.readers[i];
        if (reads(rd, WEFT_MATCH_EVENT, kind)) {
            any_value value;
            value_overwrite(kind, &value, payload);
            push(&rd->backlog, value_digest(kind, &value));
        }
    }
}

// The ledger's count would depend on when a queue lets go of what has been read.
size_t pick_event_kind(model *m) {
    size_t kind = m->reactions.readers[pick(m, READER_COUNT)].kind;
    return kinds[kind].class == CLASS_OWNED ? KIND_LINK : kind;
}

static void replace_reader(model *m) {
    static const weft_match matches[] = {WEFT_MATCH_ADDED, WEFT_MATCH_CHANGED, WEFT_MATCH_CHANGED, WEFT_MATCH_REMOVED,
                                         WEFT_MATCH_EVENT};
    size_t index = pick(m, READER_COUNT);
    reader *rd = &m->reactions.readers[index];
    (void)EXPECT(m, !rd->query.id || weft_query_destroy(m->world, rd->query) == WEFT_OK);
    *rd = (reader){.kind = 1 + pick(m, one_in(m, 2) ? 2 : m->kind_count - 1)};
    rd->match = matches[pick(m, COUNT_OF(matches))];
    rd->kind = rd->match == WEFT_MATCH_EVENT && kinds[rd->kind].class == CLASS_OWNED ? KIND_LINK : rd->kind;
    const weft_term term = {.component = m->components[rd->kind],
                            .match = rd->match,
                            .access = rd->match == WEFT_MATCH_EVENT ? WEFT_ACCESS_READ : WEFT_ACCESS_NONE};
    rd->query = weft_query_create(m->world, &term, 1);
    (void)EXPECT(m, rd->query.id != 0);
    for (size_t i = 0; i < m->living_count; i++) {
        m->living[i]->news[index] = NEWS_DUE;
    }
}

static bool can_be_visited(const record *r, size_t kind) {
    return r->slots[kind].present && !r->slots[KIND_DISABLED].present;
}

static void read_changes(model *m, size_t index) {
    const reader *rd = &m->reactions.readers[index];
    WEFT_EACH (m->world, rd->query, it) {
        record *r = reference_find(m, it.entity);
        if (EXPECT(m, r && can_be_visited(r, rd->kind)) && EXPECT(m, r->news[index] != NEWS_NONE)) {
            r->news[index] = NEWS_NONE;
        }
    }
    for (size_t i = 0; i < m->living_count; i++) {
        record *r = m->living[i];
        if (can_be_visited(r, rd->kind)) {
            (void)EXPECT(m, r->news[index] != NEWS_DUE);
            r->news[index] = NEWS_NONE;
        }
    }
}

static void read_queue(model *m, reader *rd) {
    backlog seen = {0};
    WEFT_EACH (m->world, rd->query, it) {
        const void *value = weft_batch_value(it.batch, 0, it.row);
        push(&seen, rd->match == WEFT_MATCH_EVENT ? value_digest(rd->kind, value) : it.entity.id);
    }
    (void)EXPECT(m, seen.count == rd->backlog.count && seen.digest == rd->backlog.digest);
    rd->backlog = (backlog){0};
}

static void read_news(model *m) {
    size_t index = pick(m, READER_COUNT);
    reader *rd = &m->reactions.readers[index];
    if (rd->match == WEFT_MATCH_REMOVED || rd->match == WEFT_MATCH_EVENT) {
        read_queue(m, rd);
    } else if (rd->query.id && m->depth == 0) {
        // An open loop has not compared its current batch yet.
        read_changes(m, index);
    }
}

static void emit(model *m) {
    size_t kind = pick_event_kind(m);
    uint64_t payload = pick_payload(m, kind);
    any_value storage;
    (void)EXPECT(m, weft_emit(m->world, m->components[kind], value_init(m, kind, &storage, payload)) == WEFT_OK);
    reactions_note_event(m, kind, payload);
}

static uint64_t add_slots(uint64_t digest, const slot *slots) {
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        bool has_fields = kinds[kind].class == CLASS_LINK || kinds[kind].class == CLASS_OWNED;
        if (slots[kind].present) {
            digest = digest_add(digest_add(digest, kind + 1), has_fields ? slots[kind].payload : 0);
        }
    }
    return digest;
}

// The hash changes exactly when the part of the reference that it covers does.
static void verify_hash(model *m) {
    weft_clock clock = {0};
    (void)EXPECT(m, weft_clock_get(m->world, &clock) == WEFT_OK);
    uint64_t state = add_slots((uint64_t)clock.time, m->singletons);
    for (size_t i = 0; i < m->living_count; i++) {
        state += digest_add(add_slots(m->living[i]->entity.id, m->living[i]->slots), 0);
    }
    uint64_t hash = weft_world_hash(m->world);
    (void)EXPECT(m, !m->reactions.hash || (hash == m->reactions.hash) == (state == m->reactions.hashed_state));
    m->reactions.hash = hash;
    m->reactions.hashed_state = state;
    m->result.digest = digest_add(m->result.digest, hash);
}

static void hash_around_an_operation(model *m) {
    verify_hash(m);
    model_operate(m);
    verify_hash(m);
}

void reactions_verify(model *m) {
    for (size_t i = 0; i < WATCH_COUNT; i++) {
        if (m->reactions.watches[i].observer.id) {
            verify_watch(m, i);
        }
    }
}

void reactions_finish(model *m) {
    for (size_t i = 0; i < m->reactions.mirror_count; i++) {
        for (size_t k = 0; k < WATCH_COUNT; k++) {
            (void)EXPECT(m, !m->reactions.mirrors[i].known[k]);
        }
    }
    free(m->reactions.mirrors);
}

const operation reaction_operations[] = {
    OPERATION(replace_observer, 6),
    OPERATION(replace_reader, 6),
    OPERATION(read_news, 30),
    OPERATION(emit, 12),
    OPERATION(hash_around_an_operation, 8),
    {0},
};
