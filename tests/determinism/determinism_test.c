#include <criterion/criterion.h>

#include "determinism.h"
#include "seeds.h"

Test(determinism, random_systems_give_the_same_ids_and_hash_on_every_frame_however_they_run) {
    determinism_result result = determinism_compare(101, seed_count(6));
    cr_assert_eq(result.failure[0], '\0', "%s", result.failure);
}

Test(determinism, two_worlds_on_two_threads_run_as_each_does_alone) {
    determinism_result result = determinism_two_worlds(201);
    cr_assert_eq(result.failure[0], '\0', "%s", result.failure);
}
