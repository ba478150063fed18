// The naive world: a record for each entity, with a slot for each kind.
#include <stdlib.h>

#include "state.h"

static record **grown(record **list, size_t count, size_t capacity) {
    record **copy = checked_calloc(capacity, sizeof(record *));
    for (size_t i = 0; i < count; i++) {
        copy[i] = list[i];
    }
    free(list);
    return copy;
}

record *reference_find(const model *m, weft_entity entity) {
    size_t index = (uint32_t)entity.id;
    record *r = index < m->index_count ? m->by_index[index] : NULL;
    return r && r->alive && r->entity.id == entity.id ? r : NULL;
}

record *reference_create(model *m, weft_entity entity) {
    size_t index = (uint32_t)entity.id;
    if (!EXPECT(m, entity.id != 0)) {
        return NULL;
    }
    if (index >= m->index_count) {
        m->by_index = grown(m->by_index, m->index_count, 2 * index + 1);
        m->living = grown(m->living, m->living_count, 2 * index + 1);
        m->index_count = 2 * index + 1;
    }
    if (!m->by_index[index]) {
        m->by_index[index] = checked_calloc(1, sizeof(record));
    }
    record *r = m->by_index[index];
    if (!EXPECT(m, !r->alive && entity.id > r->entity.id)) {
        return NULL;
    }
    *r = (record){.entity = entity, .position = m->living_count, .alive = true};
    m->living[m->living_count++] = r;
    m->result.digest = digest_add(m->result.digest, entity.id);
    return r;
}

record *reference_spawn(model *m, weft_entity entity, const recipe *r) {
    record *spawned = reference_create(m, entity);
    for (size_t i = 0; i < r->count; i++) {
        reference_set(m, spawned, r->kinds[i], r->payloads[i]);
    }
    return spawned;
}

void reference_destroy(model *m, record *r) {
    if (!r) {
        return;
    }
    for (size_t kind = 0; kind < m->kind_count; kind++) {
        reactions_note_loss(m, r, kind);
    }
    r->alive = false;
    m->living[r->position] = m->living[--m->living_count];
    m->living[r->position]->position = r->position;
    m->graves[pick(m, GRAVE_COUNT)] = r->entity;
}

static void update_turns(const model *m, record *r) {
    for (size_t depth = 0; depth < m->depth; depth++) {
        if (r->turns[depth] == TURN_DUE && !reference_matches(r, m->loops[depth])) {
            r->turns[depth] = TURN_INTERRUPTED;
        }
    }
}

void reference_set(model *m, record *r, size_t kind, uint64_t payload) {
    if (r) {
        reactions_note_write(m, r, kind, !r->slots[kind].present, !r->slots[kind].present || kinds[kind].size > 0);
        r->slots[kind].present = true;
        r->slots[kind].payload = payload;
        update_turns(m, r);
    }
}

void reference_add(model *m, record *r, size_t kind) {
    if (r && !r->slots[kind].present) {
        reference_set(m, r, kind, default_payload(kind));
    }
}

void reference_remove(model *m, record *r, size_t kind) {
    if (r) {
        reactions_note_loss(m, r, kind);
        r->slots[kind] = (slot){0};
        update_turns(m, r);
    }
}

static bool has_any_of_group(const record *r, const model_query *query, uint32_t group) {
    for (size_t i = 0; i < query->term_count; i++) {
        const weft_term *term = &query->terms[i];
        if (term->match == WEFT_MATCH_ANY && term->group == group && r->slots[query->kinds[i]].present) {
            return true;
        }
    }
    return false;
}

bool reference_matches(const record *r, const model_query *query) {
    bool names_disabled = false;
    for (size_t i = 0; i < query->term_count; i++) {
        const weft_term *term = &query->terms[i];
        bool present = r->slots[query->kinds[i]].present;
        names_disabled = names_disabled || query->kinds[i] == KIND_DISABLED;
        if ((term->match == WEFT_MATCH_ALL && !present) || (term->match == WEFT_MATCH_NONE && present) ||
            (term->match == WEFT_MATCH_ANY && !has_any_of_group(r, query, term->group))) {
            return false;
        }
    }
    return names_disabled || !r->slots[KIND_DISABLED].present;
}

void reference_free(model *m) {
    for (size_t i = 0; i < m->index_count; i++) {
        free(m->by_index[i]);
    }
    free(m->by_index);
    free(m->living);
}

weft_entity pick_entity(model *m) {
    if (m->living_count == 0 || one_in(m, 16)) {
        return m->graves[pick(m, GRAVE_COUNT)];
    }
    // A few entities get much of the attention, so that operations meet on the same one.
    size_t range = m->living_count > 8 && one_in(m, 3) ? 8 : m->living_count;
    return m->living[pick(m, range)]->entity;
}

weft_status status_for(const record *r) {
    return r ? WEFT_OK : WEFT_ERROR_STALE_HANDLE;
}

bool has_room(const model *m) {
    return m->living_count < m->options.population;
}
