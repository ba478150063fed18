// Adding, removing and calling observers.
#include "world/watch.h"

#define COMPONENT_CHANGES (WEFT_ON_ADD | WEFT_ON_SET | WEFT_ON_REMOVE)
#define QUERY_CHANGES (WEFT_ON_ENTER | WEFT_ON_LEAVE)

static void call(weft_world *world, const wf_observer *observer, weft_change change, weft_entity entity,
                 const wf_column *column, const void *value) {
    if (observer->active & change) {
        const weft_notice notice = {
            change, entity, column ? column->handle : (weft_component){0}, value, observer->context, {0}};
        observer->callback(world, &notice);
    }
}

void weft_notify_observers(weft_world *world, wf_slot slot, const wf_column *column, weft_change change) {
    const wf_observers *observers = &column->watch->observers;
    for (uint32_t i = 0, count = observers->count; i < count && slot_alive(slot); i++) {
        if (slot_has(column, slot)) {
            call(world, observers->items[i], change, slot_entity(slot), column,
                 slot_value(&world->store, column, slot));
        }
    }
}

static const void *find_removed(const weft_world *world, wf_slot slot, const wf_column *column, const void *value) {
    return value && value == value_still_lent(column) ? weft_borrowed_value(&world->store, column, slot) : value;
}

void weft_notify_removal(weft_world *world, wf_slot slot, weft_entity entity, const wf_column *column,
                         const void *value) {
    const wf_observers *observers = &column->watch->observers;
    for (uint32_t i = 0, count = observers->count; i < count; i++) {
        call(world, observers->items[i], WEFT_ON_REMOVE, entity, column, find_removed(world, slot, column, value));
    }
}

static void judge(weft_world *world, wf_observer *observer, wf_slot slot, const wf_column *column,
                  const void *removed_value) {
    uint64_t *members = observer->members.rows[slot.page->number];
    bool matches = !bits_has(slot.page->sealed, slot.row) && weft_query_matches_slot(observer->query, slot);
    if (matches != bits_has(members, slot.row)) {
        members[slot.row / 64] ^= bit_of(slot.row);
        const void *value = removed_value || !column ? find_removed(world, slot, column, removed_value)
                                                     : slot_value(&world->store, column, slot);
        call(world, observer, matches ? WEFT_ON_ENTER : WEFT_ON_LEAVE, slot_entity(slot), column, value);
    }
}

void weft_notify_matchers(weft_world *world, wf_slot slot, const wf_column *column, const void *removed_value) {
    for (uint32_t i = 0, count = world->matchers.count; i < count && slot.page->number && slot_alive(slot); i++) {
        wf_observer *observer = world->matchers.items[i];
        if (!column || bitset_has(&observer->query->signature, column->index)) {
            judge(world, observer, slot, column, removed_value);
        }
    }
}

void weft_notify_matchers_of_death(weft_world *world, wf_slot slot) {
    for (uint32_t i = 0, count = world->matchers.count; i < count; i++) {
        judge(world, world->matchers.items[i], slot, NULL, NULL);
    }
}

void weft_notify_restore(weft_world *world) {
    for (uint32_t i = 0, count = world->restore_observers.count; i < count; i++) {
        call(world, world->restore_observers.items[i], WEFT_ON_RESTORE, WEFT_NULL_ENTITY, NULL, NULL);
    }
}

static void update_active(wf_observer *observer) {
    observer->active = observer->disabled || observer->muted || observer->removed ? 0 : observer->on;
}

// The columns that a query's verdict depends on, with repeats: those of its terms, and then the disabled tag.
static wf_column *watched_column(const weft_world *world, const wf_query *query, uint32_t index) {
    return index < query->term_count ? query->terms[index].column : index == query->term_count ? world->disabled : NULL;
}

static void count_matcher(weft_world *world, const wf_query *query, bool adding) {
    wf_column *column;
    for (uint32_t i = 0; (column = watched_column(world, query, i)); i++) {
        column->watch->matcher_count += adding ? 1 : UINT32_MAX;
        weft_watch_update(world, column);
    }
}

static void free_observer(weft_world *world, wf_observer *observer) {
    if (observer->members.rows) {
        weft_marks_remove(&world->store, &observer->members);
    }
    weft_query_free(world, observer->query);
    HEAP_DELETE(&world->heap, wf_observer, observer, 1);
}

static void purge_list(weft_world *world, wf_observers *list, wf_observer **purged) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        wf_observer *observer = list->items[i];
        if (!observer->removed) {
            list->items[kept++] = observer;
            continue;
        }
        if (observer->query) {
            count_matcher(world, observer->query, false);
        }
        observer->next_purged = *purged;
        *purged = observer;
    }
    list->count = kept;
}

void weft_observers_purge(weft_world *world) {
    wf_observer *purged = NULL;
    world->observers_removed = false;
    for (wf_watch *watch = world->watches; watch; watch = watch->next) {
        uint32_t count = watch->observers.count;
        purge_list(world, &watch->observers, &purged);
        if (watch->observers.count != count) {
            weft_watch_update(world, watch->column);
        }
    }
    purge_list(world, &world->matchers, &purged);
    purge_list(world, &world->restore_observers, &purged);
    // The lists are whole again by now, because releasing a context may add and remove observers.
    while (purged) {
        wf_observer *observer = purged;
        purged = observer->next_purged;
        world_release_context(world, observer->release, observer->context);
        free_observer(world, observer);
    }
}

static void retire(weft_world *world, wf_observer *observer) {
    handles_remove(&world->observers, observer->handle);
    observer->removed = true;
    update_active(observer);
    world->observers_removed = true;
}

static void purge_if_idle(weft_world *world) {
    world_hold(world);
    world_let_go(world);
}

void weft_observers_mute(weft_world *world, uint64_t module, bool muted) {
    for (uint32_t i = 0; i < world->observers.count; i++) {
        wf_observer *observer = world->observers.entries[i].object;
        if (observer && observer->module == module) {
            observer->muted = muted;
            update_active(observer);
        }
    }
}

void weft_observers_remove_module(weft_world *world, uint64_t module) {
    for (uint32_t i = 0; i < world->observers.count; i++) {
        wf_observer *observer = world->observers.entries[i].object;
        if (observer && observer->module == module) {
            retire(world, observer);
        }
    }
    purge_if_idle(world);
}

void weft_observers_free(weft_world *world) {
    for (bool found = true; found;) {
        for (uint32_t i = 0; i < world->observers.count; i++) {
            if (world->observers.entries[i].object) {
                retire(world, world->observers.entries[i].object);
            }
        }
        found = world->observers_removed;
        weft_observers_purge(world);
    }
    ARRAY_FREE(&world->heap, world->matchers.items, world->matchers.capacity);
    ARRAY_FREE(&world->heap, world->restore_observers.items, world->restore_observers.capacity);
    handles_free(&world->observers, &world->heap);
}

static weft_status check_observer_desc(weft_world *world, const weft_observer_desc *desc, const char *call_name) {
    if (!desc || !desc->callback) {
        return FAIL_ARGUMENT(world, "%s: the %s is NULL", call_name, desc ? "callback" : "description");
    }
    if (USES_RESERVED(desc)) {
        return FAIL_ARGUMENT(world, "%s: the description " RESERVED_ADVICE, call_name);
    }
    if (desc->on == WEFT_ON_RESTORE && !desc->component.id && !desc->term_count && !desc->catch_up) {
        return WEFT_OK;
    }
    bool of_terms = desc->on & QUERY_CHANGES;
    if (!desc->on || desc->on & ~(uint32_t)(of_terms ? QUERY_CHANGES : COMPONENT_CHANGES) ||
        (of_terms ? desc->component.id : desc->term_count)) {
        return FAIL_ARGUMENT(
            world, "%s: observe either add, set and remove of a component, enter and leave of terms, or restore alone",
            call_name);
    }
    return WEFT_OK;
}

static weft_status prepare_matcher(weft_world *world, wf_observer *observer, const weft_observer_desc *desc,
                                   const char *call_name) {
    wf_query *query = observer->query = weft_query_compile(world, desc->terms, desc->term_count, call_name);
    if (!query) {
        return world->error.status;
    }
    bool positive = false, simple = true;
    for (uint32_t i = 0; i < query->term_count; i++) {
        positive |= query->terms[i].match == WEFT_MATCH_ALL || query->terms[i].match == WEFT_MATCH_ANY;
        simple &= query->terms[i].given_match <= WEFT_MATCH_OPTIONAL;
    }
    if (!positive || !simple) {
        return FAIL_ARGUMENT(world, "%s: the terms must be all-of, any-of, none-of or optional, and require something",
                             call_name);
    }
    wf_column *column;
    for (uint32_t i = 0; (column = watched_column(world, query, i)); i++) {
        if (!weft_watch_ensure(world, column)) {
            return FAIL_MEMORY(world, call_name);
        }
    }
    return weft_marks_add(&world->store, &observer->members) ? WEFT_OK : FAIL_MEMORY(world, call_name);
}

static weft_status prepare_observer(weft_world *world, wf_observer *observer, const weft_observer_desc *desc,
                                    const char *call_name) {
    if (desc->on & ~(uint32_t)COMPONENT_CHANGES) {
        return desc->on == WEFT_ON_RESTORE ? WEFT_OK : prepare_matcher(world, observer, desc, call_name);
    }
    observer->column = check_component(world, desc->component, NULL);
    if (!observer->column) {
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    wf_watch *watch = weft_watch_ensure(world, observer->column);
    return watch && (watch->untold.rows || weft_marks_add(&world->store, &watch->untold))
               ? WEFT_OK
               : FAIL_MEMORY(world, call_name);
}

// Marks what is there already: the entities that match, or the slots that have the component.
static void mark_existing(const weft_world *world, const wf_observer *observer, wf_marks *marks) {
    for (uint32_t number = observer->query != NULL; number < world->store.page_count; number++) {
        const wf_page *page = world->store.pages[number];
        if (!observer->query) {
            weft_column_holders(&world->store, observer->column, number, marks->rows[number]);
        } else if (page) {
            weft_query_match(observer->query, page, marks->rows[number]);
        }
        EACH_WORD (word) {
            marks->rows[number][word] &= page ? ~page->sealed[word] : 0;
        }
    }
}

void weft_matchers_reset(weft_world *world) {
    for (uint32_t i = 0; i < world->matchers.count; i++) {
        mark_existing(world, world->matchers.items[i], &world->matchers.items[i]->members);
    }
}

// `existing` was fixed before the first callback, so what the callbacks add is not told of twice.
static void catch_up(weft_world *world, wf_observer *observer, const wf_marks *existing) {
    const wf_column *column = observer->column;
    world_enter_callback(world);
    for (uint32_t number = 0; number < MIN(existing->row_capacity, world->store.page_count); number++) {
        EACH_ROW (existing->rows[number], row) {
            const wf_slot slot = {world->store.pages[number], row};
            if (!column && slot_alive(slot)) {
                judge(world, observer, slot, NULL, NULL);
            }
            for (weft_change change = WEFT_ON_ADD; column && change <= WEFT_ON_SET; change++) {
                if (slot_alive(slot) && slot_has(column, slot) && (change == WEFT_ON_ADD || column->size)) {
                    call(world, observer, change, slot_entity(slot), column, slot_value(&world->store, column, slot));
                }
            }
        }
    }
    world_leave_callback(world);
}

weft_observer weft_observer_add(weft_world *world, const weft_observer_desc *desc) {
    const weft_observer none = {0};
    if (check_changeable(world, __func__) != WEFT_OK || check_observer_desc(world, desc, __func__) != WEFT_OK) {
        return none;
    }
    weft_world_expect_extras(world);
    wf_observer *observer = HEAP_NEW(&world->heap, wf_observer, 1);
    if (!observer) {
        (void)FAIL_MEMORY(world, __func__);
        return none;
    }
    if (prepare_observer(world, observer, desc, __func__) != WEFT_OK) {
        free_observer(world, observer);
        return none;
    }
    wf_observers *list = observer->query    ? &world->matchers
                         : observer->column ? &observer->column->watch->observers
                                            : &world->restore_observers;
    wf_marks existing = {0};
    if (!ARRAY_RESERVE(&world->heap, list->items, list->capacity, list->count + 1) ||
        !handles_reserve(&world->observers, &world->heap) ||
        (desc->catch_up && !weft_marks_reserve(&existing, &world->heap, world->store.page_count))) {
        weft_marks_free(&existing, &world->heap);
        free_observer(world, observer);
        (void)FAIL_MEMORY(world, __func__);
        return none;
    }
    const weft_observer handle = {handles_insert(&world->observers, observer)};
    observer->callback = desc->callback;
    observer->context = desc->context;
    observer->release = desc->release;
    observer->active = observer->on = desc->on;
    observer->handle = handle.id;
    observer->module = world->importing;
    list->items[list->count++] = observer;
    if (observer->query) {
        count_matcher(world, observer->query, true);
    } else if (observer->column) {
        weft_watch_update(world, observer->column);
    }
    if (desc->catch_up) {
        mark_existing(world, observer, &existing);
        catch_up(world, observer, &existing);
        weft_marks_free(&existing, &world->heap);
    } else if (observer->query) {
        mark_existing(world, observer, &observer->members);
    }
    return handle;
}

static weft_status check_observer(weft_world *world, weft_observer handle, wf_observer **observer,
                                  const char *call_name) {
    weft_status status = check_changeable(world, call_name);
    *observer = status == WEFT_OK ? handles_find(&world->observers, handle.id) : NULL;
    if (status == WEFT_OK && !*observer) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the observer is null or has been removed", call_name);
    }
    return status;
}

weft_status weft_observer_remove(weft_world *world, weft_observer observer) {
    wf_observer *found;
    weft_status status = check_observer(world, observer, &found, __func__);
    if (status == WEFT_OK) {
        retire(world, found);
        purge_if_idle(world);
    }
    return status;
}

weft_status weft_observer_enable(weft_world *world, weft_observer observer, bool enabled) {
    wf_observer *found;
    weft_status status = check_observer(world, observer, &found, __func__);
    if (status == WEFT_OK) {
        found->disabled = !enabled;
        update_active(found);
    }
    return status;
}
