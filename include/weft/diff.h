// What differs between two worlds, in words: for finding a desync, or for seeing what a change did to a scene.
//
//     #257 (ship/turret): Health.current is 20 in a and 25 in b
//     #260 is only in b
#ifndef WEFT_DIFF_H
#define WEFT_DIFF_H

#include <weft/stream.h>

WEFT_BEGIN_DECLS_

typedef enum weft_difference_kind {
    WEFT_DIFFERENT_ENTITY,    ///< One world has it. `a` or `b` is NULL, and the other is "alive".
    WEFT_DIFFERENT_COMPONENT, ///< The entity has it in one world. `a` or `b` is NULL, and the other is the value.
    /// A part of a value. Names, parents and prefab links are the components weft.Name, weft.Parent and weft.Instance.
    /// `a` or `b` is NULL for a field or an element that only the other has.
    WEFT_DIFFERENT_VALUE,
    WEFT_DIFFERENT_CHILDREN, ///< The first place in which the lists differ, as "children[2]". One may be NULL.
    WEFT_DIFFERENT_SHARING,  ///< `a` and `b` are "owned", "borrowed" from a prefab, or "lent" to instances.
    /// The values agree, but their descriptions do not (in the order of fields, the width of a float, or the numbers of
    /// an enum), so they hash differently. Told once for a type.
    WEFT_DIFFERENT_TYPE,
    WEFT_DIFFERENT_TIME
} weft_difference_kind;

/// The strings last only for the call.
typedef struct weft_difference {
    weft_difference_kind kind;
    weft_entity entity;      ///< Null for a singleton or the clock.
    const char *entity_path; ///< In `a` if it is there. Empty for a root with no name; only the name if over 64 deep.
    const char *path;        ///< The component and the part of it: "Inventory.items[2].count". May be empty.
    const char *a, *b;       ///< As weft_value_get_text prints them, but with texts in quotes.
    const char *message;     ///< All of that on one line.
    void *reserved[4];
} weft_difference;

typedef struct weft_diff_desc {
    weft_writer writer; ///< If it is given, takes each message and a line feed.
    void (*report)(const weft_difference *difference, void *context);
    void *context;
    const char *a_name, *b_name; ///< What messages call the worlds. Default: "a" and "b".
    size_t limit;                ///< Stop after this many. 0 for no limit.
    void *reserved[6];
} weft_diff_desc;

/// Compares all that weft_world_hash covers, so there is a difference whenever the hashes differ. Entities are matched
/// by id, and types, fields and enumerators by name. The clock comes first, then the singletons, then the entities by
/// index, with their components in order of name.
///
/// `desc` and `count` may be NULL. Both worlds refuse changes meanwhile, and no other thread may be using them. Errors
/// are recorded in `a`.
WEFT_API weft_status weft_world_diff(weft_world *a, weft_world *b, const weft_diff_desc *desc, size_t *count);

WEFT_END_DECLS_

#endif
