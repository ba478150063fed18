// Pins: the overrides that the values alone no longer show.
//
// When a prefab comes to have the value with which an instance has overridden a field, the next edit would take that
// field along. So a slider that is dragged through a range would wipe out every override in it. The instance gets a pin
// for the field instead: a hash of the type's name above one of the field's path. Other instances pay nothing.
#include "scene/pins.h"

#include "base/sort.h"
#include "reflect/containers.h"

wf_pins weft_pins_at(const weft_world *world, wf_slot slot) {
    const wf_pins *pins = column_value(scene_of(world)->pins, slot);
    return pins ? *pins : (wf_pins){0};
}

static bool is_of(uint64_t pin, const wf_column *column) {
    return (uint32_t)(pin >> 32) == (uint32_t)column->type->name_hash;
}

// The lowest that is not below `pin`, or NULL.
static const uint64_t *pin_from(wf_pins pins, uint64_t pin) {
    uint32_t low = 0;
    for (uint32_t high = pins.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (pins.items[middle] < pin) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < pins.count ? &pins.items[low] : NULL;
}

bool weft_pins_hold(const weft_world *world, wf_slot slot, const wf_column *column) {
    const uint64_t *first = pin_from(weft_pins_at(world, slot), make_pin(column->type, 0));
    return first && is_of(*first, column);
}

bool weft_pins_have(const weft_world *world, wf_slot slot, uint64_t pin) {
    const uint64_t *found = pin_from(weft_pins_at(world, slot), pin);
    return found && *found == pin;
}

static wf_pins *copy_pins(wf_edit *edit, wf_slot slot) {
    const wf_pins pins = weft_pins_at(edit->world, slot);
    return weft_edit_temporary(edit, scene_of(edit->world)->pins->type, SOURCE_COPY, &pins);
}

void weft_pinning_add(wf_pinning *pinning, uint64_t pin) {
    wf_edit *edit = pinning->edit;
    if (weft_pins_have(edit->world, pinning->slot, pin) ||
        !(pinning->grown = pinning->grown ? pinning->grown : copy_pins(edit, pinning->slot))) {
        return;
    }
    wf_pins *grown = pinning->grown;
    if (weft_items_reserve(scene_of(edit->world)->pins->type, (weft_vector *)(void *)grown, grown->count + (size_t)1) !=
        WEFT_OK) {
        weft_edit_fail_memory(edit);
        return;
    }
    grown->items[grown->count++] = pin;
}

static bool pin_is_lower(const void *a, const void *b) {
    return *(const uint64_t *)a < *(const uint64_t *)b;
}

void weft_pinning_end(wf_pinning *pinning) {
    wf_pins *grown = pinning->grown;
    if (grown && edit_ok(pinning->edit)) {
        weft_sort(grown->items, grown->count, sizeof *grown->items, pin_is_lower);
        weft_edit_put(pinning->edit, pinning->slot, scene_of(pinning->edit->world)->pins, SOURCE_COPY, grown);
    }
}

typedef struct wf_pinned_merge {
    wf_pinning pinning;
    const wf_type *type;
} wf_pinned_merge;

static bool leaf_is_pinned(void *context, uint32_t leaf) {
    const wf_pinned_merge *job = context;
    return weft_pins_have(job->pinning.edit->world, job->pinning.slot, make_pin(job->type, leaf));
}

static void pin_leaf(void *context, uint32_t leaf) {
    wf_pinned_merge *job = context;
    weft_pinning_add(&job->pinning, make_pin(job->type, leaf));
}

bool weft_pins_merge(wf_edit *edit, wf_slot slot, const wf_column *column, void *copy, const void *old,
                     const void *fresh) {
    wf_pinned_merge job = {{edit, slot, NULL}, column->type};
    const wf_leaf_judge judge = {leaf_is_pinned, pin_leaf, &job};
    bool changed = false;
    edit->world->guards += GUARD_LOCK;
    const weft_status status =
        copy ? weft_value_merge_judged(column->type, copy, old, fresh, &changed, &judge) : WEFT_OK;
    edit->world->guards -= GUARD_LOCK;
    if (status != WEFT_OK) {
        weft_edit_fail_value(edit, status, column->type);
    }
    weft_pinning_end(&job.pinning);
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
