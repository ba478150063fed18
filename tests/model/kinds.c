// The kinds of component in the model, and their values.
#include "state.h"

const kind_desc kinds[KIND_COUNT] = {
    [KIND_DISABLED] = {"weft.Disabled", 0, 1, CLASS_TAG, WEFT_STORAGE_AUTO},
    [KIND_LINK] = {"Link", sizeof(weft_entity), _Alignof(weft_entity), CLASS_LINK, WEFT_STORAGE_AUTO},
    {"Plain", 8, 4, CLASS_PLAIN, WEFT_STORAGE_AUTO},
    {"Odd", 3, 1, CLASS_PLAIN, WEFT_STORAGE_ARRAY},
    {"Tag", 0, 1, CLASS_TAG, WEFT_STORAGE_AUTO},
    {"Big", MAX_VALUE_SIZE, 4, CLASS_PLAIN, WEFT_STORAGE_AUTO},
    {"Pooled", 12, 4, CLASS_PLAIN, WEFT_STORAGE_POOLED},
    {"Aligned", 256, 256, CLASS_PLAIN, WEFT_STORAGE_AUTO},
    {"Owned", sizeof(Owned), _Alignof(Owned), CLASS_OWNED, WEFT_STORAGE_AUTO},
    {"OwnedPooled", sizeof(Owned), _Alignof(Owned), CLASS_OWNED, WEFT_STORAGE_POOLED},
    [FIRST_LATE_KIND] = {"LateByte", 1, 1, CLASS_PLAIN, WEFT_STORAGE_POOLED},
    {"LateTag", 0, 1, CLASS_TAG, WEFT_STORAGE_AUTO},
    {"LateAligned", 32, 32, CLASS_PLAIN, WEFT_STORAGE_ARRAY},
    {"LateOwned", sizeof(Owned), _Alignof(Owned), CLASS_OWNED, WEFT_STORAGE_ARRAY},
};

static weft_component register_kind(model *m, size_t kind) {
    const kind_desc *k = &kinds[kind];
    if (kind == KIND_DISABLED) {
        return WEFT_COMPONENT(weft_disabled);
    }
    if (k->class == CLASS_OWNED) {
        return owned_register(m->world, &m->ledger, k->name, k->storage);
    }
    any_value initial;
    const weft_field_desc link = {.name = "entity", .type = WEFT_TYPE_ENTITY};
    const weft_component_desc desc = {.name = k->name,
                                      .size = k->size,
                                      .alignment = k->alignment,
                                      .fields = &link,
                                      .field_count = k->class == CLASS_LINK ? 1 : 0,
                                      .default_value = value_init(m, kind, &initial, default_payload(kind)),
                                      .storage = k->storage};
    return weft_component_register(m->world, &desc);
}

void register_next_kind(model *m) {
    size_t kind = m->kind_count++;
    m->components[kind] = register_kind(m, kind);
    (void)EXPECT(m, m->components[kind].id != 0);
    (void)EXPECT(m, weft_component_find(m->world, kinds[kind].name).id == m->components[kind].id);
}

size_t pick_kind(model *m) {
    return pick(m, m->kind_count);
}

uint64_t pick_payload(model *m, size_t kind) {
    return kinds[kind].class == CLASS_LINK ? pick_entity(m).id : random_next(&m->random);
}

uint64_t default_payload(size_t kind) {
    return kinds[kind].class == CLASS_LINK ? 0 : OWNED_DEFAULT;
}

void value_overwrite(size_t kind, void *value, uint64_t payload) {
    if (kinds[kind].class == CLASS_OWNED) {
        ((Owned *)value)->payload = payload;
        return;
    }
    size_t at = 0;
    for (; at + sizeof payload <= kinds[kind].size; at += sizeof payload, payload++) {
        memcpy((char *)value + at, &payload, sizeof payload);
    }
    memcpy((char *)value + at, &payload, kinds[kind].size - at);
}

void *value_init(model *m, size_t kind, void *value, uint64_t payload) {
    if (kinds[kind].class == CLASS_OWNED) {
        owned_init(&m->ledger, value, payload);
    }
    value_overwrite(kind, value, payload);
    return kinds[kind].class == CLASS_TAG ? NULL : value;
}

void value_release(model *m, size_t kind, void *value) {
    if (kinds[kind].class == CLASS_OWNED) {
        owned_release(&m->ledger, value);
    }
}

bool value_holds(const model *m, size_t kind, const void *value, uint64_t payload) {
    if (kinds[kind].class == CLASS_OWNED) {
        return owned_is_live(&m->ledger, value) && ((const Owned *)value)->payload == payload;
    }
    any_value expected;
    value_overwrite(kind, &expected, payload);
    return memcmp(value, expected.bytes, kinds[kind].size) == 0;
}

uint64_t value_digest(size_t kind, const void *value) {
    uint64_t digest = kind;
    for (size_t i = 0; i < kinds[kind].size; i++) {
        digest = digest_add(digest, ((const unsigned char *)value)[i]);
    }
    return digest;
}

recipe recipe_pick(model *m, any_value *storage, bool with_defaults) {
    // Half of the recipes come from a few favourites, so that some kinds of entity grow numerous.
    uint64_t choice = one_in(m, 2) ? m->options.seed + pick(m, 3) : random_next(&m->random);
    recipe r = {0};
    bool used[KIND_COUNT] = {0};
    for (size_t tries = random_below(&choice, MAX_SPAWNED_KINDS + 1); tries > 0; tries--) {
        size_t kind = random_below(&choice, m->kind_count);
        if (used[kind]) {
            continue;
        }
        used[kind] = true;
        size_t i = r.count++;
        r.kinds[i] = kind;
        r.values[i].component = m->components[kind];
        r.payloads[i] = default_payload(kind);
        if (!with_defaults || !one_in(m, 4)) {
            r.payloads[i] = pick_payload(m, kind);
            r.values[i].data = value_init(m, kind, &storage[i], r.payloads[i]);
        }
    }
    return r;
}

void recipe_release(model *m, const recipe *r, any_value *storage) {
    for (size_t i = 0; i < r->count; i++) {
        if (r->values[i].data == &storage[i]) {
            value_release(m, r->kinds[i], &storage[i]);
        }
    }
}
