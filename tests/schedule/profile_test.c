// Statistics, the profiler's callbacks, the trace and the graph.
#include <time.h>

#include "support/concurrent.h"
#include "support/fixture.h"
#include "support/json.h"

enum { COUNT = 2000, WORKERS = 3 };

static weft_system_stats stats_of(weft_system system) {
    weft_system_stats stats = {0};
    ASSERT_OK(weft_system_get_stats(fixture.world, system, &stats));
    return stats;
}

// It lasts until a clock has moved, so that its time is above zero however coarse Weft's clock is.
static void work(const weft_step *step, const weft_batch *batch) {
    (void)step;
    (void)batch;
    for (clock_t start = clock(); clock() - start < 2;) {
    }
}

static weft_system add_writer(const char *name, weft_phase phase) {
    return add_teller(name,
                      (weft_system_desc){.phase = phase, .batch = work, .terms = WEFT_TERMS(WEFT_WRITE(Position))});
}

WORLD_TEST(stats, count_the_entities_of_the_last_frame_and_the_runs_while_profiling) {
    weft_entity entities[COUNT];
    spawn_numbered(world, entities, COUNT);
    use_threads(world, WORKERS);
    weft_system system = add_writer("a", WEFT_ON_UPDATE);
    weft_system fused = add_teller("b", (weft_system_desc){.batch = work, .terms = WEFT_TERMS(WEFT_WITH(Enemy))});
    ASSERT_OK(WEFT_ADD(world, entities[7], Enemy));
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_EQUAL(stats_of(system).runs, 0);

    ASSERT_OK(weft_profile_start(world, NULL));
    ASSERT_OK(weft_progress(world, 1));
    weft_system_stats first = stats_of(system);
    ASSERT_TRUE(first.entities == COUNT && first.runs == 1 && first.seconds > 0);
    ASSERT_TRUE(first.total_seconds == first.seconds && stats_of(fused).entities == 1);
    ASSERT_OK(weft_destroy_many(world, entities, 500));
    ASSERT_OK(weft_progress(world, 1));
    weft_system_stats second = stats_of(system);
    ASSERT_TRUE(second.entities == COUNT - 500 && second.runs == 2 && second.total_seconds > second.seconds);

    ASSERT_OK(weft_profile_stop(world));
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_EQUAL(stats_of(system).runs, 2);
    ASSERT_OK(weft_profile_start(world, NULL));
    ASSERT_EQUAL(stats_of(system).runs, 0);
}

WORLD_TEST(stats, sum_the_fixed_steps_of_the_last_frame_that_had_any) {
    spawn_numbered(world, NULL, 10);
    weft_system system = add_writer("a", WEFT_ON_FIXED_UPDATE);
    ASSERT_OK(weft_clock_set_fixed(world, 0.25F, 8));
    ASSERT_OK(weft_profile_start(world, NULL));
    ASSERT_OK(weft_progress(world, 0.75F));
    ASSERT_OK(weft_progress(world, 0.125F));
    ASSERT_TRUE(stats_of(system).entities == 30 && stats_of(system).runs == 3);
}

static void ignore(weft_world *world, weft_entity entity, void *context) {
    (void)world;
    (void)entity;
    (void)context;
}

WORLD_TEST(stats, count_events_and_the_entities_of_a_world_system) {
    spawn_numbered(world, NULL, 300);
    weft_system reader = add_teller("a", (weft_system_desc){.batch = work, .terms = WEFT_TERMS(WEFT_EVENT(Rare))});
    weft_system each = add_teller("b", (weft_system_desc){.each = ignore, .terms = WEFT_TERMS(WEFT_READ(Position))});
    ASSERT_OK(WEFT_EMIT(world, Rare, 1));
    ASSERT_OK(WEFT_EMIT(world, Rare, 2));
    ASSERT_OK(weft_profile_start(world, NULL));
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_TRUE(stats_of(reader).entities == 2 && stats_of(each).entities == 300);
}

static void tell_begin(const char *name, uint32_t worker, void *context) {
    ASSERT_TRUE(worker == 0 && context == &fixture);
    tell("(%s ", name);
}

static void tell_end(const char *name, uint32_t worker, void *context) {
    ASSERT_TRUE(worker == 0 && context == &fixture);
    tell(" %s)", name);
}

WORLD_TEST(profiler, is_called_around_each_phase_with_systems_and_each_system_until_it_stops) {
    add_teller("a", (weft_system_desc){.context = "1"});
    add_teller("b", (weft_system_desc){.context = "2", .phase = WEFT_ON_RENDER});
    ASSERT_OK(weft_profile_start(world, &(weft_profile_desc){.begin = tell_begin, tell_end, &fixture}));
    ASSERT_FRAME(1, "(OnUpdate (a 1 a) OnUpdate)(OnRender (b 2 b) OnRender)");
    ASSERT_OK(weft_profile_stop(world));
    ASSERT_FRAME(1, "12");
}

typedef struct zone_stack {
    const char *names[8];
    size_t depth;
    size_t zones;
    bool broken;
} zone_stack;

static zone_stack stacks[WORKERS];
static rendezvous meeting;

static void push_zone(const char *name, uint32_t worker, void *context) {
    (void)context;
    zone_stack *stack = &stacks[worker];
    stack->names[stack->depth++ % COUNT_OF(stack->names)] = name;
    stack->zones++;
}

static void pop_zone(const char *name, uint32_t worker, void *context) {
    (void)context;
    zone_stack *stack = &stacks[worker];
    stack->broken |= stack->depth == 0 || strcmp(stack->names[--stack->depth % COUNT_OF(stack->names)], name) != 0;
}

static void expect_own_zone(const weft_step *step, const weft_batch *batch) {
    zone_stack *stack = &stacks[step->worker];
    rendezvous_join(&meeting, step->worker);
    stack->broken |= stack->depth == 0 || strcmp(stack->names[stack->depth - 1], step->context) != 0;
    (void)WEFT_DEFER_ADD(step->commands, batch->entities[0], Enemy);
}

static void expect_flush_zone(weft_world *world, const weft_notice *notice) {
    (void)world;
    (void)notice;
    stacks[0].broken |= stacks[0].depth != 2;
    tell("+");
}

WORLD_TEST(profiler, zones_nest_on_each_worker_around_fused_systems_and_the_flush) {
    const weft_system_desc desc = {.batch = expect_own_zone, .terms = WEFT_TERMS(WEFT_WRITE(Position))};
    ASSERT_OK(WEFT_SPAWN_MANY(world, 8 * WEFT_PAGE_ROWS, NULL, Position));
    use_threads(world, WORKERS);
    add_teller("a", desc);
    add_teller("b", desc);
    ASSERT_MADE(WEFT_OBSERVE(world, WEFT_ON_ADD, expect_flush_zone, NULL, Enemy));
    ASSERT_OK(weft_profile_start(world, &(weft_profile_desc){.begin = push_zone, .end = pop_zone}));
    ASSERT_FRAME(1, "++++++++");
    ASSERT_TRUE(rendezvous_met(&meeting) && stacks[1].zones + stacks[2].zones > 0);
    for (size_t i = 0; i < WORKERS; i++) {
        ASSERT_TRUE(!stacks[i].broken && stacks[i].depth == 0);
    }
}

static char text[1 << 18];

// The context is how many bytes it takes in all, or NULL for no limit.
static bool write_text(const void *bytes, size_t size, void *context) {
    size_t length = strlen(text);
    ASSERT_REFUSED(weft_create(fixture.world).id, WEFT_ERROR_BUSY);
    ASSERT_TRUE(length + size < sizeof text && !memchr(bytes, 0, size));
    memcpy(text + length, bytes, size);
    text[length + size] = '\0';
    return !context || length + size <= *(size_t *)context;
}

static weft_destination fresh_writer(size_t *limit) {
    text[0] = '\0';
    return (weft_destination){.writer = {write_text, limit}};
}

static size_t occurrences(const char *word) {
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, word)); at++) {
        count++;
    }
    return count;
}

Test(json_check, tells_valid_from_invalid) {
    static const char *const invalid[] = {"", "[1,]", "{\"a\"}", "[1] 2", "\"\n\"", "\"\\x\"", "[1,5.]", "01", "[nan]"};
    ASSERT_TRUE(json_is_valid(" {\"a\": [1, -0.5e+3, true, null, {}], \"\\u00e9\\\"\": []}\n"));
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        ASSERT_TRUE(!json_is_valid(invalid[i]));
    }
}

WORLD_TEST(trace, is_json_with_the_zones_of_every_frame_whatever_their_names) {
    spawn_numbered(world, NULL, COUNT);
    use_threads(world, WORKERS);
    add_writer("quote\" slash\\ line\n bell\a \xc3\xa9", WEFT_ON_UPDATE);
    add_writer("draw", WEFT_ON_RENDER);
    ASSERT_OK(weft_progress(world, 1));
    ASSERT_OK(weft_trace_begin(world));
    for (size_t i = 0; i < 3; i++) {
        ASSERT_OK(weft_progress(world, 1));
    }
    ASSERT_OK(weft_trace_end(world, fresh_writer(NULL)));
    ASSERT_TRUE(json_is_valid(text) && occurrences("\"ph\"") >= 12 && occurrences("\"ts\"") >= 12);
    ASSERT_TRUE(occurrences("quote\\\" slash\\\\ line") >= 3 && occurrences("\"draw\"") >= 3);
    ASSERT_TRUE(occurrences("\"OnRender\"") >= 3 && occurrences("PreUpdate") == 0);
}

WORLD_TEST(trace, is_kept_and_goes_on_if_the_writer_fails_and_starts_empty_the_next_time) {
    weft_system first = add_teller("first", (weft_system_desc){0});
    weft_system second = add_teller("second", (weft_system_desc){0});
    ASSERT_OK(weft_trace_begin(world));
    ASSERT_OK(weft_run_system(world, first, 1));
    ASSERT_FAILS(weft_trace_end(world, fresh_writer(&(size_t){20})), WEFT_ERROR_IO);
    ASSERT_OK(weft_run_system(world, second, 1));
    ASSERT_OK(weft_trace_end(world, fresh_writer(NULL)));
    ASSERT_TRUE(json_is_valid(text) && occurrences("\"first\"") && occurrences("\"second\""));
    ASSERT_OK(weft_trace_begin(world));
    ASSERT_OK(weft_trace_end(world, fresh_writer(NULL)));
    ASSERT_TRUE(json_is_valid(text) && !occurrences("first"));
}

WORLD_TEST(trace, names_a_system_that_has_since_been_replaced_and_may_be_left_open) {
    weft_system system = add_teller("first", (weft_system_desc){0});
    ASSERT_OK(weft_trace_begin(world));
    ASSERT_FRAME(1, "first");
    ASSERT_OK(weft_system_remove(world, system));
    add_teller("first", (weft_system_desc){0});
    ASSERT_OK(weft_trace_end(world, fresh_writer(NULL)));
    ASSERT_TRUE(occurrences("\"first\"") > 0);
    ASSERT_OK(weft_trace_begin(world));
    ASSERT_FRAME(1, "first");
}

// Whether the edge that gives this reason is dashed. Exactly one must give it.
static bool edge_is_dashed(const char *reason) {
    size_t found = 0;
    bool dashed = false;
    for (const char *edge = text; (edge = strstr(edge, "->")); edge++) {
        const char *end = edge + strcspn(edge, "\n");
        const char *label = strstr(edge, reason);
        const char *style = strstr(edge, "dashed");
        if (label && label < end) {
            found++;
            dashed = style && style < end;
        }
    }
    ASSERT_EQUAL(found, 1);
    return dashed;
}

WORLD_TEST(graph, has_a_cluster_for_each_phase_and_the_reason_on_each_edge) {
    add_teller("steer", (weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Velocity))});
    add_teller("move", (weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Position), WEFT_READ(Velocity))});
    add_teller("aim", (weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Target), WEFT_LOOKUP(Position))});
    add_teller("draw", (weft_system_desc){.phase = WEFT_ON_RENDER});
    ASSERT_OK(weft_system_remove(world, add_teller("gone", (weft_system_desc){0})));
    ASSERT_OK(weft_schedule_write_dot(world, fresh_writer(NULL)));
    ASSERT_TRUE(strncmp(text, "digraph", 7) == 0 && occurrences("{") == occurrences("}"));
    ASSERT_TRUE(occurrences("subgraph") >= 2 && occurrences("OnUpdate") && occurrences("OnRender"));
    ASSERT_TRUE(occurrences("steer") && occurrences("aim") && occurrences("draw") && !occurrences("gone"));
    ASSERT_TRUE(edge_is_dashed("Velocity") && !edge_is_dashed("Position"));
}

WORLD_TEST(graph, joins_independent_systems_only_if_they_are_ordered) {
    const weft_system_desc reader = {.terms = WEFT_TERMS(WEFT_READ(Position))};
    weft_system first = add_teller("say \"a\"", reader);
    weft_system second = add_teller("b", reader);
    ASSERT_OK(weft_schedule_write_dot(world, fresh_writer(NULL)));
    ASSERT_TRUE(occurrences("->") == 0 && occurrences("say \\\"a\\\"") > 0);
    ASSERT_OK(weft_system_order(world, second, first));
    ASSERT_OK(weft_schedule_write_dot(world, fresh_writer(NULL)));
    ASSERT_TRUE(occurrences("->") == 1 && !edge_is_dashed("label"));
    ASSERT_FAILS(weft_schedule_write_dot(world, fresh_writer(&(size_t){20})), WEFT_ERROR_IO);
}

WORLD_TEST(graph, is_well_formed_dot_with_every_name_in_quotes) {
    add_teller("steer", (weft_system_desc){.terms = WEFT_TERMS(WEFT_WRITE(Velocity))});
    add_teller("move", (weft_system_desc){.terms = WEFT_TERMS(WEFT_READ(Velocity))});
    add_teller("draw", (weft_system_desc){.phase = WEFT_ON_RENDER});
    ASSERT_OK(weft_schedule_write_dot(world, fresh_writer(NULL)));
    cr_assert_str_eq(text,
                     "digraph schedule {\n"
                     "  compound=true;\n"
                     "  subgraph cluster_4 {\n"
                     "    label=\"OnUpdate\";\n"
                     "    \"steer\" [shape=box];\n"
                     "    \"move\" [shape=box];\n"
                     "    \"steer\" -> \"move\" [label=\"write to Velocity\", style=dashed];\n"
                     "  }\n"
                     "  subgraph cluster_6 {\n"
                     "    label=\"OnRender\";\n"
                     "    \"draw\" [shape=box];\n"
                     "  }\n"
                     "  \"move\" -> \"draw\" [label=\"next phase\", style=bold, ltail=cluster_4, lhead=cluster_6];\n"
                     "}\n");
}
