#include "base/multimap.h"
#include "support/fixture.h"

enum { KEYS = 700, MEMBERS = 20 };

static wf_heap open_heap(test_heap *counted) {
    const weft_allocator allocator = heap_allocator(counted);
    wf_heap heap;
    ASSERT_TRUE(weft_heap_init(&heap, &allocator));
    return heap;
}

static void assert_holds(const wf_multimap *map, bool present[KEYS][MEMBERS]) {
    for (uint32_t key = 0; key < KEYS; key++) {
        size_t count = 0;
        for (uint32_t member = 1; member < MEMBERS; member++) {
            ASSERT_EQUAL(weft_multimap_find(map, (wf_key){key % 3, key / 3}, member) != NULL, present[key][member]);
            count += present[key][member];
        }
        ASSERT_EQUAL(multimap_count(map, (wf_key){key % 3, key / 3}), count);
    }
}

Test(multimap, holds_what_was_added_and_not_removed_and_so_does_a_copy) {
    static bool present[KEYS][MEMBERS];
    test_heap counted = {0};
    wf_heap heap = open_heap(&counted);
    wf_multimap map = {0}, copy = {0};
    uint64_t random = 1;
    for (size_t step = 1; step <= 40000; step++) {
        const uint32_t key = (uint32_t)random_below(&random, KEYS);
        const uint64_t member = 1 + random_below(&random, MEMBERS - 1);
        if (present[key][member]) {
            weft_multimap_remove(&map, (wf_key){key % 3, key / 3}, member);
        } else {
            ASSERT_TRUE(weft_multimap_add(&map, &heap, (wf_key){key % 3, key / 3}, member) != NULL);
        }
        present[key][member] = !present[key][member];
        if (is_power_of_two(step) || step % 5000 == 0) {
            ASSERT_TRUE(weft_multimap_reserve_copy(&copy, &heap, &map));
            weft_multimap_copy(&copy, &map);
            assert_holds(&map, present);
            assert_holds(&copy, present);
        }
    }
    weft_multimap_free(&map, &heap);
    weft_multimap_free(&copy, &heap);
    cr_assert_null(heap_check_empty(&counted));
}

Test(multimap, grows_by_a_block_at_a_time) {
    test_heap counted = {0};
    wf_heap heap = open_heap(&counted);
    wf_multimap map = {0};
    for (uint64_t key = 0; key < 50000; key++) {
        const size_t before = counted.bytes;
        ASSERT_TRUE(weft_multimap_add(&map, &heap, (wf_key){0, key}, 1) != NULL);
        ASSERT_TRUE(counted.bytes - before < (size_t)2 * MULTIMAP_BLOCK * sizeof(wf_entry));
    }
    weft_multimap_free(&map, &heap);
}
