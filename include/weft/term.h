// Terms say which entities a query or system matches, and what it does with their components.
#ifndef WEFT_TERM_H
#define WEFT_TERM_H

#include <weft/reflect.h>

#define WEFT_MAX_TERMS 32

typedef enum weft_match {
    WEFT_MATCH_ALL,      ///< The entity must have the component.
    WEFT_MATCH_NONE,     ///< It must not.
    WEFT_MATCH_ANY,      ///< It must have at least one of the WEFT_MATCH_ANY components of the same `group`.
    WEFT_MATCH_OPTIONAL, ///< Either will do.
    WEFT_MATCH_LOOKUP, ///< No condition: a declared system reads the component by id, on any entity or as a singleton.
    /// Like WEFT_MATCH_ALL, but only entities that gained the component (or, for CHANGED, gained or changed it) since
    /// this query or system last visited them. At first that is all of them. Of several such terms, one is enough.
    /// What it writes through its own terms does not count.
    WEFT_MATCH_ADDED,
    WEFT_MATCH_CHANGED,
    /// Instead of living entities, visits each loss of the component, in order, also by entities that were destroyed.
    WEFT_MATCH_REMOVED,
    /// Instead of entities, visits each event of this type, in order. Either of these two may stand only beside
    /// look-up, singleton and reduce terms.
    WEFT_MATCH_EVENT,
    /// The world's singleton, the same for every row. Nothing matches while there is none.
    WEFT_MATCH_SINGLETON,
    /// In a declared system: a partial result for each batch. When the system has finished, the partial results are
    /// combined in page order, and replace the singleton of this type. See weft_system_desc.combine.
    WEFT_MATCH_REDUCE,
    /// No condition: reads the component of the entity's parent, if it has a parent with one. Parents are then visited
    /// before their children: in an earlier batch, or an earlier row of the same one. Not for const loops or observers.
    WEFT_MATCH_PARENT
} weft_match;

/// Ignored for tags and for WEFT_MATCH_NONE. Only one term may give access to a component.
typedef enum weft_access {
    WEFT_ACCESS_READ,
    /// If anything tracks changes to the component, its reflected fields are compared before and after each batch to
    /// find the rows that changed. For a type with hooks or of over 1,024 bytes, every row counts as changed.
    WEFT_ACCESS_WRITE,
    WEFT_ACCESS_NONE,
    WEFT_ACCESS_WRITE_MARKED ///< Nothing is compared: the rows that changed are those that were marked.
} weft_access;

typedef struct weft_term {
    weft_component component;
    weft_match match;
    weft_access access;
    uint32_t group;
    const char *name; ///< Optional: names the component in the error if it is not registered.
    /// For all-of and none-of terms of a relation: only a link to this entity counts.
    weft_entity target;
    void *reserved[3];
} weft_term;

/// Terms for WEFT_QUERY, WEFT_SYSTEM and WEFT_WORLD_SYSTEM, each with the parameter that it passes to a system.
#define WEFT_READ(T) (T, WEFT_MATCH_ALL, WEFT_ACCESS_READ, 0, VALUE, const, 0)                  ///< const T *
#define WEFT_WRITE(T) (T, WEFT_MATCH_ALL, WEFT_ACCESS_WRITE, 0, VALUE, , 0)                     ///< T *
#define WEFT_READ_OPTIONAL(T) (T, WEFT_MATCH_OPTIONAL, WEFT_ACCESS_READ, 0, NULLABLE, const, 0) ///< const T * or NULL
#define WEFT_WRITE_OPTIONAL(T) (T, WEFT_MATCH_OPTIONAL, WEFT_ACCESS_WRITE, 0, NULLABLE, , 0)    ///< T * or NULL
#define WEFT_MAYBE(T) (T, WEFT_MATCH_OPTIONAL, WEFT_ACCESS_NONE, 0, FLAG, , 0)             ///< bool: whether it has T
#define WEFT_WITH(T) (T, WEFT_MATCH_ALL, WEFT_ACCESS_NONE, 0, FILTER, , 0)                 ///< none
#define WEFT_WITHOUT(T) (T, WEFT_MATCH_NONE, WEFT_ACCESS_NONE, 0, FILTER, , 0)             ///< none
#define WEFT_LOOKUP(T) (T, WEFT_MATCH_LOOKUP, WEFT_ACCESS_NONE, 0, FILTER, , 0)            ///< none
#define WEFT_ADDED(T) (T, WEFT_MATCH_ADDED, WEFT_ACCESS_NONE, 0, FILTER, , 0)              ///< none
#define WEFT_CHANGED(T) (T, WEFT_MATCH_CHANGED, WEFT_ACCESS_NONE, 0, FILTER, , 0)          ///< none
#define WEFT_REMOVED(T) (T, WEFT_MATCH_REMOVED, WEFT_ACCESS_NONE, 0, FILTER, , 0)          ///< none
#define WEFT_WRITE_MARKED(T) (T, WEFT_MATCH_ALL, WEFT_ACCESS_WRITE_MARKED, 0, MARKED, , 0) ///< T *, weft_mark
#define WEFT_EVENT(T) (T, WEFT_MATCH_EVENT, WEFT_ACCESS_READ, 0, VALUE, const, 0)          ///< const T *
#define WEFT_READ_SINGLETON(T) (T, WEFT_MATCH_SINGLETON, WEFT_ACCESS_READ, 0, SINGLE, const, 0) ///< const T *
#define WEFT_WRITE_SINGLETON(T) (T, WEFT_MATCH_SINGLETON, WEFT_ACCESS_WRITE, 0, SINGLE, , 0)    ///< T *
#define WEFT_REDUCE(T) (T, WEFT_MATCH_REDUCE, WEFT_ACCESS_WRITE, 0, SINGLE, , 0)                ///< T *
#define WEFT_PARENT(T) (T, WEFT_MATCH_PARENT, WEFT_ACCESS_READ, 0, PARENT, const, 0)            ///< const T * or NULL
/// Parents before their children, with no parameter.
#define WEFT_PARENT_FIRST (weft_disabled, WEFT_MATCH_PARENT, WEFT_ACCESS_NONE, 0, FILTER, , 0)
/// Linked, or not linked, to `target` by the relation T; no parameter. A system takes these through `.terms`.
#define WEFT_RELATED(T, target) (T, WEFT_MATCH_ALL, WEFT_ACCESS_NONE, 0, FILTER, , (target).id)
#define WEFT_UNRELATED(T, target) (T, WEFT_MATCH_NONE, WEFT_ACCESS_NONE, 0, FILTER, , (target).id)
/// At least one of these types; no parameter. Each counts as a term.
#define WEFT_ANY_OF(...) WEFT_PP_REST_OR_(~, ~WEFT_PP_EACH_(WEFT_ANY_ITEM_, __COUNTER__, __VA_ARGS__))

/// The macro terms as two arguments for a function: a temporary array of weft_term, and its length.
#define WEFT_TERMS(...)                                                                                                \
    WEFT_LIST_(weft_term, WEFT_PP_EACH_(WEFT_TERM_ITEM_, ~, __VA_ARGS__)), WEFT_PP_COUNT_(__VA_ARGS__)

// clang-format off
#define WEFT_ANY_ITEM_(group, n, T) , (T, WEFT_MATCH_ANY, WEFT_ACCESS_NONE, group, FILTER, , 0)
#define WEFT_TERM_ITEM_(ignored, n, term) WEFT_TERM_INITIALISER_ term,
#define WEFT_TERM_INITIALISER_(T, match, access, group, role, qualifier, target) \
    {WEFT_COMPONENT(T), match, access, group, #T, {target}, {NULL, NULL, NULL}}
// clang-format on

#endif
