// Seeing what the scheduler does: times, profiler callbacks, traces and the graph of the schedule.
//
// While anything here is measuring, neighbouring systems take turns on runs of pages instead of on single pages.
#ifndef WEFT_PROFILE_H
#define WEFT_PROFILE_H

#include <weft/stream.h>
#include <weft/system.h>

WEFT_BEGIN_DECLS_

/// Called on the thread that does the work, so perhaps on several at once. `name` lasts as long as the system or phase.
/// It must not use the world.
typedef void (*weft_zone_fn)(const char *name, uint32_t worker, void *context);

typedef struct weft_profile_desc {
    /// Optional, both or neither: called around each phase that has systems, each flush of commands, and each stretch
    /// of a system's work. They nest properly on each worker.
    weft_zone_fn begin, end;
    void *context;
    void *reserved[6];
} weft_profile_desc;

/// Starts collecting weft_system_stats. `desc` may be NULL. These calls are refused inside a system or callback.
WEFT_API weft_status weft_profile_start(weft_world *world, const weft_profile_desc *desc);
WEFT_API weft_status weft_profile_stop(weft_world *world);

typedef struct weft_system_stats {
    /// For the last frame in which the system ran (or the last phase or run by itself), over all its fixed steps.
    double seconds;    ///< Summed over the workers.
    uint64_t entities; ///< The entities or events that it was given.
    /// Since weft_profile_start.
    double total_seconds;
    uint64_t runs;
    uint64_t reserved[6];
} weft_system_stats;

WEFT_API weft_status weft_system_get_stats(const weft_world *world, weft_system system, weft_system_stats *stats);

/// Records the same zones, in memory that grows, until weft_trace_end writes them as JSON for chrome://tracing or
/// Perfetto. If writing fails, the trace is kept and recording goes on. If memory ran out meanwhile,
/// what there is gets written, and the status says so.
WEFT_API weft_status weft_trace_begin(weft_world *world);
WEFT_API weft_status weft_trace_end(weft_world *world, weft_destination to);

/// Writes the schedule in Graphviz's language: a cluster for each phase, and an edge with its reason wherever one
/// system must follow another. A dashed edge holds page by page, so the two can be fused.
WEFT_API weft_status weft_schedule_write_dot(weft_world *world, weft_destination to);

WEFT_END_DECLS_

#endif
