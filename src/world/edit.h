// An edit: any number of changes that happen together or not at all.
//
// Each step changes the store at once, tells nobody, and keeps what it replaced. Ending the edit either takes all the
// steps back, which needs no memory, or commits them and only then notifies. After a failure further steps do nothing,
// so a caller need check only where it uses a result.
//
// The steps are raw: they know nothing of required components, the hierarchy or prefabs. For those rules, go through
// weft_edit_set and the scene. Names, relations and instances are entered in the scene's indexes at the end, so until
// then the caller may write to a value that it has just put or spawned. Links to dead entities are dropped then.
// Between the beginning and the end, the caller must not change the world in any other way, nor call the user unless it
// has locked the world.
#ifndef WEFT_SRC_WORLD_EDIT_H
#define WEFT_SRC_WORLD_EDIT_H

#include "world/rows.h"

typedef struct wf_edit {
    weft_world *world;
    const char *call;
    weft_status status;
    wf_arena arena; // Lasts until the end, for the caller too.
    struct wf_step *first, *last;
    bool lists, notifies; // Whether any step has that to do at the end.
    bool restoring;       // It only lists again what a failed edit has put back.
    bool quiet;           // For now, a value that replaces another is no news.
    wf_error error;
} wf_edit;

// The world is not locked. `call` is the name for messages.
void weft_edit_begin(wf_edit *edit, weft_world *world, const char *call);

// Does the part of the end that can fail. If this succeeds, the edit must have no further step, and will be committed.
bool weft_edit_prepare(wf_edit *edit);

// Records the error, if there was one, when the world is as it was.
weft_status weft_edit_end(wf_edit *edit);

// Ends an edit that has made entities, and gives the caller their ids if `entities` is not NULL.
weft_status weft_edit_deliver(wf_edit *edit, const weft_entity *made, size_t count, weft_entity *entities);

static inline bool edit_ok(const wf_edit *edit) {
    return edit->status == WEFT_OK;
}

// Only the first failure is kept.
#define EDIT_FAIL(edit, failure, ...)                                                                                  \
    (edit_ok(edit) ? (void)((edit)->status = ERROR_SET(&(edit)->error, failure, __VA_ARGS__)) : (void)0)
COLD void weft_edit_fail_memory(wf_edit *edit);
COLD void weft_edit_fail_value(wf_edit *edit, weft_status status, const wf_type *type);

// NULL after any failure.
void *weft_edit_allocate(wf_edit *edit, size_t size, size_t alignment);
#define EDIT_NEW(edit, T, count)                                                                                       \
    ((T *)weft_edit_allocate(edit, (count) <= SIZE_MAX / 2 / sizeof(T) ? (count) * sizeof(T) : SIZE_MAX / 2,           \
                             _Alignof(T)))

// A value that lasts until the edit has ended, and is then released. NULL after any failure.
void *weft_edit_temporary(wf_edit *edit, const wf_type *type, wf_source source, const void *from);

// Returns the ids, which last as long as the edit, or NULL after any failure.
weft_entity *weft_edit_spawn(wf_edit *edit, const wf_spawn *spawn);

// A host's handle must not keep its entity from being cloned, and is no part of the state that a clone is to have.
static inline wf_source source_of_clone(const wf_type *type) {
    return type->desc.transient && !type->copyable ? SOURCE_DEFAULT : SOURCE_COPY;
}

// A copy of the slot's values as they are, for a world with no scene.
weft_entity *weft_edit_clone(wf_edit *edit, wf_slot slot);

// Gives the slot a value of its own, even with SOURCE_DEFAULT, or takes it away. Each returns where the old value now
// lies until the end, or NULL if there was none. A failed edit moves values back to where they came from.
const void *weft_edit_put(wf_edit *edit, wf_slot slot, wf_column *column, wf_source source, const void *from);
const void *weft_edit_erase(wf_edit *edit, wf_slot slot, wf_column *column);

// Erases the column's `shares` tag. `lent` is the value that the slot borrowed, if the edit has replaced that too.
void weft_edit_unshare(wf_edit *edit, wf_slot slot, wf_column *column, const void *lent);

// Lets the caller write to a plain value that the slot has. Nobody is told.
void weft_edit_save(wf_edit *edit, wf_slot slot, wf_column *column);

// Says that the value which the slot reads has changed.
void weft_edit_touch(wf_edit *edit, wf_slot slot, wf_column *column);

// Destroys the entity as weft_destroy does, when the rest has been committed and notified.
void weft_edit_destroy(wf_edit *edit, weft_entity entity);

// Ends the life of an entity that has no component left, at once, and frees its index. No loop is open.
void weft_edit_vacate(wf_edit *edit, wf_slot slot);

// For an open transaction: these come before a write in place and before a death, which are then sure to be recorded.
void weft_edit_keep(wf_edit *edit, wf_slot slot, const wf_column *column);
void weft_edit_keep_tree(wf_edit *edit, wf_slot slot);

// weft_add or weft_set, with all their rules.
void weft_edit_set(wf_edit *edit, wf_slot slot, wf_column *column, wf_source source, const void *from);

// A copy of the parts, with room for `spare` more, after those that they require and that neither they nor `given`
// (which may be none) have. NULL after any failure.
wf_part *weft_edit_complete(wf_edit *edit, const wf_part *parts, size_t *part_count, wf_slot given, size_t spare);

#endif
