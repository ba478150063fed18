// Overlap, splitting, pinning and fusion. That the results stay the same is for the determinism test.
#include "support/concurrent.h"
#include "support/fixture.h"

enum { PAGES = 16, COUNT = PAGES * WEFT_PAGE_ROWS };

static rendezvous meeting;
static const void *caller;

static void spawn_crowd(weft_world *world) {
    caller = thread_identity();
    ASSERT_OK(WEFT_SPAWN_MANY(world, COUNT, NULL, Position, Velocity, Health));
}

static void meet_another_worker(const weft_step *step, const weft_batch *batch) {
    (void)batch;
    rendezvous_join(&meeting, step->worker);
}

// The context is the party.
static void meet_another_system(const weft_step *step, const weft_batch *batch) {
    (void)batch;
    rendezvous_join(&meeting, step->context == &meeting);
}

static atomic_size_t batches;
static atomic_size_t strays;

static void count_strays(const weft_step *step, const weft_batch *batch) {
    (void)batch;
    batches++;
    strays += thread_identity() != caller || step->worker != 0;
    thread_yield();
}

WORLD_TEST(threads, are_off_until_asked_for_and_can_be_turned_off_again) {
    spawn_crowd(world);
    add_teller("s", (weft_system_desc){.batch = count_strays, .terms = WEFT_TERMS(WEFT_WRITE(Position))});
    ASSERT_EQUAL(weft_threads_count(world), 1);
    ASSERT_OK(weft_progress(world, 1));
    use_threads(world, 5);
    ASSERT_EQUAL(weft_threads_count(world), 5);
    ASSERT_OK(weft_threads_set(world, NULL));
    ASSERT_EQUAL(weft_threads_count(world), 1);
    ASSERT_OK(weft_progress(world, 1));
    use_threads(world, 0);
    ASSERT_EQUAL(weft_threads_count(world), 1);
    ASSERT_TRUE(batches == 2 * PAGES && strays == 0);
}

WORLD_TEST(threads, split_one_system_across_pages_in_the_very_first_frame) {
    spawn_crowd(world);
    use_threads(world, 2);
    add_teller("s", (weft_system_desc){.batch = meet_another_worker, .terms = WEFT_TERMS(WEFT_WRITE(Position))});
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_TRUE(rendezvous_met(&meeting));
}

WORLD_TEST(threads, of_the_host_are_given_jobs_and_waited_for) {
    job_system jobs = {.timing = JOBS_ON_THREADS};
    const weft_threads_desc desc = job_system_threads(&jobs, 3);
    spawn_crowd(world);
    ASSERT_OK(weft_threads_set(world, &desc));
    add_teller("s", (weft_system_desc){.batch = meet_another_worker, .terms = WEFT_TERMS(WEFT_WRITE(Position))});
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_TRUE(rendezvous_met(&meeting) && jobs.submits > 0 && jobs.waits == jobs.submits);
    ASSERT_OK(weft_threads_set(world, NULL));
}

static void assert_overlap(weft_system_desc first, weft_system_desc second) {
    first.batch = second.batch = meet_another_system;
    second.context = &meeting;
    use_threads(fixture.world, 2);
    add_teller("first", first);
    add_teller("second", second);
    ASSERT_OK(weft_progress(fixture.world, 1));
    ASSERT_TRUE(rendezvous_met(&meeting));
}

WORLD_TEST(overlap, systems_that_write_different_singletons_and_read_the_same_run_at_once) {
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Position));
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Velocity));
    ASSERT_OK(WEFT_SINGLETON_ADD(world, Health));
    assert_overlap((weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE_SINGLETON(Position), WEFT_READ_SINGLETON(Health))},
                   (weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE_SINGLETON(Velocity), WEFT_LOOKUP(Health))});
}

WORLD_TEST(overlap, independent_systems_that_cannot_be_split_run_at_once) {
    spawn_crowd(world);
    assert_overlap((weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Position), WEFT_LOOKUP(Position))},
                   (weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Velocity), WEFT_LOOKUP(Velocity))});
}

WORLD_TEST(overlap, a_pinned_system_runs_beside_an_independent_one) {
    spawn_crowd(world);
    assert_overlap((weft_system_desc){.pinned = true, .terms = WEFT_TERMS(WEFT_READ(Position))},
                   (weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Velocity))});
}

static atomic_size_t early;

static void expect_the_first_to_have_finished(const weft_step *step, const weft_batch *batch) {
    (void)step;
    (void)batch;
    early += batches % PAGES != 0 || batches == 0;
}

static void assert_apart(weft_system_desc first, weft_system_desc second) {
    first.batch = count_strays;
    second.batch = expect_the_first_to_have_finished;
    spawn_crowd(fixture.world);
    add_teller("first", first);
    add_teller("second", second);
    for (uint32_t threads = 1; threads <= 4; threads++) {
        batches = 0;
        use_threads(fixture.world, threads);
        ASSERT_OK(weft_progress(fixture.world, 1));
        ASSERT_TRUE(batches == PAGES && early == 0);
    }
}

WORLD_TEST(overlap, a_look_up_waits_for_the_whole_of_an_earlier_writer) {
    assert_apart((weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Position))},
                 (weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Velocity), WEFT_LOOKUP(Position))});
}

WORLD_TEST(overlap, a_writer_waits_for_the_whole_of_an_earlier_look_up) {
    assert_apart((weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Velocity), WEFT_LOOKUP(Position))},
                 (weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Position))});
}

WORLD_TEST(overlap, an_explicit_order_keeps_independent_systems_apart) {
    assert_apart((weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Position))},
                 (weft_system_desc){.after = "first", .terms = WEFT_TERMS(WEFT_WRITE(Velocity))});
}

WORLD_TEST(pinned, systems_run_whole_and_in_order_on_the_calling_thread) {
    assert_apart((weft_system_desc){.pinned = true, .terms = WEFT_TERMS(WEFT_READ(Position))},
                 (weft_system_desc){.pinned = true, .terms = WEFT_TERMS(WEFT_READ(Velocity))});
    ASSERT_EQUAL(strays, 0);
}

static void count_strays_in_world(weft_world *world, const weft_batch *batch, void *context) {
    (void)context;
    count_strays(weft_current_step(world), batch);
}

WORLD_TEST(threads, leave_a_world_system_on_the_calling_one) {
    spawn_crowd(world);
    use_threads(world, 4);
    add_teller("s", (weft_system_desc){.world_batch = count_strays_in_world, .terms = WEFT_TERMS(WEFT_READ(Health))});
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_TRUE(batches == PAGES && strays == 0);
}

static void fail_on_a_worker(const weft_step *step, const weft_batch *batch) {
    meet_another_worker(step, batch);
    if (step->worker != 0) {
        strays += weft_create(fixture.world).id != 0;
        strays += WEFT_SET(fixture.world, batch->entities[0], Health, 1, 1) != WEFT_ERROR_BUSY;
        strays += WEFT_DEFER_ADD(step->commands, batch->entities[0], Stranger) != WEFT_ERROR_UNKNOWN_COMPONENT;
    }
}

WORLD_TEST(threads, refuse_immediate_changes_and_report_a_failure_at_the_end_of_the_frame) {
    spawn_crowd(world);
    use_threads(world, 3);
    add_teller("s", (weft_system_desc){.batch = fail_on_a_worker, .terms = WEFT_TERMS(WEFT_READ(Position))});
    uint64_t before = world_digest_in_place(world);
    ASSERT_FAILS(weft_progress(world, 1), WEFT_ERROR_UNKNOWN_COMPONENT);
    ASSERT_TRUE(strays == 0 && world_digest_in_place(world) == before);
}

WORLD_TEST(threads, stay_as_they_were_if_there_is_no_memory_for_others) {
    spawn_crowd(world);
    use_threads(world, 2);
    add_teller("s", (weft_system_desc){.batch = meet_another_worker, .terms = WEFT_TERMS(WEFT_WRITE(Position))});
    weft_status status = WEFT_ERROR_OUT_OF_MEMORY;
    for (size_t successes = 0; status != WEFT_OK; successes++) {
        ASSERT_STATUS(status, WEFT_ERROR_OUT_OF_MEMORY);
        ASSERT_EQUAL(weft_threads_count(world), 2);
        meeting.arrived = 0;
        ASSERT_OK(weft_progress(world, 1));
        ASSERT_TRUE(rendezvous_met(&meeting));
        heap_fail(&fixture.heap, successes, 1);
        status = weft_threads_set(world, &(weft_threads_desc){.count = 4});
        heap_recover(&fixture.heap);
    }
    ASSERT_TRUE(fixture.heap.refusals > 0 && weft_threads_count(world) == 4);
}

static void add_writer(const char *name) {
    add_teller(name, (weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Position))});
}

WORLD_TEST(fusion, neighbours_that_touch_only_their_own_entity_take_turns_on_each_page) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, 3 * WEFT_PAGE_ROWS, NULL, Position, Velocity));
    add_writer("a");
    add_teller("b", (weft_system_desc){.terms = WEFT_TERMS(WEFT_READ(Position), WEFT_WRITE(Velocity))});
    add_writer("c");
    ASSERT_FRAME(1, "abcabcabc");
}

WORLD_TEST(fusion, stops_at_a_look_up_of_what_a_neighbour_writes) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, 3 * WEFT_PAGE_ROWS, NULL, Position, Velocity));
    add_writer("a");
    add_teller("b", (weft_system_desc){.terms = WEFT_TERMS(WEFT_LOOKUP(Position), WEFT_WRITE(Velocity))});
    add_writer("c");
    ASSERT_FRAME(1, "aaabbbccc");
}

WORLD_TEST(fusion, is_off_in_checking_mode) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, 3 * WEFT_PAGE_ROWS, NULL, Position));
    add_writer("a");
    add_writer("b");
    use_threads(world, 3);
    ASSERT_OK(weft_checking_enable(world, true));
    ASSERT_FRAME(1, "aaabbb");
}
