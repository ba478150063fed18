// Operations on the components of entities, and on singletons.
#include "state.h"

typedef struct choice {
    weft_entity entity;
    record *record; ///< NULL if the entity is dead.
    size_t kind;
    weft_component component;
    uint64_t payload;
} choice;

static choice choose(model *m) {
    choice c = {.entity = pick_entity(m)};
    c.record = reference_find(m, c.entity);
    c.kind = pick_kind(m);
    c.component = m->components[c.kind];
    c.payload = pick_payload(m, c.kind);
    return c;
}

static void add(model *m) {
    choice c = choose(m);
    (void)EXPECT(m, weft_add(m->world, c.entity, c.component) == status_for(c.record));
    reference_add(m, c.record, c.kind);
    verify_entity(m, c.record);
}

static void set(model *m) {
    choice c = choose(m);
    any_value storage;
    const void *value = value_init(m, c.kind, &storage, c.payload);
    (void)EXPECT(m, weft_set(m->world, c.entity, c.component, value) == status_for(c.record));
    value_release(m, c.kind, &storage);
    reference_set(m, c.record, c.kind, c.payload);
    verify_entity(m, c.record);
}

static void set_moved(model *m) {
    choice c = choose(m);
    any_value storage;
    void *value = value_init(m, c.kind, &storage, c.payload);
    (void)EXPECT(m, weft_set_moved(m->world, c.entity, c.component, value) == status_for(c.record));
    if (!c.record) {
        value_release(m, c.kind, &storage);
    }
    reference_set(m, c.record, c.kind, c.payload);
    verify_entity(m, c.record);
}

static void set_from_world(model *m) {
    choice c = choose(m);
    const record *source = one_in(m, 3) ? c.record : reference_find(m, pick_entity(m));
    if (source && source->slots[c.kind].present) {
        const void *value = weft_get(m->world, source->entity, c.component);
        (void)EXPECT(m, weft_set(m->world, c.entity, c.component, value) == status_for(c.record));
        reference_set(m, c.record, c.kind, source->slots[c.kind].payload);
        verify_entity(m, c.record);
    }
}

static void set_with_failing_copy(model *m) {
    choice c = choose(m);
    if (!c.record || kinds[c.kind].class != CLASS_OWNED) {
        return;
    }
    any_value storage;
    const void *value = value_init(m, c.kind, &storage, c.payload);
    m->ledger.fail_in = 1;
    (void)EXPECT(m, weft_set(m->world, c.entity, c.component, value) == WEFT_ERROR_HOOK_FAILED);
    value_release(m, c.kind, &storage);
    verify_entity(m, c.record);
}

static void modify(model *m) {
    choice c = choose(m);
    if (kinds[c.kind].class == CLASS_TAG) {
        return;
    }
    void *value = weft_modify(m->world, c.entity, c.component);
    if (!c.record || !c.record->slots[c.kind].present) {
        weft_status expected = c.record ? WEFT_ERROR_NOT_FOUND : WEFT_ERROR_STALE_HANDLE;
        (void)EXPECT(m, !value && weft_last_error(m->world) == expected);
    } else if (EXPECT(m, value != NULL)) {
        value_overwrite(c.kind, value, c.payload);
        reference_set(m, c.record, c.kind, c.payload);
        verify_entity(m, c.record);
    }
}

static void remove_one(model *m) {
    choice c = choose(m);
    (void)EXPECT(m, weft_remove(m->world, c.entity, c.component) == status_for(c.record));
    reference_remove(m, c.record, c.kind);
    verify_entity(m, c.record);
}

static void toggle(model *m, record *r, size_t kind, bool wanted) {
    if (wanted) {
        (void)EXPECT(m, weft_add(m->world, r->entity, m->components[kind]) == WEFT_OK);
        reference_add(m, r, kind);
    } else {
        (void)EXPECT(m, weft_remove(m->world, r->entity, m->components[kind]) == WEFT_OK);
        reference_remove(m, r, kind);
    }
}

// Fills and empties whole pages of a component, which single changes seldom do.
static void add_or_remove_widely(model *m) {
    size_t kind = pick_kind(m);
    bool wanted = kind != KIND_DISABLED && one_in(m, 2);
    size_t stride = 1 + pick(m, 3);
    for (size_t i = 0; i < m->living_count; i += stride) {
        toggle(m, m->living[i], kind, wanted);
    }
}

static void disable_or_enable(model *m) {
    record *r = reference_find(m, pick_entity(m));
    if (r) {
        toggle(m, r, KIND_DISABLED, !r->slots[KIND_DISABLED].present);
    }
}

static void get_many(model *m) {
    enum { MOST = 70 };
    weft_entity entities[MOST] = {0};
    const void *values[MOST] = {0};
    size_t kind = pick_kind(m);
    size_t count = pick(m, MOST + 1);
    for (size_t i = 0; i < count; i++) {
        entities[i] = pick_entity(m);
        values[i] = m;
    }
    size_t found = weft_get_many(m->world, entities, count, m->components[kind], values);
    for (size_t i = 0; i < count; i++) {
        record *r = reference_find(m, entities[i]);
        slot absent = {0};
        verify_slot(m, kind, r ? &r->slots[kind] : &absent, values[i]);
        found -= values[i] != NULL;
    }
    (void)EXPECT(m, found == 0);
}

static void singleton_add(model *m) {
    size_t kind = pick_kind(m);
    (void)EXPECT(m, weft_singleton_add(m->world, m->components[kind]) == WEFT_OK);
    if (!m->singletons[kind].present) {
        m->singletons[kind] = (slot){.payload = default_payload(kind), .present = true};
    }
}

static void singleton_set(model *m) {
    choice c = choose(m);
    any_value storage;
    void *value = value_init(m, c.kind, &storage, c.payload);
    if (one_in(m, 2)) {
        (void)EXPECT(m, weft_singleton_set_moved(m->world, c.component, value) == WEFT_OK);
    } else {
        (void)EXPECT(m, weft_singleton_set(m->world, c.component, value) == WEFT_OK);
        value_release(m, c.kind, &storage);
    }
    m->singletons[c.kind].present = true;
    m->singletons[c.kind].payload = c.payload;
    verify_slot(m, c.kind, &m->singletons[c.kind], weft_singleton_get(m->world, c.component));
}

static void singleton_modify(model *m) {
    choice c = choose(m);
    void *value = weft_singleton_modify(m->world, c.component);
    verify_slot(m, c.kind, &m->singletons[c.kind], value);
    if (value) {
        value_overwrite(c.kind, value, c.payload);
        m->singletons[c.kind].payload = c.payload;
    }
}

static void singleton_remove(model *m) {
    size_t kind = pick_kind(m);
    (void)EXPECT(m, weft_singleton_remove(m->world, m->components[kind]) == WEFT_OK);
    m->singletons[kind] = (slot){0};
}

const operation component_operations[] = {
    OPERATION(add, 30),
    OPERATION(set, 40),
    OPERATION(set_moved, 15),
    OPERATION(set_from_world, 20),
    OPERATION(set_with_failing_copy, 8),
    OPERATION(modify, 20),
    OPERATION(remove_one, 60),
    OPERATION(add_or_remove_widely, 6),
    OPERATION(disable_or_enable, 10),
    OPERATION(get_many, 6),
    OPERATION(singleton_add, 3),
    OPERATION(singleton_set, 5),
    OPERATION(singleton_modify, 3),
    OPERATION(singleton_remove, 5),
    {0},
};
