// The public calls on whole entities.
#include "world/mutate.h"

// Most spawns have few components, and their parts fit on the stack.
#define LOCAL_PARTS 16

FORCE_INLINE weft_status resolve_parts(weft_world *world, const weft_value *values, size_t value_count, wf_part *parts,
                                       const char *call) {
    uint64_t seen = 0;
    for (size_t i = 0; i < value_count; i++) {
        const weft_value *value = &values[i];
        wf_column *column = check_component(world, value->component, value->name);
        if (!column) {
            return WEFT_ERROR_UNKNOWN_COMPONENT;
        }
        if (UNLIKELY(parts_include(parts, i, seen, column))) {
            return FAIL_ARGUMENT(world, "%s: %s is listed twice", call, column->type->desc.name);
        }
        seen |= bit_of(column->index);
        parts[i] = (wf_part){column, value->data, value->stride, value->data ? SOURCE_COPY : SOURCE_DEFAULT, 0};
    }
    return WEFT_OK;
}

// Checks the count, and makes room in `world->parts`.
static weft_status reserve_parts(weft_world *world, const weft_value *values, size_t value_count, const char *call) {
    if (value_count && !values) {
        return FAIL_ARGUMENT(world, "%s: the values are NULL", call);
    }
    if (value_count > WEFT_MAX_COMPONENTS) {
        return FAIL(world, WEFT_ERROR_LIMIT, "%s: %zu values are more than there can be types", call, value_count);
    }
    return ARRAY_RESERVE(&world->heap, world->parts, world->part_capacity, value_count + 2) ? WEFT_OK
                                                                                            : FAIL_MEMORY(world, call);
}

weft_status weft_parts_resolve(weft_world *world, const weft_value *values, size_t value_count, const char *call) {
    const weft_status status = reserve_parts(world, values, value_count, call);
    return status == WEFT_OK ? resolve_parts(world, values, value_count, world->parts, call) : status;
}

static weft_status spawn_values(weft_world *world, size_t count, const weft_value *values, size_t value_count,
                                weft_entity *entities, const char *call) {
    weft_status status = check_changeable(world, call);
    if (status != WEFT_OK) {
        return status;
    }
    wf_part local[LOCAL_PARTS];
    local[0].column = NULL; // Only because GCC cannot see that no part is read when there is none.
    wf_part *parts = local;
    if (UNLIKELY(value_count > LOCAL_PARTS || (value_count && !values))) {
        status = reserve_parts(world, values, value_count, call);
        parts = world->parts;
    }
    status = status == WEFT_OK ? resolve_parts(world, values, value_count, parts, call) : status;
    return status == WEFT_OK ? weft_parts_spawn(world, parts, value_count, count, entities, call) : status;
}

static NOINLINE weft_entity spawn_one(weft_world *world, const weft_value *values, size_t value_count,
                                      const char *call) {
    weft_entity entity = {0};
    spawn_values(world, 1, values, value_count, &entity, call);
    return entity;
}

weft_entity weft_spawn(weft_world *world, const weft_value *values, size_t value_count) {
    return spawn_one(world, values, value_count, __func__);
}

weft_status weft_spawn_many(weft_world *world, size_t count, const weft_value *values, size_t value_count,
                            weft_entity *entities) {
    return spawn_values(world, count, values, value_count, entities, __func__);
}

HOT weft_entity weft_create(weft_world *world) {
    // The short cut: a clean page that will still have room, in a world where nothing is held or watching.
    wf_page *page = LIKELY(world) ? world->store.loose.first_open : NULL;
    if (UNLIKELY(!page) || UNLIKELY(world->guards) || UNLIKELY(!world->store.identity) || UNLIKELY(page->stale) ||
        UNLIKELY(page->taken == PAGE_ROWS - 1)) {
        return spawn_one(world, NULL, 0, __func__);
    }
    // In a page without holes, the count is the first free row.
    uint32_t row = page->taken;
    if (UNLIKELY(bits_has(page->alive, row))) {
        row = mask_first_clear(page->alive);
    }
    bits_set(page->alive, row);
    page->taken++;
    world->store.entity_count++;
    return page->records[row] = make_id(page->number * PAGE_ROWS + row, id_generation(page->records[row]) + 1);
}

weft_entity *weft_edit_clone(wf_edit *edit, wf_slot slot) {
    wf_part *parts = EDIT_NEW(edit, wf_part, (size_t)slot.page->column_count);
    size_t count = 0;
    for (uint32_t i = 0; parts && i < slot.page->column_count; i++) {
        wf_column *column = edit->world->store.columns[slot.page->columns[i]];
        const wf_cell *cell = column_cell_with(column, slot);
        if (cell) {
            parts[count++] = (wf_part){
                .column = column, .data = cell_value(column, cell, slot.row), .source = source_of_clone(column->type)};
        }
    }
    return parts ? weft_edit_spawn(edit, &(wf_spawn){.parts = parts, .part_count = count, .count = 1}) : NULL;
}

weft_entity weft_clone(weft_world *world, weft_entity entity) {
    wf_slot slot;
    weft_entity clone = {0};
    if (check_entity(world, entity, &slot, __func__) != WEFT_OK) {
        return clone;
    }
    wf_edit edit;
    weft_edit_begin(&edit, world, __func__);
    weft_edit_deliver(&edit, world->scene ? world->scene->clone(&edit, slot) : weft_edit_clone(&edit, slot), 1, &clone);
    return clone;
}

static NOINLINE weft_status destroy_checked(weft_world *world, weft_entity entity) {
    // The page's header would otherwise be fetched only once the record has arrived.
    const wf_page *page = index_page(&world->store, id_index(entity));
    prefetch_beyond(page, 0);
    prefetch_beyond(page, CACHE_LINE);
    wf_slot slot;
    weft_status status = check_entity(world, entity, &slot, "weft_destroy");
    status = status == WEFT_OK ? check_destroy(world, slot, "weft_destroy") : status;
    if (status == WEFT_OK) {
        weft_slot_destroy(world, slot);
    }
    return status;
}

HOT weft_status weft_destroy(weft_world *world, weft_entity entity) {
    if (UNLIKELY(!world)) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    wf_page *page = world->store.thinning;
    const size_t left = world->store.thinning_taken - 1;
    const size_t row = id_index(entity) % PAGE_ROWS;
    if (UNLIKELY(page->records[row].id != entity.id) || UNLIKELY(world->guards) || UNLIKELY(left == 0) ||
        UNLIKELY(id_generation(entity) == LAST_GENERATION)) {
        return destroy_checked(world, entity);
    }
    page->records[row].id = entity.id ^ UINT32_MAX; // Its dead record.
    page->alive[row / 64] ^= bit_of(row);
    world->store.thinning_taken = left;
    page->taken = (uint16_t)left;
    world->store.entity_count--;
    return WEFT_OK;
}

weft_status weft_destroy_many(weft_world *world, const weft_entity *entities, size_t count) {
    weft_status status = check_changeable(world, __func__);
    if (status == WEFT_OK && count && !entities) {
        return FAIL_ARGUMENT(world, "%s: the entities are NULL", __func__);
    }
    bool hooks = false, prefabs = false;
    for (size_t i = 0; status == WEFT_OK && i < count; i++) {
        wf_slot slot;
        status = check_entity(world, entities[i], &slot, __func__);
        status = status == WEFT_OK ? check_tree_recorded(world, slot, __func__) : status;
        hooks |= status == WEFT_OK && slot.page->careful;
        prefabs |= status == WEFT_OK && slot.page->has_prefabs;
    }
    if (status == WEFT_OK && prefabs) {
        status = world->scene->check_destroy_many(world, entities, count, __func__);
    }
    if (status != WEFT_OK) {
        return status;
    }
    // The list may lie in a component of one of the entities. The hold keeps a plain one; a hook might free it.
    wf_arena arena = {.pool = &world->chunks};
    if (hooks) {
        void *copy = weft_arena_allocate(&arena, count * sizeof *entities, _Alignof(weft_entity));
        if (!copy) {
            return FAIL_MEMORY(world, __func__);
        }
        entities = memcpy(copy, entities, count * sizeof *entities);
    }
    world_hold(world);
    for (size_t i = 0; i < count; i++) {
        wf_slot slot = index_locate(&world->store, entities[i]);
        if (slot.page) {
            weft_slot_destroy(world, slot);
        }
    }
    world_let_go(world);
    weft_arena_release(&arena);
    return WEFT_OK;
}

weft_status weft_clear(weft_world *world, weft_entity entity) {
    wf_slot slot;
    weft_status status = check_entity(world, entity, &slot, __func__);
    return status == WEFT_OK ? weft_slot_clear(world, slot, __func__) : status;
}

bool weft_alive(const weft_world *world, weft_entity entity) {
    return world && index_locate(&world->store, entity).page;
}

size_t weft_entity_count(const weft_world *world) {
    return world ? world->store.entity_count : 0;
}

size_t weft_list_entities(const weft_world *world, weft_entity *entities, size_t capacity) {
    size_t count = weft_entity_count(world), wanted = entities ? MIN(count, capacity) : 0;
    for (uint32_t number = 1; wanted; number++) {
        const wf_page *page = world->store.pages[number];
        for (uint32_t row = 0; page && wanted && (row = weft_mask_next_(page->alive, row)) < PAGE_ROWS; wanted--) {
            *entities++ = page->entities[row++];
        }
    }
    return count;
}

size_t weft_list_components(const weft_world *world, weft_entity entity, weft_component *components, size_t capacity) {
    wf_slot slot = world ? index_locate(&world->store, entity) : (wf_slot){0};
    size_t count = 0;
    for (uint32_t i = 0; slot.page && i < slot.page->column_count; i++) {
        wf_column *column = world->store.columns[slot.page->columns[i]], *meant = column_meant(column);
        const bool listed =
            column == meant ? column_cell_with(column, slot) && !column_is_hidden(column) : slot_borrows(meant, slot);
        if (listed && count++ < capacity && components) {
            components[count - 1] = meant->handle;
        }
    }
    return count;
}
