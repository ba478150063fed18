// The one path for mutations. Each reserves, commits, and only then runs hooks that may use the world.
//
// The arguments have been checked and the world is not locked. Errors are recorded under the name `call`.
// What takes more than one step goes on to an edit.
// The public calls have short cuts around these for plain bytes, taken only when nothing is watching.
#ifndef WEFT_SRC_WORLD_MUTATE_H
#define WEFT_SRC_WORLD_MUTATE_H

#include "world/edit.h"

// Gives the slot a value. With SOURCE_DEFAULT, one that is there stays. A value is moved only on success.
weft_status weft_slot_put(weft_world *world, wf_slot slot, wf_column *column, wf_source source, const void *from,
                          const char *call);
weft_status weft_slot_erase(weft_world *world, wf_slot slot, wf_column *column, const char *call);
weft_status weft_slot_clear(weft_world *world, wf_slot slot, const char *call);
void weft_slot_destroy(weft_world *world, wf_slot slot);

// For the end of the world, which holds it and records nothing. It cannot fail.
void weft_singletons_end(weft_world *world);

// Refuses to destroy what an open transaction cannot keep.
static inline weft_status check_tree_recorded(weft_world *world, wf_slot slot, const char *call) {
    const weft_status status = UNLIKELY(world->recorder) ? world->recorder->keep_tree(world, slot) : WEFT_OK;
    if (UNLIKELY(status != WEFT_OK)) {
        weft_world_fail_unrecorded(world, status, call);
    }
    return status;
}

// The same, or a prefab that has instances.
static inline weft_status check_destroy(weft_world *world, wf_slot slot, const char *call) {
    const weft_status status =
        UNLIKELY(slot.page->has_prefabs) ? world->scene->check_destroy(world, slot, call) : WEFT_OK;
    return status == WEFT_OK ? check_tree_recorded(world, slot, call) : status;
}

// Whether clearing the entity leaves it this column.
static inline bool outlasts_clear(const weft_world *world, wf_slot slot, const wf_column *column) {
    return column_is_structure(column) ||
           (column == world->disabled && world->scene && world->scene->is_off(world, slot_entity(slot)));
}

// For the scene, which has seen to its own rules. None of them can fail.
void weft_slot_kill(weft_world *world, wf_slot slot);
void weft_slot_drop(weft_world *world, wf_slot slot, wf_column *column);
void weft_slot_report_set(weft_world *world, wf_slot slot, const wf_column *column);

// The parts of putting and erasing that concern a column with a watch. For a removal the caller has entered a callback.
weft_status weft_slot_add_watched(weft_world *world, wf_slot slot, wf_column *column, wf_source source,
                                  const void *from);
void weft_slot_report_removal(weft_world *world, wf_slot slot, const wf_column *column, const void *value);

// For an edit. Inserting tells nobody and records no error.
const char *weft_reason_not_to_add(const weft_world *world, wf_slot slot, const wf_column *column);
weft_status weft_slot_insert(weft_world *world, wf_slot slot, wf_column *column, wf_source source, const void *from);

// Each as an edit of its own.
weft_status weft_ruled_put(weft_world *world, wf_slot slot, wf_column *column, wf_source source, const void *from,
                           const char *call);
weft_status weft_ruled_erase(weft_world *world, wf_slot slot, wf_column *column, const char *call);
weft_status weft_ruled_clear(weft_world *world, wf_slot slot, const char *call);
weft_status weft_ruled_spawn(weft_world *world, const wf_part *parts, size_t part_count, size_t count,
                             weft_entity *entities, const char *call);

// Checks the values of a spawn and writes their parts to `world->parts`, with room for two more. Records any error.
weft_status weft_parts_resolve(weft_world *world, const weft_value *values, size_t value_count, const char *call);

// Tells the observers of a watched column of a new value. The caller has entered a callback.
void weft_slot_notify_put(weft_world *world, wf_slot slot, const wf_column *column, bool added, wf_source source);

// The parts name different columns. `entities` may be NULL. Values are moved only on success.
weft_status weft_parts_spawn(weft_world *world, const wf_part *parts, size_t part_count, size_t count,
                             weft_entity *entities, const char *call);

#endif
