#include "random_types.h"

#include <math.h>
#include <stdio.h>

#include "random.h"

#define MOST_PARTS 7
#define LARGEST_NESTED 200

// The storage of all three kinds of opaque type.
typedef struct capsule {
    uint8_t count;
    uint8_t bytes[15];
} capsule;

static const char *capsule_text(const void *value, size_t *length, void *context) {
    (void)context;
    *length = ((const capsule *)value)->count;
    return (const char *)((const capsule *)value)->bytes;
}

static size_t capsule_count(const void *value, void *context) {
    (void)context;
    return ((const capsule *)value)->count;
}

static void *capsule_element(void *value, size_t index, void *context) {
    (void)context;
    return &((capsule *)value)->bytes[sizeof((capsule *)value)->bytes - 1 - index];
}

static bool capsule_resize(void *value, size_t count, void *context) {
    capsule *self = value;
    (void)context;
    self->count = count <= sizeof self->bytes ? (uint8_t)count : self->count;
    return count <= sizeof self->bytes;
}

static bool capsule_set_text(void *value, const char *text, size_t length, void *context) {
    return capsule_resize(value, length, context) && memmove(((capsule *)value)->bytes, text, length);
}

static void capsule_get(const void *value, void *proxy, void *context) {
    (void)context;
    memcpy(proxy, ((const capsule *)value)->bytes + 2, 8);
}

static bool capsule_set(void *value, const void *proxy, void *context) {
    (void)context;
    memcpy(((capsule *)value)->bytes + 2, proxy, 8);
    return true;
}

static const weft_accessors capsule_accessors = {capsule_text,   capsule_set_text, capsule_count, capsule_element,
                                                 capsule_resize, capsule_get,      capsule_set,   {0}};

static size_t scalar_size(weft_field_type type) {
    static const uint8_t sizes[] = {0, 1, 1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 8, sizeof(weft_string)};
    return sizes[type];
}

// `logic` decides what the types are, and must be drawn from alike in every edition. `layout` decides how they lie.
typedef struct maker {
    weft_world *world;
    uint64_t logic, layout;
    bool later;
    const weft_component *types;
    size_t count;
    size_t weights[RANDOM_TYPE_COUNT]; // Sizes that do not depend on the edition or the platform.

    weft_component_desc desc;
    weft_field_desc fields[MOST_PARTS];
    weft_enumerator enumerators[MOST_PARTS];
    weft_attributes attributes[MOST_PARTS];
    char names[MOST_PARTS][2][16];
    const char *former[MOST_PARTS][2];
} maker;

static bool changes(maker *m) {
    return m->later && random_below(&m->layout, 2);
}

static const char *name_part(maker *m, size_t index, const char *stem) {
    (void)snprintf(m->names[index][0], sizeof m->names[index][0], "%s%u", stem, (unsigned)index);
    (void)snprintf(m->names[index][1], sizeof m->names[index][1], "new_%s%u", stem, (unsigned)index);
    const bool renamed = changes(m);
    // Each knows the other name, so that values convert in both directions.
    m->former[index][0] = m->names[index][!renamed];
    m->former[index][1] = NULL;
    m->attributes[index] = (weft_attributes){.former_names = m->former[index]};
    return m->names[index][renamed];
}

// Returns the weight.
static size_t pick_type(maker *m, weft_field_type *type, weft_component *nested) {
    const size_t earlier = random_below(&m->logic, 2 * m->count);
    *type = (weft_field_type)(WEFT_TYPE_BOOL + random_below(&m->logic, WEFT_TYPE_STRING + 3));
    *type = *type > WEFT_TYPE_STRING ? (weft_field_type)(WEFT_TYPE_ENTITY + *type % 2) : *type;
    if (earlier < m->count && m->weights[earlier] <= LARGEST_NESTED) {
        *type = WEFT_TYPE_STRUCT;
        *nested = m->types[earlier];
        return m->weights[earlier];
    }
    const bool is_narrow = *type >= WEFT_TYPE_I8 && *type <= WEFT_TYPE_F32 && scalar_size(*type) < 8;
    *type = is_narrow && changes(m) ? (weft_field_type)(*type + 1) : *type;
    return 8;
}

static size_t make_struct(maker *m) {
    const size_t count = 1 + random_below(&m->logic, MOST_PARTS);
    size_t weight = 0;
    for (size_t i = 0; i < count; i++) {
        weft_field_desc field = {.name = name_part(m, i, "f"), .attributes = &m->attributes[i]};
        const size_t one = pick_type(m, &field.type, &field.nested);
        field.count = random_below(&m->logic, 4) ? 0 : 1 + random_below(&m->logic, 3);
        weight += one * (field.count ? field.count : 1);
        if (!random_below(&m->logic, 8)) {
            const size_t length = 1 + random_below(&m->logic, 12);
            const bool grows = changes(m);
            field.type = grows ? WEFT_TYPE_STRING : WEFT_TYPE_CHAR;
            field.count = grows ? 0 : length;
            field.nested.id = 0;
        }
        m->attributes[i].not_saved = !random_below(&m->logic, 10);
        const size_t place = m->later ? random_below(&m->layout, i + 1) : i;
        m->fields[i] = m->fields[place];
        m->fields[place] = field;
    }
    size_t end = 0;
    m->desc.alignment = 1;
    for (weft_field_desc *field = m->fields; field < m->fields + count; field++) {
        const weft_component_desc *nested = field->nested.id ? weft_component_describe(m->world, field->nested) : NULL;
        const size_t size = nested ? nested->size : scalar_size(field->type);
        const size_t alignment = nested ? nested->alignment : field->type == WEFT_TYPE_STRING ? sizeof(void *) : size;
        field->offset = (end + alignment - 1) / alignment * alignment;
        end = field->offset + size * (field->count ? field->count : 1);
        m->desc.alignment = alignment > m->desc.alignment ? alignment : m->desc.alignment;
    }
    m->desc.size = (end + m->desc.alignment - 1) / m->desc.alignment * m->desc.alignment;
    m->desc.fields = m->fields;
    m->desc.field_count = count;
    return weight;
}

// The first enumerator of an enum stays 0, so that the default has a name.
static size_t make_enum(maker *m, weft_field_type kind) {
    const size_t count = 1 + random_below(&m->logic, MOST_PARTS), shift = changes(m) ? 3 : 0;
    const int64_t step = random_below(&m->logic, 2) ? 5 : -9;
    m->desc.kind = kind;
    m->desc.size = (size_t)1 << random_below(&m->logic, 4);
    m->desc.size *= m->desc.size < 8 && changes(m) ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        const int64_t value = kind == WEFT_TYPE_FLAGS ? 1 << (i + shift) % 8 : i ? step * (int64_t)(i + shift) : 0;
        m->enumerators[i] = (weft_enumerator){name_part(m, i, "v"), value, &m->attributes[i]};
    }
    m->desc.enumerators = m->enumerators;
    m->desc.enumerator_count = count;
    return 8;
}

static size_t make_opaque(maker *m) {
    static const weft_field_type proxies[] = {WEFT_TYPE_ENTITY, WEFT_TYPE_I64};
    m->desc.kind = (weft_field_type)(WEFT_TYPE_OPAQUE_TEXT + random_below(&m->logic, 3));
    m->desc.size = sizeof(capsule);
    m->desc.alignment = 1;
    m->desc.accessors = &capsule_accessors;
    if (m->desc.kind != WEFT_TYPE_OPAQUE_TEXT) {
        m->desc.element_type =
            m->desc.kind == WEFT_TYPE_OPAQUE_PROXY ? proxies[random_below(&m->logic, 2)] : WEFT_TYPE_U8;
    }
    return sizeof(capsule);
}

weft_status random_types_register(weft_world *world, uint64_t seed, uint64_t edition, bool migrate,
                                  weft_component types[RANDOM_TYPE_COUNT]) {
    maker m = {.world = world, .logic = seed, .layout = digest_add(seed, edition), .later = edition, .types = types};
    for (; m.count < RANDOM_TYPE_COUNT; m.count++) {
        char name[32];
        (void)snprintf(name, sizeof name, "random.T%u", (unsigned)m.count);
        m.desc = (weft_component_desc){.name = name, .storage = (weft_storage)random_below(&m.logic, 3)};
        const size_t choice = random_below(&m.logic, 10);
        if (choice < 2) {
            m.weights[m.count] = make_enum(&m, choice ? WEFT_TYPE_ENUM : WEFT_TYPE_FLAGS);
        } else if (choice < 4) {
            m.desc.kind = WEFT_TYPE_VECTOR;
            m.weights[m.count] = 3 * pick_type(&m, &m.desc.element_type, &m.desc.element);
        } else {
            m.weights[m.count] = choice == 4 ? make_opaque(&m) : make_struct(&m);
        }
        types[m.count] =
            migrate ? weft_component_migrate(world, &m.desc, NULL) : weft_component_register(world, &m.desc);
        if (!types[m.count].id) {
            return weft_last_error(world);
        }
    }
    return WEFT_OK;
}

static void store_bits(void *to, uint64_t bits, size_t size) {
    const uint8_t u8 = (uint8_t)bits;
    const uint16_t u16 = (uint16_t)bits;
    const uint32_t u32 = (uint32_t)bits;
    const void *const sized[] = {NULL, &u8, &u16, NULL, &u32, NULL, NULL, NULL, &bits};
    memcpy(to, sized[size], size);
}

// Fills `size` bytes with a text and zeros.
static void make_text(random_source *source, char *text, size_t size) {
    static const char *const pieces[] = {"a", "Zed", " ", "\"", "\\", "\n", "\x01", "\xc3\xa9", "\xf0\x9f\x9a\x80",
                                         "7"};
    memset(text, 0, size);
    for (size_t left = random_below(&source->state, 8), length = 0; left > 0; left--) {
        const char *piece = pieces[random_below(&source->state, COUNT_OF(pieces))];
        if (length + strlen(piece) < size) {
            memcpy(text + length, piece, strlen(piece));
            length += strlen(piece);
        }
    }
}

static void fill_real(random_source *source, weft_field_type type, void *to) {
    static const double specials[] = {0.0, -0.0, 1, 0.1, -2.5, 1e-40, INFINITY, -INFINITY};
    const size_t special = random_below(&source->state, 2 * COUNT_OF(specials));
    uint64_t bits = random_next(&source->state);
    // With this bit of the exponent clear, the number is finite.
    bits &= ~(UINT64_C(1) << (type == WEFT_TYPE_F32 ? 23 : 52));
    store_bits(to, bits, scalar_size(type));
    if (special < COUNT_OF(specials) && type == WEFT_TYPE_F32) {
        memcpy(to, &(float){(float)specials[special]}, sizeof(float));
    } else if (special < COUNT_OF(specials)) {
        memcpy(to, &specials[special], sizeof(double));
    }
}

static weft_status fill_many(const weft_world *world, weft_field_type type, weft_component nested, char *first,
                             size_t count, random_source *source) {
    const size_t size = nested.id ? weft_component_describe(world, nested)->size : scalar_size(type);
    weft_status status = WEFT_OK;
    for (size_t i = 0; i < count && status == WEFT_OK; i++) {
        void *at = first + i * size;
        char text[40];
        if (nested.id) {
            status = random_value_fill(world, nested, at, source);
        } else if (type == WEFT_TYPE_STRING) {
            make_text(source, text, sizeof text);
            status = weft_string_set(world, at, text);
        } else if (type == WEFT_TYPE_ENTITY) {
            const size_t which = random_below(&source->state, source->entity_count + 1);
            store_bits(at, which < source->entity_count ? source->entities[which].id : 0, size);
        } else if (type == WEFT_TYPE_F32 || type == WEFT_TYPE_F64) {
            fill_real(source, type, at);
        } else {
            const uint64_t bits = random_next(&source->state);
            store_bits(at, type == WEFT_TYPE_BOOL ? bits & 1 : bits % 3 ? bits >> 2 | bits << 62 : bits % 5 - 2, size);
        }
    }
    return status;
}

static void fill_enum(const weft_component_desc *desc, void *value, random_source *source) {
    int64_t number = desc->enumerators[random_below(&source->state, desc->enumerator_count)].value;
    for (size_t i = 0; desc->kind == WEFT_TYPE_FLAGS && i < desc->enumerator_count; i++) {
        number ^= random_below(&source->state, 2) ? desc->enumerators[i].value : 0;
    }
    store_bits(value, (uint64_t)number, desc->size);
}

static weft_status fill_capsule(const weft_world *world, const weft_component_desc *desc, capsule *value,
                                random_source *source) {
    if (desc->kind == WEFT_TYPE_OPAQUE_PROXY) {
        return fill_many(world, desc->element_type, desc->element, (char *)value->bytes + 2, 1, source);
    }
    if (desc->kind == WEFT_TYPE_OPAQUE_TEXT) {
        make_text(source, (char *)value->bytes, sizeof value->bytes);
        value->count = (uint8_t)strlen((char *)value->bytes);
        return WEFT_OK;
    }
    value->count = (uint8_t)random_below(&source->state, 6);
    return fill_many(world, WEFT_TYPE_U8, desc->element, (char *)value->bytes, sizeof value->bytes, source);
}

weft_status random_value_fill(const weft_world *world, weft_component type, void *value, random_source *source) {
    const weft_component_desc *desc = weft_component_describe(world, type);
    weft_status status = WEFT_OK;
    if (desc->enumerator_count) {
        fill_enum(desc, value, source);
    } else if (desc->accessors) {
        status = fill_capsule(world, desc, value, source);
    } else if (desc->kind == WEFT_TYPE_VECTOR) {
        const weft_vector *vector = value;
        status = weft_vector_resize(world, type, value, random_below(&source->state, 4));
        if (status == WEFT_OK) {
            status = fill_many(world, desc->element_type, desc->element, vector->items, vector->count, source);
        }
    }
    for (size_t i = 0; i < desc->field_count && status == WEFT_OK; i++) {
        const weft_field_desc *field = &desc->fields[i];
        char *at = (char *)value + field->offset;
        if (field->attributes && field->attributes->not_saved) {
            continue;
        }
        if (field->type == WEFT_TYPE_CHAR && field->count) {
            make_text(source, at, field->count);
        } else {
            status = fill_many(world, field->type, field->nested, at, field->count ? field->count : 1, source);
        }
    }
    return status;
}
