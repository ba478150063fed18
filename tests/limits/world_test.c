#include "edge.h"

#define MOST_ENTITIES (((size_t)1 << 31) - 256)

WORLD_TEST(limits, entities_in_a_world) {
    const weft_entity prefab = WEFT_PREFAB(world, "ship", Position);
    ASSERT_WANTS_MEMORY(WEFT_SPAWN_MANY(world, MOST_ENTITIES - 1, NULL, Position));
    ASSERT_PAST(WEFT_SPAWN_MANY(world, MOST_ENTITIES, NULL, Position), "at most 2147483392 entities");
    ASSERT_PAST(weft_instantiate_many(world, prefab, MOST_ENTITIES, NULL, 0, NULL), "at most 2147483392 entities");

    // The children of the instances count too.
    ASSERT_OK(weft_set_parent(world, weft_create(world), prefab));
    ASSERT_WANTS_MEMORY(weft_instantiate_many(world, prefab, MOST_ENTITIES / 2 - 1, NULL, 0, NULL));
    ASSERT_PAST(weft_instantiate_many(world, prefab, MOST_ENTITIES / 2, NULL, 0, NULL), "at most 2147483392 entities");
}

WORLD_TEST(limits, variants_of_variants) {
    weft_entity prefab = WEFT_PREFAB(world, "first", Position);
    for (int count = 1; count < WEFT_MAX_PREFAB_DEPTH; count++) {
        ASSERT_MADE(prefab = WEFT_VARIANT(world, prefab, NULL));
    }
    ASSERT_MADE(WEFT_INSTANTIATE(world, prefab));
    ASSERT_MADE(prefab = WEFT_VARIANT(world, prefab, NULL));
    ASSERT_PAST(WEFT_INSTANTIATE(world, prefab), "more than 32 prefabs");
    ASSERT_PAST(WEFT_VARIANT(world, prefab, NULL), "more than 32 prefabs");
}

static weft_system add_named_system(weft_world *world, const char *name) {
    return weft_system_add(world, &(weft_system_desc){.name = name, .batch = tell_context});
}

static weft_status set_up_nothing(weft_world *world, void *config) {
    (void)world, (void)config;
    return WEFT_OK;
}

WORLD_TEST(limits, the_name_of_a_system_phase_or_module) {
    const char *name = name_of_length(WEFT_MAX_NAME);
    ASSERT_MADE(add_named_system(world, name));
    ASSERT_MADE(weft_phase_add(world, &(weft_phase_desc){.name = name, .after = WEFT_ON_UPDATE}));
    ASSERT_MADE(weft_module_import(world, &(weft_module_desc){.name = name, .setup = set_up_nothing}, NULL));
    name = name_of_length(WEFT_MAX_NAME + 1);
    ASSERT_PAST(add_named_system(world, name), "longer than 127 bytes");
    ASSERT_PAST(weft_phase_add(world, &(weft_phase_desc){.name = name, .after = WEFT_ON_UPDATE}), "than 127 bytes");
    ASSERT_PAST(weft_module_import(world, &(weft_module_desc){.name = name, .setup = set_up_nothing}, NULL),
                "longer than 127 bytes");
}

WORLD_TEST(limits, terms) {
    weft_term terms[WEFT_MAX_TERMS + 1];
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        terms[i] = (weft_term){.component = register_numbered(world, i, 4)};
    }
    weft_system_desc system = {.name = "most", .batch = tell_context, .terms = terms, .term_count = WEFT_MAX_TERMS};
    ASSERT_MADE(weft_query_create(world, terms, WEFT_MAX_TERMS));
    ASSERT_MADE(weft_system_add(world, &system));
    system.name = "more";
    system.term_count++;
    ASSERT_PAST(weft_query_create(world, terms, WEFT_MAX_TERMS + 1), "limit of 32");
    ASSERT_PAST(weft_system_add(world, &system), "limit of 32");

    // A key that no term names adds one.
    weft_sorted_desc view = {.terms = terms, .term_count = WEFT_MAX_TERMS - 1, .order = "Position.x"};
    ASSERT_MADE(weft_sorted_create(world, &view));
    view.term_count++;
    ASSERT_PAST(weft_sorted_create(world, &view), "more than 32");
}

static weft_sorted sort_by_keys(weft_world *world, size_t count) {
    const char *order = repeated("Position.x", ", Position.y", count - 1, "", "", "");
    return weft_sorted_create(world, &(weft_sorted_desc){.order = order});
}

WORLD_TEST(limits, keys_of_a_sorted_view) {
    ASSERT_MADE(sort_by_keys(world, WEFT_MAX_SORT_KEYS));
    ASSERT_PAST(sort_by_keys(world, WEFT_MAX_SORT_KEYS + 1), "limit of 8");
}

static weft_query parse_comparisons(weft_world *world, size_t count) {
    return weft_query_parse(world, repeated("Position.x > 0", ", Position.y > 0", count - 1, "", "", ""), NULL);
}

WORLD_TEST(limits, comparisons_in_a_query) {
    ASSERT_MADE(parse_comparisons(world, WEFT_MAX_QUERY_TESTS));
    ASSERT_PAST(parse_comparisons(world, WEFT_MAX_QUERY_TESTS + 1), "64");
}

static void *run_jobs(weft_job_fn job, void *data, uint32_t jobs, void *context) {
    for (uint32_t i = 0; i < jobs; i++) {
        job(data, i);
    }
    return context;
}

static void wait_for_nothing(void *ticket, void *context) {
    (void)ticket, (void)context;
}

WORLD_TEST(limits, threads) {
    weft_threads_desc desc = {.count = WEFT_MAX_THREADS, .submit = run_jobs, .wait = wait_for_nothing};
    ASSERT_OK(weft_threads_set(world, &desc));
    desc.count++;
    ASSERT_PAST(weft_threads_set(world, &desc), "limit of 256");
    ASSERT_EQUAL(weft_threads_count(world), WEFT_MAX_THREADS);
}

WORLD_TEST(limits, unread_events_and_the_history_by_default) {
    ASSERT_MADE(WEFT_QUERY(world, WEFT_EVENT(Frozen)));
    weft_event_stats stats;
    for (size_t dropped = 0; dropped <= 1; dropped++) {
        size_t sent = 0;
        for (size_t i = 0; i < (dropped ? 1 : WEFT_DEFAULT_EVENT_LIMIT); i++) {
            sent += weft_emit(world, WEFT_COMPONENT(Frozen), NULL) == WEFT_OK;
        }
        ASSERT_OK(weft_progress(world, 0));
        ASSERT_OK(weft_events_get_stats(world, WEFT_COMPONENT(Frozen), &stats));
        ASSERT_TRUE(sent && stats.pending == WEFT_DEFAULT_EVENT_LIMIT && stats.dropped == dropped);
        ASSERT_EQUAL(fixture.warnings, dropped);
    }
    weft_history_info history;
    ASSERT_OK(weft_history_get_info(world, &history));
    ASSERT_EQUAL(history.limit, WEFT_DEFAULT_HISTORY_LIMIT);
}
