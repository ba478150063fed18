
WORLD_TEST(placement, keeps_the_arrays_of_a_large_kind_side_by_side) {
    enum { PAGES = 200 };
    size_t neighbours = 0;
    uintptr_t last = 0;
    for (size_t page = 0; page < PAGES; page++) {
        weft_entity movers[WEFT_PAGE_ROWS];
        ASSERT_OK(WEFT_SPAWN_MANY(world, WEFT_PAGE_ROWS, movers, Position, Velocity));
        ASSERT_OK(WEFT_SPAWN_MANY(world, WEFT_PAGE_ROWS, NULL, Position));
        const uintptr_t first = (uintptr_t)WEFT_GET(world, movers[0], Position);
        neighbours += first == last + WEFT_PAGE_ROWS * sizeof(Position);
        last = first;
    }
    ASSERT_TRUE(neighbours > PAGES * 3 / 4);
    const size_t before = fixture.heap.bytes;
    ASSERT_OK(weft_trim(world));
    ASSERT_TRUE(fixture.heap.bytes <= before);
    ASSERT_OK(WEFT_SPAWN_MANY(world, (size_t)PAGES * WEFT_PAGE_ROWS, NULL, Position, Velocity));
}
