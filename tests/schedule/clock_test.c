// The times here are sums of powers of two, so they compare exactly.
#include "support/fixture.h"

static weft_clock clock_now(void) {
    weft_clock clock = {0};
    ASSERT_OK(weft_clock_get(fixture.world, &clock));
    return clock;
}

static weft_step last_step;

static void tell_dt(const weft_step *step, const weft_batch *batch) {
    (void)batch;
    last_step = *step;
    tell("%s%g ", (const char *)step->context, step->dt);
}

static void add(const char *name, weft_phase phase) {
    add_teller(name, (weft_system_desc){.phase = phase, .batch = tell_dt});
}

static void add_fixed_update_and_render(weft_world *world) {
    ASSERT_OK(weft_clock_set_fixed(world, 0.25F, 4));
    add("F", WEFT_ON_FIXED_UPDATE);
    add("U", WEFT_ON_UPDATE);
    add("R", WEFT_ON_RENDER);
}

WORLD_TEST(clock, starts_at_zero_with_its_defaults) {
    weft_clock clock;
    memset(&clock, 0xff, sizeof clock);
    ASSERT_OK(weft_clock_get(world, &clock));
    ASSERT_TRUE(clock.fixed_dt == 1.0F / 60 && clock.max_steps == 8 && clock.scale == 1 && !clock.paused);
    ASSERT_TRUE(clock.time == 0 && clock.accumulator == 0 && clock.dropped_time == 0 && clock.alpha == 0);
    ASSERT_TRUE(clock.frames == 0 && clock.fixed_steps == 0 && clock.last_steps == 0);
}

WORLD_TEST(clock, carries_what_the_fixed_steps_leave_over_into_the_next_frame) {
    add_fixed_update_and_render(world);
    ASSERT_FRAME(0.125F, "U0.125 R0.125 ");
    ASSERT_EXACTLY(last_step.alpha, 0.5);
    ASSERT_FRAME(0.125F, "F0.25 U0.125 R0.125 ");
    ASSERT_EXACTLY(last_step.alpha, 0);
    ASSERT_FRAME(0.5625F, "F0.25 F0.25 U0.5625 R0.5625 ");
    weft_clock clock = clock_now();
    ASSERT_TRUE(clock.time == 0.8125 && clock.accumulator == 0.0625 && clock.alpha == 0.25F);
    ASSERT_TRUE(clock.frames == 3 && clock.fixed_steps == 3 && clock.last_steps == 2);
}

WORLD_TEST(clock, makes_one_step_a_frame_when_the_frames_are_as_long_as_the_default_step) {
    add_teller("s", (weft_system_desc){.context = "", .phase = WEFT_ON_FIXED_UPDATE});
    for (size_t i = 0; i < 1000; i++) {
        ASSERT_OK(weft_progress(world, 1.0F / 60));
        ASSERT_EQUAL(clock_now().last_steps, 1);
    }
}

static void tell_moment(const weft_step *step, const weft_batch *batch) {
    (void)batch;
    tell("%s%d@%g ", (const char *)step->context, (int)step->frame, step->time);
}

WORLD_TEST(clock, a_step_has_the_count_and_the_time_of_its_frame_or_fixed_step) {
    ASSERT_OK(weft_clock_set_fixed(world, 0.25F, 4));
    add_teller("F", (weft_system_desc){.phase = WEFT_ON_FIXED_UPDATE, .batch = tell_moment});
    add_teller("U", (weft_system_desc){.batch = tell_moment});
    ASSERT_FRAME(0.625F, "F0@0.25 F1@0.5 U0@0.625 ");
    ASSERT_FRAME(0.25F, "F2@0.75 U1@0.875 ");
}

WORLD_TEST(clock, after_a_ten_minute_stall_caps_the_steps_and_reports_the_dropped_time) {
    add_fixed_update_and_render(world);
    ASSERT_FRAME(1, "F0.25 F0.25 F0.25 F0.25 U1 R1 ");
    ASSERT_EQUAL(fixture.warnings, 0);
    ASSERT_FRAME(600.125F, "F0.25 F0.25 F0.25 F0.25 U1.125 R1.125 ");
    ASSERT_EXACTLY(last_step.real_dt, 600.125);
    ASSERT_EXACTLY(clock_now().dropped_time, 599);
    ASSERT_EXACTLY(clock_now().time, 2.125);
    ASSERT_EQUAL(fixture.warnings, 1);
    ASSERT_FRAME(0.125F, "F0.25 U0.125 R0.125 ");
}

WORLD_TEST(clock, survives_the_longest_frame_that_a_float_can_hold) {
    add_fixed_update_and_render(world);
    ASSERT_OK(weft_progress(world, 3e38F));
    weft_clock clock = clock_now();
    ASSERT_TRUE(clock.last_steps == 4 && clock.alpha >= 0 && clock.alpha < 1 && clock.time >= 1 && clock.time < 1.25);
}

WORLD_TEST(clock, has_no_cap_without_a_fixed_system) {
    add("U", WEFT_ON_UPDATE);
    ASSERT_FRAME(600, "U600 ");
    ASSERT_TRUE(clock_now().dropped_time == 0 && clock_now().time == 600 && fixture.warnings == 0);
    ASSERT_TRUE(last_step.alpha >= 0 && last_step.alpha < 1);
}

WORLD_TEST(clock, the_scale_changes_how_many_fixed_steps_there_are_and_not_their_length) {
    add_fixed_update_and_render(world);
    ASSERT_OK(weft_clock_set_scale(world, 2));
    ASSERT_FRAME(0.25F, "F0.25 F0.25 U0.5 R0.5 ");
    ASSERT_EXACTLY(last_step.real_dt, 0.25);
    ASSERT_OK(weft_clock_set_scale(world, 0));
    ASSERT_FRAME(0.25F, "U0 R0 ");
    ASSERT_TRUE(clock_now().time == 0.5 && clock_now().frames == 2);
}

WORLD_TEST(pause, stops_time_and_every_phase_but_rendering) {
    add_fixed_update_and_render(world);
    ASSERT_FRAME(0.125F, "U0.125 R0.125 ");
    ASSERT_OK(weft_clock_pause(world, true));
    ASSERT_FRAME(100, "R0 ");
    ASSERT_TRUE(last_step.real_dt == 100 && last_step.alpha == 0.5F && last_step.time == 0.125);
    ASSERT_TRUE(clock_now().paused && clock_now().frames == 1 && clock_now().time == 0.125);
    ASSERT_OK(weft_clock_pause(world, false));
    ASSERT_FRAME(0.125F, "F0.25 U0.125 R0.125 ");
}

WORLD_TEST(pause, lets_the_chosen_phases_go_on) {
    add_fixed_update_and_render(world);
    add("E", weft_phase_add(world, &(weft_phase_desc){.name = "Editor", .runs_paused = true}));
    ASSERT_OK(weft_phase_set_runs_paused(world, WEFT_ON_UPDATE, true));
    ASSERT_OK(weft_phase_set_runs_paused(world, WEFT_ON_RENDER, false));
    ASSERT_FAILS(weft_phase_set_runs_paused(world, WEFT_ON_FIXED_UPDATE, true), WEFT_ERROR_INVALID_ARGUMENT);
    ASSERT_OK(weft_clock_pause(world, true));
    ASSERT_FRAME(1, "U0 E0 ");
}

WORLD_TEST(pause, keeps_a_start_system_for_later) {
    add("S", WEFT_ON_START);
    ASSERT_OK(weft_clock_pause(world, true));
    ASSERT_FRAME(1, "");
    ASSERT_OK(weft_clock_pause(world, false));
    ASSERT_FRAME(1, "S1 ");
}

WORLD_TEST(single_step, runs_one_whole_frame_of_one_fixed_step_and_stays_paused) {
    add_fixed_update_and_render(world);
    ASSERT_FRAME(0.125F, "U0.125 R0.125 ");
    ASSERT_OK(weft_clock_set_scale(world, 4));
    ASSERT_OK(weft_clock_step(world));
    ASSERT_FRAME(7, "F0.25 U0.25 R0.25 ");
    ASSERT_FRAME(7, "R0 ");
    ASSERT_TRUE(clock_now().paused && clock_now().time == 0.375 && clock_now().accumulator == 0.125);
}

static void change_everything(weft_world *world) {
    ASSERT_OK(weft_clock_pause(world, true));
    ASSERT_OK(weft_clock_set_scale(world, 2));
    ASSERT_OK(weft_clock_set_fixed(world, 0.5F, 4));
}
WEFT_WORLD_SYSTEM(change_everything);

WORLD_TEST(clock, a_change_during_a_frame_takes_effect_with_the_next) {
    add_fixed_update_and_render(world);
    ADD_SYSTEM(change_everything, .phase = WEFT_ON_START);
    ASSERT_FRAME(0.5F, "F0.25 F0.25 U0.5 R0.5 ");
    ASSERT_FRAME(0.5F, "R0 ");
    ASSERT_OK(weft_clock_pause(world, false));
    ASSERT_FRAME(0.25F, "F0.5 U0.5 R0.5 ");
}

WORLD_TEST(clock, neither_advances_nor_has_a_say_when_the_host_runs_a_phase_or_system) {
    add_fixed_update_and_render(world);
    ASSERT_OK(weft_clock_set_scale(world, 2));
    ASSERT_OK(weft_clock_pause(world, true));
    ASSERT_OK(weft_run_phase(world, WEFT_ON_FIXED_UPDATE, 3));
    ASSERT_OK(weft_run_system(world, weft_system_find(world, "U"), 5));
    ASSERT_STORY("F3 U5 ");
    ASSERT_TRUE(clock_now().time == 0 && clock_now().frames == 0 && clock_now().fixed_steps == 0);
}

static void divide(const weft_step *step) {
    ASSERT_TRUE(WEFT_DEFER_SPAWN(step->commands, Enemy).id != 0);
}
WEFT_SYSTEM(divide, WEFT_WITH(Enemy));

WORLD_TEST(clock, commands_apply_between_the_fixed_steps_of_a_frame) {
    ASSERT_OK(weft_clock_set_fixed(world, 0.25F, 4));
    ASSERT_MADE(WEFT_SPAWN(world, Enemy));
    ADD_SYSTEM(divide, .phase = WEFT_ON_FIXED_UPDATE);
    ASSERT_OK(weft_progress(world, 0.75F));
    ASSERT_EQUAL(weft_entity_count(world), 8);
}
