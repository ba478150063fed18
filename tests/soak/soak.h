// The soak: the scene model's world and reference, with frames, snapshots, undo, reloads, files and a replica as well.
//
// The reference cannot follow observers that make random calls, a frame whose allocations fail, or an undo across
// changes that were not recorded. After those the soak is adrift: it checks invariants, watchers and hashes alone,
// until a restore, undo or cancel leads to a state that the reference knows.
//
// To add an operation, write its function, list it in the table of round.c, and give it a line in SOAK_EVENTS.
#ifndef TESTS_SOAK_H
#define TESTS_SOAK_H

#include "guest.h"
#include "model/scene/state.h"

// What is counted: its name, its text, and whether some of its attempts must have failed for want of memory.
#define SOAK_EVENTS(X)                                                                                                 \
    X(SINGLETON, "singleton set or removed", true)                                                                     \
    X(BALLAST, "entities made or destroyed by the hundred", false)                                                     \
    X(MEDDLING, "call with observers that make random calls", false)                                                   \
    X(FRAME, "frame on one thread", false)                                                                             \
    X(THREADED_FRAME, "frame on several threads", false)                                                               \
    X(RECORDED_FRAME, "frame inside a transaction", false)                                                             \
    X(ADRIFT_FRAME, "frame that the reference does not follow", true)                                                  \
    X(SYSTEM_COMMAND, "call as a command of a declared system", false)                                                 \
    X(SYSTEM_CALL, "call from a world system", false)                                                                  \
    X(SEND, "event sent", true)                                                                                        \
    X(READ, "event read", false)                                                                                       \
    X(VIEW, "sorted view updated", false)                                                                              \
    X(THREADS, "threads replaced", true)                                                                               \
    X(COMPACT, "compaction", true)                                                                                     \
    X(TRIM, "trim", false)                                                                                             \
    X(SNAPSHOT, "snapshot", true)                                                                                      \
    X(RESTORE, "restore", true)                                                                                        \
    X(RESTORE_CONVERTED, "restore of another edition's snapshot", false)                                               \
    X(BEGIN, "transaction begun", true)                                                                                \
    X(NESTED, "transaction begun inside another", false)                                                               \
    X(COMMIT, "commit", true)                                                                                          \
    X(CANCEL, "cancel", true)                                                                                          \
    X(UNDO, "undo", true)                                                                                              \
    X(REDO, "redo", true)                                                                                              \
    X(UNDO_CONVERTED, "undo or redo of another edition's values", false)                                               \
    X(UNDO_ADRIFT, "undo or redo across unrecorded changes", false)                                                    \
    X(HISTORY_CLEAR, "history cleared", false)                                                                         \
    X(REFUSAL, "calls refused inside a transaction", false)                                                            \
    X(RELOAD, "reload", true)                                                                                          \
    X(RELOAD_WITH_HISTORY, "reload to another edition with undo history", false)                                       \
    X(STARVED_RELOAD, "reload after one that may run out of memory for good", true)                                    \
    X(UNLOAD, "plugin unloaded and loaded again", false)                                                               \
    X(BAD_SETUP, "reload whose setup fails", false)                                                                    \
    X(BAD_FILE, "reload of a bad file", false)                                                                         \
    X(SAVE, "save", true)                                                                                              \
    X(LOAD, "load into a new world", true)                                                                             \
    X(REPLACE, "load that replaces the world", true)                                                                   \
    X(DELTA_WRITE, "delta written", true)                                                                              \
    X(DELTA_APPLY, "delta applied to the replica", true)                                                               \
    X(RETURN, "return from adrift to the reference", false)

#define EVENT_NAME(name, text, starves) EVENT_##name,
typedef enum event { SOAK_EVENTS(EVENT_NAME) EVENT_COUNT } event;

typedef struct count {
    size_t done, starved;
} count;

typedef struct tally {
    count events[EVENT_COUNT], operations[MAX_OPERATIONS], ways[WAY_COUNT];
} tally;

enum { MAX_SNAPSHOTS = 4, MAX_NESTING = 3, MAX_HISTORY = 12, MAX_UNREAD = 24, SYSTEM_COUNT = 3, PATH_BYTES = 1024 };

/// A state that the world may come back to.
typedef struct moment {
    uint64_t version; ///< Two with the same one differ in nothing but the edition and the order of iteration.
    bool adrift;
    int edition;
    uint64_t hash, digest;
    weft_entity grave, ballast[MAX_BALLAST];
    size_t ballast_count;
    reference nodes;
} moment;

typedef struct transaction {
    uint64_t committed, replayed; ///< By the soak's ticks. The first is 0 if this one is free.
    int edition;                  ///< Of the values that the history holds.
    char name[24];
    moment before, after;
} transaction;

typedef struct stack {
    transaction *items[MAX_HISTORY];
    size_t count;
} stack;

typedef struct mailbox {
    uint64_t digests[MAX_UNREAD];
    size_t count;
} mailbox;

typedef struct checkpoint {
    weft_snapshot *snapshot;
    uint64_t tick, order;
    mailbox unread;
    moment moment;
} checkpoint;

/// What the systems are to do in this frame, and what came of it.
typedef struct frame_plan {
    const operation *op;
    call *call;
    weft_entity courier; ///< Its row records the call. If it is null, the world system makes it.
    weft_status status;
    uint32_t renewal; ///< Chooses the ballast that is destroyed and replaced.
} frame_plan;

typedef struct soak {
    scene_model model;
    tally *tally;
    uint64_t tick, version;
    bool adrift;

    struct soak *contexts[SYSTEM_COUNT]; ///< Systems with the same context would never overlap.
    frame_plan plan;

    weft_query events;
    mailbox unread;
    weft_sorted view;

    checkpoint checkpoints[MAX_SNAPSHOTS]; ///< The first is never adrift.
    transaction transactions[MAX_HISTORY];
    stack done, undone;
    uint64_t rewritten; ///< The last tick at which the history did anything but grow.
    moment beginnings[MAX_NESTING];
    moment still; ///< Across a call that is to change nothing.
    size_t open, injected_at_begin;
    char open_name[24];

    const char *folder;
    char plugin_path[PATH_BYTES];
    guest_orders orders;
    int edition;
    weft_plugin plugin, replica_plugin;

    weft_world *replica;
    weft_snapshot *sent, *latest;
} soak;

#define EXPECT(s, condition) ((void)CHECK(&(s)->model, condition))

// round.c

/// Plays one world from its creation to its end. `folder` has the plugins, and `scratch` is for their copies.
model_result soak_round(uint64_t seed, const char *folder, const char *scratch, tally *counts);
void note(soak *s, event e);
/// The logical state has changed, or may have.
void note_change(soak *s);
/// The reference cannot follow what comes next.
void drift(soak *s);

// attempts.c

typedef weft_status (*attempt_fn)(soak *s, void *argument);

typedef struct attempt {
    event event;
    attempt_fn make;
    void *argument;
    const weft_world *world; ///< The one that a failure must leave as it was. Default: the model's.
    bool reloads;            ///< A failure may move values, and needs memory to start the old code again.
} attempt;

/// Makes the call, often with allocations or copies that fail first, and returns the status of the last attempt.
weft_status persist(soak *s, attempt a);
/// From now until `relent`, something may fail. That returns whether anything did.
void starve(soak *s, size_t successes);
bool relent(soak *s, size_t refusals_before);
void verify_world(soak *s, const weft_world *world);

// moments.c

/// Of the entities and singletons. It is the same in every edition and any order of iteration.
uint64_t digest_of_state(soak *s);
void remember(soak *s, moment *into);
/// The world has just gone back to it.
void recall(soak *s, const moment *from);
void take_snapshot(soak *s);
void update_checkpoint(soak *s, checkpoint *point);
void restore_snapshot(soak *s);
void restore_checkpoint(soak *s, const checkpoint *point);

// history.c

void begin_transaction(soak *s);
void commit_transaction(soak *s);
void cancel_transaction(soak *s);
void undo(soak *s);
void redo(soak *s);
void clear_history(soak *s);
void forget_history(soak *s);
void rewind_history(soak *s, uint64_t tick);
void verify_history(soak *s);

// frames.c

/// The types, and the system that comes before the plugin's.
bool add_first_systems(soak *s);
bool add_last_systems(soak *s);
bool register_frame_types(weft_world *world);
uint64_t digest_of_total(const weft_world *world);
void run_frame(soak *s);
void replace_threads(soak *s);

// readers.c

void open_readers(soak *s);
void send_events(soak *s);
void read_events(soak *s);
void read_view(soak *s);

// reloads.c

void note_edition(soak *s, int edition);
weft_plugin load_guest(soak *s, weft_world *world);
void reload(soak *s);
void reload_badly(soak *s);

// copies.c

void open_replica(soak *s);
void update_replica(soak *s);
void save_and_load(soak *s);
void save_and_replace(soak *s);

// tally.c

void add_scene_counts(tally *counts, const scene_model *m);
/// Returns whether everything has happened. With `prints`, it lists the counts.
bool review_tally(const tally *counts, bool prints);

#endif
