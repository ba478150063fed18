#include "support/fixture.h"

enum { BLOCKS = 1000 };

static test_heap heap;
static unsigned char *blocks[BLOCKS];

static weft_freelist *create(size_t size, size_t alignment) {
    const weft_allocator allocator = heap_allocator(&heap);
    return weft_freelist_create(&allocator, size, alignment);
}

static void fill(weft_freelist *list, size_t size) {
    for (size_t i = 0; i < BLOCKS; i++) {
        blocks[i] = weft_freelist_allocate(list);
        cr_assert_not_null(blocks[i]);
        memset(blocks[i], (unsigned char)i, size);
    }
}

static void finish(weft_freelist *list) {
    weft_freelist_destroy(list);
    cr_assert_null(heap_check_empty(&heap));
}

Test(freelist, blocks_are_aligned_and_do_not_overlap) {
    static const size_t shapes[][2] = {{1, 1}, {3, 1}, {9, 2}, {24, 8}, {1, 64}, {300, 256}, {10, WEFT_MAX_ALIGNMENT}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        size_t size = shapes[s][0];
        weft_freelist *list = create(size, shapes[s][1]);
        fill(list, size);
        for (size_t i = 0; i < BLOCKS; i += 2) {
            weft_freelist_free(list, blocks[i]);
        }
        for (size_t i = 1; i < BLOCKS; i += 2) {
            cr_assert_eq((uintptr_t)blocks[i] % shapes[s][1], 0);
            cr_assert(blocks[i][0] == (unsigned char)i && blocks[i][size - 1] == (unsigned char)i);
        }
        finish(list);
    }
}

Test(freelist, reuses_freed_blocks_without_the_allocator) {
    weft_freelist *list = create(40, 8);
    fill(list, 40);
    const test_heap before = heap;
    for (size_t i = 0; i < BLOCKS; i++) {
        weft_freelist_free(list, blocks[i]);
    }
    fill(list, 40);
    cr_assert(heap.allocations == before.allocations && heap.frees == before.frees);
    finish(list);
}

Test(freelist, trim_returns_the_empty_slabs_and_keeps_blocks_in_use) {
    weft_freelist *list = create(4000, 8);
    size_t empty = heap.bytes;
    fill(list, 4000);
    size_t full = heap.bytes;
    for (size_t i = 0; i < BLOCKS; i++) {
        weft_freelist_free(list, i == 1 ? NULL : blocks[i]);
    }
    heap_fail(&heap, 0, SIZE_MAX);
    weft_freelist_trim(list);
    cr_assert_lt(heap.bytes, full / 4);
    cr_assert(blocks[1][0] == 1 && blocks[1][3999] == 1);
    weft_freelist_free(list, blocks[1]);
    weft_freelist_trim(list);
    cr_assert_eq(heap.bytes, empty);
    heap_recover(&heap);
    fill(list, 4000);
    finish(list);
}

Test(freelist, uses_the_c_library_by_default) {
    weft_freelist *list = weft_freelist_create(NULL, 16, 512);
    fill(list, 16);
    cr_assert_eq((uintptr_t)blocks[BLOCKS - 1] % 512, 0);
    weft_freelist_destroy(list);
}

Test(freelist, refuses_invalid_arguments) {
    cr_assert_null(create(0, 8));
    cr_assert_null(create(((size_t)1 << 30) + 1, 8));
    cr_assert_null(create(SIZE_MAX, 8));
    cr_assert_null(create(8, 0));
    cr_assert_null(create(8, 3));
    cr_assert_null(create(8, (size_t)2 * WEFT_MAX_ALIGNMENT));
    weft_allocator half = heap_allocator(&heap);
    half.deallocate = NULL;
    cr_assert_null(weft_freelist_create(&half, 8, 8));
    cr_assert_null(weft_freelist_allocate(NULL));
    weft_freelist_free(NULL, &half);
    weft_freelist_trim(NULL);
    finish(NULL);
}
