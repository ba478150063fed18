// A queue of events or removals, with a position for each reader. Items lie in chunks of 256 that never move, so a
// chunk can be handed out as a batch.
#ifndef WEFT_SRC_WORLD_QUEUE_H
#define WEFT_SRC_WORLD_QUEUE_H

#include "world/world.h"

typedef struct wf_queue {
    char **ring; // Item n is in chunk n / 256, which is at that number modulo the capacity.
    uint32_t ring_capacity;
    uint32_t chunk_count; // From the chunk of `first` on.
    uint64_t first, end;
    uint64_t promised; // Room is kept for so many more, which lets a destroy report removals without memory.
    uint64_t dropped;
    const wf_type *type; // NULL if the items are entities.
    struct wf_query **readers;
    uint32_t reader_count, reader_capacity;
} wf_queue;

static inline size_t queue_item_size(const wf_queue *queue) {
    return queue->type ? queue->type->desc.size : sizeof(weft_entity);
}

static inline char *queue_chunk(const wf_queue *queue, uint64_t number) {
    return queue->ring[number / PAGE_ROWS & (queue->ring_capacity - 1)];
}

static inline void *queue_item(const wf_queue *queue, uint64_t number) {
    return queue_chunk(queue, number) + number % PAGE_ROWS * queue_item_size(queue);
}

// Makes room for `count` items beyond those promised.
bool weft_queue_reserve(weft_world *world, wf_queue *queue, uint64_t count);

// Releases what all readers have passed.
void weft_queue_advance(weft_world *world, wf_queue *queue);

// Moves the readers past all but the last `limit` items, and returns how many that drops.
uint64_t weft_queue_limit(weft_world *world, wf_queue *queue, uint64_t limit);

void weft_queue_trim(weft_world *world, wf_queue *queue);

#endif
