// Compares the world with the reference.
#include <stdlib.h>

#include "state.h"
#include "support/invariants.h"

void verify_slot(model *m, size_t kind, slot *expected, const void *value) {
    if (!expected->present || kinds[kind].class == CLASS_TAG) {
        (void)EXPECT(m, value == NULL);
        return;
    }
    if (EXPECT(m, value != NULL) && EXPECT(m, (uintptr_t)value % kinds[kind].alignment == 0)) {
        (void)EXPECT(m, !expected->address || expected->address == value);
        (void)EXPECT(m, value_holds(m, kind, value, expected->payload));
        expected->address = value;
    }
}

void verify_entity(model *m, record *r) {
    if (!r) {
        return;
    }
    weft_component listed[KIND_COUNT] = {0};
    size_t listed_count = weft_list_components(m->world, r->entity, listed, KIND_COUNT);
    size_t held = 0;
    (void)EXPECT(m, weft_alive(m->world, r->entity));
    for (size_t kind = 0; kind < m->kind_count; kind++) {
        bool is_listed = false;
        for (size_t i = 0; i < listed_count && i < KIND_COUNT; i++) {
            is_listed = is_listed || listed[i].id == m->components[kind].id;
        }
        held += r->slots[kind].present;
        (void)EXPECT(m, is_listed == r->slots[kind].present);
        (void)EXPECT(m, weft_has(m->world, r->entity, m->components[kind]) == r->slots[kind].present);
        verify_slot(m, kind, &r->slots[kind], weft_get(m->world, r->entity, m->components[kind]));
    }
    (void)EXPECT(m, listed_count == held);
}

static void verify_entities(model *m) {
    weft_entity *listed = checked_calloc(m->living_count, sizeof *listed);
    bool *seen = checked_calloc(m->living_count, sizeof *seen);
    (void)EXPECT(m, weft_list_entities(m->world, listed, m->living_count) == m->living_count);
    for (size_t i = 0; i < m->living_count; i++) {
        record *r = reference_find(m, listed[i]);
        if (EXPECT(m, r && !seen[r->position])) {
            seen[r->position] = true;
            verify_entity(m, r);
        }
    }
    for (size_t i = 0; i < GRAVE_COUNT; i++) {
        (void)EXPECT(m, !weft_alive(m->world, m->graves[i]));
    }
    free(seen);
    free(listed);
}

static void verify_kinds(model *m) {
    size_t owned = commands_owned_values(&m->pending);
    for (size_t kind = 0; kind < m->kind_count; kind++) {
        size_t count = m->singletons[kind].present;
        for (size_t i = 0; i < m->living_count; i++) {
            count += m->living[i]->slots[kind].present;
        }
        owned += kinds[kind].class == CLASS_OWNED ? count : 0;
        weft_component_stats stats = {0};
        (void)EXPECT(m, weft_component_get_stats(m->world, m->components[kind], &stats) == WEFT_OK);
        (void)EXPECT(m, stats.count == count && stats.used_bytes == count * kinds[kind].size);
        (void)EXPECT(m, stats.bytes >= stats.used_bytes && stats.pooled_pages <= stats.pages);
        (void)EXPECT(m, weft_singleton_has(m->world, m->components[kind]) == m->singletons[kind].present);
        verify_slot(m, kind, &m->singletons[kind], weft_singleton_get(m->world, m->components[kind]));
    }
    (void)EXPECT(m, m->ledger.live == owned);
}

static void verify_queries(model *m) {
    for (size_t q = 0; q < QUERY_COUNT; q++) {
        const model_query *query = &m->queries[q];
        size_t count = 0;
        for (size_t i = 0; i < m->living_count; i++) {
            bool matches = reference_matches(m->living[i], query);
            count += matches;
            (void)EXPECT(m, weft_query_matches(m->world, query->handle, m->living[i]->entity) == matches);
        }
        (void)EXPECT(m, weft_query_count(m->world, query->handle) == count);
    }
}

void verify_world(model *m) {
    const char *faults[] = {world_check(m->world), m->heap.fault, m->ledger.fault};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        if (faults[i]) {
            model_fail(m, faults[i], __FILE__, __LINE__);
        }
    }
    weft_world_stats stats = {0};
    (void)EXPECT(m, weft_world_get_stats(m->world, &stats) == WEFT_OK);
    (void)EXPECT(m, stats.bytes == m->heap.bytes && stats.allocations == m->heap.allocations);
    (void)EXPECT(m, stats.entities == m->living_count);
    (void)EXPECT(m, weft_commands_dropped(m->world) == m->dropped);
    verify_entities(m);
    verify_kinds(m);
    verify_queries(m);
    reactions_verify(m);
}
