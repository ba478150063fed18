// What the parts of the scene model share.
//
// To add an operation, write its functions in operations.c and list them in the table there. The runner sees to
// commands, open loops, failures and verification. A new kind of component is a row in kinds.c. The soak gets both.
#ifndef TESTS_SCENE_STATE_H
#define TESTS_SCENE_STATE_H

#include "scene_model.h"
#include "support/heap.h"
#include "support/owned.h"
#include "support/random.h"
#include "types.h"

enum { MAX_NODES = 512, MAX_LINKS = 5, MAX_GIVEN = 3, MAX_MADE = 3, MAX_BALLAST = 700, NAME_COUNT = 5 };

typedef enum kind {
    KIND_NAME,
    KIND_PAIR,
    KIND_WIDE,
    KIND_NEEDY, ///< Requires a pair.
    KIND_TEXT,
    KIND_OWNED,
    KIND_AIM,
    KIND_TAG,
    KIND_DOCKED,
    KIND_SERVES,
    KIND_FRIENDS,
    KIND_CARGO,
    KIND_COUNT,
    KIND_OFF = KIND_COUNT ///< The switch, which reaches instances as a tag does.
} kind;

typedef enum aim { AIM_NONE, AIM_FIELD, AIM_ONE, AIM_MANY } aim;

typedef struct kind_desc {
    int fields; ///< How many of a value's numbers it has.
    aim aim;
    bool link_data;
    bool fatal; ///< The death of a target destroys the source.
    /// The name of a type that the soak's plugin owns. Its numbers are the int or double fields `a` and `b`, anywhere.
    const char *guest;
} kind_desc;

/// Names a node of the reference, and is never given out twice. 0 is null.
typedef uint32_t ref;
#define REF_DEAD UINT32_MAX

/// A value of any kind. What the kind lacks is zero, and so is a reference to the dead.
typedef struct value {
    int numbers[2];
    uint32_t count;
    struct {
        ref target;
        int data;
    } links[MAX_LINKS];
} value;

typedef struct slot {
    bool owns, shares; ///< With both it lends, and with `shares` alone it borrows.
    value value;
} slot;

typedef struct node {
    ref self;
    bool alive, is_prefab, doomed;
    weft_entity entity; ///< Null until the world's counterpart has been found.
    size_t rank;        ///< In the world's iteration order.
    ref parent, first, next;
    ref prefab, root;
    slot slots[KIND_COUNT + 1];
    uint8_t pins[KIND_COUNT + 1]; ///< A bit for each number, one for the links, and one for an indivisible value.
} node;

typedef struct reference {
    weft_status status; ///< The first failure of the operation; WEFT_ERROR_LIMIT if it outgrows the reference.
    size_t used, living;
    bool indivisible[KIND_COUNT + 1]; ///< The type has hooks, so that all its numbers count as one field.
    node nodes[MAX_NODES];
} reference;

/// A value as the world takes it. All that it holds is borrowed, but for an Owned.
typedef struct room {
    _Alignas(64) unsigned char bytes[64];
    uint64_t items[MAX_LINKS * 3];
} room;

/// The arguments of an operation, of which each takes what it needs.
typedef struct call {
    ref subject, other, before;
    weft_entity subject_id, other_id, before_id;
    bool flag;
    size_t given_count; ///< Of different kinds. An operation on one component takes the first.
    kind kinds[MAX_GIVEN];
    value values[MAX_GIVEN];
    size_t count;

    room rooms[MAX_GIVEN];
    weft_parent parent;
    weft_value given[MAX_GIVEN + 2]; ///< Then the parent, if there is an `other`.
    size_t value_count;

    ref expected[MAX_MADE];
    weft_entity made[MAX_MADE];
} call;

/// What the watchers of one kind have been told of an entity: 0 for nothing, or else a digest of the value.
typedef struct mirror {
    uint64_t observed[KIND_COUNT], tracked[KIND_COUNT];
    bool entered[KIND_COUNT];
} mirror;

typedef struct watcher {
    struct scene_model *model;
    kind kind;
    bool active;
    weft_query changed, removed, matching;
} watcher;

typedef enum way { WAY_CALL, WAY_COMMAND, WAY_LOOP, WAY_OBSERVER, WAY_COUNT } way;

enum { MAX_OPERATIONS = 32, NO_MEDDLING = 3 };

typedef struct scene_model {
    model_options options;
    scene_mode mode;
    scene_result result;
    uint64_t random;
    size_t step;
    const char *operation;
    size_t successes[MAX_OPERATIONS], failures[MAX_OPERATIONS], ways[WAY_COUNT];
    size_t injected;   ///< Attempts in which an allocation or a copy was made to fail, whether or not the call did.
    bool keeps_copies; ///< Values may live outside the world's entities, as in a snapshot.
    bool in_frame;     ///< Systems are writing values in place.

    weft_world *world;
    weft_commands *commands;
    test_heap heap;
    owned_ledger ledger;
    weft_component components[KIND_COUNT], ballast_tag;
    weft_entity grave;
    weft_entity ballast[MAX_BALLAST]; ///< Entities that the reference lacks, which spread the others over pages.
    size_t ballast_count;

    watcher watchers[KIND_COUNT];
    mirror *mirrors;
    size_t mirror_count, notices;
    size_t meddling; ///< How many random calls are running, one inside the other, or NO_MEDDLING.

    reference now, saved;
} scene_model;

typedef enum need { NEED_ANY, NEED_PREFAB, NEED_ROOT, NEED_INSTANCE } need;

typedef struct operation {
    const char *name;
    size_t weight;
    /// Does to the reference what the call should do. A failure goes into its status, and the runner takes all back.
    void (*expect)(reference *r, call *c);
    weft_status (*perform)(scene_model *m, call *c);
    weft_status (*record)(scene_model *m, call *c); ///< The same as a command, or NULL.
    void (*adjust)(scene_model *m, call *c);        ///< Optional: makes the random arguments fit.
    need subject;                                   ///< What the subject usually is.
    bool grows, idle;                               ///< It makes entities; it cannot run in a loop or callback.
} operation;

typedef weft_status (*way_fn)(scene_model *m, const operation *op, call *c);

/// Ends with a row of zeros.
extern const operation scene_operations[];

#define EACH_LIVING_NODE(r, n)                                                                                         \
    for (node *n = (r)->nodes; (n) < (r)->nodes + (r)->used; (n)++)                                                    \
        if ((n)->alive)
#define EACH_TREE_NODE(r, top, n) for (node *n = (top); n; (n) = tree_next(r, n, top))

// runner.c

#define CHECK(m, condition) ((condition) ? true : (scene_fail(m, #condition, __FILE__, __LINE__), false))
void scene_fail(scene_model *m, const char *what, const char *file, int line);
size_t roll(scene_model *m, size_t bound);
ref pick_node(scene_model *m, need wanted);
void meddle(scene_model *m);
void copy_reference(reference *to, const reference *from);
/// Makes the world, with all types but the guests. `m` is zeroed.
void scene_open(scene_model *m, model_options options, scene_mode mode);
/// Ends the world, and checks that it leaves nothing behind.
void scene_close(scene_model *m);
/// Makes one random call through `how`, unless the reference has no room for it, and verifies the nodes.
void operate(scene_model *m, way_fn how);
void shift_ballast(scene_model *m);

static inline bool has_failed(const scene_model *m) {
    return m->result.model.failure[0] != '\0';
}

// ways.c

bool in_transaction(const scene_model *m);
weft_status perform_in_any_way(scene_model *m, const operation *op, call *c);
/// For a call inside a loop, callback or system.
weft_status perform_inside(scene_model *m, const operation *op, call *c);
bool can_record(const operation *op, const call *c);
/// What the immediate call would have returned. `dropped` is the world's count from before the recording.
weft_status outcome_of_command(scene_model *m, call *c, uint64_t dropped, weft_status recorded, weft_status flushed);

// kinds.c

extern const kind_desc scene_kinds[KIND_COUNT + 1];
extern const char *const scene_names[NAME_COUNT];
bool register_kinds(scene_model *m);
bool register_guests(scene_model *m);
/// Looks up the handles of the guests, which change with their layouts.
void find_guests(scene_model *m);
value default_value(kind k);
value pick_value(scene_model *m, kind k);
/// NULL for a tag.
void *value_to_world(scene_model *m, kind k, const value *v, room *into);
value value_from_world(scene_model *m, kind k, const void *from);
uint64_t digest_of_value(const scene_model *m, kind k, const void *from);
bool values_equal(const value *a, const value *b);
/// Of the first link to the target, or the count.
size_t position_of(const value *v, ref target);
void value_cut(value *v, size_t position);

static inline bool is_relation(kind k) {
    return scene_kinds[k].aim >= AIM_ONE;
}

// tree.c

/// NULL unless it is alive.
node *node_at(reference *r, ref self);
node *node_of(scene_model *m, weft_entity entity);
weft_entity entity_of(scene_model *m, ref self);
void refuse(reference *r, weft_status status);
/// NULL if the reference is full.
node *node_create(reference *r);
node *tree_next(reference *r, const node *n, const node *top);
node *tree_top(reference *r, node *n);
bool tree_holds(reference *r, const node *top, const node *n);
bool tree_is_off(reference *r, const node *n);
bool tree_has_instances(reference *r, node *top);
/// In iteration order.
size_t list_instances(reference *r, const node *prefab, node **instances);
void tree_attach(reference *r, node *n, node *parent, node *before);
void tree_make_prefab(reference *r, node *top);
/// Gives the root of the copy. `joins` is the root of the instance that it is to become part of, or null.
node *tree_copy(reference *r, node *source, bool instance, ref joins);
/// Destroys the nodes that are marked as doomed, and all that depends on them.
void destroy_doomed(reference *r);

// values.c

typedef struct offer {
    value value;
    const node *newcomer;
    bool present, inner, marked;
} offer;

static inline bool is_lent(const offer *o) {
    return o->marked && !o->inner;
}

static inline bool node_has(const node *n, kind k) {
    return n->slots[k].owns || n->slots[k].shares;
}

static inline bool node_borrows(const node *n, kind k) {
    return !n->slots[k].owns && n->slots[k].shares;
}

/// The node whose value it reads, or NULL.
node *owner_of(reference *r, node *n, kind k);
offer offer_of(reference *r, node *n, kind k);
node *counterpart(reference *r, ref root, const node *prefab);
/// False if a relation is left with no link.
bool localise(reference *r, kind k, value *v, node *prefab, ref root, const node *newcomer);
bool is_overridden(reference *r, node *n, kind k);
void slot_change(reference *r, node *n, kind k, slot fresh);
void slot_revert(reference *r, node *n, kind k);
/// A file has only the pins of fields that equal the prefab's.
void keep_saved_pins(reference *r);
void welcome(reference *r, node *newcomer);

// verify.c

/// Finds the entities of new nodes, and takes over the order of what the reference leaves open.
void bind_nodes(scene_model *m);
void verify_nodes(scene_model *m);
void verify_look_ups(scene_model *m);
void verify_soundness(scene_model *m);

// watchers.c

void start_watching(scene_model *m, kind k);
/// For a write in place, of which observers do not hear.
void excuse_observers(scene_model *m, kind k);
/// For a restore, of which they hear no details.
void remake_mirrors(scene_model *m);
/// 0 if the entity lacks the component.
uint64_t digest_at(const scene_model *m, weft_entity entity, kind k);
void verify_watchers(scene_model *m);
void finish_watching(scene_model *m);

#endif
