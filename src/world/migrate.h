// Replacing the layout of a type under its live values.
#ifndef WEFT_SRC_WORLD_MIGRATE_H
#define WEFT_SRC_WORLD_MIGRATE_H

#include "reflect/convert.h"
#include "reflect/replace.h"
#include "world/queue.h"

// From now on, registering the name of a `foreign` type migrates it. A program that never calls this links no
// migration.
void weft_world_expect_foreign(weft_world *world);

// A migration that can be taken back, with the values that it replaced: those of entities, and then the events.
typedef struct wf_migration_step {
    wf_type *old;
    wf_conversion plan;
    char *values;
    weft_entity *owners; // Null for the singleton and the events.
    size_t count, capacity, event_count;
    uint64_t first_event;
    struct wf_migration_step *next; // The one before.
} wf_migration_step;

// While a pass is open, registering a type migrates it, unless that has been done in this pass already.
typedef struct wf_migration_pass {
    const weft_conversion_desc *desc;
    uint32_t type_count, retired_count; // When it began.
    struct wf_migration_pass *outer;
    // For the reload of a plugin. Only the types of modules that have gone are due. Every migration, in an inner pass
    // too, becomes a step, and may happen inside a recording. Values with hooks are copied even if their layout stays,
    // so that the code which made a value also destroys it.
    bool reloads;
    wf_migration_step *steps;
} wf_migration_pass;

void weft_migration_pass_begin(weft_world *world, wf_migration_pass *pass, const weft_conversion_desc *desc);
void weft_migration_pass_end(weft_world *world, wf_migration_pass *pass);

// weft_component_migrate for a type that has been found. The new one is marked `foreign` if asked.
weft_component weft_type_migrate(weft_world *world, const wf_type *old, const weft_component_desc *type,
                                 const weft_conversion_desc *desc, bool foreign);

// The world is locked. Commits the replacement unless it fails.
weft_status weft_migration_replace(weft_world *world, wf_replacement *replacement, const weft_conversion_desc *desc,
                                   wf_error *error);

// migrate_back.c

// With room for `count` values. NULL if memory ran out. The world is locked for both calls.
wf_migration_step *weft_migration_step_create(weft_world *world, wf_type *old, size_t count);
void weft_migration_step_free(weft_world *world, wf_migration_step *step);

// Frees the steps of a pass that is still open, after taking them back if asked, which alone can fail.
weft_status weft_migration_pass_settle(weft_world *world, wf_migration_pass *pass, bool back, wf_error *error);

// A `finish` callback that is content with whatever converts by itself.
bool weft_migration_accept(void *to, const void *from, void *context);

// migrate_values.c

// The values of a column and its events in the new layout, beside the old ones. The world is locked for both calls.
typedef struct wf_staged_values {
    weft_world *world;
    wf_column *column;
    const wf_conversion *plan;
    wf_column fresh; // Only its type, size and freelists are used.
    void **cells;    // The `values` of each open cell, in the order of the pages.
    wf_queue events;
    uint64_t built;          // In that order, and then the events.
    wf_migration_step *step; // NULL, or takes the old values in the place of their release.
} wf_staged_values;

// After a failure nothing is left. WEFT_ERROR_CONFLICT if a link would change its target.
weft_status weft_values_stage(wf_staged_values *staged, weft_world *world, wf_column *column,
                              const wf_conversion *plan);

// Exchanges the two sets of values. The column must be given its new type before anything looks at it.
void weft_values_swap(wf_staged_values *staged);

// Destroys the set that is not in the column.
void weft_values_discard(wf_staged_values *staged);

#endif
