// The kinds of component, and their values in the reference and in the world.
#include "state.h"

typedef Pair Needy;
WEFT_REFLECT(Needy, a, b, WEFT_REQUIRES(Pair));

WEFT_VECTOR(Words, weft_string);
typedef struct Text {
    weft_string a;
    Words b;
} Text;
WEFT_REFLECT(Text, a, (b, Words));

typedef struct Aim {
    weft_entity target;
    int a;
} Aim, Docked, Serves;
WEFT_REFLECT(Aim, target, a);
WEFT_REFLECT(Docked, target, a, WEFT_RELATION(WEFT_DROP_LINK));
WEFT_REFLECT(Serves, target, a, WEFT_RELATION(WEFT_DESTROY_SOURCE), WEFT_OPTIONS(.storage = WEFT_STORAGE_POOLED));

typedef struct Crate {
    weft_entity target;
    weft_string note;
} Crate;
WEFT_REFLECT(Crate, target, note);
WEFT_VECTOR(Friends, weft_entity, WEFT_RELATION(WEFT_DROP_LINK));
WEFT_VECTOR(Cargo, Crate, WEFT_RELATION(WEFT_DESTROY_SOURCE));

const kind_desc scene_kinds[KIND_COUNT + 1] = {
    [KIND_NAME] = {.fields = 1},
    [KIND_PAIR] = {.fields = 2},
    [KIND_WIDE] = {.fields = 2},
    [KIND_NEEDY] = {.fields = 2, .guest = "Needy"},
    [KIND_TEXT] = {.fields = 2},
    [KIND_OWNED] = {.fields = 1},
    [KIND_AIM] = {.fields = 1, .aim = AIM_FIELD},
    [KIND_DOCKED] = {.fields = 1, .aim = AIM_ONE, .guest = "Docked"},
    [KIND_SERVES] = {.fields = 1, .aim = AIM_ONE, .fatal = true},
    [KIND_FRIENDS] = {.aim = AIM_MANY},
    [KIND_CARGO] = {.aim = AIM_MANY, .link_data = true, .fatal = true},
};

const char *const scene_names[NAME_COUNT] = {"", "a", "b", "a/b\\", "a name with more than a few bytes: é"};

bool register_kinds(scene_model *m) {
    const weft_component components[KIND_COUNT] = {
        WEFT_COMPONENT(weft_name), WEFT_COMPONENT(Pair),   WEFT_COMPONENT(Wide),    WEFT_COMPONENT(Needy),
        WEFT_COMPONENT(Text),      WEFT_COMPONENT(Owned),  WEFT_COMPONENT(Aim),     WEFT_COMPONENT(Tag),
        WEFT_COMPONENT(Docked),    WEFT_COMPONENT(Serves), WEFT_COMPONENT(Friends), WEFT_COMPONENT(Cargo)};
    memcpy(m->components, components, sizeof components);
    m->ballast_tag = WEFT_COMPONENT(Ballast);
    return owned_register(m->world, &m->ledger, "Owned", WEFT_STORAGE_AUTO).id &&
           WEFT_REGISTER(m->world, Pair, Wide, Text, Aim, Tag, Serves, Friends, Cargo, Ballast, Cue) == WEFT_OK;
}

bool register_guests(scene_model *m) {
    return WEFT_REGISTER(m->world, Needy, Docked) == WEFT_OK;
}

void find_guests(scene_model *m) {
    for (kind k = 0; k < KIND_COUNT; k++) {
        m->components[k] =
            scene_kinds[k].guest ? weft_component_find(m->world, scene_kinds[k].guest) : m->components[k];
    }
}

// Asked each time, because observers run while a reload changes it.
static const weft_component_desc *guest_layout(const scene_model *m, kind k) {
    return weft_component_describe(m->world, weft_component_find(m->world, scene_kinds[k].guest));
}

// Which of a value's numbers a guest's field holds, or -1.
static int number_in(const weft_field_desc *field) {
    return strcmp(field->name, "a") == 0 ? 0 : strcmp(field->name, "b") == 0 ? 1 : -1;
}

static void write_guest(const weft_component_desc *layout, const value *v, unsigned char *to) {
    memcpy(to, layout->default_value, layout->size);
    for (const weft_field_desc *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        void *at = to + field->offset;
        if (number_in(field) >= 0 && field->type == WEFT_TYPE_F64) {
            *(double *)at = v->numbers[number_in(field)];
        } else if (number_in(field) >= 0) {
            *(int *)at = v->numbers[number_in(field)];
        }
    }
}

static void read_guest(const weft_component_desc *layout, const unsigned char *from, value *v) {
    for (const weft_field_desc *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        const void *at = from + field->offset;
        if (number_in(field) >= 0) {
            v->numbers[number_in(field)] = field->type == WEFT_TYPE_F64 ? (int)*(const double *)at : *(const int *)at;
        }
    }
}

value default_value(kind k) {
    return k == KIND_PAIR    ? (value){.numbers = {1, 2}}
           : k == KIND_OWNED ? (value){.numbers = {OWNED_DEFAULT}}
                             : (value){.count = scene_kinds[k].aim == AIM_FIELD || scene_kinds[k].aim == AIM_ONE};
}

// The numbers are few, so that an instance's often equal its prefab's.
value pick_value(scene_model *m, kind k) {
    const kind_desc *desc = &scene_kinds[k];
    value v = {.count = desc->aim == AIM_MANY ? (uint32_t)roll(m, 4) : desc->aim != AIM_NONE};
    for (int i = 0; i < desc->fields; i++) {
        v.numbers[i] = (int)roll(m, k == KIND_NAME ? NAME_COUNT : 3);
    }
    for (size_t i = 0; i < v.count; i++) {
        v.links[i].target = roll(m, 12) ? pick_node(m, roll(m, 2) ? NEED_PREFAB : NEED_ANY) : 0;
        v.links[i].data = desc->link_data ? (int)roll(m, 3) : 0;
    }
    return v;
}

void *value_to_world(scene_model *m, kind k, const value *v, room *into) {
    void *to = memset(into->bytes, 0, sizeof into->bytes), *items = into->items;
    const int a = v->numbers[0], b = v->numbers[1];
    if (k == KIND_NAME || k == KIND_TEXT) {
        for (int i = 0; i < b; i++) {
            ((weft_string *)items)[i] = weft_string_borrow(scene_names[NAME_COUNT - 1 - i]);
        }
        *(Text *)to = (Text){weft_string_borrow(scene_names[a]), {items, (uint32_t)b, 0}};
    } else if (k == KIND_OWNED) {
        owned_init(&m->ledger, to, (uint64_t)a);
    } else if (scene_kinds[k].aim == AIM_MANY) {
        for (size_t i = 0; i < v->count; i++) {
            const Crate crate = {entity_of(m, v->links[i].target), weft_string_borrow(scene_names[v->links[i].data])};
            const size_t size = k == KIND_CARGO ? sizeof crate : sizeof crate.target;
            memcpy((char *)items + i * size, &crate, size);
        }
        *(weft_vector *)to = (weft_vector){items, v->count, 0};
    } else if (scene_kinds[k].aim != AIM_NONE) {
        ((Aim *)to)->a = a;
    } else {
        *(Pair *)to = (Pair){a, b};
    }
    if (scene_kinds[k].guest) {
        write_guest(guest_layout(m, k), v, to);
    }
    if (scene_kinds[k].aim == AIM_FIELD || scene_kinds[k].aim == AIM_ONE) {
        ((Aim *)to)->target = entity_of(m, v->links[0].target);
    }
    return k == KIND_TAG ? NULL : to;
}

static int number_of_text(weft_string text) {
    int number = NAME_COUNT - 1;
    while (number >= 0 && strcmp(text.length ? text.text : "", scene_names[number]) != 0) {
        number--;
    }
    return number;
}

// Leaves the targets null, and writes their entities instead.
static value read_value(const scene_model *m, kind k, const void *from, weft_entity *targets) {
    value v = {0};
    if (k == KIND_NAME || k == KIND_TEXT) {
        const Words words = k == KIND_TEXT ? ((const Text *)from)->b : (Words){0};
        v.numbers[0] = number_of_text(*(const weft_string *)from);
        for (size_t i = 0; i < words.count; i++) {
            v.numbers[1] += number_of_text(words.items[i]) == NAME_COUNT - 1 - (int)i ? 1 : 100;
        }
    } else if (k == KIND_OWNED) {
        v.numbers[0] = ((const Owned *)from)->self == from ? (int)((const Owned *)from)->payload : -1;
    } else if (scene_kinds[k].aim == AIM_MANY) {
        v.count = ((const weft_vector *)from)->count;
        for (size_t i = 0; i < v.count && i < MAX_LINKS; i++) {
            const Crate *crate = k == KIND_CARGO ? &((const Cargo *)from)->items[i] : NULL;
            targets[i] = crate ? crate->target : ((const Friends *)from)->items[i];
            v.links[i].data = crate ? number_of_text(crate->note) : 0;
        }
    } else if (scene_kinds[k].aim != AIM_NONE) {
        v = (value){.numbers = {((const Aim *)from)->a}, .count = 1};
        targets[0] = ((const Aim *)from)->target;
    } else if (k != KIND_TAG) {
        memcpy(v.numbers, from, sizeof v.numbers);
    }
    if (scene_kinds[k].guest) {
        read_guest(guest_layout(m, k), from, &v);
    }
    return v;
}

value value_from_world(scene_model *m, kind k, const void *from) {
    weft_entity targets[MAX_LINKS] = {{0}};
    value v = read_value(m, k, from, targets);
    for (size_t i = 0; i < MAX_LINKS; i++) {
        const node *target = node_of(m, targets[i]);
        v.links[i].target = target ? target->self : weft_alive(m->world, targets[i]) ? REF_DEAD : 0;
    }
    return v;
}

uint64_t digest_of_value(const scene_model *m, kind k, const void *from) {
    weft_entity targets[MAX_LINKS] = {{0}};
    const value v = read_value(m, k, from, targets);
    uint64_t digest = digest_add(digest_add(v.count, (uint64_t)v.numbers[0]), (uint64_t)v.numbers[1]);
    for (size_t i = 0; i < MAX_LINKS; i++) {
        digest = digest_add(digest_add(digest, targets[i].id), (uint64_t)v.links[i].data);
    }
    return digest | 1;
}

bool values_equal(const value *a, const value *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

void value_cut(value *v, size_t position) {
    v->links[position] = v->links[--v->count];
    memset(&v->links[v->count], 0, sizeof *v->links);
}

size_t position_of(const value *v, ref target) {
    size_t at = 0;
    while (at < v->count && v->links[at].target != target) {
        at++;
    }
    return at;
}
