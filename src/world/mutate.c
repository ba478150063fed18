#include "world/mutate.h"

#include "store/page.h"
#include "world/loop.h"
#include "world/watch.h"

// A value that is being destroyed where it lies, so that its place cannot be given out yet.
typedef struct wf_leaving {
    wf_slot slot;
    struct wf_leaving *outer;
} wf_leaving;

const char *weft_reason_not_to_add(const weft_world *world, wf_slot slot, const wf_column *column) {
    if (world->closing) {
        return "the world is being destroyed";
    }
    if (bits_has(slot.page->sealed, slot.row)) {
        return "the entity is being destroyed or cleared";
    }
    for (const wf_leaving *leaving = column->leaving; leaving; leaving = leaving->outer) {
        if (leaving->slot.page == slot.page && leaving->slot.row == slot.row) {
            return "its last value is still being destroyed";
        }
    }
    return column->watch && watch_is_untold(column->watch, slot) ? "its removal has yet to be notified" : NULL;
}

weft_status weft_slot_insert(weft_world *world, wf_slot slot, wf_column *column, wf_source source, const void *from) {
    wf_store *store = &world->store;
    wf_page *page = slot.page;
    wf_cell *cell = column_cell(column, page->number);
    if (!cell || !cell->open) {
        cell = weft_cell_open(store, column, page, 1, false);
        if (!cell) {
            return WEFT_ERROR_OUT_OF_MEMORY;
        }
    }
    if (!weft_cell_insert(store, column, page, cell, slot.row)) {
        weft_cell_settle(store, column, page, cell);
        return WEFT_ERROR_OUT_OF_MEMORY;
    }
    void *value = cell_value(column, cell, slot.row);
    if (!column->type->managed) {
        copy_bytes(value, source == SOURCE_DEFAULT ? column->default_value : from, column->size);
        return WEFT_OK;
    }
    const weft_status status = world_build_value(world, column->type, value, source, from);
    if (status != WEFT_OK) {
        weft_cell_drop(store, column, page, cell, weft_cell_detach(store, column, page, cell, slot.row));
    }
    return status;
}

static bool is_watched(const wf_column *column) {
    return UNLIKELY(column->watch != NULL);
}

void weft_slot_notify_put(weft_world *world, wf_slot slot, const wf_column *column, bool added, wf_source source) {
    if (added) {
        weft_notify_observers(world, slot, column, WEFT_ON_ADD);
    }
    if (source != SOURCE_DEFAULT && column->size) {
        weft_notify_observers(world, slot, column, WEFT_ON_SET);
    }
}

FORCE_INLINE weft_status add_value(weft_world *world, wf_slot slot, wf_column *column, wf_source source,
                                   const void *from) {
    if (!loops_before_change(world, slot, column)) {
        return WEFT_ERROR_OUT_OF_MEMORY;
    }
    const weft_status status = weft_slot_insert(world, slot, column, source, from);
    loops_after_change(world, slot.page, column);
    return status;
}

weft_status weft_slot_add_watched(weft_world *world, wf_slot slot, wf_column *column, wf_source source,
                                  const void *from) {
    wf_watch *watch = column->watch;
    const weft_status status =
        watch_reserve(world, watch, 1) ? add_value(world, slot, column, source, from) : WEFT_ERROR_OUT_OF_MEMORY;
    if (status == WEFT_OK) {
        watch_record_add(watch, slot);
        watch->removals.promised += watch->removals.reader_count && slot.page->number;
        world_enter_callback(world);
        weft_slot_notify_put(world, slot, column, true, source);
        if (watch->matcher_count) {
            weft_notify_matchers(world, slot, column, NULL);
        }
        world_leave_callback(world);
    }
    return status;
}

void weft_slot_report_set(weft_world *world, wf_slot slot, const wf_column *column) {
    if (column->watch && column->size) {
        watch_record_change(column->watch, slot.page->number, slot.row);
        world_enter_callback(world);
        weft_slot_notify_put(world, slot, column, watch_take_untold(column->watch, slot), SOURCE_COPY);
        if (column->role == ROLE_RELATION && column->watch->matcher_count) {
            weft_notify_matchers(world, slot, column, NULL);
        }
        world_leave_callback(world);
    }
}

static void report_set_if_watched(weft_world *world, wf_slot slot, const wf_column *column) {
    if (is_watched(column)) {
        world->extras.slot_report_set(world, slot, column);
    }
}

void weft_slot_report_removal(weft_world *world, wf_slot slot, const wf_column *column, const void *value) {
    const weft_entity entity = slot_entity(slot);
    const bool known = !watch_take_untold(column->watch, slot);
    weft_watch_record_removal(column->watch, slot);
    if (column->watch->matcher_count) {
        weft_notify_matchers(world, slot, column, value);
    }
    if (known) {
        weft_notify_removal(world, slot, entity, column, value);
    }
}

// The new value is complete before the old one is touched, and in place before the old one's hook runs.
static weft_status replace_managed(weft_world *world, wf_slot slot, wf_column *column, void *value, wf_source source,
                                   const void *from) {
    const wf_type *type = column->type;
    void *old = blocks_take(&column->singles, &world->heap);
    void *copy = old ? blocks_take(&column->singles, &world->heap) : NULL;
    const weft_status status = copy ? world_build_value(world, type, copy, source, from) : WEFT_ERROR_OUT_OF_MEMORY;
    if (status == WEFT_OK) {
        const weft_entity entity = slot_entity(slot);
        world_build_value(world, type, old, SOURCE_MOVE, value);
        world_build_value(world, type, value, SOURCE_MOVE, copy);
        report_set_if_watched(world, slot, column);
        world_release_value(world, type, old, entity);
    }
    if (copy) {
        blocks_give(&column->singles, copy);
    }
    if (old) {
        blocks_give(&column->singles, old);
    }
    return status;
}

static bool needs_edit(const weft_world *world, wf_slot slot, const wf_column *column) {
    return UNLIKELY(column->ruled) || page_may_share(&world->store, column, slot.page);
}

weft_status weft_slot_put(weft_world *world, wf_slot slot, wf_column *column, wf_source source, const void *from,
                          const char *call) {
    if (needs_edit(world, slot, column)) {
        return world->extras.ruled_put(world, slot, column, source, from, call);
    }
    if (check_recorded(world, slot, column, call) != WEFT_OK) {
        return world->error.status;
    }
    const wf_type *type = column->type;
    wf_cell *cell = column_cell_with(column, slot);
    const char *reason = !cell && world->guards ? weft_reason_not_to_add(world, slot, column) : NULL;
    weft_status status = WEFT_OK;
    if (UNLIKELY(reason)) {
        return FAIL(world, WEFT_ERROR_BUSY, "%s: cannot add %s, because %s", call, type->desc.name, reason);
    }
    if (UNLIKELY(!type->copyable && source == SOURCE_COPY)) {
        status = WEFT_ERROR_NOT_COPYABLE;
    } else if (!cell) {
        status = is_watched(column) ? world->extras.slot_add_watched(world, slot, column, source, from)
                                    : add_value(world, slot, column, source, from);
    } else if (source != SOURCE_DEFAULT && type->managed) {
        status = replace_managed(world, slot, column, cell_value(column, cell, slot.row), source, from);
    } else if (source != SOURCE_DEFAULT) {
        copy_bytes(cell_value(column, cell, slot.row), from, column->size);
        report_set_if_watched(world, slot, column);
    }
    if (UNLIKELY(status != WEFT_OK)) {
        weft_world_fail_value(world, status, type, call);
    }
    return status;
}

// `stored` may be the tag of a borrowed value.
static void erase_value(weft_world *world, wf_slot slot, wf_column *stored, wf_cell *cell) {
    wf_store *store = &world->store;
    wf_column *column = column_meant(stored);
    world_will_change(world, slot, stored);
    if (UNLIKELY(stored->role)) {
        world->scene->leave(world, slot, stored);
    }
    void *place = weft_cell_detach(store, stored, slot.page, cell, slot.row);
    if (!stored->careful || (stored != column && column_cell_with(column, slot))) {
        weft_cell_drop(store, stored, slot.page, cell, place);
        loops_after_change(world, slot.page, column);
        return;
    }
    wf_leaving leaving = {slot, column->leaving};
    column->leaving = &leaving;
    world_enter_callback(world);
    loops_after_change(world, slot.page, column);
    const weft_entity entity = slot_entity(slot);
    if (is_watched(column)) {
        world->extras.slot_report_removal(world, slot, column, stored == column ? place : value_still_lent(column));
    }
    weft_value_release(stored->type, place, entity);
    column->leaving = leaving.outer;
    weft_cell_drop(store, stored, slot.page, cell, place);
    loops_after_change(world, slot.page, column);
    world_leave_callback(world);
}

// A prefab that lends its value stops lending first, which is no news to anybody.
static void erase_with_share(weft_world *world, wf_slot slot, wf_column *column, wf_cell *cell) {
    if (slot_shares(column, slot)) {
        erase_value(world, slot, column->shares, column_open_cell(column->shares, slot.page->number));
    }
    erase_value(world, slot, column, cell);
}

weft_status weft_slot_erase(weft_world *world, wf_slot slot, wf_column *column, const char *call) {
    if (needs_edit(world, slot, column)) {
        return world->extras.ruled_erase(world, slot, column, call);
    }
    wf_cell *cell = column_cell_with(column, slot);
    if (cell) {
        if (!loops_before_change(world, slot, column)) {
            return FAIL_MEMORY(world, call);
        }
        if (check_recorded(world, slot, column, call) != WEFT_OK) {
            return world->error.status;
        }
        erase_value(world, slot, column, cell);
    }
    return WEFT_OK;
}

void weft_slot_drop(weft_world *world, wf_slot slot, wf_column *column) {
    wf_cell *cell = column_cell_with(column, slot);
    if (cell) {
        // Without memory for this, an open loop may visit the entity one pass early.
        (void)loops_before_change(world, slot, column);
        erase_value(world, slot, column, cell);
    }
}

// Which of a dying entity's components go now. Those that call the user go first, while the others can still be read.
typedef enum erasure { ERASE_CALLERS, ERASE_CAREFUL, ERASE_ALL } erasure;

// The scene's own columns last to the end, because borrowed values are found through them.
static bool is_erased(wf_column *column, erasure stage) {
    const wf_column *meant = column_meant(column);
    if (stage == ERASE_CALLERS) {
        return !meant->role && (column->type->destroy_hooks || (meant->watch && meant->watch->observes_removal));
    }
    return stage == ERASE_CAREFUL ? column->careful && (!column_is_hidden(meant) || column->type->destroys) : true;
}

// Callbacks may reorder the page's columns, so this goes round until it finds nothing. It ends because the row is
// sealed.
static void erase_stage(weft_world *world, wf_slot slot, erasure stage, bool dying) {
    const wf_page *page = slot.page;
    for (bool found = true; found;) {
        found = false;
        for (uint32_t i = page->column_count; i-- > 0 && slot_alive(slot); i = MIN(i, page->column_count)) {
            wf_column *column = world->store.columns[page->columns[i]];
            const bool erased = is_erased(column, stage) && (dying || !outlasts_clear(world, slot, column));
            wf_cell *cell = erased ? column_cell_with(column, slot) : NULL;
            if (cell) {
                erase_with_share(world, slot, column, cell);
                found = true;
            }
        }
    }
}

static void erase_values(weft_world *world, wf_slot slot, erasure last) {
    wf_page *page = slot.page;
    const bool was_sealed = bits_has(page->sealed, slot.row);
    bits_set(page->sealed, slot.row);
    if (world->matchers.count) {
        world_enter_callback(world);
        world->extras.notify_matchers(world, slot, NULL, NULL);
        world_leave_callback(world);
    }
    for (erasure stage = ERASE_CALLERS; stage <= last; stage++) {
        if (page->careful || stage == ERASE_ALL) {
            erase_stage(world, slot, stage, last != ERASE_ALL);
        }
    }
    if (!was_sealed) {
        bits_clear(page->sealed, slot.row);
    }
}

weft_status weft_slot_clear(weft_world *world, wf_slot slot, const char *call) {
    if (slot_is_prefab(&world->store, slot)) {
        return world->extras.ruled_clear(world, slot, call);
    }
    if (!loops_before_change(world, slot, NULL)) {
        return FAIL_MEMORY(world, call);
    }
    for (uint32_t i = 0; world->recorder && i < slot.page->column_count; i++) {
        const wf_column *column = world->store.columns[slot.page->columns[i]];
        if (!column_is_structure(column) && column_cell_with(column, slot) &&
            check_recorded(world, slot, column, call) != WEFT_OK) {
            return world->error.status;
        }
    }
    world_hold(world);
    erase_values(world, slot, ERASE_ALL);
    world_let_go(world);
    return WEFT_OK;
}

void weft_singletons_end(weft_world *world) {
    erase_values(world, store_singletons(&world->store), ERASE_ALL);
}

// The entity lives until its hooks have run, so that they can read its plain components.
FORCE_INLINE void kill_slot(weft_world *world, wf_slot slot) {
    bool hooks = slot.page->careful;
    if (hooks) {
        world_hold(world);
        erase_values(world, slot, ERASE_CAREFUL);
    }
    if (slot_alive(slot)) {
        if (UNLIKELY(world->recorder)) {
            world->recorder->will_die(world, slot);
        }
        weft_page_vacate(&world->store, slot, world->guards != 0);
        loops_after_death(world, slot);
    }
    if (hooks) {
        world_let_go(world);
    }
}

void weft_slot_kill(weft_world *world, wf_slot slot) {
    kill_slot(world, slot);
}

void weft_slot_destroy(weft_world *world, wf_slot slot) {
    if (slot.page->careful && world->scene) {
        world->scene->destroy(world, slot);
    } else {
        kill_slot(world, slot);
    }
}
