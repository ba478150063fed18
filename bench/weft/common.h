// What all of Weft's cases share.
#ifndef BENCH_WEFT_COMMON_H
#define BENCH_WEFT_COMMON_H

#include "harness/case.h"
#include "harness/support.h"

#include <stdio.h>
#include <weft/weft.h>

typedef bench_vec3 Position;
typedef bench_vec3 Velocity;
WEFT_REFLECT(Position, x, y, z);
WEFT_REFLECT(Velocity, x, y, z);

/// The result of a system that adds up what it reads.
typedef struct Sum {
    uint64_t value;
} Sum;
WEFT_REFLECT(Sum, value);

static inline void fail_on_error(weft_log_level level, const char *file, int line, const char *message, void *context) {
    (void)file;
    (void)line;
    (void)context;
    if (level == WEFT_LOG_ERROR) {
        bench_fail("Weft failed: %s", message);
    }
}

/// Returns a world in which any error ends the program, so that no case has to check a status.
static inline weft_world *create_strict_world(void) {
    weft_world *world = weft_world_create(&(weft_world_desc){.log = fail_on_error});
    if (!world) {
        bench_fail("Weft cannot create a world");
    }
    return world;
}

/// Registers a component with no fields, or a tag if `size` is zero.
static inline weft_component register_numbered(weft_world *world, int number, size_t size) {
    char name[32];
    snprintf(name, sizeof name, "Type%d", number);
    weft_component_desc desc = {.name = name, .size = size, .alignment = size > 0 ? _Alignof(uint32_t) : 0};
    return weft_component_register(world, &desc);
}

/// Runs a system that has a WEFT_REDUCE(Sum) term.
static inline uint64_t run_and_sum(weft_world *world, weft_system system) {
    weft_run_system(world, system, 0);
    return WEFT_SINGLETON_GET(world, Sum)->value;
}

#endif
