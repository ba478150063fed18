#include "heap.h"

#include <stdlib.h>
#include <string.h>

// Lies just before each block. The block ends where its malloc does or soon after, so that ASan sees an overrun.
typedef struct block_header {
    test_heap *heap;
    void *start;
    size_t size;
    size_t alignment;
} block_header;

static bool refuses(test_heap *heap) {
    if (heap->failures_left == 0) {
        return false;
    }
    if (heap->successes_left > 0) {
        heap->successes_left--;
        return false;
    }
    heap->failures_left--;
    heap->refusals++;
    return true;
}

static void *allocate(size_t size, size_t alignment, void *context) {
    test_heap *heap = context;
    if (size == 0 || alignment == 0 || (alignment & (alignment - 1)) != 0) {
        heap->fault = "a block of no size, or an alignment that is not a power of two, was asked for";
        return NULL;
    }
    const size_t wanted = size < SIZE_MAX - heap->bytes ? heap->bytes + size : SIZE_MAX;
    heap->peak = wanted > heap->peak ? wanted : heap->peak;
    // Sanitizers abort on a request that no machine can meet, where the C library returns NULL.
    if (refuses(heap) || size > (size_t)1 << 30) {
        return NULL;
    }
    char *start = malloc(sizeof(block_header) + 2 * alignment + size);
    if (!start) {
        return NULL;
    }
    // An odd multiple of the alignment exposes code that asks for less than it needs.
    char *block = start + sizeof(block_header);
    block += (3 * alignment - (uintptr_t)block % (2 * alignment)) % (2 * alignment);
    const block_header header = {heap, start, size, alignment};
    memcpy(block - sizeof header, &header, sizeof header);
    memset(block, 0xa5, size);
    heap->bytes += size;
    heap->blocks++;
    heap->allocations++;
    return block;
}

static void deallocate(void *block, size_t size, size_t alignment, void *context) {
    test_heap *heap = context;
    if (!block) {
        heap->fault = "NULL was freed";
        return;
    }
    block_header header;
    memcpy(&header, (char *)block - sizeof header, sizeof header);
    if (header.heap != heap) {
        heap->fault = "a block of another allocator was freed";
        return;
    }
    if (header.size != size || header.alignment != alignment) {
        heap->fault = "a block was freed with another size or alignment than it was allocated with";
    }
    heap->bytes -= header.size;
    heap->blocks--;
    heap->frees++;
    free(header.start);
}

weft_allocator heap_allocator(test_heap *heap) {
    return (weft_allocator){allocate, deallocate, heap};
}

void heap_fail(test_heap *heap, size_t successes, size_t failures) {
    heap->successes_left = successes;
    heap->failures_left = failures;
}

void heap_recover(test_heap *heap) {
    heap_fail(heap, 0, 0);
}

const char *heap_check_empty(const test_heap *heap) {
    if (heap->fault) {
        return heap->fault;
    }
    return heap->blocks ? "memory leaked" : NULL;
}
