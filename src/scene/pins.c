// Pins: the overrides that the values alone no longer show.
//
// When a prefab comes to have the value with which an instance has overridden a field, the next edit would take that
// field along. So a slider that is dragged through a range would wipe out every override in it. The instance gets a pin
// for the field instead: a hash of the type's name above one of the field's path. Other instances pay nothing.
#include "reflect/containers.h"
#include "scene/prefab.h"

typedef struct pinning {
    wf_edit *edit;
    wf_slot slot;
    const wf_column *column;
    wf_pins *grown; // A copy of the slot's pins, from the first new one on.
} pinning;

static wf_pins pins_at(const weft_world *world, wf_slot slot) {
    const wf_pins *pins = column_value(scene_of(world)->pins, slot);
    return pins ? *pins : (wf_pins){0};
}

static bool is_of(uint64_t pin, const wf_column *column) {
    return (uint32_t)(pin >> 32) == (uint32_t)column->type->name_hash;
}

bool weft_pins_hold(const weft_world *world, wf_slot slot, const wf_column *column) {
    const wf_pins pins = pins_at(world, slot);
    for (uint32_t i = 0; i < pins.count; i++) {
        if (is_of(pins.items[i], column)) {
            return true;
        }
    }
    return false;
}

static bool is_pinned(void *context, uint32_t leaf) {
    const pinning *job = context;
    const wf_pins pins = pins_at(job->edit->world, job->slot);
    for (uint32_t i = 0; i < pins.count; i++) {
        if (is_of(pins.items[i], job->column) && (uint32_t)pins.items[i] == leaf) {
            return true;
        }
    }
    return false;
}

static wf_pins *copy_pins(wf_edit *edit, wf_slot slot) {
    const wf_pins pins = pins_at(edit->world, slot);
    return weft_edit_temporary(edit, scene_of(edit->world)->pins->type, SOURCE_COPY, &pins);
}

static void pin(void *context, uint32_t leaf) {
    pinning *job = context;
    if (is_pinned(job, leaf) || !(job->grown = job->grown ? job->grown : copy_pins(job->edit, job->slot))) {
        return;
    }
    const wf_type *type = scene_of(job->edit->world)->pins->type;
    if (weft_items_reserve(type, (weft_vector *)(void *)job->grown, job->grown->count + (size_t)1) != WEFT_OK) {
        weft_edit_fail_memory(job->edit);
        return;
    }
    job->grown->items[job->grown->count++] = job->column->type->name_hash << 32 | leaf;
}

bool weft_pins_merge(wf_edit *edit, wf_slot slot, const wf_column *column, void *copy, const void *old,
                     const void *fresh) {
    pinning job = {edit, slot, column, NULL};
    const wf_leaf_judge judge = {is_pinned, pin, &job};
    bool changed = false;
    edit->world->guards += GUARD_LOCK;
    const weft_status status =
        copy ? weft_value_merge_judged(column->type, copy, old, fresh, &changed, &judge) : WEFT_OK;
    edit->world->guards -= GUARD_LOCK;
    if (status != WEFT_OK) {
        weft_edit_fail_value(edit, status, column->type);
    }
    if (job.grown) {
        weft_edit_put(edit, slot, scene_of(edit->world)->pins, SOURCE_COPY, job.grown);
    }
    return changed && edit_ok(edit);
}

void weft_pins_clear(wf_edit *edit, wf_slot slot, const wf_column *column) {
    wf_pins *rest = weft_pins_hold(edit->world, slot, column) ? copy_pins(edit, slot) : NULL;
    if (!rest) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rest->count; i++) {
        rest->items[kept] = rest->items[i];
        kept += !is_of(rest->items[i], column);
    }
    rest->count = kept;
    if (kept) {
        weft_edit_put(edit, slot, scene_of(edit->world)->pins, SOURCE_COPY, rest);
    } else {
        weft_edit_erase(edit, slot, scene_of(edit->world)->pins);
    }
}
