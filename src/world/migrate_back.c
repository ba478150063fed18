// Keeping what the migrations of a reload replace, and taking them back.
#include "world/migrate.h"

#include "world/watch.h"

wf_migration_step *weft_migration_step_create(weft_world *world, wf_type *old, size_t count) {
    wf_migration_step *step = HEAP_NEW(&world->heap, wf_migration_step, 1);
    if (!step) {
        return NULL;
    }
    step->old = old;
    step->capacity = count;
    if (count) {
        step->owners = weft_heap_allocate(&world->heap, count * sizeof(weft_entity), _Alignof(weft_entity));
        step->values = count <= SIZE_MAX / old->desc.size
                           ? weft_heap_allocate(&world->heap, count * old->desc.size, old->desc.alignment)
                           : NULL;
        if (!step->owners || !step->values) {
            weft_migration_step_free(world, step);
            return NULL;
        }
    }
    return step;
}

static void *shelved_value(const wf_migration_step *step, size_t index) {
    return step->values + index * step->old->desc.size;
}

void weft_migration_step_free(weft_world *world, wf_migration_step *step) {
    const weft_component_desc *desc = &step->old->desc;
    for (size_t i = 0; step->old->destroys && i < step->count; i++) {
        weft_value_release(step->old, shelved_value(step, i), step->owners[i]);
    }
    weft_conversion_free(&step->plan);
    HEAP_DELETE(&world->heap, weft_entity, step->owners, step->capacity);
    weft_heap_free(&world->heap, step->values, step->capacity * desc->size, desc->alignment);
    HEAP_DELETE(&world->heap, wf_migration_step, step, 1);
}

// Where the value that replaced a shelved one is now, or NULL if it has gone.
static void *successor_of_shelved(const weft_world *world, const wf_migration_step *step, size_t index) {
    const wf_column *column = world->store.columns[step->old->index];
    const size_t first_event = step->capacity - step->event_count;
    if (index >= first_event) {
        const wf_queue *queue = &column->watch->events;
        const uint64_t number = step->first_event + (index - first_event);
        return number >= queue->first && number < queue->end ? queue_item(queue, number) : NULL;
    }
    const weft_entity owner = step->owners[index];
    const wf_slot slot = owner.id ? index_locate(&world->store, owner) : store_singletons(&world->store);
    return slot.page && column_cell_with(column, slot) ? column_value(column, slot) : NULL;
}

// Doing it twice leaves all as it was.
static void exchange_taken_parts(const weft_world *world, const wf_migration_step *step) {
    for (size_t i = 0; i < step->count && step->plan.root->takes; i++) {
        void *live = successor_of_shelved(world, step, i);
        if (live) {
            weft_conversion_take(&step->plan, live, shelved_value(step, i));
        }
    }
}

static void unshelve_values(const weft_world *world, wf_migration_step *step) {
    for (size_t i = 0; i < step->count; i++) {
        void *live = successor_of_shelved(world, step, i);
        if (live) {
            weft_value_release(step->old, live, WEFT_NULL_ENTITY);
            (void)weft_value_build(step->old, live, SOURCE_MOVE, shelved_value(step, i));
        } else {
            weft_value_release(step->old, shelved_value(step, i), step->owners[i]);
        }
    }
    step->count = 0;
}

bool weft_migration_accept(void *to, const void *from, void *context) {
    (void)to;
    (void)from;
    (void)context;
    return true;
}

// Values are converted back, which serves those that have come since, and then give way to the shelved ones.
static weft_status take_step_back(weft_world *world, wf_migration_step *step, wf_error *error) {
    wf_replacement replacement;
    if (!weft_replacement_prepare_return(&replacement, &world->types, step->old)) {
        return ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory putting %s back", step->old->desc.name);
    }
    exchange_taken_parts(world, step);
    const weft_conversion_desc anyhow = {.finish = weft_migration_accept};
    const weft_status status = weft_migration_replace(world, &replacement, &anyhow, error);
    if (status == WEFT_OK) {
        unshelve_values(world, step);
    } else {
        exchange_taken_parts(world, step);
        weft_replacement_cancel(&replacement, &world->types);
    }
    return status;
}

weft_status weft_migration_pass_settle(weft_world *world, wf_migration_pass *pass, bool back, wf_error *error) {
    weft_status status = WEFT_OK;
    while (pass->steps) {
        wf_migration_step *step = pass->steps;
        const wf_column *column = world->store.columns[step->old->index];
        const weft_component handle = column->handle;
        pass->steps = step->next;
        world->guards += GUARD_LOCK;
        status = back && status == WEFT_OK ? take_step_back(world, step, error) : status;
        weft_migration_step_free(world, step);
        world->guards -= GUARD_LOCK;
        if (world->schedule && column->handle.id != handle.id) {
            world->outdate_systems(world, column);
        }
    }
    return status;
}
