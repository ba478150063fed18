// Operations that make and destroy entities.
#include <stdlib.h>

#include "state.h"

static void create(model *m) {
    if (has_room(m)) {
        verify_entity(m, reference_create(m, weft_create(m->world)));
    }
}

static void spawn(model *m) {
    if (!has_room(m)) {
        return;
    }
    any_value storage[MAX_SPAWNED_KINDS];
    recipe r = recipe_pick(m, storage, true);
    verify_entity(m, reference_spawn(m, weft_spawn(m->world, r.values, r.count), &r));
    recipe_release(m, &r, storage);
}

static void spawn_many(model *m) {
    if (!has_room(m)) {
        return;
    }
    any_value storage[MAX_SPAWNED_KINDS];
    recipe r = recipe_pick(m, storage, true);
    size_t count = pick(m, one_in(m, 3) ? m->options.population / 2 : 10);
    weft_entity *entities = checked_calloc(count, sizeof *entities);
    if (EXPECT(m, weft_spawn_many(m->world, count, r.values, r.count, entities) == WEFT_OK)) {
        for (size_t i = 0; i < count; i++) {
            verify_entity(m, reference_spawn(m, entities[i], &r));
        }
    }
    free(entities);
    recipe_release(m, &r, storage);
}

static void spawn_from_array(model *m) {
    enum { MOST = 12 };
    if (!has_room(m)) {
        return;
    }
    any_value storage[MOST];
    uint64_t payloads[MOST];
    weft_entity entities[MOST] = {0};
    size_t kind = pick_kind(m);
    size_t count = 1 + pick(m, MOST);
    for (size_t i = 0; i < count; i++) {
        payloads[i] = pick_payload(m, kind);
        value_init(m, kind, &storage[i], payloads[i]);
    }
    const weft_value value = {m->components[kind], kinds[kind].size ? storage : NULL, sizeof(any_value), NULL};
    (void)EXPECT(m, weft_spawn_many(m->world, count, &value, 1, entities) == WEFT_OK);
    for (size_t i = 0; i < count; i++) {
        record *r = reference_create(m, entities[i]);
        reference_set(m, r, kind, payloads[i]);
        verify_entity(m, r);
        value_release(m, kind, &storage[i]);
    }
}

static void clone(model *m) {
    if (!has_room(m)) {
        return;
    }
    weft_entity entity = pick_entity(m);
    const record *original = reference_find(m, entity);
    weft_entity cloned = weft_clone(m->world, entity);
    if (!original) {
        (void)EXPECT(m, cloned.id == 0 && weft_last_error(m->world) == WEFT_ERROR_STALE_HANDLE);
        return;
    }
    record *r = reference_create(m, cloned);
    for (size_t kind = 0; kind < m->kind_count; kind++) {
        if (original->slots[kind].present) {
            reference_set(m, r, kind, original->slots[kind].payload);
        }
    }
    verify_entity(m, r);
}

static void clear(model *m) {
    weft_entity entity = pick_entity(m);
    record *r = reference_find(m, entity);
    (void)EXPECT(m, weft_clear(m->world, entity) == status_for(r));
    for (size_t kind = 0; kind < m->kind_count; kind++) {
        reference_remove(m, r, kind);
    }
    verify_entity(m, r);
}

static void destroy(model *m) {
    weft_entity entity = pick_entity(m);
    record *r = reference_find(m, entity);
    heap_fail(&m->heap, 0, SIZE_MAX);
    (void)EXPECT(m, weft_destroy(m->world, entity) == status_for(r));
    heap_recover(&m->heap);
    reference_destroy(m, r);
    (void)EXPECT(m, !weft_alive(m->world, entity));
}

static void destroy_many(model *m) {
    size_t count = pick(m, (one_in(m, 4) || m->living_count < 8 ? m->living_count : 8) + 1);
    size_t first = pick(m, m->living_count - count + 1);
    weft_entity *entities = checked_calloc(count + 1, sizeof *entities);
    for (size_t i = 0; i < count; i++) {
        entities[i] = m->living[first + i]->entity;
    }
    // The last may be stale, or listed already.
    entities[count] = pick_entity(m);
    weft_status expected = status_for(reference_find(m, entities[count]));
    (void)EXPECT(m, weft_destroy_many(m->world, entities, count + 1) == expected);
    for (size_t i = 0; i <= count && expected == WEFT_OK; i++) {
        reference_destroy(m, reference_find(m, entities[i]));
    }
    free(entities);
}

const operation entity_operations[] = {
    OPERATION(create, 20),          OPERATION(spawn, 40),       OPERATION(spawn_many, 10),
    OPERATION(spawn_from_array, 6), OPERATION(clone, 15),       OPERATION(clear, 8),
    OPERATION(destroy, 40),         OPERATION(destroy_many, 8), {0},
};
