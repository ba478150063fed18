// Statistics, compact and trim.
#include "world/commands.h"
#include "world/watch.h"

weft_status weft_world_get_stats(const weft_world *world, weft_world_stats *stats) {
    if (!world || !stats) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    const wf_store *store = &world->store;
    heap_lock(&world->heap);
    *stats = (weft_world_stats){
        .bytes = world->heap.bytes, .allocations = world->heap.allocations, .entities = store->entity_count};
    heap_unlock(&world->heap);
    for (uint32_t number = 1; number < store->page_count; number++) {
        stats->pages += store->pages[number] && !mask_is_empty(store->pages[number]->alive);
    }
    return WEFT_OK;
}

weft_status weft_component_get_stats(const weft_world *world, weft_component component, weft_component_stats *stats) {
    if (!world || !stats) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    const wf_column *column = store_column(&world->store, component);
    if (!column) {
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    *stats = (weft_component_stats){.bytes = weft_column_bytes(column)};
    EACH_CELL_PAGE (column, page) {
        const wf_cell *cell = column_open_cell(column, page);
        uint32_t count = mask_count_common(cell->mask, world->store.pages[page]->alive);
        stats->count += count;
        stats->pages += page && count;
        stats->pooled_pages += page && count && cell->form == WEFT_FORM_POOLED;
    }
    stats->used_bytes = stats->count * column->size;
    return WEFT_OK;
}

weft_status weft_compact(weft_world *world) {
    weft_status status = weft_check_idle(world, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    world->guards += GUARD_LOCK;
    bool done = weft_store_compact(&world->store);
    world->epoch += done;
    world->guards -= GUARD_LOCK;
    return done ? WEFT_OK : FAIL_MEMORY(world, __func__);
}

weft_status weft_trim(weft_world *world) {
    weft_status status = weft_check_idle(world, __func__);
    if (status == WEFT_OK) {
        weft_store_trim(&world->store);
        weft_buffers_trim(world);
        weft_blocks_trim(&world->loop_pool, &world->heap);
        weft_blocks_trim(&world->veto_pool, &world->heap);
        ARRAY_FREE(&world->heap, world->parts, world->part_capacity);
        weft_watches_trim(world);
        if (world->scene) {
            world->scene->trim(world);
        }
        if (world->schedule) {
            world->trim_schedule(world);
        }
        weft_chunks_trim(&world->chunks);
    }
    return status;
}
