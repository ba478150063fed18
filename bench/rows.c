// The table of workloads: what each is measured in, against whom, and the ratio that Weft aims for.
#include "harness/case.h"
#include "workloads/core.h"

// Each in a world that can run `move` and has the row's shape. pico_ecs-bare, which has no system and so cannot visit
// its entities, and flecs-dont-fragment, which keeps all signatures in one table, are shown beside them.
#define FASTEST "flecs entt entt-group pico_ecs"

// Enough for some milliseconds of work, however cheap one entity is.
enum { CHANGES = 500000, READS = 2000000, MOVES = 16000000, UPDATES = 2000000, SMALL_WORLD = 1000 };

// In nanoseconds: a 160th of a frame at 60 Hz.
#define STALL_BUDGET 100000

const bench_row bench_rows[] = {
    {"create", BENCH_NS_PER_ENTITY, FASTEST, 1.3, .steps = &bench_create},
    {"spawn", BENCH_NS_PER_ENTITY, FASTEST, 1.5, .steps = &bench_spawn},
    {"destroy", BENCH_NS_PER_ENTITY, FASTEST, 1.8, .steps = &bench_destroy},
    {"toggle", BENCH_NS_PER_ENTITY, FASTEST, 2, .steps = &bench_toggle, .repeat_until = CHANGES},
    // pico_ecs cannot detect a stale handle, so it does less here than the others.
    {"get", BENCH_NS_PER_ENTITY, "flecs entt entt-group", 1.3, .steps = &bench_get, .repeat_until = READS},
    {"get-many", BENCH_NS_PER_ENTITY, FASTEST, 1, .steps = &bench_get_many, .repeat_until = READS},
    {"dense", BENCH_NS_PER_ENTITY, FASTEST, 0.95, .steps = &bench_dense, .repeat_until = MOVES},
    {"kinds", BENCH_NS_PER_ENTITY, FASTEST, 0.9, .steps = &bench_kinds, .repeat_until = MOVES},
    {"scattered", BENCH_NS_PER_ENTITY, "entt", 2.5, .steps = &bench_scattered, .repeat_until = MOVES},
    {"compacted", BENCH_NS_PER_ENTITY, FASTEST, 0.9, .steps = &bench_compacted, .repeat_until = MOVES},
    {"signatures", BENCH_NS_PER_ENTITY, FASTEST, 3, .steps = &bench_signatures, .repeat_until = MOVES},
    {"frame-calm", BENCH_NS_PER_FRAME, FASTEST, 1.25, .steps = &bench_frames, .churn = 0.001},
    {"frame-busy", BENCH_NS_PER_FRAME, FASTEST, 2, .steps = &bench_frames, .churn = 0.01},
    {"frame-storm", BENCH_NS_PER_FRAME, FASTEST, 3, .steps = &bench_frames, .churn = 0.05},
    {"allocator", BENCH_NS_PER_OPERATION, "malloc", 2, .repeat_until = CHANGES},
    {"field-access", BENCH_NS_PER_OPERATION, "flecs", 2, .repeat_until = READS},
    {"memory-dense", BENCH_BYTES, FASTEST, 1, .steps = &bench_memory_dense},
    {"memory-rare", BENCH_BYTES, FASTEST, 0.9, .steps = &bench_memory_rare},
    {"memory-kinds", BENCH_BYTES, "flecs", 1, .only_entities = 10000},

    {"idle-systems", BENCH_NS_PER_FRAME, "flecs", 3, .repeat_until = CHANGES / 4, .only_entities = SMALL_WORLD},
    {"commands", BENCH_NS_PER_ENTITY, "flecs", 5, .repeat_until = CHANGES},
    {"observers", BENCH_NS_PER_ENTITY, FASTEST, 1.5, .repeat_until = READS},
    {"changed", BENCH_NS_PER_FRAME, "weft-full-pass", 10, .churn = 0.001},
    {"parallel", BENCH_NS_PER_ENTITY, "plain-threads", 0.9, .repeat_until = UPDATES},
    {"seven-systems", BENCH_NS_PER_ENTITY, "plain-arrays", 1.15, .repeat_until = 3 * UPDATES, .only_entities = 1000000},
    {"small-threads", BENCH_NS_PER_ENTITY, "weft-one-thread", 0.95, .repeat_until = UPDATES,
     .only_entities = SMALL_WORLD},

    {"instantiate", BENCH_NS_PER_ENTITY, "flecs", .target = 2},
    {"propagate", BENCH_NS_PER_ENTITY, "flecs", 1, .repeat_until = UPDATES},
    {"propagate-churn", BENCH_NS_PER_FRAME, "flecs", .target = 1},
    {"reparent", BENCH_NS_PER_ENTITY, "flecs", .target = 3},
    {"many-targets", BENCH_NS_PER_ENTITY, "weft-no-links", 0.95, .repeat_until = MOVES},
    {"shared", BENCH_NS_PER_ENTITY, "flecs", 0.9, .repeat_until = MOVES},

    {"binary-load", BENCH_NS_PER_ENTITY, "memcpy", .target = 0.4},
    {"snapshot", BENCH_NS_PER_ENTITY, "memcpy", 0.7, .repeat_until = UPDATES},
    {"restore", BENCH_NS_PER_ENTITY, "memcpy", 0.7, .repeat_until = UPDATES},
    {"json-save", BENCH_NS_PER_ENTITY, "flecs", 3, .only_entities = 100000},
    {"json-load", BENCH_NS_PER_ENTITY, "flecs", 3, .only_entities = 100000},
    // The rival is ten frames of a tenth of the ships, so ten times the ships may cost twelve times as much.
    {"battle-scale", BENCH_NS_PER_FRAME, "weft-tenths", 10.0 / 12, .repeat_until = 1},
    {"battle-threads", BENCH_NS_PER_FRAME, "weft-one-thread", 1.6, .repeat_until = 1},
    {"battle-memory", BENCH_BYTES, "weft-10000-frames", 0.99, .only_entities = 100},

    // Each "entity" is a world.
    {"empty-world", BENCH_NS_PER_OPERATION, "flecs", 20, .repeat_until = 1, .only_entities = 200},
    {"reload", BENCH_NS_PER_ENTITY, "weft-create", 0.2, .only_entities = 100000},
    {"cpp-dense", BENCH_NS_PER_ENTITY, "weft-c", 0.95, .repeat_until = MOVES},
    {"cpp-get", BENCH_NS_PER_ENTITY, "weft-c", 0.95, .repeat_until = READS},

    {"scale-create", BENCH_NS_PER_ENTITY, "", 0.5, .steps = &bench_create, .scales = true},
    {"scale-destroy", BENCH_NS_PER_ENTITY, "", 0.5, .steps = &bench_destroy, .scales = true},
    {"scale-toggle", BENCH_NS_PER_ENTITY, "", 0.5, .steps = &bench_toggle_movers, .repeat_until = 1, .scales = true},
    {"scale-get", BENCH_NS_PER_ENTITY, "", 0.5, .steps = &bench_get, .repeat_until = READS, .scales = true},
    {"scale-dense", BENCH_NS_PER_ENTITY, "", 0.5, .steps = &bench_dense, .repeat_until = 2 * MOVES, .scales = true},
    {"scale-memory", BENCH_BYTES, "", 0.5, .steps = &bench_memory_dense, .scales = true},
    {"stall-create", BENCH_NS_AT_WORST, "", 1, .steps = &bench_stall_create, .budget = STALL_BUDGET},
    {"stall-add", BENCH_NS_AT_WORST, "", 1, .steps = &bench_stall_add, .budget = STALL_BUDGET},
    {"stall-link", BENCH_NS_AT_WORST, "", 1, .budget = STALL_BUDGET},
    {"stall-destroy", BENCH_NS_AT_WORST, "", 1, .steps = &bench_stall_destroy, .budget = STALL_BUDGET},
    {0},
};
