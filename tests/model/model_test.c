#include <criterion/criterion.h>

#include "allocation_failure.h"
#include "model.h"
#include "scene/scene_model.h"
#include "seeds.h"

static uint64_t assert_agreement(uint64_t seed, size_t steps, size_t population) {
    model_result result = model_run((model_options){seed, steps, population});
    cr_assert_eq(result.failure[0], '\0', "%s", result.failure);
    cr_assert_null(result.never_run, "seed %d never ran %s", (int)seed, result.never_run);
    return result.digest;
}

Test(model, a_world_of_a_few_entities_agrees_with_the_reference) {
    for (uint64_t seed = 1; seed <= seed_count(6); seed++) {
        assert_agreement(seed, 5000, 20);
    }
}

Test(model, a_world_of_about_a_page_agrees_with_the_reference) {
    for (uint64_t seed = 101; seed <= 100 + seed_count(3); seed++) {
        assert_agreement(seed, 3000, 300);
    }
}

Test(model, a_world_of_many_pages_agrees_with_the_reference) {
    assert_agreement(201, 2000, 2000);
}

Test(model, the_same_calls_give_the_same_ids_and_order) {
    uint64_t first = assert_agreement(301, 2000, 300);
    cr_assert_eq(assert_agreement(301, 2000, 300), first);
    cr_assert_neq(assert_agreement(302, 2000, 300), first);
}

static scene_result assert_scene_agreement(model_options options, scene_mode mode) {
    const scene_result result = scene_model_run(options, mode);
    cr_assert_eq(result.model.failure[0], '\0', "%s", result.model.failure);
    cr_assert_null(result.model.never_run, "with seed %d, %s never succeeded", (int)options.seed,
                   result.model.never_run);
    return result;
}

Test(scene_model, names_trees_relations_and_prefabs_agree_with_the_reference) {
    for (uint64_t seed = 1; seed <= seed_count(4); seed++) {
        assert_scene_agreement((model_options){seed, 1500, seed % 4 ? 30 : 120}, SCENE_PLAIN);
    }
}

Test(scene_model, a_call_that_fails_at_any_allocation_or_copy_leaves_the_same_ids_and_order) {
    const model_options options = {11, 1500, 30};
    const scene_result failing = assert_scene_agreement(options, SCENE_FAILING);
    cr_assert_geq(failing.failed_calls, 200, "too few calls failed to prove anything");
    cr_assert_eq(failing.model.digest, assert_scene_agreement(options, SCENE_PLAIN).model.digest);
}

Test(scene_model, observers_that_make_random_calls_leave_the_world_sound) {
    for (uint64_t seed = 21; seed <= 20 + seed_count(2); seed++) {
        assert_scene_agreement((model_options){seed, 1500, 30}, SCENE_MEDDLING);
    }
}

static void assert_recovery(size_t failures_in_a_row) {
    allocation_failure_result result = allocation_failure_run(failures_in_a_row);
    cr_assert_eq(result.failure[0], '\0', "%s", result.failure);
    cr_assert_geq(result.allocations, 50, "the scenario allocates too little to prove anything");
}

Test(allocation_failure, any_one_failure_is_an_error_that_changes_nothing) {
    assert_recovery(1);
}

Test(allocation_failure, a_failed_call_is_undone_without_memory) {
    assert_recovery(SIZE_MAX);
}
