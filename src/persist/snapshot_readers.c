// The part of a snapshot that is not the store: unread changes and events, the systems' timers, and the clock.
//
// A reader is known by the serial of its query. One that has come since sees every entity as changed, and no old event.
#include "persist/snapshot.h"
#include "schedule/schedule.h"
#include "world/watch.h"

static size_t summary_bytes(uint32_t page_count) {
    return (page_count / 64 + (size_t)1) * sizeof(uint64_t);
}

static void take_marks(wf_take *take, wf_image *image) {
    const wf_store *store = &take->world->store;
    image->marks_count = 0;
    for (const wf_marks *marks = store->marks; marks; marks = marks->next) {
        image->marks_count += marks->reader != 0;
    }
    wf_marks_image *all = weft_take_room(take, image->marks_count, sizeof *all), *next = all;
    for (const wf_marks *marks = store->marks; marks; marks = marks->next) {
        if (marks->reader) {
            const void *rows = weft_take_bytes(take, marks->rows, store->page_count * sizeof *marks->rows);
            const void *summary = weft_take_bytes(take, marks->summary, summary_bytes(store->page_count));
            if (all) {
                *next++ = (wf_marks_image){marks->reader, rows, summary};
            }
        }
    }
    image->marks = all;
}

static void first_rows(uint64_t *mask, uint64_t count) {
    EACH_WORD (word) {
        const uint64_t low = word * UINT64_C(64);
        mask[word] = count >= low + 64 ? UINT64_MAX : count > low ? bit_of((size_t)count) - 1 : 0;
    }
}

typedef struct piece_source {
    const wf_queue *queue;
    uint64_t first;
} piece_source;

static const void *item_in_piece(const void *source, uint32_t row) {
    const piece_source *piece = source;
    return queue_item(piece->queue, piece->first + row);
}

static const char *take_piece(wf_take *take, const wf_queue *queue, uint64_t first) {
    const uint64_t count = MIN(queue->end - first, PAGE_ROWS);
    if (queue->type) {
        uint64_t mask[WEFT_MASK_WORDS];
        first_rows(mask, count);
        return weft_take_values(take, queue->type, mask, mask, item_in_piece, &(piece_source){queue, first});
    }
    weft_entity *removed = weft_take_room(take, (size_t)count, sizeof *removed);
    for (uint64_t i = 0; removed && i < count; i++) {
        removed[i] = *(const weft_entity *)queue_item(queue, first + i);
    }
    return (const char *)removed;
}

static wf_queue_image take_queue(wf_take *take, const wf_queue *queue, const wf_column *column) {
    const uint64_t count = queue->end - queue->first;
    const char **pieces = weft_take_room(take, (size_t)((count + PAGE_ROWS - 1) / PAGE_ROWS), sizeof *pieces);
    for (uint64_t done = 0; done < count; done += PAGE_ROWS) {
        const char *piece = take_piece(take, queue, queue->first + done);
        if (pieces) {
            pieces[done / PAGE_ROWS] = piece;
        }
    }
    wf_cursor_image *cursors = weft_take_room(take, queue->reader_count, sizeof *cursors);
    for (uint32_t i = 0; cursors && i < queue->reader_count; i++) {
        cursors[i] = (wf_cursor_image){queue->readers[i]->serial, queue->end - queue->readers[i]->position};
    }
    return (wf_queue_image){queue->type, pieces,         cursors,       queue->first,
                            count,       queue->dropped, column->index, queue->reader_count};
}

static void take_queues(wf_take *take, wf_image *image) {
    image->queue_count = 0;
    for (const wf_watch *watch = take->world->watches; watch; watch = watch->next) {
        image->queue_count += 2;
    }
    wf_queue_image *all = weft_take_room(take, image->queue_count, sizeof *all), *next = all;
    for (const wf_watch *watch = take->world->watches; watch; watch = watch->next) {
        const wf_queue_image events = take_queue(take, &watch->events, watch->column);
        const wf_queue_image removals = take_queue(take, &watch->removals, watch->column);
        if (all) {
            *next++ = events;
            *next++ = removals;
        }
    }
    image->queues = all;
}

void weft_take_readers(wf_take *take, wf_image *image) {
    const weft_world *world = take->world;
    const wf_schedule *schedule = world->schedule;
    take_marks(take, image);
    take_queues(take, image);
    image->system_count = schedule ? schedule->system_count : 0;
    wf_system_image *systems = weft_take_room(take, image->system_count, sizeof *systems);
    for (uint32_t i = 0; systems && i < image->system_count; i++) {
        const wf_system *system = schedule->systems[i];
        systems[i] = (wf_system_image){system->timer, system->waited, system->countdown, system->started,
                                       system->body.desc.disabled};
    }
    image->systems = systems;
    weft_clock_get(world, &image->clock);
    image->step_once = schedule && schedule->step_once;
    image->next_serial = world->next_serial;
    image->dropped_commands = world->dropped_commands;
}

static const wf_queue_image empty_queue = {0};

// Watches are only ever added, at the front, so those of the image are the last of the list.
static const wf_queue_image *queue_image(const wf_image *image, const wf_watch *watch, uint32_t *next, bool removals) {
    const bool known = *next < image->queue_count && image->queues[*next].column == watch->column->index;
    const wf_queue_image *found = known ? &image->queues[*next + removals] : &empty_queue;
    *next += known && removals ? 2 : 0;
    return found;
}

static uint64_t most_holders(const wf_image *image, const wf_column *column) {
    uint64_t cells = 0;
    for (; column; column = column->shares) {
        cells += column->index < image->column_count ? image->columns[column->index].cell_count : 0;
    }
    return MIN(cells * PAGE_ROWS, image->entity_count);
}

static bool reserve_queue(wf_restore *restore, wf_queue *queue, const wf_queue_image *image, uint64_t promised) {
    if (!queue->reader_count) {
        return true;
    }
    for (uint64_t done = 0; queue->type && done < image->count && needs_bringing(queue->type, image->type);
         done += PAGE_ROWS) {
        uint64_t mask[WEFT_MASK_WORDS];
        first_rows(mask, image->count - done);
        weft_restore_bring(restore, queue->type, image->type, image->pieces[done / PAGE_ROWS], true, mask, mask);
    }
    const uint64_t has = queue->end - queue->first + queue->promised, needs = image->count + promised;
    return weft_queue_reserve(restore->world, queue, needs > has ? needs - has : 0);
}

// One that was added after the snapshot starts afresh, since what it has done is undone.
static wf_system_image image_of_system(const wf_image *image, const wf_schedule *schedule, uint32_t index) {
    return index < image->system_count ? image->systems[index]
                                       : (wf_system_image){.disabled = schedule->systems[index]->body.desc.disabled};
}

bool weft_restore_reserve_readers(wf_restore *restore) {
    weft_world *world = restore->world;
    const wf_image *image = restore->image;
    // A system of OnStart stops reading when it has run.
    for (uint32_t i = 0; world->schedule && i < world->schedule->system_count; i++) {
        const wf_system *system = world->schedule->systems[i];
        if (system->started && !image_of_system(image, world->schedule, i).started && !system->removed &&
            !weft_query_subscribe(world, system->body.query)) {
            return false;
        }
    }
    uint32_t next = 0;
    for (wf_watch *watch = world->watches; watch; watch = watch->next) {
        if (!reserve_queue(restore, &watch->events, queue_image(image, watch, &next, false), 0) ||
            !reserve_queue(restore, &watch->removals, queue_image(image, watch, &next, true),
                           most_holders(image, watch->column))) {
            return false;
        }
    }
    return true;
}

static void restore_marks(const wf_store *store, const wf_image *image, wf_marks *marks) {
    const wf_marks_image *found = NULL;
    for (uint32_t i = 0; i < image->marks_count; i++) {
        found = image->marks[i].serial == marks->reader ? &image->marks[i] : found;
    }
    memset(marks->rows, found ? 0 : 0xff, store->page_count * sizeof *marks->rows);
    memset(marks->summary, 0, summary_bytes(store->page_count));
    if (found) {
        memcpy(marks->rows, found->rows, image->page_count * sizeof *marks->rows);
        memcpy(marks->summary, found->summary, summary_bytes(image->page_count));
    }
    for (uint32_t number = 0; !found && number < store->page_count; number++) {
        bits_set(marks->summary, number);
    }
}

static void restore_queue(wf_restore *restore, wf_queue *queue, const wf_queue_image *image) {
    queue->dropped = image->dropped;
    if (!queue->reader_count) {
        return;
    }
    for (uint32_t i = 0; i < queue->reader_count; i++) {
        queue->readers[i]->position = queue->end;
    }
    weft_queue_advance(restore->world, queue);
    // The same place in a chunk, so that the batches are the same.
    queue->first = queue->end = queue->first - queue->first % PAGE_ROWS + image->first % PAGE_ROWS;
    const size_t size = queue_item_size(queue);
    const char *piece = NULL;
    for (uint64_t done = 0; done < image->count; done++, queue->end++) {
        if (done % PAGE_ROWS == 0) {
            piece = queue->type && needs_bringing(queue->type, image->type) ? restore_collect(restore)
                                                                            : image->pieces[done / PAGE_ROWS];
        }
        if (queue->type && size) {
            weft_value_build(queue->type, queue_item(queue, queue->end), SOURCE_MOVE, piece + done % PAGE_ROWS * size);
        } else if (size) {
            memcpy(queue_item(queue, queue->end), piece + done % PAGE_ROWS * size, size);
        }
    }
    for (uint32_t i = 0; i < queue->reader_count; i++) {
        wf_query *reader = queue->readers[i];
        reader->position = queue->end;
        for (uint32_t k = 0; k < image->cursor_count; k++) {
            reader->position -= image->cursors[k].serial == reader->serial ? image->cursors[k].unread : 0;
        }
    }
    weft_queue_advance(restore->world, queue);
}

static void restore_schedule(weft_world *world, const wf_image *image) {
    wf_schedule *schedule = world->schedule;
    schedule->clock = image->clock;
    schedule->step_once = image->step_once;
    for (uint32_t i = 0; i < schedule->system_count; i++) {
        wf_system *system = schedule->systems[i];
        const wf_system_image from = image_of_system(image, schedule, i);
        system->timer = from.timer;
        system->waited = from.waited;
        system->countdown = from.countdown;
        system->started = from.started && system->body.desc.phase.id == WEFT_ON_START.id;
        system->body.desc.disabled = from.disabled;
        if (system->started) {
            weft_query_unsubscribe(world, system->body.query);
        }
    }
}

void weft_restore_readers(wf_restore *restore) {
    weft_world *world = restore->world;
    const wf_image *image = restore->image;
    for (wf_marks *marks = world->store.marks; marks; marks = marks->next) {
        if (marks->reader) {
            restore_marks(&world->store, image, marks);
        }
    }
    uint32_t next = 0;
    for (wf_watch *watch = world->watches; watch; watch = watch->next) {
        restore_queue(restore, &watch->events, queue_image(image, watch, &next, false));
        restore_queue(restore, &watch->removals, queue_image(image, watch, &next, true));
        watch->removals.promised =
            watch->removals.reader_count ? weft_column_count_holders(&world->store, watch->column) : 0;
    }
    weft_matchers_reset(world);
    if (world->schedule) {
        restore_schedule(world, image);
    }
    world->next_serial = image->next_serial;
    world->dropped_commands = image->dropped_commands;
}
