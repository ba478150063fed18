// Proves that the sanitizer options make a leak fail. The build runs each test alone, and expects the first to fail.
#include <criterion/criterion.h>
#include <weft/weft.h>

// Several, because a stray copy of a pointer on the stack hides one from the leak checker.
enum { WORLDS = 16 };

Test(leak, worlds_left_alive) {
    for (int i = 0; i < WORLDS; i++) {
        // No assertion: the leak must be the only way for this test to fail.
        (void)weft_world_create(NULL);
    }
}

Test(leak, worlds_destroyed) {
    for (int i = 0; i < WORLDS; i++) {
        weft_world *world = weft_world_create(NULL);
        cr_assert_not_null(world);
        cr_assert_eq(weft_world_destroy(world), WEFT_OK);
    }
}
