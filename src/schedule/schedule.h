// The systems, phases, clock, threads and modules of a world. A world that never uses one of them has no schedule.
#ifndef WEFT_SRC_SCHEDULE_SCHEDULE_H
#define WEFT_SRC_SCHEDULE_SCHEDULE_H

#include "world/commands.h"

// A stage is a run of systems that need no barrier between them. These bound the stack that a worker needs for one.
#define STAGE_SYSTEMS 16
#define STAGE_TERMS 128

// What a system touches, as bitmasks over the components.
typedef enum wf_mask_role {
    MASK_TOUCHES, // Read or written on its own entity.
    MASK_WRITES,
    MASK_TRACKS,
    MASK_LOOKUPS,
    MASK_SINGLETONS, // Read or written.
    MASK_SINGLETON_WRITES,
    MASK_ROLES
} wf_mask_role;

// The part of a system that adding one of the same name replaces.
typedef struct wf_body {
    weft_system_desc desc; // With the world's copy of the terms.
    wf_query *query;
    wf_bitset masks[MASK_ROLES];
    bool whole;   // It cannot be split across pages.
    bool flushes; // Commands are applied before it.
    uint8_t reduce_count, reduce_terms[WEFT_MAX_TERMS];
    uint32_t reduce_offsets[WEFT_MAX_TERMS];
    char *partials; // For each page: a flag, then a partial result for each reduce term, at those offsets.
    size_t partial_size, partial_alignment, partial_count;
} wf_body;

typedef struct wf_system {
    wf_body body;
    uint64_t module;
    uint64_t added_in; // The run of a phase during which it was added.
    bool removed;
    bool retired;  // With its module, so it cannot be restored.
    bool outdated; // It was built for a layout that has been replaced, so neither can this one.
    bool muted;
    bool started;       // It has had its one run in OnStart.
    uint32_t countdown; // Runs of its phase to skip.
    double timer;       // Towards its interval.
    double waited;      // Since it last ran.

    // From the plan.
    uint32_t group; // Systems of a stage with the same number take turns on each page.

    // If it starts a stage: what the stage took when it was last timed.
    uint64_t stage_nanoseconds;
    size_t entities_when_timed;
    uint32_t runs_since_timed;

    // For walks over the order.
    uint32_t visit, walked_from, next_edge;

    weft_system_stats stats;
    uint64_t stats_epoch;
    char name[WEFT_MAX_NAME + 1];
} wf_system;

// A system's place in the plan. It is small, so that a frame passes over idle systems without touching them.
typedef struct wf_turn {
    wf_system *system;
    const uint32_t *needs; // While this is 0 there is nothing to do. It may be the cell count of a required component.
    uint32_t stage;        // The first turn of its stage.
} wf_turn;

// `first` runs before `second`. All three are indexes of systems.
typedef struct wf_edge {
    uint32_t first, second;
    uint32_t owner; // Whose description asked for it; or UINT32_MAX less the module that did, if any.
} wf_edge;

typedef struct wf_phase {
    weft_phase handle;
    weft_phase anchor; // The phase that it was put after.
    char *name;        // NULL for a built-in one.
    uint64_t module;
    bool fixed, runs_paused;
    bool reduces;          // Some system in its plan does.
    uint32_t first, count; // Its systems in the plan.
} wf_phase;

typedef struct wf_zone {
    const char *name;
    uint64_t begin, end;
} wf_zone;

typedef struct wf_worker {
    _Alignas(CACHE_LINE) weft_commands *commands;
    uint64_t busy; // Nanoseconds in the current stage.
    uint64_t nanoseconds[STAGE_SYSTEMS], entities[STAGE_SYSTEMS];
    wf_zone *zones;
    uint32_t zone_count, zone_capacity;
    bool zones_lost;
} wf_worker;

struct wf_runner;
struct wf_stage;
struct wf_task_job;
struct wf_usage;

typedef struct wf_crew {
    weft_threads_desc desc;
    wf_worker *workers;
    weft_commands **buffers; // The workers' own, as the array that a flush takes.
    struct wf_pool *pool;
    size_t stocked_chunks;
    // Set by weft_threads_set, so that a linker can drop them from a program with one thread.
    void (*share)(const struct wf_stage *stage, uint32_t members); // NULL for one worker.
    void (*prepare)(weft_world *world, struct wf_crew *crew, const struct wf_usage *used);
    void (*stop_pool)(wf_heap *heap, struct wf_pool *pool);
} wf_crew;

typedef struct wf_schedule {
    wf_system **systems; // In order of registration. A handle is an index plus one.
    uint32_t system_count, system_capacity;
    wf_edge *edges;
    uint32_t edge_count, edge_capacity;
    wf_phase *phases; // In the order in which they run.
    uint32_t phase_count, phase_capacity;

    wf_turn *plan; // The systems that are not removed, by phase and in order.
    uint32_t plan_capacity;
    bool plan_is_stale;
    uint32_t visit;

    weft_clock clock;
    bool step_once;

    wf_crew crew;
    struct wf_task *tasks;
    uint32_t task_capacity;

    struct wf_module **modules; // NULL where one has been removed. A handle is an index plus one.
    uint32_t module_count, module_capacity;
    uint64_t module_serial;
    void (*end_modules)(weft_world *world); // Set by the first import, so that a linker can drop it if there is none.
    // Optional: sees each new module before its setup, and may give it an id that has become free.
    void (*adopt_module)(weft_world *world, struct wf_module *module);

    weft_profile_desc profile;
    bool profiling, tracing, checking;
    uint64_t trace_start;
    // Set by the first profile or trace, so that a linker can drop them if there is none.
    uint64_t (*begin_zone)(weft_world *world, const char *name, uint32_t worker);
    uint64_t (*end_zone)(weft_world *world, const char *name, uint32_t worker, uint64_t begin);
    void (*add_stats)(const struct wf_schedule *schedule, wf_system *system, uint64_t nanoseconds, uint64_t entities);
    void (*collect_stats)(const struct wf_stage *stage, uint32_t member); // From the workers.

    // For the linker too: the first is set by checking mode, and the others with a system that is not plain.
    weft_status (*run_audit)(struct wf_stage *stage);
    void (*run_tiers)(const struct wf_task_job *job, struct wf_runner *run);
    bool (*reserve_partials)(weft_world *world, wf_body *body);
    void (*start_partials)(const wf_body *body, weft_batch *batch, uint32_t page);
    void (*combine_partials)(weft_world *world, const wf_body *body);

    bool running;
    uint64_t epoch; // Counts the host's calls to run something.
    uint64_t phase_runs;
    const wf_system *current; // While the user's code may call back into the world on its behalf.
    const weft_step *world_step;
} wf_schedule;

// Checks that the world may change, and makes its schedule if need be. NULL, with the error recorded, if not.
wf_schedule *weft_schedule_open(weft_world *world, weft_status *status, const char *call);

// The same, and refuses inside a system or callback.
wf_schedule *weft_schedule_open_at_rest(weft_world *world, weft_status *status, const char *call);

static inline weft_status first_failure(weft_status earlier, weft_status later) {
    return earlier != WEFT_OK ? earlier : later;
}

// Systems

// NULL for a stale handle.
wf_system *weft_system_resolve(const weft_world *world, weft_system system);

// Also records the error, or one for a locked world.
weft_status weft_check_system(weft_world *world, weft_system handle, wf_system **system, const char *call);
void weft_system_take_out(weft_world *world, wf_system *system);
// Frees the newest systems, down to `count`, as far as they went with their modules and no frame is running.
void weft_systems_forget(weft_world *world, uint32_t count);
// Takes out the systems that reach the values of a column whose layout has changed.
void weft_systems_outdate(weft_world *world, const wf_column *column);
// Releases their contexts, while the schedule is still whole.
void weft_systems_release(weft_world *world);
void weft_systems_trim(weft_world *world);
void weft_systems_free(weft_world *world);

// Phases

#define BUILT_IN_PHASES 6

bool weft_phases_init(weft_world *world, wf_schedule *schedule);
void weft_phases_free(weft_world *world, wf_schedule *schedule);

// NULL for a stale handle.
wf_phase *weft_phase_resolve(const wf_schedule *schedule, weft_phase phase);

// The clock

// What one frame is to do.
typedef struct wf_tick {
    weft_step frame, fixed; // `fixed` is for the first of the fixed steps.
    uint32_t fixed_steps;
    bool paused;
} wf_tick;

weft_clock weft_clock_defaults(void);

// Takes the time and the counts of another clock, and keeps the settings.
void weft_clock_set_time(weft_clock *clock, const weft_clock *other);

wf_tick weft_clock_tick(weft_world *world, float dt, bool has_fixed_systems);

// Workers

bool weft_crew_init(weft_world *world, wf_crew *crew, uint32_t count);
void weft_crew_free(weft_world *world, wf_crew *crew);

// Applies the commands that the systems have recorded.
weft_status weft_crew_flush(weft_world *world);

#endif
