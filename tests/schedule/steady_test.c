// A frame that does the same as the ones before it allocates nothing.
#include "support/concurrent.h"
#include "support/fixture.h"

enum { COUNT = 3000, WARM_UP = 20, FRAMES = 40 };

static void drift(const weft_step *step, Position *position, const Velocity *wind) {
    position->y += wind->y * step->dt;
}
WEFT_SYSTEM(drift, WEFT_WRITE(Position), WEFT_READ_SINGLETON(Velocity));

static void shoot(const weft_step *step, const weft_batch *batch) {
    weft_entity *shots = weft_scratch(step, WEFT_PAGE_ROWS * sizeof *shots, _Alignof(weft_entity));
    WEFT_EACH_ROW (batch, row) {
        if (row % 8 == 0) {
            shots[row] = WEFT_DEFER_SPAWN(step->commands, Enemy, (Rare, 1));
            WEFT_ROW_MODIFY(batch, row, Target)->entity = shots[row];
            (void)WEFT_DEFER_EMIT(step->commands, Target, shots[row]);
        }
    }
    (void)WEFT_DEFER_LOG(step->commands, WEFT_LOG_WARNING, "fire");
}

static void absorb(const weft_step *step, const Target *shot) {
    (void)weft_defer_destroy(step->commands, shot->entity);
}
WEFT_SYSTEM(absorb, WEFT_EVENT(Target));

static void count_moved(Health *total) {
    total->current++;
}
WEFT_SYSTEM(count_moved, WEFT_CHANGED(Position), WEFT_REDUCE(Health));

static size_t losses, notices;

static void count_loss(weft_entity entity) {
    losses += entity.id != 0;
}
WEFT_WORLD_SYSTEM(count_loss, WEFT_REMOVED(Rare));

static void count_notice(weft_world *world, const weft_notice *notice) {
    (void)world;
    (void)notice;
    notices++;
}

static void assert_steady(weft_world *world) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, NULL, Position, Target));
    ASSERT_OK(WEFT_SINGLETON_SET(world, Velocity, 0, 1));
    ADD_SYSTEM(drift, .phase = WEFT_ON_FIXED_UPDATE);
    add_teller("shoot", (weft_system_desc){.batch = shoot, .terms = WEFT_TERMS(WEFT_WRITE(Target))});
    ADD_SYSTEM(count_moved);
    ADD_SYSTEM(absorb);
    ADD_SYSTEM(count_loss, .phase = WEFT_POST_UPDATE);
    ASSERT_MADE(WEFT_OBSERVE_QUERY(world, WEFT_ON_ENTER | WEFT_ON_LEAVE, count_notice, NULL, WEFT_WITH(Enemy)));
    size_t allocations = 0;
    for (size_t i = 0; i < WARM_UP + FRAMES; i++) {
        allocations = i <= WARM_UP ? fixture.heap.allocations : allocations;
        ASSERT_OK(weft_progress(world, 1.0F / 30));
    }
    ASSERT_EQUAL(fixture.heap.allocations - allocations, 0);
    ASSERT_EQUAL(losses, (WARM_UP + FRAMES) * COUNT / 8);
    ASSERT_TRUE(notices == 2 * losses && WEFT_SINGLETON_GET(world, Health)->current == COUNT);
}

WORLD_TEST(steady_frame, allocates_nothing) {
    assert_steady(world);
}

WORLD_TEST(steady_frame, allocates_nothing_with_threads) {
    use_threads(world, 4);
    assert_steady(world);
}

WORLD_TEST(steady_frame, allocates_nothing_with_a_job_system_that_shuffles) {
    static job_system jobs = {.timing = JOBS_IN_SUBMIT};
    const weft_threads_desc desc = job_system_threads(&jobs, 8);
    ASSERT_OK(weft_threads_set(world, &desc));
    assert_steady(world);
}

WORLD_TEST(steady_frame, allocates_nothing_while_it_is_profiled) {
    ASSERT_OK(weft_profile_start(world, NULL));
    assert_steady(world);
}
