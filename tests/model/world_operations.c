// Operations on the world as a whole.
#include "state.h"

static void forget_addresses(slot *slots) {
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        slots[kind].address = NULL;
    }
}

static void compact(model *m) {
    if (m->depth > 0) {
        (void)EXPECT(m, weft_compact(m->world) == WEFT_ERROR_BUSY);
        return;
    }
    (void)EXPECT(m, weft_compact(m->world) == WEFT_OK);
    for (size_t i = 0; i < m->living_count; i++) {
        forget_addresses(m->living[i]->slots);
    }
    forget_addresses(m->singletons);
    verify_world(m);
}

static void trim(model *m) {
    size_t before = m->heap.bytes;
    heap_fail(&m->heap, 0, SIZE_MAX);
    (void)EXPECT(m, weft_trim(m->world) == (m->depth > 0 ? WEFT_ERROR_BUSY : WEFT_OK));
    heap_recover(&m->heap);
    (void)EXPECT(m, m->heap.bytes <= before);
    verify_world(m);
}

// The fillers spread the model's kinds over several words of a signature.
static void register_late(model *m) {
    for (size_t fillers = pick(m, 30); fillers > 0 && m->kind_count < KIND_COUNT; fillers--) {
        const char name[] = {'F', (char)('a' + m->kind_count), (char)('0' + fillers / 10), (char)('0' + fillers % 10),
                             0};
        (void)EXPECT(m, weft_component_register(m->world, &(weft_component_desc){.name = name, .size = 4}).id != 0);
    }
    if (m->kind_count < KIND_COUNT) {
        register_next_kind(m);
    }
}

const operation world_operations[] = {
    OPERATION(compact, 2),
    OPERATION(trim, 4),
    OPERATION(register_late, 2),
    {0},
};
