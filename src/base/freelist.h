// The freelist allocator: blocks of one size that never move, cut from slabs.
//
// A free block holds the link to the next. Each slab is an eighth of all before it, up to a cap, so a small list wastes
// little and a large one is nearly contiguous.
#ifndef WEFT_SRC_BASE_FREELIST_H
#define WEFT_SRC_BASE_FREELIST_H

#include "base/heap.h"

// Lets AddressSanitizer see the use of a free block.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WITH_ADDRESS_SANITIZER
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(WITH_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#define POISON(block, size) __asan_poison_memory_region(block, size)
#define UNPOISON(block, size) __asan_unpoison_memory_region(block, size)
#else
#define POISON(block, size) ((void)0)
#define UNPOISON(block, size) ((void)0)
#endif

typedef struct wf_slab {
    char *blocks;
    uint32_t count;
    uint32_t free; // In a lane: how many at its end have never been handed out. Trim counts all that are free.
    uint64_t lane; // Or 0.
} wf_slab;

typedef struct wf_freelist {
    void *first_free;
    char *fresh, *fresh_end; // The part of the newest slab that has never been handed out.
    wf_slab *slabs;
    uint32_t slab_count, slab_capacity;
    uint32_t size, alignment;
    size_t bytes;
} wf_freelist;

void weft_blocks_init(wf_freelist *list, size_t size, size_t alignment);
void weft_blocks_release(wf_freelist *list, wf_heap *heap);
void weft_blocks_trim(wf_freelist *list, wf_heap *heap);
void *weft_blocks_take_fresh(wf_freelist *list, wf_heap *heap);

// blocks_take for one of several takers. New blocks of one `lane`, which is not 0, are neighbours, about `run` at a
// time.
void *weft_blocks_take_in_lane(wf_freelist *list, wf_heap *heap, uint64_t lane, size_t run);

static inline void *blocks_take(wf_freelist *list, wf_heap *heap) {
    void *block = list->first_free;
    if (UNLIKELY(!block)) {
        return weft_blocks_take_fresh(list, heap);
    }
    UNPOISON(block, list->size);
    memcpy(&list->first_free, block, sizeof(void *));
    return block;
}

static inline void blocks_give(wf_freelist *list, void *block) {
    memcpy(block, &list->first_free, sizeof(void *));
    list->first_free = block;
    POISON(block, list->size);
}

#endif
