// What a world remembers from its files for the next save. Each is a transient singleton, made when it is first needed.
#ifndef WEFT_SRC_PERSIST_KEPT_H
#define WEFT_SRC_PERSIST_KEPT_H

#include "scene/prefab.h"

// A node of a prefab that lives in a file of its own.
typedef struct wf_provenance {
    weft_entity node;
    uint64_t key;     // Its id in that file. A node with no record has its own id for a key.
    weft_string file; // Empty unless it is the root.
} wf_provenance;

// The bits of a system's state.
enum { SYSTEM_DISABLED = 1, SYSTEM_REMOVED = 2 };

typedef struct wf_system_state {
    weft_string name;
    uint32_t state;
} wf_system_state;

typedef enum wf_kept { KEPT_ORIGINS, KEPT_SYSTEMS } wf_kept;

// The wf_provenance records, some perhaps of dead entities, or the wf_system_state of systems that the world lacked.
weft_vector weft_kept_get(const weft_world *world, wf_kept kept);

// Copies the items in the place of those.
void weft_kept_put(wf_edit *edit, wf_kept kept, const void *items, size_t count);

// Gives the systems from the `first` on the states that files had for them before they were added.
void weft_kept_apply_to_systems(weft_world *world, uint32_t first);

// Whether the record says that a living prefab comes from a file.
bool weft_origin_is_root(const weft_world *world, const wf_provenance *origin);

// Whether any living prefab comes from the file.
bool weft_kept_has_file(const weft_world *world, const char *file);

// Whether its node is alive, or may come back by an undo.
static inline bool origin_matters(const weft_world *world, const wf_provenance *origin) {
    return weft_alive(world, origin->node) || index_is_kept(&world->store, id_index(origin->node));
}

static inline bool name_is_wefts(const char *name) {
    return strncmp(name, "weft.", 5) == 0;
}

static inline bool type_is_wefts(const wf_type *type) {
    return name_is_wefts(type->desc.name);
}

#endif
