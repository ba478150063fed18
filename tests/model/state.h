// What the parts of the model test share.
//
// An operation makes a call on the world, checks its result, and does the same to the reference. To add one, write it
// in an *_operations.c and list it in that file's table; a new table goes into the list in model.c. A new kind of
// component is a row in kinds.c, and new state that must agree is a check in verify.c.
#ifndef TESTS_MODEL_STATE_H
#define TESTS_MODEL_STATE_H

#include "model.h"
#include "support/heap.h"
#include "support/owned.h"
#include "support/random.h"

enum {
    KIND_COUNT = 14,
    FIRST_LATE_KIND = 10, ///< This and those after it are registered in the course of the run.
    KIND_DISABLED = 0,
    KIND_LINK = 1,
    MAX_VALUE_SIZE = 1100,
    MAX_DEPTH = 3,
    MAX_QUERY_TERMS = 6,
    QUERY_COUNT = 6,
    MAX_COMMANDS = 48,
    MAX_SPAWNED_KINDS = 4,
    GRAVE_COUNT = 64,
    WATCH_COUNT = 4,
    READER_COUNT = 5
};

typedef enum value_class { CLASS_TAG, CLASS_PLAIN, CLASS_LINK, CLASS_OWNED } value_class;

typedef struct kind_desc {
    const char *name;
    size_t size;
    size_t alignment;
    value_class class;
    weft_storage storage;
} kind_desc;

/// Room for a value of any kind. One number, its payload, determines all of a value.
typedef struct any_value {
    _Alignas(256) unsigned char bytes[MAX_VALUE_SIZE];
} any_value;

typedef struct slot {
    uint64_t payload;
    const void *address; ///< Where the value was first seen, or NULL.
    bool present;
} slot;

/// An entity's standing in an open loop. One that stopped matching and matches again may be visited or not.
typedef enum turn { TURN_NONE, TURN_DUE, TURN_INTERRUPTED } turn;

/// Whether a reader of changes has an entity to visit. A write through a term may count as a change or not.
typedef enum news { NEWS_NONE, NEWS_POSSIBLE, NEWS_DUE } news;

typedef struct record {
    weft_entity entity;
    size_t position; ///< In the list of the living.
    bool alive;
    turn turns[MAX_DEPTH];
    news news[READER_COUNT];
    slot slots[KIND_COUNT];
} record;

typedef struct model_query {
    weft_query handle;
    size_t term_count;
    size_t kinds[MAX_QUERY_TERMS];
    weft_term terms[MAX_QUERY_TERMS];
} model_query;

typedef struct recipe {
    size_t count;
    size_t kinds[MAX_SPAWNED_KINDS];
    uint64_t payloads[MAX_SPAWNED_KINDS];
    weft_value values[MAX_SPAWNED_KINDS];
} recipe;

typedef enum command_type {
    COMMAND_SPAWN,
    COMMAND_DESTROY,
    COMMAND_ADD,
    COMMAND_REMOVE,
    COMMAND_SET,
    COMMAND_EMIT
} command_type;

typedef struct command {
    command_type type;
    weft_entity entity; ///< May be provisional.
    weft_entity real;   ///< For a spawn, once it has been flushed.
    recipe recipe;      ///< One kind, except in a spawn.
} command;

typedef struct command_list {
    weft_commands *buffer;
    size_t count;
    command commands[MAX_COMMANDS];
} command_list;

/// An observer of the query, or of its first kind.
typedef struct watch {
    struct model *model;
    weft_observer observer;
    model_query query;
} watch;

/// What each watch has been told of an entity index, or of the singletons.
typedef struct mirror {
    bool known[WATCH_COUNT];
} mirror;

/// The events or removals that a reader has yet to see.
typedef struct backlog {
    size_t count;
    uint64_t digest;
} backlog;

typedef struct reader {
    weft_query query;
    weft_match match;
    size_t kind;
    backlog backlog;
} reader;

typedef struct reactions {
    watch watches[WATCH_COUNT];
    mirror *mirrors;
    size_t mirror_count;
    reader readers[READER_COUNT];
    uint64_t hash;
    uint64_t hashed_state;
} reactions;

typedef struct model {
    model_options options;
    model_result result;
    uint64_t random;
    size_t step;
    const char *operation;
    size_t runs[64];

    weft_world *world;
    test_heap heap;
    owned_ledger ledger;
    weft_component components[KIND_COUNT];
    size_t kind_count;

    record **by_index;
    size_t index_count;
    record **living;
    size_t living_count;
    weft_entity graves[GRAVE_COUNT];
    slot singletons[KIND_COUNT];
    uint64_t dropped;

    model_query queries[QUERY_COUNT];
    const model_query *loops[MAX_DEPTH];
    size_t depth;
    bool in_system;
    command_list pending;
    command_list system_pending;
    reactions reactions;
} model;

typedef struct operation {
    const char *name;
    void (*run)(model *m);
    size_t weight;
} operation;

#define OPERATION(function, weight)                                                                                    \
    { #function, function, weight }

/// Each ends with a row of zeros.
extern const operation entity_operations[], component_operations[], loop_operations[], command_operations[],
    reaction_operations[], world_operations[];

// model.c

/// Keeps the first failure, and gives the condition.
#define EXPECT(m, condition) ((condition) ? true : (model_fail(m, #condition, __FILE__, __LINE__), false))
void model_fail(model *m, const char *what, const char *file, int line);
bool model_failed(const model *m);
void model_operate(model *m);
size_t pick(model *m, size_t bound);
bool one_in(model *m, size_t odds);
void *checked_calloc(size_t count, size_t size);

// kinds.c

extern const kind_desc kinds[KIND_COUNT];
void register_next_kind(model *m);
size_t pick_kind(model *m);
uint64_t pick_payload(model *m, size_t kind);
uint64_t default_payload(size_t kind);
/// Returns the value, or NULL for a tag.
void *value_init(model *m, size_t kind, void *value, uint64_t payload);
void value_release(model *m, size_t kind, void *value);
void value_overwrite(size_t kind, void *value, uint64_t payload);
bool value_holds(const model *m, size_t kind, const void *value, uint64_t payload);
uint64_t value_digest(size_t kind, const void *value);
/// Picks kinds and builds their values in `storage`, which has room for MAX_SPAWNED_KINDS.
recipe recipe_pick(model *m, any_value *storage, bool with_defaults);
void recipe_release(model *m, const recipe *r, any_value *storage);

// reference.c

/// NULL unless the entity is alive.
record *reference_find(const model *m, weft_entity entity);
/// Checks that the id is new. NULL if it is not.
record *reference_create(model *m, weft_entity entity);
record *reference_spawn(model *m, weft_entity entity, const recipe *r);
void reference_destroy(model *m, record *r);
void reference_add(model *m, record *r, size_t kind);
void reference_set(model *m, record *r, size_t kind, uint64_t payload);
void reference_remove(model *m, record *r, size_t kind);
bool reference_matches(const record *r, const model_query *query);
void reference_free(model *m);
/// Usually a living entity, sometimes a dead one.
weft_entity pick_entity(model *m);
/// The status of a call on that record's entity.
weft_status status_for(const record *r);
bool has_room(const model *m);

// verify.c

void verify_slot(model *m, size_t kind, slot *expected, const void *value);
void verify_entity(model *m, record *r);
void verify_world(model *m);

// loop_operations.c

void query_pick(model *m, model_query *query, bool with_condition);

// command_operations.c

void commands_register(model *m);
void commands_record(model *m, command_list *list, weft_entity entity);
/// Applies to the reference the commands that the world has just flushed.
void commands_replay(model *m, command_list *list);
size_t commands_owned_values(const command_list *list);

// reaction_operations.c

void reactions_note_write(model *m, record *r, size_t kind, bool gained, bool certain);
/// Call it before the reference loses the kind.
void reactions_note_loss(model *m, const record *r, size_t kind);
void reactions_note_event(model *m, size_t kind, uint64_t payload);
size_t pick_event_kind(model *m);
void reactions_verify(model *m);
/// Checks that the end of the world was observed, and frees the mirrors.
void reactions_finish(model *m);

#endif
