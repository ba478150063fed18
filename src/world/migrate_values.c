// Converting all the values of a column beside the old ones, so that a failure changes nothing.
#include "world/migrate.h"

#include "reflect/containers.h"
#include "store/page.h"
#include "world/watch.h"

// The cell as it would be with the other set of values.
static wf_cell other_cell(const wf_staged_values *staged, uint32_t page, uint32_t ordinal) {
    wf_cell cell = *column_open_cell(staged->column, page);
    cell.values = staged->cells[ordinal];
    return cell;
}

static wf_queue *live_events(const wf_staged_values *staged) {
    return staged->column->watch ? &staged->column->watch->events : NULL;
}

static bool stage_cell(wf_staged_values *staged, const wf_cell *cell, void **values) {
    wf_store *store = &staged->world->store;
    const bool pooled = cell->form == WEFT_FORM_POOLED;
    *values = blocks_take(pooled ? &store->pointer_pools[cell->pool_class] : &staged->fresh.arrays, store->heap);
    for (uint32_t rank = 0; *values && pooled && rank < mask_count(cell->mask); rank++) {
        if (!(((void **)*values)[rank] = blocks_take(&staged->fresh.singles, store->heap))) {
            return false;
        }
    }
    return *values != NULL;
}

static bool stage_memory(wf_staged_values *staged) {
    const wf_column *column = staged->column;
    if (column->cell_count && !(staged->cells = HEAP_NEW(&staged->world->heap, void *, column->cell_count))) {
        return false;
    }
    uint32_t ordinal = 0;
    EACH_CELL_PAGE (column, page) {
        if (!staged->cells || !stage_cell(staged, column_open_cell(column, page), &staged->cells[ordinal++])) {
            return false;
        }
    }
    const wf_queue *events = live_events(staged);
    if (events) {
        staged->events.first = events->first;
        staged->events.end = events->end;
    }
    return weft_queue_reserve(staged->world, &staged->events, 0);
}

// The scene's index of links goes by target and position, so both must stay.
static bool keeps_targets(const wf_type *fresh, const char *to, const wf_type *old, const char *from) {
    size_t count = 1;
    if (old->desc.kind == WEFT_TYPE_VECTOR) {
        const weft_vector now = vector_load(to), before = vector_load(from);
        if (now.count != before.count) {
            return false;
        }
        count = now.count;
        to = now.items;
        from = before.items;
    }
    for (size_t i = 0; i < count; i++) {
        if (memcmp(to + i * fresh->element_size, from + i * old->element_size, sizeof(weft_entity)) != 0) {
            return false;
        }
    }
    return true;
}

// `other` is in the set that is not in the column.
typedef weft_status (*pair_fn)(wf_staged_values *staged, void *other, void *live, weft_entity entity);

static weft_status each_pair(wf_staged_values *staged, pair_fn visit) {
    const wf_column *column = staged->column;
    weft_status status = WEFT_OK;
    uint32_t ordinal = 0;
    EACH_CELL_PAGE (column, page) {
        const wf_cell *cell = column_open_cell(column, page), other = other_cell(staged, page, ordinal++);
        EACH_ROW (cell->mask, row) {
            status = visit(staged, cell_value(&staged->fresh, &other, row), cell_value(column, cell, row),
                           slot_entity((wf_slot){staged->world->store.pages[page], row}));
            if (status != WEFT_OK) {
                return status;
            }
        }
    }
    for (uint64_t number = staged->events.first; number < staged->events.end && status == WEFT_OK; number++) {
        status = visit(staged, queue_item(&staged->events, number), queue_item(live_events(staged), number),
                       WEFT_NULL_ENTITY);
    }
    return status;
}

static weft_status build_pair(wf_staged_values *staged, void *other, void *live, weft_entity entity) {
    const wf_type *old = staged->column->type;
    (void)entity;
    if (staged->plan->stranded && !staged->plan->desc.finish) {
        return WEFT_ERROR_NOT_COPYABLE;
    }
    const weft_status status = weft_conversion_build(staged->plan, other, live);
    staged->built += status == WEFT_OK;
    return status == WEFT_OK && old->desc.relation && !keeps_targets(staged->fresh.type, other, old, live)
               ? WEFT_ERROR_CONFLICT
               : status;
}

static weft_status take_pair(wf_staged_values *staged, void *other, void *live, weft_entity entity) {
    (void)entity;
    weft_conversion_take(staged->plan, other, live);
    return WEFT_OK;
}

// A staged value was never the entity's, but an old one has just left it.
static weft_status release_pair(wf_staged_values *staged, void *other, void *live, weft_entity entity) {
    const bool is_old = staged->fresh.type == staged->plan->root->from.type;
    (void)live;
    if (staged->built) {
        staged->built--;
        weft_value_release(staged->fresh.type, other, is_old ? entity : WEFT_NULL_ENTITY);
    }
    return WEFT_OK;
}

static weft_status shelve_pair(wf_staged_values *staged, void *other, void *live, weft_entity entity) {
    wf_migration_step *step = staged->step;
    void *place = step->values + step->count * staged->fresh.size;
    (void)live;
    step->owners[step->count++] = entity;
    if (UNLIKELY(step->old->relocates)) {
        return weft_value_build(step->old, place, SOURCE_MOVE, other);
    }
    copy_bytes(place, other, staged->fresh.size);
    return WEFT_OK;
}

weft_status weft_values_stage(wf_staged_values *staged, weft_world *world, wf_column *column,
                              const wf_conversion *plan) {
    const wf_type *fresh = plan->root->to.type;
    *staged = (wf_staged_values){.world = world, .column = column, .plan = plan, .events = {.type = fresh}};
    weft_column_init(&staged->fresh, fresh);
    const weft_status status = stage_memory(staged) ? each_pair(staged, build_pair) : WEFT_ERROR_OUT_OF_MEMORY;
    if (status != WEFT_OK) {
        weft_values_discard(staged);
    }
    return status;
}

void weft_values_swap(wf_staged_values *staged) {
    wf_column *column = staged->column;
    if (staged->plan->root->takes) {
        (void)each_pair(staged, take_pair);
    }
    uint32_t ordinal = 0;
    EACH_CELL_PAGE (column, number) {
        wf_page *page = staged->world->store.pages[number];
        wf_cell *cell = column_open_cell(column, number);
        page->gambled = (uint8_t)(page->gambled - (cell->gamble ? column->size : 0));
        cell->gamble = false;
        SWAP(void *, cell->values, staged->cells[ordinal]);
        ordinal++;
    }
    staged->fresh.type = column->type;
    SWAP(uint32_t, column->size, staged->fresh.size);
    SWAP(wf_freelist, column->arrays, staged->fresh.arrays);
    SWAP(wf_freelist, column->singles, staged->fresh.singles);
    wf_queue *events = live_events(staged);
    if (events) {
        SWAP(char **, events->ring, staged->events.ring);
        SWAP(uint32_t, events->ring_capacity, staged->events.ring_capacity);
        SWAP(uint32_t, events->chunk_count, staged->events.chunk_count);
        SWAP(const wf_type *, events->type, staged->events.type);
    }
}

void weft_values_discard(wf_staged_values *staged) {
    weft_world *world = staged->world;
    const wf_column *column = staged->column;
    if (staged->step) {
        staged->step->first_event = staged->events.first;
        staged->step->event_count = (size_t)(staged->events.end - staged->events.first);
        (void)each_pair(staged, shelve_pair);
    } else if (staged->built && staged->fresh.type->destroys) {
        (void)each_pair(staged, release_pair);
    }
    uint32_t ordinal = 0;
    EACH_CELL_PAGE (column, page) {
        const wf_cell *cell = column_open_cell(column, page);
        void *values = staged->cells ? staged->cells[ordinal++] : NULL;
        if (values && cell->form == WEFT_FORM_POOLED) {
            blocks_give(&world->store.pointer_pools[cell->pool_class], values);
        }
    }
    HEAP_DELETE(&world->heap, void *, staged->cells, column->cell_count);
    weft_blocks_release(&staged->fresh.arrays, &world->heap);
    weft_blocks_release(&staged->fresh.singles, &world->heap);
    staged->events.end = staged->events.first;
    weft_queue_trim(world, &staged->events);
}
