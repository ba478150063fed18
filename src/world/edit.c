// The steps of an edit.
#include "store/page.h"
#include "world/loop.h"
#include "world/mutate.h"
#include "world/step.h"
#include "world/watch.h"

void weft_edit_begin(wf_edit *edit, weft_world *world, const char *call) {
    memset(edit, 0, offsetof(wf_edit, error));
    edit->world = world;
    edit->call = call;
    edit->arena.pool = &world->chunks;
    loops_begin_edit(world);
}

void weft_edit_fail_memory(wf_edit *edit) {
    EDIT_FAIL(edit, WEFT_ERROR_OUT_OF_MEMORY, "%s: out of memory", edit->call);
}

void weft_edit_fail_value(wf_edit *edit, weft_status status, const wf_type *type) {
    if (edit_ok(edit)) {
        edit->status = weft_explain_value(&edit->error, status, type, edit->call);
    }
}

void *weft_edit_allocate(wf_edit *edit, size_t size, size_t alignment) {
    void *block = edit_ok(edit) && size < SIZE_MAX / 2 ? weft_arena_allocate(&edit->arena, size, alignment) : NULL;
    if (!block) {
        weft_edit_fail_memory(edit);
    }
    return block;
}

// The step has done nothing yet.
static wf_step *add_step(wf_edit *edit, wf_slot slot, wf_column *column) {
    wf_step *step = EDIT_NEW(edit, wf_step, 1);
    if (step) {
        *step = (wf_step){.previous = edit->last,
                          .page = slot.page,
                          .column = column,
                          .entity = slot.page ? slot_entity(slot) : WEFT_NULL_ENTITY,
                          .row = (uint8_t)slot.row};
        *(edit->last ? &edit->last->next : &edit->first) = step;
        edit->last = step;
    }
    return step;
}

static void *room_for(wf_edit *edit, const wf_type *type) {
    return weft_edit_allocate(edit, MAX(type->desc.size, 1), type->desc.alignment);
}

static bool build(wf_edit *edit, const wf_type *type, void *to, wf_source source, const void *from) {
    const weft_status status = source == SOURCE_COPY && !type->copyable
                                   ? WEFT_ERROR_NOT_COPYABLE
                                   : world_build_value(edit->world, type, to, source, from);
    if (status != WEFT_OK) {
        weft_edit_fail_value(edit, status, type);
    }
    return status == WEFT_OK;
}

void *weft_edit_temporary(wf_edit *edit, const wf_type *type, wf_source source, const void *from) {
    wf_step *step = type->destroys ? add_step(edit, (wf_slot){0}, NULL) : NULL;
    void *value = room_for(edit, type);
    if (!value || !build(edit, type, value, source, from)) {
        return NULL;
    }
    if (step) {
        step->deed = DEED_TEMPORARY;
        step->old = value;
        step->type = type;
        step->moved_from = source == SOURCE_MOVE ? (void *)from : NULL;
    }
    return value;
}

// Keeps room to report the removal of what is about to be added.
static bool promise_removals(wf_edit *edit, wf_watch *watch, size_t count) {
    if (!watch_reserve(edit->world, watch, count)) {
        weft_edit_fail_memory(edit);
        return false;
    }
    watch->removals.promised += watch->removals.reader_count ? count : 0;
    return true;
}

static void set_news(wf_edit *edit, wf_step *step, wf_news news) {
    const wf_column *column = column_meant(step->column);
    if ((column->watch || column->role == ROLE_PREFAB) && news != NEWS_NONE && !(news == NEWS_SET && edit->quiet) &&
        (news != NEWS_ADDED || !column->watch || promise_removals(edit, column->watch, step->page->number != 0))) {
        step->news = (uint8_t)news;
        edit->notifies = true;
    }
}

static bool recorded(wf_edit *edit, weft_status status) {
    if (status != WEFT_OK && edit_ok(edit)) {
        edit->status = weft_explain_unrecorded(&edit->error, edit->world, status, edit->call);
    }
    return status == WEFT_OK;
}

void weft_edit_keep(wf_edit *edit, wf_slot slot, const wf_column *column) {
    if (edit_ok(edit)) {
        recorded(edit, world_may_change(edit->world, slot, column));
    }
}

void weft_edit_keep_tree(wf_edit *edit, wf_slot slot) {
    if (edit_ok(edit) && edit->world->recorder) {
        recorded(edit, edit->world->recorder->keep_tree(edit->world, slot));
    }
}

static bool before_change(wf_edit *edit, wf_slot slot, wf_column *column, bool structural) {
    weft_world *world = edit->world;
    const wf_column *cause = column->role == ROLE_PREFAB ? NULL : column_meant(column);
    if ((structural || column->role == ROLE_RELATION) && !loops_before_change(world, slot, cause)) {
        weft_edit_fail_memory(edit);
        return false;
    }
    if (!recorded(edit, world_may_change(world, slot, column))) {
        return false;
    }
    if (column_is_listed(column)) {
        world->scene->unlist(world, slot, column);
        edit->lists = true;
    }
    return true;
}

static void insert(wf_edit *edit, wf_step *step, const void *from) {
    wf_column *column = step->column, *meant = column_meant(column);
    const wf_slot slot = step_slot(step);
    const bool had = slot_has(meant, slot);
    const char *reason = !had && edit->world->guards ? weft_reason_not_to_add(edit->world, slot, meant) : NULL;
    if (reason) {
        EDIT_FAIL(edit, WEFT_ERROR_BUSY, "%s: cannot add %s, because %s", edit->call, meant->type->desc.name, reason);
    } else if (before_change(edit, slot, column, true)) {
        const weft_status status = step->source == SOURCE_COPY && !column->type->copyable
                                       ? WEFT_ERROR_NOT_COPYABLE
                                       : weft_slot_insert(edit->world, slot, column, step->source, from);
        if (status != WEFT_OK) {
            weft_edit_fail_value(edit, status, column->type);
            return;
        }
        step->deed = DEED_INSERTED;
        step->source = column == meant ? step->source : SOURCE_COPY;
        set_news(edit, step, !had ? NEWS_ADDED : column == meant ? NEWS_SET : NEWS_NONE);
    }
}

const void *weft_edit_put(wf_edit *edit, wf_slot slot, wf_column *column, wf_source source, const void *from) {
    const wf_type *type = column->type;
    const wf_cell *cell = column_cell_with(column, slot);
    wf_step *step = cell && !column->size ? NULL : add_step(edit, slot, column);
    if (!step) {
        return NULL;
    }
    step->source = (uint8_t)source;
    step->moved_from = source == SOURCE_MOVE && type->managed ? (void *)from : NULL;
    if (!cell) {
        insert(edit, step, from);
        return NULL;
    }
    // The new value is complete before the old one is touched, as it may be a copy of it.
    void *value = cell_value(column, cell, slot.row), *old = room_for(edit, type), *fresh = room_for(edit, type);
    if (!fresh || !before_change(edit, slot, column, false) || !build(edit, type, fresh, source, from)) {
        return NULL;
    }
    build(edit, type, old, SOURCE_MOVE, value);
    build(edit, type, value, SOURCE_MOVE, fresh);
    step->deed = DEED_REPLACED;
    step->old = old;
    set_news(edit, step, NEWS_SET);
    return old;
}

static wf_step *erase(wf_edit *edit, wf_slot slot, wf_column *column) {
    wf_cell *cell = column_cell_with(column, slot);
    wf_step *step = cell ? add_step(edit, slot, column) : NULL;
    void *old = step && column->size ? room_for(edit, column->type) : NULL;
    if (!step || !edit_ok(edit) || !before_change(edit, slot, column, true)) {
        return NULL;
    }
    step->place = weft_cell_detach(&edit->world->store, column, slot.page, cell, slot.row);
    if (old) {
        build(edit, column->type, old, SOURCE_MOVE, step->place);
    }
    step->deed = DEED_ERASED;
    step->old = old;
    const bool kept = slot_has(column_meant(column), slot);
    set_news(edit, step, !kept ? NEWS_REMOVED : column->role == ROLE_SHARES ? NEWS_NONE : NEWS_SET);
    return step;
}

const void *weft_edit_erase(wf_edit *edit, wf_slot slot, wf_column *column) {
    const wf_step *step = erase(edit, slot, column);
    return step ? step->old : NULL;
}

void weft_edit_unshare(wf_edit *edit, wf_slot slot, wf_column *column, const void *lent) {
    wf_step *step = column->shares ? erase(edit, slot, column->shares) : NULL;
    if (step) {
        step->old = (void *)lent;
    }
}

void weft_edit_save(wf_edit *edit, wf_slot slot, wf_column *column) {
    wf_step *step = add_step(edit, slot, column);
    void *old = room_for(edit, column->type);
    if (step && old && recorded(edit, world_may_change(edit->world, slot, column))) {
        step->old = memcpy(old, column_value(column, slot), column->size);
        step->deed = DEED_SAVED;
    }
}

void weft_edit_touch(wf_edit *edit, wf_slot slot, wf_column *column) {
    wf_step *step = column->watch ? add_step(edit, slot, column) : NULL;
    if (step) {
        set_news(edit, step, NEWS_SET);
    }
}

void weft_edit_destroy(wf_edit *edit, weft_entity entity) {
    wf_step *step = add_step(edit, (wf_slot){0}, NULL);
    if (step) {
        step->entity = entity;
        step->deed = DEED_DESTROY;
    }
}

void weft_edit_vacate(wf_edit *edit, wf_slot slot) {
    weft_world *world = edit->world;
    wf_step *step = add_step(edit, slot, NULL);
    // The row goes on naming the entity, for the notices, while its index is another's.
    if (!step || !weft_page_own_ids(&world->store, slot.page)) {
        weft_edit_fail_memory(edit);
        return;
    }
    weft_index_leave_identity(&world->store);
    if (world->recorder) {
        world->recorder->will_die(world, slot);
    }
    weft_page_vacate(&world->store, slot, true);
    step->deed = DEED_VACATED;
    edit->notifies = true;
}

static void find_watched(wf_edit *edit, wf_spawned *spawned) {
    const wf_spawn *spawn = &spawned->spawn;
    for (const wf_part *part = spawn->parts; part < spawn->parts + spawn->part_count; part++) {
        wf_column *meant = column_meant(part->column);
        const bool borrowed = meant != part->column;
        edit->lists |= column_is_listed(part->column);
        if (meant->watch && !(borrowed && parts_include(spawn->parts, spawn->part_count, UINT64_MAX, meant)) &&
            edit_ok(edit) && promise_removals(edit, meant->watch, spawn->count)) {
            spawned->watched[spawned->watched_count++] =
                (wf_part){.column = meant, .source = borrowed ? SOURCE_COPY : part->source};
            edit->notifies = true;
        }
    }
}

weft_entity *weft_edit_spawn(wf_edit *edit, const wf_spawn *spawn) {
    if (edit_ok(edit)) {
        edit->status = weft_rows_check(edit->world, spawn, &edit->error, edit->call);
    }
    wf_step *step = add_step(edit, (wf_slot){0}, NULL);
    wf_spawned *spawned = EDIT_NEW(edit, wf_spawned, 1);
    wf_part *parts = EDIT_NEW(edit, wf_part, 2 * spawn->part_count);
    weft_entity *entities = spawn->one_range ? (weft_entity *)spawn->ids : EDIT_NEW(edit, weft_entity, spawn->count);
    if (!step || !spawned || !parts || !entities) {
        return NULL;
    }
    *spawned = (wf_spawned){.spawn = *spawn, .entities = entities, .watched = parts + spawn->part_count};
    for (size_t i = 0; i < spawn->part_count; i++) {
        parts[i] = spawn->parts[i];
    }
    spawned->spawn.parts = parts;
    step->spawned = spawned;
    step->news = NEWS_ADDED;
    find_watched(edit, spawned);
    if ((spawn->ids && !spawn_ids_are_fresh(&edit->world->store, spawn)) || spawned->watched_count) {
        spawned->records = EDIT_NEW(edit, weft_entity, spawn->count);
    }
    if (edit_ok(edit)) {
        edit->status =
            spawn->ids ? weft_rows_spawn_chosen(edit->world, spawn, spawn->one_range ? NULL : entities,
                                                spawned->records, &spawned->placement, &edit->error, edit->call)
                       : weft_rows_spawn(edit->world, spawn, entities, &spawned->placement, &edit->error, edit->call);
    }
    step->deed = edit_ok(edit) ? DEED_SPAWNED : DEED_NONE;
    if (edit_ok(edit) && edit->world->recorder) {
        recorded(edit, edit->world->recorder->born(edit->world, entities, spawn->count));
    }
    return edit_ok(edit) ? entities : NULL;
}
