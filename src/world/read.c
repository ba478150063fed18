// The public calls that read components. None of them writes to the world.
#include "world/world.h"

static const wf_column *column_to_read(const weft_world *world, weft_component component) {
    const wf_column *column = world ? store_column(&world->store, component) : NULL;
    if (column) {
        world_note_read(world, column);
    }
    return column;
}

static NOINLINE const void *get_located(const wf_store *store, const wf_column *column, weft_entity entity) {
    wf_slot slot = index_locate(store, entity);
    return slot.page ? slot_value(store, column, slot) : NULL;
}

static NOINLINE const void *get_found(const weft_world *world, weft_entity entity, weft_component component) {
    const wf_column *column = column_to_read(world, component);
    wf_slot slot = index_locate(&world->store, entity);
    if (!column || !slot.page) {
        return NULL;
    }
    const wf_cell *cell = column_cell_with(column, slot);
    return LIKELY(cell)                ? cell_value(column, cell, slot.row)
           : slot_shares(column, slot) ? world->extras.borrowed_value(&world->store, column, slot)
                                       : NULL;
}

HOT const void *weft_get(const weft_world *world, weft_entity entity, weft_component component) {
    if (UNLIKELY(!world)) {
        return NULL;
    }
    const void *value = reader_value(&world->store.readers[short_cut_of(component)], entity, component);
    return LIKELY(value) ? value : get_found(world, entity, component);
}

#define FETCH_AHEAD 16

HOT size_t weft_get_many(const weft_world *world, const weft_entity *entities, size_t count, weft_component component,
                         const void **values) {
    if (!values) {
        return 0;
    }
    const wf_column *column = entities ? column_to_read(world, component) : NULL;
    if (!column) {
        for (size_t i = 0; i < count; i++) {
            values[i] = NULL;
        }
        return 0;
    }
    const wf_store *store = &world->store;
    const wf_direct *direct = column->direct;
    const size_t direct_count = column->direct_count, size = column->size;
    size_t missing = 0;
    WEFT_UNROLL_
    for (size_t i = 0; i < count; i++) {
        const size_t page = id_index(entities[i]) / PAGE_ROWS;
        const uint64_t row = LIKELY(page < direct_count) ? direct_row(&direct[page], entities[i]) : PAGE_ROWS;
        const void *value;
        if (LIKELY(row < PAGE_ROWS)) {
            value = direct[page].values + (size_t)row * size;
        } else {
            uint32_t ahead = id_index(entities[MIN(i + FETCH_AHEAD, count - 1)]);
            const wf_page *records = index_page(store, ahead);
            if (records) {
                PREFETCH(&records->records[ahead % PAGE_ROWS]);
            }
            value = get_located(store, column, entities[i]);
            missing += !value;
        }
        PREFETCH(value);
        values[i] = value;
    }
    return count - missing;
}

HOT bool weft_component_is_registered(const weft_world *world, weft_component component) {
    const wf_column *column = LIKELY(world) ? store_column(&world->store, component) : NULL;
    // A plugin that registers only what is missing must renew the types of its old code too.
    return column &&
           (LIKELY(!world->migration_pass) || (column->type->module != MODULE_GONE && !column->type->foreign));
}

bool weft_has(const weft_world *world, weft_entity entity, weft_component component) {
    const wf_column *column = column_to_read(world, component);
    wf_slot slot = column ? index_locate(&world->store, entity) : (wf_slot){0};
    return slot.page && slot_has(column, slot);
}

bool weft_singleton_has(const weft_world *world, weft_component component) {
    const wf_column *column = column_to_read(world, component);
    return column && column_cell_with(column, store_singletons(&world->store));
}

const void *weft_singleton_get(const weft_world *world, weft_component component) {
    const wf_column *column = column_to_read(world, component);
    return column ? column_value(column, store_singletons(&world->store)) : NULL;
}
