#include "base/arena.h"

static wf_chunk *new_chunk(wf_heap *heap, size_t bytes) {
    wf_chunk *chunk = weft_heap_allocate(heap, bytes, _Alignof(wf_chunk));
    if (chunk) {
        chunk->bytes = bytes;
    }
    return chunk;
}

// Sizes are powers of two and must match, so that a large chunk is there when the next frame needs it.
static wf_chunk *take_chunk(wf_chunk_pool *pool, size_t room) {
    size_t bytes = CHUNK_BYTES;
    while (bytes - sizeof(wf_chunk) < room) {
        bytes *= 2;
    }
    heap_lock(pool->heap);
    wf_chunk **link = &pool->spare;
    while (*link && (*link)->bytes != bytes) {
        link = &(*link)->next;
    }
    wf_chunk *chunk = *link;
    if (chunk) {
        *link = chunk->next;
    }
    heap_unlock(pool->heap);
    return chunk ? chunk : new_chunk(pool->heap, bytes);
}

void weft_chunks_stock(wf_chunk_pool *pool, size_t count) {
    for (const wf_chunk *chunk = pool->spare; chunk && count; chunk = chunk->next) {
        count -= chunk->bytes == CHUNK_BYTES;
    }
    for (wf_chunk *chunk; count && (chunk = new_chunk(pool->heap, CHUNK_BYTES)); count--) {
        chunk->next = pool->spare;
        pool->spare = chunk;
    }
}

void weft_chunks_trim(wf_chunk_pool *pool) {
    while (pool->spare) {
        wf_chunk *chunk = pool->spare;
        pool->spare = chunk->next;
        weft_heap_free(pool->heap, chunk, chunk->bytes, _Alignof(wf_chunk));
    }
}

bool weft_arena_grow(wf_arena *arena, size_t bytes) {
    wf_chunk *chunk = bytes <= SIZE_MAX / 4 ? take_chunk(arena->pool, bytes) : NULL;
    if (!chunk) {
        return false;
    }
    chunk->next = NULL;
    chunk->end = NULL;
    if (arena->last) {
        arena->last->next = chunk;
        arena->last->end = arena->at;
    } else {
        arena->first = chunk;
    }
    arena->last = chunk;
    arena->at = (char *)(chunk + 1);
    arena->limit = (char *)chunk + chunk->bytes;
    return true;
}

void *weft_arena_allocate(wf_arena *arena, size_t size, size_t alignment) {
    size_t room = arena->last ? (size_t)(arena->limit - arena->at) : 0;
    if (size > SIZE_MAX / 4 || (size + alignment > room && !weft_arena_grow(arena, size + alignment))) {
        return NULL;
    }
    char *block = aligned_after(arena->at, alignment);
    arena->at = block + size;
    return block;
}

size_t weft_arena_release(wf_arena *arena) {
    size_t count = 0;
    for (const wf_chunk *chunk = arena->first; chunk; chunk = chunk->next) {
        count++;
    }
    if (arena->last) {
        heap_lock(arena->pool->heap);
        arena->last->next = arena->pool->spare;
        arena->pool->spare = arena->first;
        heap_unlock(arena->pool->heap);
    }
    *arena = (wf_arena){.pool = arena->pool};
    return count;
}
