// The parts of the world that plain entities, components and systems never reach: edits, observers, change tracking,
// events, targets, borrowed values and parent-first order. The rest calls them only through this table, so that a
// linker can drop them.
//
// The table is empty until weft_world_expect_extras. Whatever can make it needed calls that first: a watch, an
// observer, a query other than that of a plain system, a type that requires others, the scene and a transaction.
#ifndef WEFT_SRC_WORLD_EXTRAS_H
#define WEFT_SRC_WORLD_EXTRAS_H

#include "store/placement.h"

struct wf_arena;
struct wf_descent;
struct wf_pass;
struct wf_query;
struct wf_queue;

// Each is the function of that name with `weft_` before it.
typedef struct wf_extras {
    weft_status (*ruled_put)(weft_world *world, wf_slot slot, wf_column *column, wf_source source, const void *from,
                             const char *call);
    weft_status (*ruled_erase)(weft_world *world, wf_slot slot, wf_column *column, const char *call);
    weft_status (*ruled_clear)(weft_world *world, wf_slot slot, const char *call);
    weft_status (*ruled_spawn)(weft_world *world, const wf_part *parts, size_t part_count, size_t count,
                               weft_entity *entities, const char *call);

    weft_status (*slot_add_watched)(weft_world *world, wf_slot slot, wf_column *column, wf_source source,
                                    const void *from);
    void (*slot_report_set)(weft_world *world, wf_slot slot, const wf_column *column);
    void (*slot_report_removal)(weft_world *world, wf_slot slot, const wf_column *column, const void *value);
    void (*notify_matchers)(weft_world *world, wf_slot slot, const wf_column *column, const void *removed_value);
    void (*observers_purge)(weft_world *world);
    void (*observers_free)(weft_world *world);

    bool (*query_subscribe)(weft_world *world, struct wf_query *query);
    void (*query_unsubscribe)(weft_world *world, struct wf_query *query);
    void (*queue_advance)(weft_world *world, struct wf_queue *queue);
    void (*watches_limit_queues)(weft_world *world);
    void (*watches_drain)(weft_world *world);
    void (*watches_free)(weft_world *world);

    uint64_t (*query_target_pages)(const struct wf_query *query, uint32_t group);
    void (*query_match_rows)(const struct wf_query *query, const wf_page *page, uint64_t *mask);
    uint32_t (*batch_fill_stream)(weft_batch *batch, const wf_store *store, const struct wf_query *query,
                                  uint64_t position, uint64_t end);
    bool (*batch_fill_lent)(weft_batch *batch, const wf_store *store, const struct wf_query *query,
                            const wf_page *page);
    const void *(*lent_value)(const wf_store *store, const wf_column *column, weft_entity prefab);
    const void *(*borrowed_value)(const wf_store *store, const wf_column *column, wf_slot slot);
    void *(*column_follow)(const weft_column *column, size_t row);

    void (*pass_record_writes)(const struct wf_pass *pass, uint32_t page);
    void (*pass_enter)(struct wf_pass *pass, uint32_t page, struct wf_arena *arena);
    void (*pass_leave)(struct wf_pass *pass, uint32_t page);
    bool (*descent_plan)(weft_world *world, const struct wf_query *query, struct wf_arena *arena,
                         struct wf_descent *descent);
} wf_extras;

void weft_world_expect_extras(weft_world *world);

#endif
