#include "base/freelist.h"

#include "base/sort.h"

#include <weft/memory.h>
#include <weft/type.h>

#define SLAB_MIN_BYTES 256U
// Only the newest slabs keep their lanes, which bounds the search for one and the room that they hold back.
#define OPEN_LANES 32U

void weft_blocks_init(wf_freelist *list, size_t size, size_t alignment) {
    alignment = MAX(alignment, sizeof(void *));
    *list = (wf_freelist){.size = (uint32_t)align_up(size, alignment), .alignment = (uint32_t)alignment};
}

static void free_slab(wf_freelist *list, wf_heap *heap, const wf_slab *slab) {
    size_t bytes = (size_t)slab->count * list->size;
    UNPOISON(slab->blocks, bytes);
    weft_heap_free(heap, slab->blocks, bytes, list->alignment);
    list->bytes -= bytes;
}

void weft_blocks_release(wf_freelist *list, wf_heap *heap) {
    for (uint32_t i = 0; i < list->slab_count; i++) {
        free_slab(list, heap, &list->slabs[i]);
    }
    ARRAY_FREE(heap, list->slabs, list->slab_capacity);
    *list = (wf_freelist){.size = list->size, .alignment = list->alignment};
}

// Makes the blocks that a lane has not used free for all.
static void close_lane(wf_freelist *list, wf_slab *slab) {
    for (char *block = slab->blocks + (size_t)slab->count * list->size; slab->lane && slab->free; slab->free--) {
        block -= list->size;
        UNPOISON(block, list->size);
        blocks_give(list, block);
    }
    slab->lane = 0;
}

static wf_slab *add_slab(wf_freelist *list, wf_heap *heap, size_t wanted_bytes) {
    const size_t count = MAX(MIN(wanted_bytes, SLAB_MAX_BYTES) / list->size, 1), bytes = count * list->size;
    if (!ARRAY_RESERVE(heap, list->slabs, list->slab_capacity, list->slab_count + 1)) {
        return NULL;
    }
    char *blocks = weft_heap_allocate(heap, bytes, list->alignment);
    if (!blocks) {
        return NULL;
    }
    POISON(blocks, bytes);
    if (list->slab_count >= OPEN_LANES) {
        close_lane(list, &list->slabs[list->slab_count - OPEN_LANES]);
    }
    list->bytes += bytes;
    list->slabs[list->slab_count] = (wf_slab){.blocks = blocks, .count = (uint32_t)count};
    return &list->slabs[list->slab_count++];
}

NOINLINE void *weft_blocks_take_fresh(wf_freelist *list, wf_heap *heap) {
    if (list->fresh == list->fresh_end) {
        const wf_slab *slab = add_slab(list, heap, MAX(list->bytes / 8, SLAB_MIN_BYTES));
        if (!slab) {
            return NULL;
        }
        list->fresh = slab->blocks;
        list->fresh_end = slab->blocks + (size_t)slab->count * list->size;
    }
    void *block = list->fresh;
    list->fresh += list->size;
    UNPOISON(block, list->size);
    return block;
}

void *weft_blocks_take_in_lane(wf_freelist *list, wf_heap *heap, uint64_t lane, size_t run) {
    if (list->first_free || list->fresh != list->fresh_end) {
        return blocks_take(list, heap);
    }
    wf_slab *slab = NULL;
    for (uint32_t back = 1; !slab && back <= MIN(list->slab_count, OPEN_LANES); back++) {
        wf_slab *recent = &list->slabs[list->slab_count - back];
        slab = recent->lane == lane && recent->free ? recent : NULL;
    }
    if (!slab) {
        slab = add_slab(list, heap, MIN(run, SLAB_MAX_BYTES / list->size) * list->size);
        if (!slab) {
            return NULL;
        }
        slab->lane = lane;
        slab->free = slab->count;
    }
    void *block = slab->blocks + (size_t)(slab->count - slab->free--) * list->size;
    UNPOISON(block, list->size);
    return block;
}

static bool slab_is_lower(const void *a, const void *b) {
    return (uintptr_t)((const wf_slab *)a)->blocks < (uintptr_t)((const wf_slab *)b)->blocks;
}

static wf_slab *slab_holding(const wf_freelist *list, const void *block) {
    uint32_t low = 0, high = list->slab_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if ((uintptr_t)list->slabs[middle].blocks <= (uintptr_t)block) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &list->slabs[low];
}

// Moves every free block of `from` whose slab is not wholly free to `to`, counting each in its slab on the first pass.
static void pass_blocks(wf_freelist *from, wf_freelist *to, wf_heap *heap, bool counting) {
    while (from->first_free) {
        void *block = blocks_take(from, heap);
        wf_slab *slab = slab_holding(from, block);
        slab->free += counting;
        if (counting || slab->free < slab->count) {
            blocks_give(to, block);
        }
    }
}

void weft_blocks_trim(wf_freelist *list, wf_heap *heap) {
    if (!list->slab_count) {
        weft_blocks_release(list, heap);
        return;
    }
    weft_sort(list->slabs, list->slab_count, sizeof(wf_slab), slab_is_lower);
    for (uint32_t i = 0; i < list->slab_count; i++) {
        close_lane(list, &list->slabs[i]);
        list->slabs[i].free = 0;
    }
    wf_slab *newest = list->fresh != list->fresh_end ? slab_holding(list, list->fresh) : NULL;
    if (newest) {
        newest->free = (uint32_t)((size_t)(list->fresh_end - list->fresh) / list->size);
    }
    wf_freelist counted = *list;
    counted.first_free = NULL;
    pass_blocks(list, &counted, heap, true);
    pass_blocks(&counted, list, heap, false);
    if (!newest || newest->free == newest->count) {
        list->fresh = list->fresh_end = NULL;
    }

    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->slab_count; i++) {
        if (list->slabs[i].free == list->slabs[i].count) {
            free_slab(list, heap, &list->slabs[i]);
        } else {
            list->slabs[kept++] = list->slabs[i];
        }
    }
    list->slab_count = kept;
    if (!kept) {
        weft_blocks_release(list, heap);
    }
}

struct weft_freelist {
    wf_freelist blocks;
    wf_heap heap;
};

weft_freelist *weft_freelist_create(const weft_allocator *allocator, size_t size, size_t alignment) {
    wf_heap heap;
    if (!size || size > (size_t)1 << 30 || !is_power_of_two(alignment) || alignment > WEFT_MAX_ALIGNMENT ||
        !weft_heap_init(&heap, allocator)) {
        return NULL;
    }
    weft_freelist *list = HEAP_NEW(&heap, weft_freelist, 1);
    if (list) {
        list->heap = heap;
        weft_blocks_init(&list->blocks, size, alignment);
    }
    return list;
}

void weft_freelist_destroy(weft_freelist *list) {
    if (list) {
        wf_heap heap = list->heap;
        weft_blocks_release(&list->blocks, &heap);
        HEAP_DELETE(&heap, weft_freelist, list, 1);
    }
}

void *weft_freelist_allocate(weft_freelist *list) {
    return LIKELY(list) ? blocks_take(&list->blocks, &list->heap) : NULL;
}

void weft_freelist_free(weft_freelist *list, void *block) {
    if (LIKELY(list) && LIKELY(block)) {
        blocks_give(&list->blocks, block);
    }
}

void weft_freelist_trim(weft_freelist *list) {
    if (list) {
        weft_blocks_trim(&list->blocks, &list->heap);
    }
}
