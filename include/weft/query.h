// Queries, and loops over what they match.
//
// Entities are visited page by page and row by row. The world may change inside a loop: an entity that stops matching
// before its turn is skipped, one that is created or starts matching waits for the next pass, and the rest are visited
// exactly once. (If memory runs out during a death, one that starts matching because of it may be visited early.)
#ifndef WEFT_QUERY_H
#define WEFT_QUERY_H

#include <weft/batch.h>
#include <weft/term.h>

WEFT_BEGIN_DECLS_

/// Zero is null. It belongs to the world that issued it.
typedef struct weft_query {
    uint64_t id;
} weft_query;

/// Returns a query, or null. With no terms it matches every entity that is neither disabled nor a prefab.
/// A query keeps no list of entities, so it is cheap to create and costs nothing while the world changes.
/// One that is made in a module's setup goes with that module.
WEFT_API weft_query weft_query_create(weft_world *world, const weft_term *terms, size_t term_count);

/// `WEFT_QUERY(world, WEFT_WRITE(Position), WEFT_WITHOUT(Frozen))`
#define WEFT_QUERY(world, ...) weft_query_create(world, WEFT_TERMS(__VA_ARGS__))

/// Refused while a loop over the query is open. The world destroys the queries that remain.
WEFT_API weft_status weft_query_destroy(weft_world *world, weft_query query);

// weft_tie_attach_ for a query that exists. The tie is cut when that is destroyed, by whatever means.
WEFT_API void weft_tie_to_query_(weft_world *world, weft_tie_ *tie, weft_query query);

/// The number of entities that match. O(pages that may match).
WEFT_API size_t weft_query_count(const weft_world *world, weft_query query);

WEFT_API bool weft_query_matches(const weft_world *world, weft_query query, weft_entity entity);

/// A loop in progress. Do not copy one after its first step.
typedef struct weft_iter {
    /// The current batch. When the world changes it is brought up to date at once: rows that stop matching leave its
    /// mask, and the columns of optional terms may be replaced.
    const weft_batch *batch;
    weft_entity entity; ///< The current entity, after weft_iter_next.
    uint32_t row;       ///< Its row in `batch`.
    weft_status status; ///< Not WEFT_OK if the loop could not begin; it then visits nothing.

    bool ended_;
    const void *pointers_[4];
    uint64_t numbers_[4];
    weft_batch batch_;
    weft_column columns_[WEFT_MAX_TERMS];
} weft_iter;

/// Opens a loop that may change the world. It must be closed, by running to its end or by weft_iter_end: until then
/// freed slots are not reused, and compact and trim are refused.
/// It consumes the changes or events that it visits, so a query with such terms allows one such loop at a time.
WEFT_API weft_iter weft_iter_begin(weft_world *world, weft_query query);

/// Opens a loop that never touches the world, so any number of threads may run one. No column is writable, and the
/// world must not change until it is over. It need not be closed. It sees changes and events without consuming them.
/// A query with a parent term is WEFT_ERROR_INVALID_ARGUMENT, because its order may have to be brought up to date.
WEFT_API weft_iter weft_iter_begin_const(const weft_world *world, weft_query query);

/// Steps to the next entity. Returns false, and closes the loop, when there is none.
WEFT_API bool weft_iter_next(weft_iter *iter);

/// Steps to the next batch, which has at least one row. Returns false, and closes the loop, when there is none.
WEFT_API bool weft_iter_next_batch(weft_iter *iter);

/// Closes the loop. Closing it again is harmless.
WEFT_API void weft_iter_end(weft_iter *iter);

/// Each declares `weft_iter it` and runs the statement that follows for each entity or batch. `break` closes the loop.
/// GCC and Clang close it on `return` and `goto` too; with other compilers, call weft_iter_end(&it) first.
#define WEFT_EACH(world, query, it) WEFT_LOOP_(it, WEFT_ITER_BEGIN_(world, query), weft_iter_next)
#define WEFT_EACH_BATCH(world, query, it) WEFT_LOOP_(it, WEFT_ITER_BEGIN_(world, query), weft_iter_next_batch)
#define WEFT_EACH_CONST(world, query, it) WEFT_LOOP_(it, weft_iter_begin_const(world, query), weft_iter_next)
#define WEFT_EACH_BATCH_CONST(world, query, it)                                                                        \
    WEFT_LOOP_(it, weft_iter_begin_const(world, query), weft_iter_next_batch)

/// `WEFT_EACH_OF(world, it, WEFT_READ(Item), WEFT_RELATED(HeldBy, hero))` is WEFT_EACH over a query that lasts as long
/// as the loop. That costs an allocation, so keep a query for what runs often.
#define WEFT_EACH_OF(world, it, ...)                                                                                   \
    WEFT_LOOP_(it, weft_iter_begin_once_(world, WEFT_TERMS(__VA_ARGS__), WEFT_CLOSES_LOOPS_), weft_iter_next)

/// The current entity's value by type: NULL if it has none or no term gives that access to it.
#define WEFT_ITER_GET(it, T) WEFT_ROW_GET((it).batch, (it).row, T)
#define WEFT_ITER_MODIFY(it, T) WEFT_ROW_MODIFY((it).batch, (it).row, T)
#define WEFT_ITER_HAS(it, T) WEFT_ROW_HAS((it).batch, (it).row, T)
#define WEFT_ITER_PARENT(it, T) WEFT_ROW_PARENT((it).batch, (it).row, T)
#define WEFT_ITER_MARK(it, T) WEFT_ROW_MARK((it).batch, (it).row, T)

// A loop that the compiler is sure to close, so the world must outlive it.
WEFT_API weft_iter weft_iter_begin_scoped_(weft_world *world, weft_query query);
WEFT_API weft_iter weft_iter_begin_once_(weft_world *world, const weft_term *terms, size_t term_count, bool scoped);
#if defined(__GNUC__) || defined(__clang__)
#define WEFT_ITER_BEGIN_ weft_iter_begin_scoped_
#define WEFT_CLOSES_LOOPS_ true
#else
#define WEFT_ITER_BEGIN_ weft_iter_begin
#define WEFT_CLOSES_LOOPS_ false
#endif

// clang-format off
#define WEFT_LOOP_(it, begin, next) \
    for (weft_iter it WEFT_CLEANUP_(weft_iter_end) = begin; !(it).ended_; weft_iter_end(&(it))) \
        while (next(&(it)))
// clang-format on

WEFT_END_DECLS_

#endif
