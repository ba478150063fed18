// Sending events.
#include "world/watch.h"

weft_status weft_event_push(weft_world *world, wf_column *column, wf_source source, const void *from,
                            const char *call) {
    const wf_type *type = column->type;
    wf_queue *queue =
        column->watch && column->watch->events.reader_count && !world->closing ? &column->watch->events : NULL;
    weft_status status = WEFT_OK;
    if (source == SOURCE_COPY && !type->copyable) {
        status = WEFT_ERROR_NOT_COPYABLE;
    } else if (!queue) {
        if (source == SOURCE_MOVE) {
            world->guards += GUARD_LOCK;
            weft_value_release(type, (void *)from, WEFT_NULL_ENTITY);
            world->guards -= GUARD_LOCK;
        }
    } else if (!weft_queue_reserve(world, queue, 1)) {
        status = WEFT_ERROR_OUT_OF_MEMORY;
    } else {
        status = world_build_value(world, type, queue_item(queue, queue->end), source, from);
        queue->end += status == WEFT_OK;
    }
    if (status != WEFT_OK) {
        weft_world_fail_value(world, status, type, call);
    }
    return status;
}

weft_status weft_emit(weft_world *world, weft_component component, const void *value) {
    weft_status status = check_changeable(world, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    wf_column *column = check_component(world, component, NULL);
    return column ? weft_event_push(world, column, value ? SOURCE_COPY : SOURCE_DEFAULT, value, __func__)
                  : WEFT_ERROR_UNKNOWN_COMPONENT;
}

weft_status weft_events_set_limit(weft_world *world, weft_component component, size_t limit) {
    weft_status status = check_changeable(world, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    wf_column *column = check_component(world, component, NULL);
    if (!column) {
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    if (!weft_watch_ensure(world, column)) {
        return FAIL_MEMORY(world, __func__);
    }
    column->watch->queue_limit = limit;
    return WEFT_OK;
}

weft_status weft_events_get_stats(const weft_world *world, weft_component component, weft_event_stats *stats) {
    if (!world || !stats) {
        return WEFT_ERROR_INVALID_ARGUMENT;
    }
    const wf_column *column = store_column(&world->store, component);
    if (!column) {
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    *stats = (weft_event_stats){0};
    if (column->watch) {
        const wf_queue *events = &column->watch->events, *removals = &column->watch->removals;
        stats->pending = events->end - events->first;
        stats->dropped = events->dropped;
        stats->pending_removals = removals->end - removals->first;
        stats->dropped_removals = removals->dropped;
    }
    return WEFT_OK;
}
