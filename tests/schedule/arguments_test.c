// The calls of the scheduler, observers and events with a null, stale or out-of-range argument, or at a wrong moment.
#include <math.h>

#include "support/concurrent.h"
#include "support/fixture.h"

#define INVALID WEFT_ERROR_INVALID_ARGUMENT
#define STALE WEFT_ERROR_STALE_HANDLE
#define UNKNOWN WEFT_ERROR_UNKNOWN_COMPONENT
#define BUSY WEFT_ERROR_BUSY

static const uint64_t forged_ids[] = {0,     UINT64_MAX, UINT32_MAX, UINT64_MAX << 32, (UINT64_C(1) << 32) | 100000,
                                      100000};
static const float bad_numbers[] = {-1, NAN, INFINITY, -INFINITY};

static void ignore_notice(weft_world *world, const weft_notice *notice) {
    (void)world;
    (void)notice;
}

static void ignore_zone(const char *name, uint32_t worker, void *context) {
    (void)name;
    (void)worker;
    (void)context;
}

static weft_status set_up_nothing(weft_world *world, void *config) {
    (void)world;
    (void)config;
    return WEFT_OK;
}

static bool discard(const void *bytes, size_t size, void *context) {
    (void)bytes;
    (void)size;
    (void)context;
    return true;
}

static const weft_destination nowhere = {.writer = {discard, NULL}};
static const weft_module_desc empty_module = {.name = "empty", .setup = set_up_nothing};

WORLD_TEST(arguments, a_null_world_buffer_or_step_is_refused_by_the_scheduler) {
    const weft_component c = WEFT_COMPONENT(Position);
    weft_system system = add_teller("a", (weft_system_desc){0});
    weft_observer observer = WEFT_OBSERVE(world, WEFT_ON_ADD, ignore_notice, NULL, Position);
    weft_module module = weft_module_import(world, &empty_module, NULL);
    const weft_status statuses[] = {weft_system_order(NULL, system, system),
                                    weft_checking_enable(NULL, true),
                                    weft_phase_set_runs_paused(NULL, WEFT_ON_UPDATE, true),
                                    weft_clock_get(NULL, &(weft_clock){0}),
                                    weft_clock_set_fixed(NULL, 1, 1),
                                    weft_clock_set_scale(NULL, 1),
                                    weft_clock_pause(NULL, true),
                                    weft_clock_step(NULL),
                                    weft_threads_set(NULL, NULL),
                                    weft_observer_remove(NULL, observer),
                                    weft_observer_enable(NULL, observer, true),
                                    WEFT_EMIT(NULL, Position, 1, 2),
                                    WEFT_DEFER_EMIT(NULL, Position, 1, 2),
                                    WEFT_DEFER_LOG(NULL, WEFT_LOG_INFO, "lost"),
                                    weft_events_set_limit(NULL, c, 1),
                                    weft_events_get_stats(NULL, c, &(weft_event_stats){0}),
                                    weft_module_remove(NULL, module),
                                    weft_module_enable(NULL, module, true),
                                    weft_module_get_info(NULL, module, &(weft_module_info){0}),
                                    weft_profile_start(NULL, NULL),
                                    weft_profile_stop(NULL),
                                    weft_system_get_stats(NULL, system, &(weft_system_stats){0}),
                                    weft_trace_begin(NULL),
                                    weft_trace_end(NULL, nowhere),
                                    weft_schedule_write_dot(NULL, nowhere)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        cr_expect_eq(statuses[i], INVALID, "call %zu", i);
    }
    ASSERT_TRUE(!weft_phase_add(NULL, &(weft_phase_desc){.name = "p"}).id && !weft_phase_find(NULL, "OnUpdate").id);
    ASSERT_TRUE(!weft_threads_count(NULL) && !weft_world_hash(NULL) && !weft_scratch(NULL, 1, 1));
    ASSERT_TRUE(!WEFT_OBSERVE(NULL, WEFT_ON_ADD, ignore_notice, NULL, Position).id);
    ASSERT_TRUE(!weft_module_import(NULL, &empty_module, NULL).id && !weft_module_find(NULL, "empty").id);
    ASSERT_TRUE(!weft_module_count(NULL) && !weft_module_at(NULL, 0).id && !weft_component_module(NULL, c).id);
}

WORLD_TEST(arguments, a_null_pointer_is_refused_where_the_scheduler_needs_something) {
    weft_system system = add_teller("a", (weft_system_desc){0});
    weft_module module = weft_module_import(world, &empty_module, NULL);
    const char *no_format = NULL;
    ASSERT_REFUSED(weft_phase_add(world, NULL).id, INVALID);
    ASSERT_REFUSED(weft_observer_add(world, NULL).id, INVALID);
    ASSERT_REFUSED(weft_module_import(world, NULL, NULL).id, INVALID);
    ASSERT_STATUS(weft_clock_get(world, NULL), INVALID);
    ASSERT_STATUS(weft_events_get_stats(world, WEFT_COMPONENT(Position), NULL), INVALID);
    ASSERT_STATUS(weft_module_get_info(world, module, NULL), INVALID);
    ASSERT_STATUS(weft_system_get_stats(world, system, NULL), INVALID);
    ASSERT_STATUS(weft_defer_log(weft_commands_create(world), WEFT_LOG_INFO, "f", 1, no_format, 0), INVALID);
    ASSERT_OK(weft_trace_begin(world));
    ASSERT_FAILS(weft_trace_end(world, (weft_destination){0}), INVALID);
    ASSERT_FAILS(weft_schedule_write_dot(world, (weft_destination){0}), INVALID);
    ASSERT_TRUE(!weft_phase_find(world, NULL).id && !weft_module_find(world, NULL).id);
}

static void assert_stale_observer_and_module(weft_world *world, weft_observer observer, weft_module module) {
    ASSERT_FAILS(weft_observer_remove(world, observer), STALE);
    ASSERT_FAILS(weft_observer_enable(world, observer, false), STALE);
    ASSERT_FAILS(weft_module_remove(world, module), STALE);
    ASSERT_FAILS(weft_module_enable(world, module, false), STALE);
    ASSERT_STATUS(weft_module_get_info(world, module, &(weft_module_info){0}), STALE);
}

WORLD_TEST(arguments, a_removed_observer_or_module_does_not_reach_the_one_in_its_place) {
    weft_observer observer = WEFT_OBSERVE(world, WEFT_ON_ADD, ignore_notice, NULL, Position);
    weft_module module = weft_module_import(world, &empty_module, NULL);
    ASSERT_OK(weft_observer_remove(world, observer));
    ASSERT_OK(weft_module_remove(world, module));
    assert_stale_observer_and_module(world, observer, module);
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD, ignore_notice, NULL, Position));
    ASSERT_MADE(weft_module_import(world, &empty_module, NULL));
    assert_stale_observer_and_module(world, observer, module);
}

WORLD_TEST(arguments, a_null_or_forged_handle_of_the_scheduler_is_stale) {
    weft_system real = add_teller("a", (weft_system_desc){0});
    for (size_t i = 0; i < COUNT_OF(forged_ids); i++) {
        const uint64_t id = forged_ids[i];
        assert_stale_observer_and_module(world, (weft_observer){id}, (weft_module){id});
        ASSERT_FAILS(weft_system_order(world, real, (weft_system){id}), STALE);
        ASSERT_FAILS(weft_system_order(world, (weft_system){id}, real), STALE);
        ASSERT_STATUS(weft_system_get_stats(world, (weft_system){id}, &(weft_system_stats){0}), STALE);
        ASSERT_FAILS(weft_phase_set_runs_paused(world, (weft_phase){id}, true), STALE);
        if (id) {
            ASSERT_REFUSED(weft_phase_add(world, &(weft_phase_desc){.name = "p", .after = {id}}).id, STALE);
            ASSERT_REFUSED(weft_phase_add(world, &(weft_phase_desc){.name = "p", .before = {id}}).id, STALE);
        }
    }
    ASSERT_EQUAL(weft_module_at(world, SIZE_MAX).id, 0);
}

WORLD_TEST(arguments, events_and_observers_of_an_unregistered_component_are_unknown) {
    weft_commands *commands = weft_commands_create(world);
    ASSERT_FAILS(WEFT_EMIT(world, Stranger, 1), UNKNOWN);
    assert_message_names("Stranger");
    ASSERT_REFUSED(WEFT_OBSERVE(world, WEFT_ON_ADD, ignore_notice, NULL, Stranger).id, UNKNOWN);
    assert_message_names("Stranger");
    ASSERT_REFUSED(WEFT_OBSERVE_QUERY(world, WEFT_ON_ENTER, ignore_notice, NULL, WEFT_WITH(Stranger)).id, UNKNOWN);
    assert_message_names("Stranger");
    for (size_t i = 0; i < COUNT_OF(forged_ids); i++) {
        const weft_component c = {forged_ids[i]};
        ASSERT_FAILS(weft_emit(world, c, NULL), UNKNOWN);
        ASSERT_STATUS(weft_defer_emit(commands, c, NULL), UNKNOWN);
        ASSERT_FAILS(weft_commands_flush(commands), UNKNOWN);
        ASSERT_FAILS(weft_events_set_limit(world, c, 1), UNKNOWN);
        ASSERT_STATUS(weft_events_get_stats(world, c, &(weft_event_stats){0}), UNKNOWN);
        ASSERT_EQUAL(weft_component_module(world, c).id, 0);
    }
}

WORLD_TEST(arguments, a_number_out_of_range_leaves_the_clock_alone_and_adds_no_system) {
    for (size_t i = 0; i < COUNT_OF(bad_numbers); i++) {
        const weft_system_desc desc = {.name = "s", .batch = tell_context, .interval = bad_numbers[i]};
        ASSERT_REFUSED(weft_system_add(world, &desc).id, INVALID);
        ASSERT_FAILS(weft_clock_set_fixed(world, bad_numbers[i], 1), INVALID);
        ASSERT_FAILS(weft_clock_set_scale(world, bad_numbers[i]), INVALID);
    }
    const weft_system_desc both = {.name = "s", .batch = tell_context, .interval = 1, .every = 2};
    ASSERT_REFUSED(weft_system_add(world, &both).id, INVALID);
    ASSERT_FAILS(weft_clock_set_fixed(world, 0, 1), INVALID);
    ASSERT_FAILS(weft_clock_set_fixed(world, 1, 0), INVALID);
    weft_clock clock = {0};
    ASSERT_OK(weft_clock_get(world, &clock));
    ASSERT_TRUE(clock.fixed_dt == 1.0F / 60 && clock.max_steps == 8 && clock.scale == 1 && !weft_system_count(world));
}

WORLD_TEST(arguments, an_invalid_description_of_a_phase_or_module_is_refused) {
    char long_name[WEFT_MAX_NAME + 2] = {0};
    memset(long_name, 'n', WEFT_MAX_NAME + 1);
    const weft_phase_desc phases[] = {{.name = NULL},
                                      {.name = ""},
                                      {.name = "p", .after = WEFT_ON_FIXED_UPDATE, .fixed = true, .runs_paused = true},
                                      {.name = "p", .reserved[5] = world}};
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        ASSERT_REFUSED(weft_phase_add(world, &phases[i]).id, INVALID);
    }
    const weft_module_desc *const missing = NULL;
    const weft_module_desc modules[] = {
        {.setup = set_up_nothing},
        {.name = "", .setup = set_up_nothing},
        {.name = "m"},
        {.name = "m", .setup = set_up_nothing, .dependency_count = 1},
        {.name = "m", .setup = set_up_nothing, .dependencies = &missing, .dependency_count = 1},
        {.name = "m", .setup = set_up_nothing, .reserved[5] = world}};
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        ASSERT_REFUSED(weft_module_import(world, &modules[i], NULL).id, INVALID);
    }
    ASSERT_REFUSED(weft_phase_add(world, &(weft_phase_desc){.name = long_name}).id, WEFT_ERROR_LIMIT);
    ASSERT_REFUSED(weft_module_import(world, &(weft_module_desc){.name = long_name, set_up_nothing}, NULL).id,
                   WEFT_ERROR_LIMIT);
    ASSERT_TRUE(weft_phase_count(world) == 6 && weft_module_count(world) == 0);
}

WORLD_TEST(arguments, an_invalid_description_of_threads_or_a_profiler_is_refused) {
    const weft_threads_desc host = job_system_threads(NULL, 2);
    const weft_threads_desc threads[] = {
        {.count = 2, .submit = host.submit}, {.count = 2, .wait = host.wait}, {.count = 2, .reserved[5] = world}};
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        ASSERT_FAILS(weft_threads_set(world, &threads[i]), INVALID);
    }
    ASSERT_FAILS(weft_threads_set(world, &(weft_threads_desc){.count = WEFT_MAX_THREADS + 1}), WEFT_ERROR_LIMIT);
    ASSERT_EQUAL(weft_threads_count(world), 1);
    const weft_profile_desc profilers[] = {{.begin = ignore_zone}, {.end = ignore_zone}, {.reserved[5] = world}};
    for (size_t i = 0; i < COUNT_OF(profilers); i++) {
        ASSERT_FAILS(weft_profile_start(world, &profilers[i]), INVALID);
    }
}

WORLD_TEST(arguments, an_invalid_description_of_an_observer_is_refused) {
    const weft_component c = WEFT_COMPONENT(Position);
    const weft_observer_desc descs[] = {
        {.on = 0, .component = c},
        {.on = 32, .component = c},
        {.on = WEFT_ON_ADD, .component = c, .reserved[4] = world},
        {.on = WEFT_ON_ADD | WEFT_ON_ENTER, .component = c, .terms = WEFT_TERMS(WEFT_WITH(Position))},
        {.on = WEFT_ON_ENTER},
        {.on = WEFT_ON_ENTER, .term_count = 1},
        {.on = WEFT_ON_ENTER, .terms = WEFT_TERMS(WEFT_WITHOUT(Position), WEFT_MAYBE(Frozen))},
        {.on = WEFT_ON_ENTER, .terms = WEFT_TERMS(WEFT_WITH(Position), WEFT_CHANGED(Health))},
        {.on = WEFT_ON_LEAVE, .terms = WEFT_TERMS(WEFT_WITH(Position), WEFT_READ_SINGLETON(Health))}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        weft_observer_desc desc = descs[i];
        desc.callback = ignore_notice;
        ASSERT_REFUSED(weft_observer_add(world, &desc).id, INVALID);
    }
    ASSERT_REFUSED(WEFT_OBSERVE(world, WEFT_ON_ADD, NULL, NULL, Position).id, INVALID);
}

static void ask_for_the_impossible(const weft_step *step, const weft_batch *batch) {
    ASSERT_TRUE(!weft_scratch(step, 8, 3) && !weft_scratch(step, SIZE_MAX, 8) && !weft_scratch(step, SIZE_MAX - 64, 8));
    ASSERT_TRUE(weft_scratch(step, 8, 8) != NULL);
    tell_context(step, batch);
}

WORLD_TEST(arguments, scratch_of_an_impossible_size_or_alignment_is_null) {
    (void)weft_run_system(world, add_teller("asked", (weft_system_desc){.batch = ask_for_the_impossible}), 1);
    ASSERT_STORY("asked");
}

static void assert_settings_are_locked(weft_world *world) {
    ASSERT_FAILS(weft_threads_set(world, NULL), BUSY);
    ASSERT_FAILS(weft_profile_start(world, NULL), BUSY);
    ASSERT_FAILS(weft_profile_stop(world), BUSY);
    ASSERT_FAILS(weft_module_remove(world, weft_module_at(world, 0)), BUSY);
    ASSERT_FAILS(weft_progress(world, 1), BUSY);
    ASSERT_FAILS(weft_world_destroy(world), BUSY);
}

static void meddle_in_world(weft_world *world) {
    assert_settings_are_locked(world);
    ASSERT_REFUSED(weft_phase_add(world, &(weft_phase_desc){.name = "p"}).id, BUSY);
    tell("w");
}
WEFT_WORLD_SYSTEM(meddle_in_world);

static void meddle_declared(const weft_step *step, const weft_batch *batch) {
    weft_world *world = fixture.world;
    meddle_in_world(world);
    ASSERT_FAILS(WEFT_EMIT(world, Position, 1, 2), BUSY);
    ASSERT_REFUSED(WEFT_OBSERVE(world, WEFT_ON_ADD, ignore_notice, NULL, Position).id, BUSY);
    ASSERT_REFUSED(weft_module_import(world, &(weft_module_desc){.name = "m", set_up_nothing}, NULL).id, BUSY);
    ASSERT_FAILS(weft_clock_pause(world, true), BUSY);
    tell_context(step, batch);
}

static void meddle_on_notice(weft_world *world, const weft_notice *notice) {
    (void)notice;
    assert_settings_are_locked(world);
    tell("o");
}

WORLD_TEST(moment, threads_profiling_and_modules_are_locked_inside_a_system_or_observer) {
    ASSERT_MADE(weft_module_import(world, &empty_module, NULL));
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD, meddle_on_notice, NULL, Enemy));
    ASSERT_MADE(WEFT_SPAWN(world, Enemy));
    ADD_SYSTEM(meddle_in_world);
    add_teller("d", (weft_system_desc){.batch = meddle_declared});
    ASSERT_FRAME(1, "owwd");
}
