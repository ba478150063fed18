// Replacing the layout of a type under its live values.
#ifndef WEFT_SRC_WORLD_MIGRATE_H
#define WEFT_SRC_WORLD_MIGRATE_H

#include "reflect/convert.h"
#include "world/queue.h"

// From now on, registering the name of a `foreign` type migrates it. A program that never calls this links no
// migration.
void weft_world_expect_foreign(weft_world *world);

// While a pass is open, registering a type migrates it, unless that has been done in this pass already.
typedef struct wf_migration_pass {
    const weft_conversion_desc *desc;
    uint32_t type_count, retired_count; // When it began.
    struct wf_migration_pass *outer;
} wf_migration_pass;

void weft_migration_pass_begin(weft_world *world, wf_migration_pass *pass, const weft_conversion_desc *desc);
void weft_migration_pass_end(weft_world *world, wf_migration_pass *pass);

// The values of a column and its events in the new layout, beside the old ones. The world is locked for both calls.
typedef struct wf_staged_values {
    weft_world *world;
    wf_column *column;
    const wf_conversion *plan;
    wf_column fresh; // Only its type, size and freelists are used.
    void **cells;    // The `values` of each open cell, in the order of the pages.
    wf_queue events;
    uint64_t built; // In that order, and then the events.
} wf_staged_values;

// After a failure nothing is left. WEFT_ERROR_CONFLICT if a link would change its target.
weft_status weft_values_stage(wf_staged_values *staged, weft_world *world, wf_column *column,
                              const wf_conversion *plan);

// Exchanges the two sets of values. The column must be given its new type before anything looks at it.
void weft_values_swap(wf_staged_values *staged);

// Destroys the set that is not in the column.
void weft_values_discard(wf_staged_values *staged);

#endif
