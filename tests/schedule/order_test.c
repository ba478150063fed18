// The user's own phases, order between systems, conditions and intervals.
#include "support/fixture.h"

#define CYCLE WEFT_ERROR_CYCLE

static weft_phase add_phase(const char *name, weft_phase_desc desc) {
    desc.name = name;
    weft_phase phase = weft_phase_add(fixture.world, &desc);
    ASSERT_MADE(phase);
    add_teller(name, (weft_system_desc){.phase = phase});
    return phase;
}

static weft_system add(const char *name) {
    return add_teller(name, (weft_system_desc){0});
}

static bool runs_before(char first, char second) {
    const char *at = strchr(fixture.story, first);
    return at && strchr(at, second);
}

WORLD_TEST(custom_phase, goes_just_before_another_or_after_those_put_there_earlier_or_last) {
    add("U");
    add_teller("P", (weft_system_desc){.phase = WEFT_POST_UPDATE});
    add_teller("R", (weft_system_desc){.phase = WEFT_ON_RENDER});
    add_phase("z", (weft_phase_desc){0});
    add_phase("c", (weft_phase_desc){.after = WEFT_ON_UPDATE});
    add_phase("d", (weft_phase_desc){.after = WEFT_ON_UPDATE});
    add_phase("a", (weft_phase_desc){.before = WEFT_ON_UPDATE});
    add_phase("b", (weft_phase_desc){.before = WEFT_ON_UPDATE});
    add_phase("e", (weft_phase_desc){.after = WEFT_ON_UPDATE, .before = WEFT_ON_RENDER});
    ASSERT_FRAME(0, "abUcdPeRz");
}

WORLD_TEST(custom_phase, is_listed_in_its_place_under_a_copy_of_its_name) {
    char name[] = "Input";
    weft_phase input = weft_phase_add(world, &(weft_phase_desc){.name = name, .before = WEFT_PRE_UPDATE});
    name[0] = 'x';
    ASSERT_EQUAL(weft_phase_count(world), 7);
    ASSERT_EQUAL(weft_phase_at(world, 1).id, input.id);
    ASSERT_EQUAL(weft_phase_at(world, 2).id, WEFT_PRE_UPDATE.id);
    ASSERT_EQUAL(weft_phase_find(world, "Input").id, input.id);
    ASSERT_EQUAL(weft_phase_find(world, "OnRender").id, WEFT_ON_RENDER.id);
    ASSERT_EQUAL(weft_phase_find(world, name).id, 0);
    ASSERT_TRUE(strcmp(weft_phase_name(world, input), "Input") == 0);
}

WORLD_TEST(custom_phase, a_place_that_cannot_be_had_is_refused_with_the_names) {
    const weft_phase_desc desc = {.name = "Nowhere", .after = WEFT_ON_RENDER, .before = WEFT_PRE_UPDATE};
    ASSERT_REFUSED(weft_phase_add(world, &desc).id, CYCLE);
    assert_message_names("Nowhere");
    assert_message_names("OnRender");
    assert_message_names("PreUpdate");
    ASSERT_EQUAL(weft_phase_count(world), 6);
}

WORLD_TEST(custom_phase, a_name_in_use_conflicts) {
    ASSERT_REFUSED(weft_phase_add(world, &(weft_phase_desc){.name = "OnUpdate"}).id, WEFT_ERROR_CONFLICT);
}

WORLD_TEST(custom_phase, fixed_ones_take_turns_in_each_step) {
    ASSERT_OK(weft_clock_set_fixed(world, 0.25F, 8));
    add("U");
    add_teller("F", (weft_system_desc){.phase = WEFT_ON_FIXED_UPDATE});
    add_phase("b", (weft_phase_desc){.after = WEFT_ON_FIXED_UPDATE, .fixed = true});
    add_phase("a", (weft_phase_desc){.before = WEFT_ON_FIXED_UPDATE, .fixed = true});
    ASSERT_FRAME(0.5F, "aFbaFbU");
}

WORLD_TEST(custom_phase, the_fixed_ones_cannot_be_parted) {
    const weft_phase_desc apart = {.name = "Apart", .after = WEFT_POST_UPDATE, .fixed = true};
    ASSERT_REFUSED(weft_phase_add(world, &apart).id, CYCLE);
    weft_phase late = add_phase("b", (weft_phase_desc){.after = WEFT_ON_FIXED_UPDATE, .fixed = true});
    const weft_phase_desc wedge = {.name = "Wedge", .after = WEFT_ON_FIXED_UPDATE, .before = late};
    ASSERT_REFUSED(weft_phase_add(world, &wedge).id, CYCLE);
}

WORLD_TEST(order, after_and_before_overrule_the_order_of_registration) {
    add("b");
    add("d");
    add_teller("a", (weft_system_desc){.before = "b,d"});
    add_teller("c", (weft_system_desc){.after = "b", .before = "d"});
    add("e");
    ASSERT_FRAME(0, "abcde");
    ASSERT_EQUAL(weft_system_at(world, 0).id, weft_system_find(world, "b").id);
}

WORLD_TEST(order, can_be_set_between_systems_that_have_run) {
    weft_system a = add("a");
    weft_system b = add("b");
    ASSERT_FRAME(0, "ab");
    ASSERT_OK(weft_system_order(world, b, a));
    ASSERT_OK(weft_system_order(world, b, a));
    ASSERT_FRAME(0, "ba");
}

WORLD_TEST(order, holds_through_a_disabled_system) {
    weft_system a = add("a");
    weft_system b = add_teller("b", (weft_system_desc){.disabled = true});
    weft_system c = add("c");
    ASSERT_OK(weft_system_order(world, c, b));
    ASSERT_OK(weft_system_order(world, b, a));
    ASSERT_FRAME(0, "ca");
}

WORLD_TEST(order, every_constraint_of_a_random_graph_holds) {
    enum { COUNT = 20, EDGES = 40 };
    static char names[COUNT][2];
    weft_system systems[COUNT];
    size_t edges[EDGES][2];
    uint64_t random = 1;
    for (size_t i = 0; i < COUNT; i++) {
        size_t rank = i * 7 % COUNT;
        names[rank][0] = (char)('a' + rank);
        systems[rank] = add(names[rank]);
    }
    for (size_t i = 0; i < EDGES; i++) {
        edges[i][1] = 1 + random_below(&random, COUNT - 1);
        edges[i][0] = random_below(&random, edges[i][1]);
        ASSERT_OK(weft_system_order(world, systems[edges[i][0]], systems[edges[i][1]]));
    }
    ASSERT_OK(weft_progress(world, 0));
    ASSERT_EQUAL(strlen(fixture.story), COUNT);
    for (size_t i = 0; i < EDGES; i++) {
        ASSERT_TRUE(runs_before(names[edges[i][0]][0], names[edges[i][1]][0]));
    }
}

WORLD_TEST(order, a_cycle_is_refused_with_the_names_in_it_and_changes_nothing) {
    weft_system rock = add("rock");
    add("bystander");
    add_teller("paper", (weft_system_desc){.after = "rock"});
    weft_system scissors = add_teller("scissors", (weft_system_desc){.after = "paper"});
    ASSERT_FAILS(weft_system_order(world, scissors, rock), CYCLE);
    assert_message_names("rock");
    assert_message_names("paper");
    assert_message_names("scissors");
    ASSERT_TRUE(!strstr(weft_last_error_message(world), "bystander"));
    ASSERT_FAILS(weft_system_order(world, rock, rock), CYCLE);

    const weft_system_desc closing = {.name = "well", .batch = tell_context, .after = "scissors", .before = "rock"};
    ASSERT_REFUSED(weft_system_add(world, &closing).id, CYCLE);
    assert_message_names("well");
    assert_message_names("paper");
    ASSERT_EQUAL(weft_system_count(world), 4);
    ASSERT_FRAME(0, "rockbystanderpaperscissors");
}

WORLD_TEST(order, may_agree_with_the_phases_but_not_contradict_them) {
    weft_system draw = add_teller("draw", (weft_system_desc){.phase = WEFT_ON_RENDER});
    weft_system walk = add_teller("walk", (weft_system_desc){.before = "draw"});
    ASSERT_FAILS(weft_system_order(world, draw, walk), CYCLE);
    assert_message_names("draw");
    assert_message_names("walk");
    const weft_system_desc late = {.name = "late", .batch = tell_context, .after = "draw"};
    ASSERT_REFUSED(weft_system_add(world, &late).id, CYCLE);
    ASSERT_FRAME(0, "walkdraw");
}

WORLD_TEST(order, an_unknown_name_is_not_found) {
    add("a");
    const weft_system_desc desc = {.name = "b", .batch = tell_context, .after = "a,phantom"};
    ASSERT_REFUSED(weft_system_add(world, &desc).id, WEFT_ERROR_NOT_FOUND);
    assert_message_names("phantom");
    ASSERT_FRAME(0, "a");
}

static void swap_the_others(weft_world *world, weft_entity entity, void *context) {
    (void)entity;
    (void)context;
    ASSERT_OK(weft_system_order(world, weft_system_find(world, "b"), weft_system_find(world, "a")));
}

WORLD_TEST(order, one_set_in_the_running_phase_waits_for_its_next_run) {
    add_teller("swap", (weft_system_desc){.each = swap_the_others});
    add("a");
    add("b");
    ASSERT_FRAME(0, "ab");
    ASSERT_FRAME(0, "ba");
}

static void heal(Health *health) {
    health->current += 10;
}
WEFT_SYSTEM(heal, WEFT_WRITE(Health));

static weft_entity patient;
static size_t questions;

static bool is_healed(const weft_world *world, void *context) {
    questions++;
    ASSERT_TRUE(strcmp(context, "a") == 0);
    return WEFT_GET(world, patient, Health)->current >= 100;
}

WORLD_TEST(condition, sees_what_earlier_systems_wrote_and_false_skips_the_system) {
    ASSERT_OK(WEFT_SPAWN_MANY(world, 2000, NULL, Health));
    patient = WEFT_SPAWN(world, Health);
    use_threads(world, 3);
    ADD_SYSTEM(heal);
    add_teller("a", (weft_system_desc){.condition = is_healed});
    ASSERT_FRAME(1, "");
    ASSERT_FRAME(1, "a");
    ASSERT_EQUAL(questions, 2);
}

WORLD_TEST(condition, is_asked_only_when_the_system_is_due) {
    patient = WEFT_SPAWN(world, (Health, 100, 100));
    weft_system system = add_teller("a", (weft_system_desc){.condition = is_healed, .every = 2});
    ASSERT_FRAME(1, "a");
    ASSERT_FRAME(1, "");
    ASSERT_OK(weft_system_enable(world, system, false));
    ASSERT_FRAME(1, "");
    ASSERT_EQUAL(questions, 1);
}

static void tell_dt(const weft_step *step, const weft_batch *batch) {
    (void)batch;
    tell("%g", step->dt);
}

WORLD_TEST(interval, in_seconds_keeps_the_remainder_and_gives_the_time_since_the_last_run) {
    add_teller("s", (weft_system_desc){.batch = tell_dt, .interval = 1});
    ASSERT_FRAME(0.75F, "");
    ASSERT_FRAME(0.75F, "1.5");
    ASSERT_FRAME(0.25F, "");
    ASSERT_FRAME(0.25F, "0.5");
}

WORLD_TEST(interval, in_seconds_runs_at_most_once_a_phase) {
    add_teller("s", (weft_system_desc){.batch = tell_dt, .interval = 1});
    ASSERT_FRAME(5, "5");
}

WORLD_TEST(interval, counts_scaled_seconds_and_none_of_a_pause) {
    add_teller("s", (weft_system_desc){.batch = tell_dt, .interval = 1, .phase = WEFT_ON_RENDER});
    ASSERT_OK(weft_clock_set_scale(world, 0.5F));
    ASSERT_FRAME(1, "");
    ASSERT_OK(weft_clock_pause(world, true));
    ASSERT_FRAME(10, "");
    ASSERT_OK(weft_clock_pause(world, false));
    ASSERT_FRAME(1, "1");
}

WORLD_TEST(interval, in_frames_starts_with_the_first) {
    add_teller("a", (weft_system_desc){.every = 3});
    add(".");
    for (size_t i = 0; i < 7; i++) {
        ASSERT_OK(weft_progress(world, 1));
    }
    ASSERT_STORY("a...a...a.");
}

WORLD_TEST(interval, in_a_fixed_phase_counts_steps) {
    ASSERT_OK(weft_clock_set_fixed(world, 0.25F, 8));
    add_teller("a", (weft_system_desc){.phase = WEFT_ON_FIXED_UPDATE, .every = 2});
    add_teller("b", (weft_system_desc){.phase = WEFT_ON_FIXED_UPDATE, .interval = 0.75F});
    add_teller(".", (weft_system_desc){.phase = WEFT_ON_FIXED_UPDATE});
    ASSERT_FRAME(1.5F, "a..ab..a.b.");
}

WORLD_TEST(interval, and_condition_do_not_hold_back_a_system_that_is_run_by_itself) {
    weft_system system = add_teller("a", (weft_system_desc){.interval = 100, .condition = is_healed});
    ASSERT_OK(weft_run_system(world, system, 1));
    ASSERT_STORY("a");
    ASSERT_EQUAL(questions, 0);
}
