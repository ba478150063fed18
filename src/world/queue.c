#include "world/queue.h"

#include "world/query.h"

static size_t chunk_bytes(const wf_queue *queue) {
    return MAX(queue_item_size(queue) * PAGE_ROWS, 1);
}

static size_t chunk_alignment(const wf_queue *queue) {
    return queue->type ? queue->type->desc.alignment : _Alignof(weft_entity);
}

static char **ring_place(const wf_queue *queue, uint32_t chunk) {
    return &queue->ring[(queue->first / PAGE_ROWS + chunk) & (queue->ring_capacity - 1)];
}

static uint64_t chunks_needed(const wf_queue *queue, uint64_t count) {
    // Rounded up whatever the offset of the first item, because that offset changes while a promise stands.
    uint64_t items = queue->end - queue->first + queue->promised + count;
    return items ? (items + PAGE_ROWS - 2) / PAGE_ROWS + 1 : 0;
}

static bool grow_ring(wf_heap *heap, wf_queue *queue) {
    wf_queue grown = *queue;
    grown.ring_capacity = MAX(queue->ring_capacity * 2, 2);
    grown.ring = queue->ring_capacity < UINT32_MAX / 2 ? HEAP_NEW(heap, char *, grown.ring_capacity) : NULL;
    if (!grown.ring) {
        return false;
    }
    for (uint32_t chunk = 0; chunk < queue->chunk_count; chunk++) {
        *ring_place(&grown, chunk) = *ring_place(queue, chunk);
    }
    HEAP_DELETE(heap, char *, queue->ring, queue->ring_capacity);
    *queue = grown;
    return true;
}

bool weft_queue_reserve(weft_world *world, wf_queue *queue, uint64_t count) {
    while (queue->chunk_count < chunks_needed(queue, count)) {
        if (queue->chunk_count == queue->ring_capacity && !grow_ring(&world->heap, queue)) {
            return false;
        }
        char *chunk = weft_heap_allocate(&world->heap, chunk_bytes(queue), chunk_alignment(queue));
        if (!chunk) {
            return false;
        }
        *ring_place(queue, queue->chunk_count++) = chunk;
    }
    return true;
}

void weft_queue_advance(weft_world *world, wf_queue *queue) {
    uint64_t passed = queue->end;
    for (uint32_t i = 0; i < queue->reader_count; i++) {
        passed = MIN(passed, queue->readers[i]->position);
    }
    if (queue->type && queue->type->destroys) {
        world->guards += GUARD_LOCK;
        for (uint64_t number = queue->first; number < passed; number++) {
            weft_value_release(queue->type, queue_item(queue, number), WEFT_NULL_ENTITY);
        }
        world->guards -= GUARD_LOCK;
    }
    // A chunk that has been passed goes to the back, to be filled again.
    for (; queue->first / PAGE_ROWS < passed / PAGE_ROWS; queue->first = (queue->first | (PAGE_ROWS - 1)) + 1) {
        *ring_place(queue, queue->chunk_count) = *ring_place(queue, 0);
    }
    queue->first = passed;
}

uint64_t weft_queue_limit(weft_world *world, wf_queue *queue, uint64_t limit) {
    uint64_t first = queue->first;
    if (queue->end - first <= limit) {
        return 0;
    }
    for (uint32_t i = 0; i < queue->reader_count; i++) {
        wf_query *reader = queue->readers[i];
        reader->position = reader->open_loops ? reader->position : MAX(reader->position, queue->end - limit);
    }
    weft_queue_advance(world, queue);
    queue->dropped += queue->first - first;
    return queue->first - first;
}

void weft_queue_trim(weft_world *world, wf_queue *queue) {
    while (queue->chunk_count > chunks_needed(queue, 0)) {
        weft_heap_free(&world->heap, *ring_place(queue, --queue->chunk_count), chunk_bytes(queue),
                       chunk_alignment(queue));
    }
    if (!queue->chunk_count) {
        HEAP_DELETE(&world->heap, char *, queue->ring, queue->ring_capacity);
        queue->ring = NULL;
        queue->ring_capacity = 0;
    }
    if (!queue->reader_count) {
        ARRAY_FREE(&world->heap, queue->readers, queue->reader_capacity);
    }
}
