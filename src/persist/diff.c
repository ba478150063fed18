// Pairing the entities and components of two worlds.
#include "persist/diff.h"

#include "base/sort.h"
#include "scene/tree.h"

// The columns of one name. Either may be NULL.
typedef struct wf_column_pair {
    const char *name;
    const wf_column *columns[2];
    bool told; // That their descriptions differ.
} wf_column_pair;

typedef struct wf_pairing {
    wf_column_pair *pairs; // In order of name.
    uint32_t count, capacity;
    uint32_t *ranks[2], rank_capacities[2]; // By column: its pair.
    wf_bitset present;                      // The pairs that have a cell in either of `pages`.
    const wf_page *pages[2];
} wf_pairing;

// Sharing and the order of children are told in words of their own.
static bool is_compared(const weft_world *world, const wf_column *column) {
    return !column->type->desc.transient && column->role != ROLE_SHARES &&
           !(world->scene && column == scene_of(world)->families);
}

static bool pair_is_lower(const void *a, const void *b) {
    return strcmp(((const wf_column_pair *)a)->name, ((const wf_column_pair *)b)->name) < 0;
}

static bool pair_columns(wf_pairing *pairing, weft_world *const *worlds) {
    wf_heap *heap = &worlds[0]->heap;
    const size_t most = (size_t)worlds[0]->store.column_count + worlds[1]->store.column_count;
    if (!ARRAY_RESERVE(heap, pairing->pairs, pairing->capacity, most) || !bitset_add(&pairing->present, heap, most)) {
        return false;
    }
    uint32_t listed = 0;
    for (size_t side = 0; side < 2; side++) {
        const wf_store *store = &worlds[side]->store;
        if (!ARRAY_RESERVE(heap, pairing->ranks[side], pairing->rank_capacities[side], store->column_count)) {
            return false;
        }
        for (uint32_t i = 0; i < store->column_count; i++) {
            if (is_compared(worlds[side], store->columns[i])) {
                pairing->pairs[listed].name = store->columns[i]->type->desc.name;
                pairing->pairs[listed++].columns[side] = store->columns[i];
            }
        }
    }
    weft_sort(pairing->pairs, listed, sizeof *pairing->pairs, pair_is_lower);
    for (uint32_t i = 0; i < listed; i++) {
        const wf_column_pair single = pairing->pairs[i];
        const size_t side = !single.columns[0];
        if (!pairing->count || strcmp(pairing->pairs[pairing->count - 1].name, single.name) != 0) {
            pairing->pairs[pairing->count++] = single;
        }
        pairing->pairs[pairing->count - 1].columns[side] = single.columns[side];
        pairing->ranks[side][single.columns[side]->index] = pairing->count - 1;
    }
    return true;
}

static void find_present(wf_pairing *pairing, weft_world *const *worlds, const wf_slot *slots) {
    if (pairing->pages[0] == slots[0].page && pairing->pages[1] == slots[1].page) {
        return;
    }
    memset(pairing->present.words, 0, pairing->present.capacity * sizeof(uint64_t));
    for (size_t side = 0; side < 2; side++) {
        const wf_page *page = pairing->pages[side] = slots[side].page;
        for (uint32_t i = 0; i < page->column_count; i++) {
            const wf_column *column = column_meant(worlds[side]->store.columns[page->columns[i]]);
            if (is_compared(worlds[side], column)) {
                bits_set(pairing->present.words, pairing->ranks[side][column->index]);
            }
        }
    }
}

static wf_side component_at(const weft_world *world, const wf_column *column, wf_slot slot) {
    if (!column || !slot_has(column, slot)) {
        return (wf_side){0};
    }
    // A tag has no value, but must not look absent.
    return (wf_side){shape_of_type(column->type), column->size ? slot_value(&world->store, column, slot) : column};
}

static const char *sharing_of(const wf_column *column, wf_slot slot) {
    return slot_borrows(column, slot) ? "borrowed" : slot_shares(column, slot) ? "lent" : "owned";
}

static void diff_common(wf_diff *diff, wf_column_pair *pair, const wf_slot *slots, wf_side a, wf_side b) {
    const char *a_sharing = sharing_of(pair->columns[0], slots[0]), *b_sharing = sharing_of(pair->columns[1], slots[1]);
    if (strcmp(a_sharing, b_sharing) != 0) {
        weft_diff_tell(diff, WEFT_DIFFERENT_SHARING, a_sharing, b_sharing);
    } else if (slot_borrows(pair->columns[0], slots[0])) {
        // What differs is told of the prefab.
        return;
    }
    const bool same_hash = weft_value_mix(a.shape.type, a.value, 0) == weft_value_mix(b.shape.type, b.value, 0);
    if (same_hash && a.shape.type->handle.id == b.shape.type->handle.id) {
        return;
    }
    const size_t before = diff->count;
    weft_diff_values(diff, a, b);
    if (!same_hash && diff->count == before && !pair->told) {
        pair->told = true;
        weft_diff_tell(diff, WEFT_DIFFERENT_TYPE, pair->name, pair->name);
    }
}

static void diff_components(wf_diff *diff, wf_pairing *pairing, const wf_slot *slots) {
    find_present(pairing, diff->worlds, slots);
    for (uint32_t word = 0; word * 64 < pairing->count; word++) {
        for (uint64_t bits = pairing->present.words[word]; bits && diff_goes_on(diff); bits &= bits - 1) {
            wf_column_pair *pair = &pairing->pairs[word * 64 + lowest_bit(bits)];
            const wf_side a = component_at(diff->worlds[0], pair->columns[0], slots[0]);
            const wf_side b = component_at(diff->worlds[1], pair->columns[1], slots[1]);
            weft_diff_enter(diff, "", pair->name);
            if (a.value && b.value) {
                diff_common(diff, pair, slots, a, b);
            } else {
                weft_diff_tell_values(diff, WEFT_DIFFERENT_COMPONENT, a, b);
            }
            diff->path.size = 0;
        }
    }
}

static weft_entity first_child(const weft_world *world, wf_slot slot) {
    const wf_family *family = scene_to_read(world) ? family_at(world, slot) : NULL;
    return family ? family->first : WEFT_NULL_ENTITY;
}

static wf_side child_side(const weft_entity *child) {
    return (wf_side){shape_make(NULL, WEFT_TYPE_ENTITY, NULL, 0), child->id ? child : NULL};
}

static void diff_children(wf_diff *diff, const wf_slot *slots) {
    const weft_world *a = diff->worlds[0], *b = diff->worlds[1];
    weft_entity a_child = first_child(a, slots[0]), b_child = first_child(b, slots[1]);
    size_t position = 0;
    for (; a_child.id && a_child.id == b_child.id; position++) {
        a_child = family_of(a, a_child)->next;
        b_child = family_of(b, b_child)->next;
    }
    if (a_child.id != b_child.id) {
        weft_diff_enter(diff, "", "children");
        weft_diff_enter_item(diff, position);
        weft_diff_tell_values(diff, WEFT_DIFFERENT_CHILDREN, child_side(&a_child), child_side(&b_child));
        diff->path.size = 0;
    }
}

static void diff_index(wf_diff *diff, wf_pairing *pairing, uint32_t index) {
    const weft_entity a = entity_at_index(diff->worlds[0], index), b = entity_at_index(diff->worlds[1], index);
    diff->entity = a;
    if (a.id && a.id == b.id) {
        const wf_slot slots[] = {slot_of(diff->worlds[0], a), slot_of(diff->worlds[1], b)};
        diff_components(diff, pairing, slots);
        diff_children(diff, slots);
        return;
    }
    if (a.id) {
        weft_diff_tell(diff, WEFT_DIFFERENT_ENTITY, "alive", NULL);
    }
    if (b.id) {
        diff->entity = b;
        weft_diff_tell(diff, WEFT_DIFFERENT_ENTITY, NULL, "alive");
    }
}

static void diff_clocks(wf_diff *diff) {
    weft_clock a = {0}, b = {0};
    (void)weft_clock_get(diff->worlds[0], &a);
    (void)weft_clock_get(diff->worlds[1], &b);
    const wf_shape seconds = shape_make(NULL, WEFT_TYPE_F64, NULL, 0);
    weft_diff_enter(diff, "", "time");
    weft_diff_tell_values(diff, WEFT_DIFFERENT_TIME, (wf_side){seconds, &a.time}, (wf_side){seconds, &b.time});
    diff->path.size = 0;
}

static void diff_worlds(wf_diff *diff) {
    const wf_store *a = &diff->worlds[0]->store, *b = &diff->worlds[1]->store;
    wf_heap *heap = a->heap;
    wf_pairing pairing = {0};
    diff->path.heap = diff->texts[0].heap = diff->texts[1].heap = diff->entity_path.heap = diff->message.heap = heap;
    if (pair_columns(&pairing, diff->worlds)) {
        diff_clocks(diff);
        diff_components(diff, &pairing, (const wf_slot[]){store_singletons(a), store_singletons(b)});
    } else {
        diff->status = WEFT_ERROR_OUT_OF_MEMORY;
    }
    const uint32_t end = MAX(a->page_count, b->page_count) * PAGE_ROWS;
    for (uint32_t index = PAGE_ROWS; index < end && diff_goes_on(diff); index++) {
        diff_index(diff, &pairing, index);
    }
    ARRAY_FREE(heap, pairing.pairs, pairing.capacity);
    bitset_free(&pairing.present, heap);
    for (size_t side = 0; side < 2; side++) {
        ARRAY_FREE(heap, pairing.ranks[side], pairing.rank_capacities[side]);
        weft_bytes_free(&diff->texts[side]);
    }
    weft_bytes_free(&diff->path);
    weft_bytes_free(&diff->entity_path);
    weft_bytes_free(&diff->message);
}

weft_status weft_world_diff(weft_world *a, weft_world *b, const weft_diff_desc *desc, size_t *count) {
    if (count) {
        *count = 0;
    }
    const weft_status status = check_changeable(a, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    if (!b || (desc && USES_RESERVED(desc))) {
        return FAIL_ARGUMENT(a, "%s: %s", __func__,
                             b ? "the description " RESERVED_ADVICE : "the second world is NULL");
    }
    if (world_locked(b)) {
        return FAIL(a, WEFT_ERROR_BUSY, "%s: the second world is running a declared system or a hook", __func__);
    }
    wf_diff diff = {.worlds = {a, b}};
    if (desc) {
        diff.desc = *desc;
    }
    diff.desc.a_name = diff.desc.a_name ? diff.desc.a_name : "a";
    diff.desc.b_name = diff.desc.b_name ? diff.desc.b_name : "b";
    a->guards += GUARD_LOCK;
    b->guards += GUARD_LOCK;
    diff_worlds(&diff);
    a->guards -= GUARD_LOCK;
    b->guards -= GUARD_LOCK;
    if (count) {
        *count = diff.count;
    }
    return diff.status == WEFT_OK         ? WEFT_OK
           : diff.status == WEFT_ERROR_IO ? FAIL(a, WEFT_ERROR_IO, "%s: the writer failed", __func__)
                                          : FAIL_MEMORY(a, __func__);
}
