// The public calls that change one component of an entity, or a singleton.
#include "world/mutate.h"
#include "world/watch.h"

// The short cuts serve a run of calls on one page, which is what create-then-set and most loops over ids make.
// The one comparison with the entry's ids shows that the entity lives, that it is in that page, and that the values
// there are plain bytes in an array.
FORCE_INLINE const wf_recent *recent_entry(const weft_world *world, weft_component component) {
    if (UNLIKELY(!world)) {
        return NULL;
    }
    const wf_recent *recent = store_recent(&world->store, component);
    return LIKELY(recent->key == component.id) && LIKELY(!world->guards) ? recent : NULL;
}

static NOINLINE weft_status settle_recent(weft_world *world, const wf_recent *recent) {
    // A mask that was full has one bit fewer now, in the word that changed.
    const uint64_t *mask = recent->mask;
    const uint32_t full_words =
        (uint32_t)(mask[0] == UINT64_MAX) + (mask[1] == UINT64_MAX) + (mask[2] == UINT64_MAX) + (mask[3] == UINT64_MAX);
    if (full_words >= WEFT_MASK_WORDS - 1 || mask_is_empty(mask)) {
        weft_cell_settle(&world->store, recent->column, page_of_records(recent->ids), (wf_cell *)(void *)recent->mask);
    }
    return WEFT_OK;
}

static NOINLINE weft_status put_recent_any(weft_world *world, const wf_recent *recent, size_t row, const void *value) {
    if (recent->size) {
        copy_bytes(recent->values + row * recent->size, value, recent->size);
    }
    bits_set(recent->mask, row);
    return recent->mask[row / 64] == UINT64_MAX ? settle_recent(world, recent) : WEFT_OK;
}

FORCE_INLINE weft_status put_recent(weft_world *world, const wf_recent *recent, size_t row, const void *value) {
    const size_t size = recent->size;
    uint64_t *word = &recent->mask[row / 64];
    const uint64_t after = *word | bit_of(row);
    if (UNLIKELY(size - 4 > 12) || (UNLIKELY(after == UINT64_MAX) && *word != after)) {
        return put_recent_any(world, recent, row, value);
    }
    char *place = recent->values + row * size;
    *word = after;
    copy_words(place, value, size);
    return WEFT_OK;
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

static NOINLINE weft_status put_in_entity(weft_world *world, weft_entity entity, weft_component component,
                                          const void *value, wf_source source, const char *call) {
    wf_slot slot;
    weft_status status = check_entity(world, entity, &slot, call);
    return status == WEFT_OK ? put_in_slot(world, slot, component, source, value, call) : status;
}

// Points the short cut at the entity's page, if the component is there already and in a form that it serves.
static NOINLINE const wf_recent *turn_page(weft_world *world, weft_entity entity, weft_component component) {
    wf_page *page = LIKELY(world) && LIKELY(!world->guards) ? index_page(&world->store, id_index(entity)) : NULL;
    wf_column *column = LIKELY(page) ? store_column(&world->store, component) : NULL;
    wf_cell *cell = LIKELY(column) ? column_cell(column, id_index(entity) / PAGE_ROWS) : NULL;
    if (LIKELY(cell) && LIKELY(cell->open) && LIKELY(page->records[id_index(entity) % PAGE_ROWS].id == entity.id)) {
        return column_remember(&world->store, column, page, cell);
    }
    return NULL;
}

// The same if the short cut is open for the component, which then needs no look-up and no second check.
FORCE_INLINE bool turn_open_page(weft_world *world, const wf_recent *recent, weft_entity entity) {
    wf_store *store = &world->store;
    const wf_page *page = index_page(store, id_index(entity));
    if (UNLIKELY(!page) || UNLIKELY(recent->ids == store_no_ids(store))) {
        return false;
    }
    wf_cell *cell = column_cell(recent->column, id_index(entity) / PAGE_ROWS);
    if (UNLIKELY(!cell || !cell->open || cell->form == WEFT_FORM_POOLED) ||
        UNLIKELY(page->records[id_index(entity) % PAGE_ROWS].id != entity.id) ||
        page_may_share(store, recent->column, page)) {
        return false;
    }
    wf_recent *turned = (wf_recent *)recent;
    turned->ids = page->records;
    turned->mask = cell->mask;
    turned->values = cell->values;
    return true;
}

FORCE_INLINE weft_status add_recent(weft_world *world, const wf_recent *recent, size_t row) {
    return bits_has(recent->mask, row) ? WEFT_OK : put_recent(world, recent, row, recent->default_value);
}

static NOINLINE weft_status add_elsewhere(weft_world *world, weft_entity entity, weft_component component) {
    const wf_recent *recent = turn_page(world, entity, component);
    return recent ? add_recent(world, recent, id_index(entity) % PAGE_ROWS)
                  : put_in_entity(world, entity, component, NULL, SOURCE_DEFAULT, "weft_add");
}

static NOINLINE weft_status add_nearby(weft_world *world, weft_entity entity, const wf_recent *recent) {
    return LIKELY(turn_open_page(world, recent, entity)) ? add_recent(world, recent, id_index(entity) % PAGE_ROWS)
                                                         : add_elsewhere(world, entity, (weft_component){recent->key});
}

HOT weft_status weft_add(weft_world *world, weft_entity entity, weft_component component) {
    const wf_recent *recent = recent_entry(world, component);
    const size_t row = id_index(entity) % PAGE_ROWS;
    if (UNLIKELY(!recent)) {
        return add_elsewhere(world, entity, component);
    }
    return LIKELY(recent->ids[row].id == entity.id) ? add_recent(world, recent, row)
                                                    : add_nearby(world, entity, recent);
}

static NOINLINE weft_status set_elsewhere(weft_world *world, weft_entity entity, weft_component component,
                                          const void *value) {
    const wf_recent *recent = value ? turn_page(world, entity, component) : NULL;
    return recent ? put_recent(world, recent, id_index(entity) % PAGE_ROWS, value)
                  : put_in_entity(world, entity, component, value, SOURCE_COPY, "weft_set");
}

static NOINLINE weft_status set_nearby(weft_world *world, weft_entity entity, const wf_recent *recent,
                                       const void *value) {
    return LIKELY(turn_open_page(world, recent, entity))
               ? put_recent(world, recent, id_index(entity) % PAGE_ROWS, value)
               : set_elsewhere(world, entity, (weft_component){recent->key}, value);
}

// The short cut for an observed component: a new value in the place of an old one, and one observer to tell.
static NOINLINE weft_status set_observed(weft_world *world, weft_entity entity, const wf_recent *recent,
                                         const void *value) {
    const weft_component component = {recent->key};
    const size_t row = id_index(entity) % PAGE_ROWS, size = recent->size;
    const wf_observer *observer = recent->column->watch->sole;
    if (UNLIKELY(!observer) || UNLIKELY(!(observer->active & WEFT_ON_SET)) || UNLIKELY(!bits_has(recent->mask, row)) ||
        UNLIKELY(size - 4 > 12)) {
        return put_in_entity(world, entity, component, value, SOURCE_COPY, "weft_set");
    }
    char *place = recent->values + row * size;
    const weft_notice notice = {WEFT_ON_SET, entity, component, place, observer->context, {0}};
    // There was no guard, so there was no callback either.
    world->guards = GUARD_HOLD;
    world->callbacks = 1;
    copy_words(place, value, size);
    observer->callback(world, &notice);
    world_leave_callback(world);
    return WEFT_OK;
}

HOT weft_status weft_set(weft_world *world, weft_entity entity, weft_component component, const void *value) {
    const wf_recent *recent = recent_entry(world, component);
    const size_t row = id_index(entity) % PAGE_ROWS;
    if (LIKELY(recent) && LIKELY(value)) {
        if (LIKELY(recent->ids[row].id == entity.id)) {
            return put_recent(world, recent, row, value);
        }
        return recent->watched_ids[row].id == entity.id ? set_observed(world, entity, recent, value)
                                                        : set_nearby(world, entity, recent, value);
    }
    return set_elsewhere(world, entity, component, value);
}

weft_status weft_set_moved(weft_world *world, weft_entity entity, weft_component component, void *value) {
    return put_in_entity(world, entity, component, value, SOURCE_MOVE, __func__);
}

FORCE_INLINE weft_status erase_from_slot(weft_world *world, wf_slot slot, weft_component component, const char *call) {
    wf_column *column = check_component(world, component, NULL);
    return column ? weft_slot_erase(world, slot, column, call) : WEFT_ERROR_UNKNOWN_COMPONENT;
}

FORCE_INLINE weft_status remove_recent(weft_world *world, const wf_recent *recent, size_t row) {
    uint64_t *word = &recent->mask[row / 64];
    const uint64_t before = *word;
    *word = before & ~bit_of(row);
    return UNLIKELY(before == UINT64_MAX) || UNLIKELY(!*word) ? settle_recent(world, recent) : WEFT_OK;
}

static NOINLINE weft_status remove_elsewhere(weft_world *world, weft_entity entity, weft_component component) {
    const wf_recent *recent = turn_page(world, entity, component);
    if (recent) {
        return remove_recent(world, recent, id_index(entity) % PAGE_ROWS);
    }
    wf_slot slot;
    weft_status status = check_entity(world, entity, &slot, "weft_remove");
    return status == WEFT_OK ? erase_from_slot(world, slot, component, "weft_remove") : status;
}

static NOINLINE weft_status remove_nearby(weft_world *world, weft_entity entity, const wf_recent *recent) {
    return LIKELY(turn_open_page(world, recent, entity))
               ? remove_recent(world, recent, id_index(entity) % PAGE_ROWS)
               : remove_elsewhere(world, entity, (weft_component){recent->key});
}

HOT weft_status weft_remove(weft_world *world, weft_entity entity, weft_component component) {
    const wf_recent *recent = recent_entry(world, component);
    const size_t row = id_index(entity) % PAGE_ROWS;
    if (UNLIKELY(!recent)) {
        return remove_elsewhere(world, entity, component);
    }
    return LIKELY(recent->ids[row].id == entity.id) ? remove_recent(world, recent, row)
                                                    : remove_nearby(world, entity, recent);
}

static void *modify_slot(weft_world *world, wf_slot slot, weft_component component, const char *call) {
    wf_column *column = check_component(world, component, NULL);
    if (column && UNLIKELY(world->scene) && world->scene->check_modify(world, slot, column, call) != WEFT_OK) {
        return NULL;
    }
    void *value = column ? column_value(column, slot) : NULL;
    if (value && check_recorded(world, slot, column, call) != WEFT_OK) {
        return NULL;
    }
    if (value && UNLIKELY(column->watch)) {
        watch_record_change(column->watch, slot.page->number, slot.row);
    }
    if (UNLIKELY(!value) && column) {
        const char *name = column->type->desc.name;
        if (!column->size) {
            (void)FAIL_ARGUMENT(world, "%s: %s is a tag, which has no value", call, name);
        } else if (slot.page->number) {
            (void)FAIL(world, WEFT_ERROR_NOT_FOUND, "%s: entity %u has no %s (add or set it first)", call,
                       (unsigned)weft_entity_index(slot_entity(slot)), name);
        } else {
            (void)FAIL(world, WEFT_ERROR_NOT_FOUND, "%s: the world has no %s (add or set it first)", call, name);
        }
    }
    return value;
}

static NOINLINE void *modify_checked(weft_world *world, weft_entity entity, weft_component component) {
    wf_slot slot;
    return check_entity(world, entity, &slot, "weft_modify") == WEFT_OK
               ? modify_slot(world, slot, component, "weft_modify")
               : NULL;
}

HOT void *weft_modify(weft_world *world, weft_entity entity, weft_component component) {
    const wf_reader *reader = LIKELY(world) ? &world->store.readers[short_cut_of(component)] : NULL;
    void *value =
        LIKELY(reader) && LIKELY(world->guards < GUARD_RECORD) ? reader_value(reader, entity, component) : NULL;
    if (UNLIKELY(!value) || UNLIKELY(reader->column->role)) {
        return modify_checked(world, entity, component);
    }
    if (UNLIKELY(reader->column->watch)) {
        watch_record_change(reader->column->watch, id_index(entity) / PAGE_ROWS, id_index(entity) % PAGE_ROWS);
    }
    return value;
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
