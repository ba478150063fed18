#include "world/watch.h"

#include <inttypes.h>

wf_watch *weft_watch_ensure(weft_world *world, wf_column *column) {
    wf_watch *watch = column->watch ? NULL : HEAP_NEW(&world->heap, wf_watch, 1);
    if (watch) {
        weft_world_expect_extras(world);
        watch->events.type = column->type;
        watch->queue_limit = WEFT_DEFAULT_EVENT_LIMIT;
        watch->column = column;
        watch->next = world->watches;
        world->watches = column->watch = watch;
    }
    return column->watch;
}

void weft_watch_update(weft_world *world, wf_column *column) {
    wf_watch *watch = column->watch;
    watch->observes_removal = false;
    for (uint32_t i = 0; i < watch->observers.count; i++) {
        watch->observes_removal |= (watch->observers.items[i]->on & WEFT_ON_REMOVE) != 0;
    }
    const bool careful = watch->observes_removal || watch->matcher_count || watch->removals.reader_count;
    watch->tracks_changes = false;
    for (uint32_t i = 0; i < watch->tracker_count; i++) {
        watch->tracks_changes |= watch->trackers[i].changes;
    }
    watch->sole = watch->observers.count == 1 && !watch->tracks_changes ? watch->observers.items[0] : NULL;
    bool watched = careful || watch->observers.count || watch->tracker_count;
    weft_column_set_needs(&world->store, column, !watched && !column->type->managed, careful || column->type->destroys);
    if (column->shares) {
        weft_column_set_needs(&world->store, column->shares, false, careful);
    }
}

static bool is_tracking(const wf_term *term) {
    return term->given_match == WEFT_MATCH_ADDED || term->given_match == WEFT_MATCH_CHANGED;
}

static bool subscribe_to_queue(weft_world *world, wf_query *query) {
    wf_column *column = query->stream->column;
    wf_watch *watch = weft_watch_ensure(world, column);
    wf_queue *queue = !watch ? NULL : query->stream->match == WEFT_MATCH_EVENT ? &watch->events : &watch->removals;
    if (!queue || !ARRAY_RESERVE(&world->heap, queue->readers, queue->reader_capacity, queue->reader_count + 1)) {
        return false;
    }
    if (!queue->type && !queue->reader_count) {
        uint64_t holders = weft_column_count_holders(&world->store, column);
        if (!weft_queue_reserve(world, queue, holders)) {
            return false;
        }
        queue->promised = holders;
    }
    queue->readers[queue->reader_count++] = query;
    query->queue = queue;
    query->position = queue->end;
    weft_watch_update(world, column);
    return true;
}

static bool subscribe_to_changes(weft_world *world, wf_query *query) {
    wf_store *store = &world->store;
    EACH_TERM (query, term) {
        wf_watch *watch = is_tracking(term) ? weft_watch_ensure(world, term->column) : NULL;
        if (is_tracking(term) && (!watch || !ARRAY_RESERVE(&world->heap, watch->trackers, watch->tracker_capacity,
                                                           watch->tracker_count + query->term_count))) {
            return false;
        }
    }
    if (!weft_marks_add(store, &query->marks)) {
        return false;
    }
    EACH_TERM (query, term) {
        if (is_tracking(term)) {
            wf_watch *watch = term->column->watch;
            watch->trackers[watch->tracker_count++] = (wf_tracker){query, term->given_match == WEFT_MATCH_CHANGED};
            weft_watch_update(world, term->column);
            for (uint32_t number = 0; number < store->page_count; number++) {
                uint64_t rows[WEFT_MASK_WORDS];
                weft_column_holders(store, term->column, number, rows);
                weft_marks_set_rows(&query->marks, number, rows);
            }
        }
    }
    return true;
}

bool weft_query_subscribe(weft_world *world, wf_query *query) {
    if (query->stream) {
        return query->queue || subscribe_to_queue(world, query);
    }
    return !query->tracks || query->marks.rows || subscribe_to_changes(world, query);
}

static void drop_trackers(wf_watch *watch, const wf_query *query) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < watch->tracker_count; i++) {
        if (watch->trackers[i].query != query) {
            watch->trackers[kept++] = watch->trackers[i];
        }
    }
    watch->tracker_count = kept;
}

void weft_query_unsubscribe(weft_world *world, wf_query *query) {
    wf_queue *queue = query->queue;
    if (queue) {
        uint32_t index = 0;
        while (queue->readers[index] != query) {
            index++;
        }
        queue->readers[index] = queue->readers[--queue->reader_count];
        queue->promised = queue->reader_count ? queue->promised : 0;
        query->queue = NULL;
        weft_watch_update(world, query->stream->column);
        weft_queue_advance(world, queue);
    }
    if (query->marks.rows) {
        EACH_TERM (query, term) {
            if (is_tracking(term)) {
                drop_trackers(term->column->watch, query);
                weft_watch_update(world, term->column);
            }
        }
        weft_marks_remove(&world->store, &query->marks);
    }
}

void weft_watch_record_removal(wf_watch *watch, wf_slot slot) {
    wf_queue *queue = &watch->removals;
    if (queue->reader_count && slot.page->number) {
        queue->promised--;
        *(weft_entity *)queue_item(queue, queue->end++) = slot_entity(slot);
    }
}

void weft_watch_record_changes(const wf_watch *watch, uint32_t page, const uint64_t *rows, const wf_query *writer) {
    for (uint32_t i = 0; i < watch->tracker_count; i++) {
        if (watch->trackers[i].changes && watch->trackers[i].query != writer) {
            weft_marks_set_rows(&watch->trackers[i].query->marks, page, rows);
        }
    }
}

void weft_watches_limit_queues(weft_world *world) {
    for (wf_watch *watch = world->watches; watch; watch = watch->next) {
        uint64_t events = weft_queue_limit(world, &watch->events, watch->queue_limit);
        uint64_t removals = weft_queue_limit(world, &watch->removals, watch->queue_limit);
        if (events || removals) {
            WEFT_LOG(world, WEFT_LOG_WARNING,
                     "dropped %" PRIu64 " unread events and %" PRIu64
                     " removals of %s: a reader is more than %zu behind",
                     events, removals, watch->column->type->desc.name, watch->queue_limit);
        }
    }
}

void weft_watches_drain(weft_world *world) {
    for (wf_watch *watch = world->watches; watch; watch = watch->next) {
        for (uint32_t i = 0; i < watch->events.reader_count; i++) {
            watch->events.readers[i]->position = watch->events.end;
        }
        weft_queue_advance(world, &watch->events);
    }
}

void weft_watches_trim(weft_world *world) {
    for (wf_watch *watch = world->watches; watch; watch = watch->next) {
        weft_queue_trim(world, &watch->events);
        weft_queue_trim(world, &watch->removals);
    }
}

// The queries and observers have gone, so the queues are empty.
void weft_watches_free(weft_world *world) {
    weft_watches_trim(world);
    while (world->watches) {
        wf_watch *watch = world->watches;
        world->watches = watch->next;
        ARRAY_FREE(&world->heap, watch->observers.items, watch->observers.capacity);
        if (watch->untold.rows) {
            weft_marks_remove(&world->store, &watch->untold);
        }
        ARRAY_FREE(&world->heap, watch->trackers, watch->tracker_capacity);
        HEAP_DELETE(&world->heap, wf_watch, watch, 1);
    }
}
