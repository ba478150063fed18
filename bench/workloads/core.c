#include "workloads/core.h"

#include "workloads/world.h"

enum { MOVES_PER_FRAME = 3 };

// Worlds

static void open_for_movers(bench_trial *trial) {
    bench_world_open(trial, (bench_plan){.common = BENCH_MOVER});
}

static void create(bench_trial *trial) {
    trial->store->create(bench_world_of(trial), 0, trial->inputs->entities);
}

// Structural changes

static void spawn(bench_trial *trial) {
    trial->store->spawn(bench_world_of(trial));
}

static void destroy(bench_trial *trial) {
    trial->store->destroy(bench_world_of(trial), trial->inputs->ascending);
}

static void build_for_toggle(bench_trial *trial) {
    bench_world_build_wide(trial, false);
}

static void build_movers_for_toggle(bench_trial *trial) {
    bench_world_open(trial, (bench_plan){.common = BENCH_MOVER, .components = BENCH_BIT(BENCH_TOGGLED)});
    trial->store->spawn(bench_world_of(trial));
}

static void add_toggled(bench_trial *trial) {
    trial->store->add_toggled(bench_world_of(trial), trial->inputs->ascending);
}

static void toggle(bench_trial *trial) {
    add_toggled(trial);
    trial->store->remove_toggled(bench_world_of(trial), trial->inputs->ascending);
}

static uint64_t toggle_checksum(bench_trial *trial) {
    return bench_world_toggle_checksum(trial, add_toggled);
}

const bench_steps bench_create = {open_for_movers, create, bench_world_checksum, bench_world_close};
const bench_steps bench_spawn = {open_for_movers, spawn, bench_world_checksum, bench_world_close};
const bench_steps bench_destroy = {bench_world_build_movers, destroy, bench_world_checksum, bench_world_close};
const bench_steps bench_toggle = {build_for_toggle, toggle, toggle_checksum, bench_world_close};
const bench_steps bench_toggle_movers = {build_movers_for_toggle, toggle, toggle_checksum, bench_world_close};

// Look-ups

// The handles are shuffled beforehand, so that the only random accesses on the clock are the library's.
static void build_shuffled(bench_trial *trial) {
    bench_world_build_movers(trial);
    size_t size = trial->store->handle_size;
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        const char *handle = (const char *)trial->handles + trial->inputs->shuffled.items[i] * size;
        memcpy((char *)trial->spare_handles + i * size, handle, size);
    }
}

static void get(bench_trial *trial) {
    trial->sum += trial->store->get(bench_world_of(trial), trial->spare_handles, trial->inputs->entities);
}

static void get_many(bench_trial *trial) {
    trial->sum += trial->store->get_many(bench_world_of(trial), trial->spare_handles, trial->inputs->entities);
}

const bench_steps bench_get = {build_shuffled, get, bench_world_checksum, bench_world_close};
const bench_steps bench_get_many = {build_shuffled, get_many, bench_world_checksum, bench_world_close};

// Iteration

static void build_kinds(bench_trial *trial) {
    static const bench_set kinds[] = {
        BENCH_MOVER,
        BENCH_MOVER | BENCH_BIT(BENCH_FIRST_EXTRA),
        BENCH_BIT(BENCH_POSITION),
        BENCH_BIT(BENCH_POSITION) | BENCH_BIT(BENCH_FIRST_EXTRA + 1),
    };
    bench_world_open(trial, (bench_plan){.common = BENCH_BIT(BENCH_POSITION), .components = kinds[1] | kinds[3]});
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        trial->store->spawn_one(bench_world_of(trial), i, kinds[trial->inputs->traits[i].kind]);
    }
}

static void build_scattered(bench_trial *trial) {
    bench_world_open(trial, (bench_plan){.common = BENCH_BIT(BENCH_POSITION)});
    bench_world_fill(trial, BENCH_BIT(BENCH_POSITION));
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        if (trial->inputs->traits[i].gains_velocity) {
            trial->store->add_one(bench_world_of(trial), i, BENCH_VELOCITY);
        }
    }
}

static void build_compacted(bench_trial *trial) {
    build_scattered(trial);
    if (trial->store->compact) {
        trial->store->compact(bench_world_of(trial));
    }
}

static void build_signatures(bench_trial *trial) {
    bench_world_open(trial, (bench_plan){.common = BENCH_MOVER, .components = BENCH_TAGS});
    bench_world_fill(trial, BENCH_MOVER);
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        for (int tag = BENCH_FIRST_TAG; tag < BENCH_COMPONENT_COUNT; tag++) {
            if (bench_set_has(trial->inputs->traits[i].tags, tag)) {
                trial->store->add_one(bench_world_of(trial), i, tag);
            }
        }
    }
}

static void move(bench_trial *trial) {
    trial->store->move(bench_world_of(trial), BENCH_DT);
}

const bench_steps bench_dense = {bench_world_build_movers, move, bench_world_checksum, bench_world_close};
const bench_steps bench_kinds = {build_kinds, move, bench_world_checksum, bench_world_close};
const bench_steps bench_scattered = {build_scattered, move, bench_world_checksum, bench_world_close};
const bench_steps bench_compacted = {build_compacted, move, bench_world_checksum, bench_world_close};
const bench_steps bench_signatures = {build_signatures, move, bench_world_checksum, bench_world_close};

// Whole frames

static void play_frames(bench_trial *trial, size_t first, size_t count) {
    const bench_store *store = trial->store;
    void *world = bench_world_of(trial);
    for (size_t number = first; number < first + count; number++) {
        const bench_frame *frame = &trial->inputs->frames[number];
        store->add_toggled(world, frame->gains);
        store->remove_toggled(world, frame->losses);
        store->destroy(world, frame->respawns);
        store->spawn_wide(world, frame->respawns);
        for (int pass = 0; pass < MOVES_PER_FRAME; pass++) {
            move(trial);
        }
        trial->sum += store->sum_toggled(world);
    }
}

static void warm_up_frames(bench_trial *trial) {
    bench_world_build_wide(trial, true);
    play_frames(trial, 0, BENCH_WARM_UP_FRAMES);
}

static void play_timed_frames(bench_trial *trial) {
    play_frames(trial, BENCH_WARM_UP_FRAMES, BENCH_TIMED_FRAMES);
}

const bench_steps bench_frames = {warm_up_frames, play_timed_frames, bench_world_checksum, bench_world_close};

// Memory

static void shrink(bench_trial *trial) {
    if (trial->store->shrink) {
        trial->store->shrink(bench_world_of(trial));
    }
}

static void build_lean_movers(bench_trial *trial) {
    bench_world_open(trial, (bench_plan){.common = BENCH_MOVER, .is_lean = true});
    create(trial);
    shrink(trial);
}

static void build_lean_rare(bench_trial *trial) {
    bench_plan plan = {.common = BENCH_BIT(BENCH_POSITION), .components = BENCH_BIT(BENCH_RARE), .is_lean = true};
    bench_world_open(trial, plan);
    bench_world_fill(trial, plan.common);
    for (size_t i = 0; i < trial->inputs->entities; i++) {
        if (trial->inputs->traits[i].is_rare) {
            trial->store->add_one(bench_world_of(trial), i, BENCH_RARE);
        }
    }
    shrink(trial);
}

const bench_steps bench_memory_dense = {NULL, build_lean_movers, bench_world_checksum, bench_world_close};
const bench_steps bench_memory_rare = {NULL, build_lean_rare, bench_world_checksum, bench_world_close};

// Stalls

static void open_unreserved(bench_trial *trial) {
    bench_world_open(trial, (bench_plan){.components = BENCH_BIT(BENCH_TOGGLED), .reserves_nothing = true});
}

static void grow_unreserved(bench_trial *trial) {
    open_unreserved(trial);
    create(trial);
}

static void create_block(bench_trial *trial) {
    const size_t first = trial->block.items[0];
    trial->store->create(bench_world_of(trial), first, first + trial->block.count);
}

static void add_to_block(bench_trial *trial) {
    trial->store->add_toggled(bench_world_of(trial), trial->block);
}

static void destroy_block(bench_trial *trial) {
    trial->store->destroy(bench_world_of(trial), trial->block);
}

const bench_steps bench_stall_create = {open_unreserved, create_block, bench_world_checksum, bench_world_close};
const bench_steps bench_stall_add = {grow_unreserved, add_to_block, bench_world_checksum, bench_world_close};
const bench_steps bench_stall_destroy = {grow_unreserved, destroy_block, bench_world_checksum, bench_world_close};
