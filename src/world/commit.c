// The end of an edit: taking its steps back, or committing them and telling those who watch.
#include "store/page.h"
#include "world/loop.h"
#include "world/mutate.h"
#include "world/step.h"
#include "world/watch.h"

#define EACH_STEP(edit, step) for (wf_step *step = (edit)->first; step; (step) = (step)->next)

static bool is_spawn(const wf_step *step) {
    return !step->column && step->news == NEWS_ADDED;
}

// Listing adds steps, to which the walk then comes too.
static void list_values(wf_edit *edit) {
    const wf_scene_hooks *scene = edit->world->scene;
    for (const wf_step *step = edit->first; step && edit_ok(edit); step = step->next) {
        if (step->column && column_is_listed(step->column)) {
            scene->list(edit, step->column, &step->entity, 1);
        }
        const wf_spawn *spawn = step->deed == DEED_SPAWNED ? &step->spawned->spawn : NULL;
        for (size_t i = 0; spawn && i < spawn->part_count; i++) {
            if (column_is_listed(spawn->parts[i].column)) {
                scene->list(edit, spawn->parts[i].column, step->spawned->entities, spawn->count);
            }
        }
    }
}

static void discard_value(weft_world *world, wf_slot slot, const wf_column *column, void *moved_from) {
    void *value = column_value(column, slot);
    if (column_is_listed(column)) {
        world->scene->unlist(world, slot, column);
    }
    if (moved_from) {
        weft_value_build(column->type, moved_from, SOURCE_MOVE, value);
    } else {
        weft_value_release(column->type, value, WEFT_NULL_ENTITY);
    }
}

static void withdraw_promise(const wf_column *column, size_t count) {
    if (column->watch && column->watch->removals.reader_count) {
        column->watch->removals.promised -= count;
    }
}

static void take_back_spawn(weft_world *world, const wf_step *step) {
    const wf_spawned *spawned = step->spawned;
    const wf_spawn *spawn = &spawned->spawn;
    for (size_t i = 0; i < spawned->watched_count; i++) {
        withdraw_promise(spawned->watched[i].column, spawn->count);
    }
    for (size_t i = step->deed == DEED_SPAWNED ? spawn->count : 0; i-- > 0;) {
        const wf_slot slot = index_locate(&world->store, spawned->entities[i]);
        for (const wf_part *part = spawn->parts; part < spawn->parts + spawn->part_count; part++) {
            const bool moved = part->source == SOURCE_MOVE && part->column->type->managed;
            discard_value(world, slot, part->column, moved ? (char *)part->data + i * part->stride : NULL);
        }
        weft_page_retract(&world->store, slot, spawn->ids && spawned->records ? &spawned->records[i] : NULL);
        // The bits that it leaves stand for released values, and take room that an earlier step may need back.
        if (!i || index_locate(&world->store, spawned->entities[i - 1]).page != slot.page) {
            weft_page_sweep(&world->store, slot.page);
        }
    }
    if (step->deed == DEED_SPAWNED && spawned->placement.small) {
        spawned->placement.small->spawned = spawned->placement.spawned_before;
    }
}

static void take_back_change(weft_world *world, const wf_step *step) {
    wf_store *store = &world->store;
    wf_column *column = step->column;
    const wf_slot slot = step_slot(step);
    wf_cell *cell = column_cell(column, slot.page->number);
    if (step->news == NEWS_ADDED && slot.page->number) {
        withdraw_promise(column_meant(column), 1);
    }
    if (step->deed == DEED_INSERTED || step->deed == DEED_REPLACED) {
        discard_value(world, slot, column, step->moved_from);
    }
    if (step->deed == DEED_INSERTED) {
        weft_cell_drop(store, column, slot.page, cell, weft_cell_detach(store, column, slot.page, cell, slot.row));
    } else if (step->deed != DEED_NONE) {
        if (step->deed == DEED_ERASED) {
            weft_cell_reattach(store, column, slot.page, cell, slot.row, step->place);
        }
        if (column->size) {
            weft_value_build(column->type, cell_value(column, cell, slot.row), SOURCE_MOVE, step->old);
        }
    }
}

static COLD void take_back(wf_edit *edit) {
    weft_world *world = edit->world;
    weft_loops_take_back_edit(world);
    world->guards += GUARD_LOCK;
    for (const wf_step *step = edit->last; step; step = step->previous) {
        if (is_spawn(step)) {
            take_back_spawn(world, step);
        } else if (step->deed == DEED_VACATED) {
            weft_page_revive(&world->store, step_slot(step));
        } else if (step->deed == DEED_TEMPORARY && step->moved_from) {
            weft_value_build(step->type, step->moved_from, SOURCE_MOVE, step->old);
        } else if (step->deed == DEED_TEMPORARY) {
            weft_value_release(step->type, step->old, WEFT_NULL_ENTITY);
        } else if (step->column) {
            take_back_change(world, step);
        }
    }
    // The indexes held these values before, so they have the room.
    for (const wf_step *step = edit->lists ? edit->first : NULL; step; step = step->next) {
        if (step->column && column_is_listed(step->column)) {
            wf_edit again;
            weft_edit_begin(&again, world, edit->call);
            again.restoring = true;
            world->scene->list(&again, step->column, &step->entity, 1);
            weft_arena_release(&again.arena);
        }
    }
    world->guards -= GUARD_LOCK;
}

static void record_addition(wf_watch *watch, wf_slot slot) {
    watch_record_add(watch, slot);
    watch_set_untold(watch, slot);
}

static void record_spawn(weft_world *world, wf_spawned *spawned) {
    // The list of slots still says where an entity was when a callback has destroyed it.
    for (size_t i = 0; spawned->watched_count && i < spawned->spawn.count; i++) {
        spawned->records[i] = index_record(&world->store, spawned->entities[i]);
        for (size_t k = 0; k < spawned->watched_count; k++) {
            record_addition(spawned->watched[k].column->watch, slot_at(&world->store, id_index(spawned->records[i])));
        }
    }
}

// What must be so before any callback runs.
static void record_step(weft_world *world, wf_step *step) {
    const wf_slot slot = step_slot(step);
    wf_watch *watch = step->column && step->news ? column_meant(step->column)->watch : NULL;
    if (step->deed == DEED_SPAWNED) {
        record_spawn(world, step->spawned);
    } else if (step->deed == DEED_ERASED && step->column) {
        wf_cell *cell = column_open_cell(step->column, slot.page->number);
        weft_cell_drop(&world->store, step->column, slot.page, cell, step->place);
    }
    if (watch && step->news == NEWS_ADDED) {
        record_addition(watch, slot);
    } else if (watch && step->news == NEWS_SET) {
        watch_record_change(watch, slot.page->number, slot.row);
    } else if (watch) {
        weft_watch_record_removal(watch, slot);
        step->known = !watch_take_untold(watch, slot);
        if (step->known) {
            watch_set_untold(watch, slot);
        }
    }
}

// Then the row's untold bit, if it is set, belongs to a later step.
static bool awaits_removal(const wf_column *column, wf_slot slot) {
    return slot_alive(slot) && !slot_has(column, slot);
}

static void tell_spawn(weft_world *world, const wf_spawned *spawned) {
    const wf_part *const end = spawned->watched + spawned->watched_count;
    bool matchers = false;
    for (const wf_part *part = spawned->watched; part < end; part++) {
        matchers |= part->column->watch->matcher_count > 0;
    }
    for (size_t i = 0; spawned->watched_count && i < spawned->spawn.count; i++) {
        const wf_slot slot = slot_at(&world->store, id_index(spawned->records[i]));
        for (const wf_part *part = spawned->watched; part < end; part++) {
            if (!awaits_removal(part->column, slot) && watch_take_untold(part->column->watch, slot)) {
                weft_slot_notify_put(world, slot, part->column, true, part->source);
            }
        }
        if (matchers) {
            weft_notify_matchers(world, slot, NULL, NULL);
        }
    }
}

static void tell_change(weft_world *world, const wf_step *step) {
    const wf_slot slot = step_slot(step);
    const wf_column *column = column_meant(step->column);
    const wf_watch *watch = column->watch;
    const bool removed = step->news == NEWS_REMOVED;
    const void *old = !removed ? NULL : step->old || column == step->column ? step->old : value_still_lent(column);
    if (watch && !removed && !awaits_removal(column, slot)) {
        const bool added = watch_take_untold(watch, slot);
        if (added || step->news == NEWS_SET) {
            weft_slot_notify_put(world, slot, column, added, step->news == NEWS_SET ? SOURCE_COPY : step->source);
        }
    }
    if (column->role == ROLE_PREFAB || (watch && watch->matcher_count)) {
        weft_notify_matchers(world, slot, column->role == ROLE_PREFAB ? NULL : column, old);
    }
    if (watch && step->known) {
        weft_notify_removal(world, slot, step->entity, column, old);
        if (!slot_has(column, slot) || !slot_alive(slot)) {
            watch_take_untold(watch, slot);
        }
    }
}

static void finish_step(weft_world *world, const wf_step *step) {
    if (step->deed == DEED_TEMPORARY) {
        weft_value_release(step->type, step->old, WEFT_NULL_ENTITY);
    } else if ((step->deed == DEED_REPLACED || step->deed == DEED_ERASED) && step->column && step->column->size) {
        weft_value_release(step->column->type, step->old, step->entity);
    } else if (step->deed == DEED_DESTROY) {
        const wf_slot slot = index_locate(&world->store, step->entity);
        if (slot.page) {
            weft_slot_destroy(world, slot);
        }
    }
}

static void commit(wf_edit *edit) {
    weft_world *world = edit->world;
    EACH_STEP (edit, step) {
        record_step(world, step);
    }
    loops_after_change(world, NULL, NULL);
    world_enter_callback(world);
    for (const wf_step *step = edit->notifies ? edit->first : NULL; step; step = step->next) {
        if (step->deed == DEED_SPAWNED) {
            tell_spawn(world, step->spawned);
        } else if (step->deed == DEED_VACATED) {
            weft_notify_matchers_of_death(world, step_slot(step));
        } else if (step->column && step->news) {
            tell_change(world, step);
        }
    }
    EACH_STEP (edit, step) {
        finish_step(world, step);
    }
    world_leave_callback(world);
}

bool weft_edit_prepare(wf_edit *edit) {
    if (edit->lists) {
        list_values(edit);
        edit->lists = !edit_ok(edit);
    }
    return edit_ok(edit);
}

weft_status weft_edit_end(wf_edit *edit) {
    if (weft_edit_prepare(edit)) {
        commit(edit);
    } else {
        world_hold(edit->world);
        take_back(edit);
        world_let_go(edit->world);
        loops_after_change(edit->world, NULL, NULL);
    }
    weft_arena_release(&edit->arena);
    return edit_ok(edit) ? WEFT_OK : weft_world_report(edit->world, &edit->error);
}
