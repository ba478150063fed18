// Which systems run, and in what order.
#include "support/fixture.h"

static void note(const weft_step *step) {
    tell_context(step, NULL);
}
WEFT_SYSTEM(note);

static weft_system add(const char *name, weft_phase phase) {
    return add_teller(name, (weft_system_desc){.phase = phase});
}

static void assert_ran(weft_status status, const char *expected) {
    ASSERT_OK(status);
    ASSERT_STORY(expected);
}

static weft_system_info info_of(weft_system system) {
    weft_system_info info = {0};
    ASSERT_OK(weft_system_get_info(fixture.world, system, &info));
    return info;
}

WORLD_TEST(phases, are_listed_in_order_with_their_names) {
    static const char *const names[] = {"OnStart", "PreUpdate", "OnFixedUpdate", "OnUpdate", "PostUpdate", "OnRender"};
    const weft_phase phases[] = {WEFT_ON_START,  WEFT_PRE_UPDATE,  WEFT_ON_FIXED_UPDATE,
                                 WEFT_ON_UPDATE, WEFT_POST_UPDATE, WEFT_ON_RENDER};
    cr_assert_eq(weft_phase_count(world), COUNT_OF(phases));
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        cr_assert_eq(weft_phase_at(world, i).id, phases[i].id);
        cr_assert_str_eq(weft_phase_name(world, phases[i]), names[i]);
    }
    cr_assert_eq(weft_phase_at(world, COUNT_OF(phases)).id, 0);
}

WORLD_TEST(phases, run_in_order_and_their_systems_in_the_order_added) {
    add("f", WEFT_ON_RENDER);
    add("c", (weft_phase){0});
    add("e", WEFT_POST_UPDATE);
    add("d", WEFT_ON_UPDATE);
    add("b", WEFT_PRE_UPDATE);
    add("a", WEFT_ON_START);
    assert_ran(weft_progress(world, 1), "abcdef");
    assert_ran(weft_run_phase(world, WEFT_ON_UPDATE, 1), "cd");
}

WORLD_TEST(phases, a_start_system_runs_once_in_the_first_frame_after_it_is_added) {
    add("a", WEFT_ON_START);
    assert_ran(weft_progress(world, 1), "a");
    add("b", WEFT_ON_START);
    assert_ran(weft_progress(world, 1), "b");
    assert_ran(weft_progress(world, 1), "");
}

WORLD_TEST(systems, a_disabled_one_runs_only_by_itself) {
    weft_system system = WEFT_ADD_SYSTEM(world, note, .context = "a", .disabled = true);
    cr_assert_not(info_of(system).enabled);
    assert_ran(weft_progress(world, 1), "");
    assert_ran(weft_run_system(world, system, 1), "a");
    ASSERT_OK(weft_system_enable(world, system, true));
    assert_ran(weft_progress(world, 1), "a");
    ASSERT_OK(weft_system_enable(world, system, false));
    assert_ran(weft_progress(world, 1), "");
}

WORLD_TEST(systems, a_removed_one_stays_known_and_returns_to_its_place) {
    weft_system first = add("a", WEFT_ON_UPDATE);
    add("b", WEFT_ON_UPDATE);
    ASSERT_OK(weft_system_remove(world, first));
    assert_ran(weft_progress(world, 1), "b");
    ASSERT_FAILS(weft_run_system(world, first, 1), WEFT_ERROR_NOT_FOUND);
    cr_assert(info_of(first).removed && weft_system_count(world) == 2);
    cr_assert(weft_system_at(world, 0).id == first.id && weft_system_at(world, 2).id == 0);
    ASSERT_OK(weft_system_restore(world, weft_system_find(world, "a")));
    assert_ran(weft_progress(world, 1), "ab");
}

WORLD_TEST(systems, a_name_conflicts_until_its_system_is_removed_and_then_replaces_it) {
    weft_system first = add("a", WEFT_ON_UPDATE);
    add("b", WEFT_ON_UPDATE);
    ASSERT_REFUSED(WEFT_ADD_SYSTEM(world, note, .name = "a").id, WEFT_ERROR_CONFLICT);
    ASSERT_OK(weft_system_remove(world, first));
    cr_assert_eq(WEFT_ADD_SYSTEM(world, note, .name = "a", .context = "A").id, first.id);
    assert_ran(weft_progress(world, 1), "Ab");
}

static void rearrange(weft_world *world, weft_entity entity, void *context) {
    (void)entity;
    (void)context;
    add("c", WEFT_ON_UPDATE);
    add("d", WEFT_POST_UPDATE);
    ASSERT_OK(weft_system_remove(world, weft_system_find(world, "a")));
    ASSERT_OK(weft_system_remove(world, weft_system_find(world, "rearrange")));
}

WORLD_TEST(systems, one_added_to_the_running_phase_waits_for_its_next_run) {
    cr_assert_neq(weft_system_add(world, &(weft_system_desc){.name = "rearrange", .each = rearrange}).id, 0);
    add("a", WEFT_ON_UPDATE);
    add("b", WEFT_ON_UPDATE);
    assert_ran(weft_progress(world, 1), "bd");
    assert_ran(weft_progress(world, 1), "bcd");
}

static void resign(weft_world *world, const Position *position) {
    (void)position;
    note(weft_current_step(world));
    ASSERT_OK(weft_system_enable(world, weft_system_find(world, "resign"), false));
}
WEFT_WORLD_SYSTEM(resign, WEFT_READ(Position));

WORLD_TEST(systems, one_that_disables_itself_finishes_its_run) {
    spawn_numbered(world, NULL, 3);
    cr_assert_neq(WEFT_ADD_SYSTEM(world, resign, .context = "r").id, 0);
    assert_ran(weft_progress(world, 1), "rrr");
    assert_ran(weft_progress(world, 1), "");
}

WORLD_TEST(systems, the_description_is_copied) {
    char name[] = "copied";
    weft_term term = {.component = WEFT_COMPONENT(Position), .access = WEFT_ACCESS_WRITE};
    const weft_system_desc desc = {
        .name = name, .context = &fixture, .terms = &term, .term_count = 1, .each = rearrange};
    weft_system system = weft_system_add(world, &desc);
    memset(name, 'x', sizeof name);
    memset(&term, 0, sizeof term);
    weft_system_info info = info_of(system);
    cr_assert(info_of(add("declared", WEFT_ON_UPDATE)).declared);
    cr_assert_str_eq(info.name, "copied");
    cr_assert(info.phase.id == WEFT_ON_UPDATE.id && info.context == &fixture);
    cr_assert(!info.declared && info.enabled && !info.removed && info.term_count == 1);
    cr_assert(info.terms[0].component.id == WEFT_COMPONENT(Position).id && info.terms[0].access == WEFT_ACCESS_WRITE);
}

WORLD_TEST(systems, an_invalid_description_is_refused) {
    char long_name[WEFT_MAX_NAME + 2] = {0};
    memset(long_name, 'n', WEFT_MAX_NAME + 1);
    const weft_system_desc descs[] = {{.each = rearrange},
                                      {.name = "", .each = rearrange},
                                      {.name = "s"},
                                      {.name = "s", .each = rearrange, .batch = weft_batch_of_note},
                                      {.name = "s", .batch_avx2 = weft_batch_of_note},
                                      {.name = "s", .each = rearrange, .term_count = 1},
                                      {.name = "s", .each = rearrange, .reserved[6] = world}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        ASSERT_REFUSED(weft_system_add(world, &descs[i]).id, WEFT_ERROR_INVALID_ARGUMENT);
    }
    ASSERT_REFUSED(WEFT_ADD_SYSTEM(world, note, .name = long_name).id, WEFT_ERROR_LIMIT);
    cr_assert_eq(weft_system_count(world), 0);
}

static void replace_itself(weft_world *world, weft_entity entity, void *context) {
    (void)entity;
    (void)context;
    note(weft_current_step(world));
    ASSERT_OK(weft_system_remove(world, weft_system_find(world, "a")));
    ASSERT_REFUSED(WEFT_ADD_SYSTEM(world, note, .name = "a", .context = "A").id, WEFT_ERROR_BUSY);
    ASSERT_OK(weft_system_restore(world, weft_system_find(world, "a")));
}

WORLD_TEST(systems, a_running_one_cannot_be_replaced) {
    const weft_term term = {.component = WEFT_COMPONENT(Position)};
    const weft_system_desc desc = {
        .name = "a", .context = "a", .terms = &term, .term_count = 1, .each = replace_itself};
    spawn_numbered(world, NULL, 2);
    assert_ran(weft_run_system(world, weft_system_add(world, &desc), 1), "aa");
}
