// Memory that lasts a short while. Its chunks come from a pool that threads share, so once warm nothing is allocated.
#ifndef WEFT_SRC_BASE_ARENA_H
#define WEFT_SRC_BASE_ARENA_H

#include "base/heap.h"

typedef struct wf_chunk {
    _Alignas(8) struct wf_chunk *next;
    char *end;    // For its user.
    size_t bytes; // With this header.
} wf_chunk;

typedef struct wf_chunk_pool {
    wf_heap *heap;
    wf_chunk *spare;
} wf_chunk_pool;

// Makes sure that there are spare chunks of the ordinary size, as far as memory allows.
void weft_chunks_stock(wf_chunk_pool *pool, size_t count);
void weft_chunks_trim(wf_chunk_pool *pool);

// A list of chunks, filled in order. Start with a zeroed one that has its pool.
typedef struct wf_arena {
    char *at, *limit;
    wf_chunk *first, *last;
    wf_chunk_pool *pool;
} wf_arena;

// Goes on to a new chunk with room for `bytes`, noting in the old one's `end` how far it was filled.
bool weft_arena_grow(wf_arena *arena, size_t bytes);
void *weft_arena_allocate(wf_arena *arena, size_t size, size_t alignment);

// Gives the chunks back to the pool, and returns how many there were.
size_t weft_arena_release(wf_arena *arena);

// Forgets what was allocated. A single chunk is kept, which saves taking the pool's lock.
static inline void arena_rewind(wf_arena *arena) {
    if (arena->first != arena->last) {
        weft_arena_release(arena);
    } else if (arena->first) {
        arena->at = (char *)(arena->first + 1);
    }
}

static inline void *aligned_after(const void *place, size_t alignment) {
    return (char *)place + (align_up((uintptr_t)place, alignment) - (uintptr_t)place);
}

#endif
