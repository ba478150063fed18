// Sorted views: the entities of a query in the order of their keys, and the groups of equal key.
//
// A view is brought up to date when a loop over it begins. It follows what change tracking sees (see WEFT_CHANGED), so
// not a write through a pointer that was kept. Entities with equal keys are ordered by the index in their id.
#ifndef WEFT_SORTED_H
#define WEFT_SORTED_H

#include <weft/component.h>
#include <weft/query.h>

WEFT_BEGIN_DECLS_

#define WEFT_MAX_SORT_KEYS 8

struct weft_step;

/// Zero is null. It belongs to the world that issued it.
typedef struct weft_sorted {
    uint64_t id;
} weft_sorted;

/// Gives the key of one row, whose components WEFT_ROW_GET reads. It is called when one of them changes, and the world
/// refuses changes meanwhile. See weft_signed_key and weft_real_key.
typedef uint64_t (*weft_key_fn)(const weft_batch *batch, uint32_t row, void *context);

/// Give `path` or `function`.
typedef struct weft_sort_key {
    /// A number, bool, enum, entity or text, such as "Sprite.depth" or "Path.points[0].y". Text is ordered by its
    /// bytes, and NaN is above every number. A component that no term names is required and read. An entity that has no
    /// such value (the term is optional, or a vector is short) comes last in either direction.
    const char *path;
    weft_key_fn function;
    void *context;
    bool descending;
    bool always; ///< The function depends on more than the components (a camera, say), so every update calls it anew.
    void *reserved[2];
} weft_sort_key;

typedef struct weft_sorted_desc {
    /// Which entities: these terms, or else those of `query`, with its comparisons. Both are copied. Only all-of,
    /// none-of, any-of and optional terms are allowed.
    const weft_term *terms;
    size_t term_count;
    weft_query query;
    /// The keys, the most significant first: as paths in a text, "Mesh.id, Position.y desc", or else as an array.
    const char *order;
    const weft_sort_key *keys;
    size_t key_count;
    size_t group_keys; ///< How many of the first keys the members of a group agree in. Default: all.
    void *reserved[4];
} weft_sorted_desc;

/// Returns a view that is up to date, or null. The world destroys the views that remain, and a module those that its
/// setup made.
WEFT_API weft_sorted weft_sorted_create(weft_world *world, const weft_sorted_desc *desc);

/// `WEFT_SORTED(world, "Sprite.depth desc", WEFT_READ(Position), WEFT_WITHOUT(Hidden))`
#define WEFT_SORTED(world, order, ...) weft_sorted_create_by_(world, order, WEFT_TERMS(__VA_ARGS__))

/// Refused while a loop over the view is open, and so is the next.
WEFT_API weft_status weft_sorted_destroy(weft_world *world, weft_sorted sorted);

/// Brings the view up to date, which a loop does by itself. It costs a look at the masks of the pages that are not
/// full, and O(log n) for each key that changed, up to the cost of a radix sort. Once warm it allocates nothing.
/// After a failure the view is empty until an update succeeds.
WEFT_API weft_status weft_sorted_update(weft_world *world, weft_sorted sorted);

/// Makes the next update read every key again, after a change that tracking cannot see.
WEFT_API weft_status weft_sorted_invalidate(weft_world *world, weft_sorted sorted);

/// The number of entities at the last update. O(1).
WEFT_API size_t weft_sorted_count(const weft_world *world, weft_sorted sorted);

/// Writes up to `capacity` of those entities, in order from number `first` on, and returns how many it wrote.
WEFT_API size_t weft_sorted_list(const weft_world *world, weft_sorted sorted, size_t first, weft_entity *entities,
                                 size_t capacity);

#define WEFT_SORTED_COLUMNS_ 8
#define WEFT_SORTED_ROWS_ 32

/// A loop over a view. Do not copy one after its first step.
typedef struct weft_sorted_iter {
    weft_entity entity;
    size_t group_size;  ///< After weft_sorted_next_group: the members that the group had when the loop began.
    weft_status status; ///< Not WEFT_OK if the loop could not begin; it then visits nothing.

    bool ended_;
    uint32_t current_, next_, stop_, column_count_;
    const uint64_t *undisturbed_;
    const weft_entity *entities_;
    const weft_world *world_;
    void *pointers_[4];
    uint32_t numbers_[8];
    weft_component components_[WEFT_SORTED_COLUMNS_];
    const void *values_[WEFT_SORTED_COLUMNS_][WEFT_SORTED_ROWS_];
} weft_sorted_iter;

/// Updates the view and opens a loop, which must be closed like one from weft_iter_begin. The world may change inside
/// it: an entity that stops matching before its turn is skipped, while new entities and new keys wait until no loop
/// over the view is open.
WEFT_API weft_sorted_iter weft_sorted_begin(weft_world *world, weft_sorted sorted);

/// The same in a declared system, which must be pinned and have a look-up term for each component that is read.
WEFT_API weft_sorted_iter weft_sorted_begin_in(const struct weft_step *step, weft_sorted sorted);

/// Steps to the next entity. Returns false at the end of the view, and closes the loop; or at the end of the group, if
/// weft_sorted_next_group has been called.
WEFT_API bool weft_sorted_next(weft_sorted_iter *iter);

/// Steps to the next group, and makes its first member current; weft_sorted_next then begins with that member.
/// Returns false, and closes the loop, when there is none.
WEFT_API bool weft_sorted_next_group(weft_sorted_iter *iter);

/// Closes the loop. Closing it again is harmless.
WEFT_API void weft_sorted_end(weft_sorted_iter *iter);

/// weft_get for the current entity. The values of the first eight terms that give access are fetched ahead.
WEFT_API const void *weft_sorted_get(const weft_sorted_iter *iter, weft_component component);

/// Each declares `weft_sorted_iter it` and runs the statement that follows for each entity or group. They close the
/// loop as WEFT_EACH does. Those that end in _IN are for a pinned system.
#define WEFT_EACH_SORTED(world, sorted, it) WEFT_SORTED_LOOP_(it, WEFT_SORTED_BEGIN_(world, sorted), weft_sorted_next_)
#define WEFT_EACH_GROUP(world, sorted, it)                                                                             \
    WEFT_SORTED_LOOP_(it, WEFT_SORTED_BEGIN_(world, sorted), weft_sorted_next_group)
#define WEFT_EACH_SORTED_IN(step, sorted, it)                                                                          \
    WEFT_SORTED_LOOP_(it, weft_sorted_begin_in(step, sorted), weft_sorted_next_)
#define WEFT_EACH_GROUP_IN(step, sorted, it)                                                                           \
    WEFT_SORTED_LOOP_(it, weft_sorted_begin_in(step, sorted), weft_sorted_next_group)

/// In a loop over groups: runs the statement that follows for each member of the current one.
#define WEFT_EACH_MEMBER(it) while (weft_sorted_next_(&(it)))

/// The current entity's value by type, or NULL. To change it, use WEFT_MODIFY on `it.entity`.
#define WEFT_SORTED_GET(it, T) ((const T *)weft_sorted_get_(&(it), WEFT_COMPONENT(T)))

/// For a weft_key_fn: keys that are ordered as these numbers are.
WEFT_INLINE_ uint64_t weft_signed_key(int64_t number) {
    return (uint64_t)number ^ UINT64_C(1) << 63;
}

WEFT_API uint64_t weft_real_key(double number);

WEFT_FORCE_INLINE_ bool weft_sorted_next_(weft_sorted_iter *iter) {
    if (iter->next_ < iter->stop_ && *iter->undisturbed_) {
        iter->current_ = iter->next_++;
        iter->entity = iter->entities_[iter->current_];
        return true;
    }
    return weft_sorted_next(iter);
}

WEFT_FORCE_INLINE_ const void *weft_sorted_get_(const weft_sorted_iter *iter, weft_component component) {
    for (uint32_t i = 0; i < iter->column_count_; i++) {
        if (iter->components_[i].id == component.id && *iter->undisturbed_) {
            return iter->values_[i][iter->current_];
        }
    }
    return weft_get(iter->world_, iter->entity, component);
}

WEFT_API weft_sorted weft_sorted_create_by_(weft_world *world, const char *order, const weft_term *terms,
                                            size_t term_count);

WEFT_API weft_sorted_iter weft_sorted_begin_scoped_(weft_world *world, weft_sorted sorted);
#if defined(__GNUC__) || defined(__clang__)
#define WEFT_SORTED_BEGIN_ weft_sorted_begin_scoped_
#else
#define WEFT_SORTED_BEGIN_ weft_sorted_begin
#endif

// clang-format off
#define WEFT_SORTED_LOOP_(it, begin, next) \
    for (weft_sorted_iter it WEFT_CLEANUP_(weft_sorted_end) = begin; !(it).ended_; weft_sorted_end(&(it))) \
        while (next(&(it)))
// clang-format on

WEFT_END_DECLS_

#endif
