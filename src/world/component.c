// The public calls that change one component of an entity, or a singleton.
#include "world/mutate.h"

// The short cuts serve a run of calls on one page, which is what create-then-set and most loops over ids make.
// The one comparison with `recent_ids` shows that the entity lives, that it is in that page, and that the values there
// are plain bytes in an array.
FORCE_INLINE wf_column *recent_column(const weft_world *world, weft_entity entity, weft_component component) {
    if (UNLIKELY(!world)) {
        return NULL;
    }
    const wf_keymap_entry *entry = keymap_first_try(&world->store.by_handle, component.id);
    if (UNLIKELY(entry->key != component.id) || UNLIKELY(world->guards)) {
        return NULL;
    }
    wf_column *column = entry->value;
    return LIKELY(column->recent_ids[id_index(entity) % PAGE_ROWS].id == entity.id) ? column : NULL;
}

// False if the row would fill its word of the mask, which `direct` may need to know.
FORCE_INLINE bool put_recent(const wf_column *column, uint32_t row, const void *value, bool replace) {
    wf_cell *cell = column->recent;
    uint64_t before = cell->mask[row / 64], after = before | bit_of(row);
    if (after == before) {
        if (!replace) {
            return true;
        }
    } else if (UNLIKELY(after == UINT64_MAX)) {
        return false;
    }
    cell->mask[row / 64] = after;
    if (LIKELY(column->size)) {
        copy_bytes((char *)cell->values + (size_t)row * column->size, value, column->size);
    }
    return true;
}

FORCE_INLINE weft_status put_in_slot(weft_world *world, wf_slot slot, weft_component component, wf_source source,
                                     const void *value, const char *call) {
    wf_column *column = check_component(world, component, NULL);
    if (UNLIKELY(!column)) {
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    if (UNLIKELY(!value && source != SOURCE_DEFAULT && column->size)) {
        return FAIL_ARGUMENT(world, "%s: the value for %s is NULL (add gives the default)", call,
                             column->type->desc.name);
    }
    return weft_slot_put(world, slot, column, source, value, call);
}

static NOINLINE weft_status put(weft_world *world, weft_entity entity, weft_component component, const void *value,
                                wf_source source, const char *call) {
    wf_slot slot;
    weft_status status = check_entity(world, entity, &slot, call);
    return status == WEFT_OK ? put_in_slot(world, slot, component, source, value, call) : status;
}

weft_status weft_add(weft_world *world, weft_entity entity, weft_component component) {
    const wf_column *column = recent_column(world, entity, component);
    if (LIKELY(column) && LIKELY(put_recent(column, id_index(entity) % PAGE_ROWS, column->default_value, false))) {
        return WEFT_OK;
    }
    return put(world, entity, component, NULL, SOURCE_DEFAULT, __func__);
}

weft_status weft_set(weft_world *world, weft_entity entity, weft_component component, const void *value) {
    const wf_column *column = recent_column(world, entity, component);
    if (LIKELY(column) && LIKELY(value) && LIKELY(put_recent(column, id_index(entity) % PAGE_ROWS, value, true))) {
        return WEFT_OK;
    }
    return put(world, entity, component, value, SOURCE_COPY, __func__);
}

weft_status weft_set_moved(weft_world *world, weft_entity entity, weft_component component, void *value) {
    return put(world, entity, component, value, SOURCE_MOVE, __func__);
}

FORCE_INLINE weft_status erase_from_slot(weft_world *world, wf_slot slot, weft_component component, const char *call) {
    wf_column *column = check_component(world, component, NULL);
    return column ? weft_slot_erase(world, slot, column, call) : WEFT_ERROR_UNKNOWN_COMPONENT;
}

static NOINLINE weft_status erase(weft_world *world, weft_entity entity, weft_component component) {
    wf_slot slot;
    weft_status status = check_entity(world, entity, &slot, "weft_remove");
    return status == WEFT_OK ? erase_from_slot(world, slot, component, "weft_remove") : status;
}

weft_status weft_remove(weft_world *world, weft_entity entity, weft_component component) {
    const wf_column *column = recent_column(world, entity, component);
    if (LIKELY(column)) {
        uint64_t *word = &column->recent->mask[id_index(entity) % PAGE_ROWS / 64];
        uint64_t after = *word & ~bit_of(id_index(entity));
        if (LIKELY(*word != UINT64_MAX) && LIKELY(after)) {
            *word = after;
            return WEFT_OK;
        }
    }
    return erase(world, entity, component);
}

static void *modify_slot(weft_world *world, wf_slot slot, weft_component component, const char *call) {
    const wf_column *column = check_component(world, component, NULL);
    void *value = column ? column_value(column, slot) : NULL;
    if (UNLIKELY(!value) && column) {
        const char *name = column->type->desc.name;
        if (!column->size) {
            (void)FAIL_ARGUMENT(world, "%s: %s is a tag, which has no value", call, name);
        } else {
            (void)FAIL(world, WEFT_ERROR_NOT_FOUND, "%s: the %s has no %s (add or set it first)", call,
                       slot.page->number ? "entity" : "world", name);
        }
    }
    return value;
}

void *weft_modify(weft_world *world, weft_entity entity, weft_component component) {
    wf_slot slot;
    return check_entity(world, entity, &slot, __func__) == WEFT_OK ? modify_slot(world, slot, component, __func__)
                                                                   : NULL;
}

static weft_status put_singleton(weft_world *world, weft_component component, const void *value, wf_source source,
                                 const char *call) {
    weft_status status = check_changeable(world, call);
    return status == WEFT_OK ? put_in_slot(world, store_singletons(&world->store), component, source, value, call)
                             : status;
}

weft_status weft_singleton_add(weft_world *world, weft_component component) {
    return put_singleton(world, component, NULL, SOURCE_DEFAULT, __func__);
}

weft_status weft_singleton_set(weft_world *world, weft_component component, const void *value) {
    return put_singleton(world, component, value, SOURCE_COPY, __func__);
}

weft_status weft_singleton_set_moved(weft_world *world, weft_component component, void *value) {
    return put_singleton(world, component, value, SOURCE_MOVE, __func__);
}

weft_status weft_singleton_remove(weft_world *world, weft_component component) {
    weft_status status = check_changeable(world, __func__);
    return status == WEFT_OK ? erase_from_slot(world, store_singletons(&world->store), component, __func__) : status;
}

void *weft_singleton_modify(weft_world *world, weft_component component) {
    return check_changeable(world, __func__) == WEFT_OK
               ? modify_slot(world, store_singletons(&world->store), component, __func__)
               : NULL;
}
