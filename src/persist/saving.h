// What a save holds, whatever its format: which entities in which order, and of each what its prefab does not imply.
// A format walks these lists and writes what it finds. The world does not change meanwhile.
#ifndef WEFT_SRC_PERSIST_SAVING_H
#define WEFT_SRC_PERSIST_SAVING_H

#include "base/output.h"
#include "persist/kept.h"
#include "persist/notes.h"

#define FORMAT_VERSION 1

// What a file says about one component of an entity.
typedef enum wf_claim {
    CLAIM_VALUE,    // It has this value, or this tag.
    CLAIM_OVERRIDE, // The same, and its prefab has the component too.
    CLAIM_WITHOUT,  // It lacks what its prefab or a switched-off ancestor would give it.
    CLAIM_SHARED,   // A node of a prefab lends its value to its instances...
    CLAIM_OWNED     // ...or does not, although its own prefab does.
} wf_claim;

typedef struct wf_outgoing {
    const wf_column *column;
    wf_claim claim;
    const void *value;  // NULL for a tag, and unless it is one of the first two claims.
    const void *base;   // For an override: NULL, or what to leave out wherever the value equals it.
    const char *pinned; // With a base: NULL, or a 1 for each byte of the leaves that equal it and are overridden.
} wf_outgoing;

// One entity, or the singletons. All the entities that it names are saved or imported, except a dead `root`.
typedef struct wf_portrait {
    weft_entity entity, parent, instance_of;
    weft_entity root; // Of its instance. It needs saving only if `unusual_root` says so.
    weft_entity key;  // Null, or the id by which other files know it.
    bool unusual_root;
    bool prefab; // It is the root of one.
    // In order of name. The name is among them as weft.Name, and the switch as the tag weft.Off.
    wf_outgoing *items;
    uint32_t item_count, item_capacity;
    wf_entities lost_nodes;
} wf_portrait;

// A node of a prefab that is not saved. Parents come before their children.
typedef struct wf_import {
    weft_entity entity, parent, key;
    const char *file, *name; // Each may be NULL.
} wf_import;

typedef struct wf_saving {
    weft_world *world;
    const weft_save_desc *desc;
    const char *call;
    wf_heap *heap;
    weft_status status;
    bool whole;
    bool surveying; // The portraits are only being looked at, so they report nothing.
    // NULL, or the world that it is being copied to. Transient types count then, and no value is left to its prefab.
    const weft_world *copying;

    wf_entities entities; // Prefabs first; then by the index of the root, and depth first.
    wf_import *imports;
    uint32_t import_count, import_capacity;
    const wf_type **types; // In order of name: each that a portrait has, and each that those nest or require.
    uint32_t type_count, type_capacity;
    wf_system_state *systems; // In order of name.
    uint32_t system_count, system_capacity;
    bool has_singletons, has_clock;
    weft_clock clock;

    wf_portrait portrait;
    wf_notes notes;

    wf_bitset saved, imported; // By index.
    wf_bitset switched_off;    // It or an ancestor is.
    wf_bitset off_in_file;     // The same, among the ancestors that are saved.
    wf_bitset used;            // By type.
    wf_keymap members;         // By the root of an instance and a node.
    wf_keymap origins;
    wf_counterparts counterparts;
    uint32_t *ranks, rank_capacity; // By column: its place in the order of names.
    wf_chunk_pool pool;
    wf_arena scratch; // For one portrait.
    struct wf_local *locals;
    wf_error error;
} wf_saving;

// The world is locked, and stays so until the end. Returns whether all is well.
bool weft_saving_begin(wf_saving *saving, weft_world *world, const weft_save_desc *desc, const weft_world *copying,
                       const char *call);

// Lists a type and what it is made of, for a save of one value. Call it in the place of the above.
bool weft_saving_begin_value(wf_saving *saving, weft_world *world, const weft_save_desc *desc, const wf_type *type,
                             const char *call);
void weft_saving_free(wf_saving *saving);

// Valid until the next. The null entity gives the singletons. NULL after any failure.
const wf_portrait *weft_saving_portray(wf_saving *saving, weft_entity entity);

// The id to write for a reference in a value. `saving` is a wf_saving, so that this is a wf_remap_fn.
weft_entity weft_saving_reference(weft_entity entity, void *context);

// The descriptions of `types` as a JSON object, which weft_document_read_types reads. With `indented` it is for a
// JSON scene, and lacks the types whose values need no description there.
void weft_saving_print_types(const wf_saving *saving, wf_output *output, bool indented);

// Reports a loss, or fails if the save is strict.
void weft_saving_drop(wf_saving *saving, const char *format, ...) WEFT_PRINTF_(2, 3);

static inline bool saving_ok(const wf_saving *saving) {
    return saving->status == WEFT_OK;
}

// Gives `done`, and records that memory ran out if that is false.
static inline bool saving_check(wf_saving *saving, bool done) {
    if (!done && saving_ok(saving)) {
        saving->status = ERROR_SET(&saving->error, WEFT_ERROR_OUT_OF_MEMORY, "%s: out of memory", saving->call);
    }
    return done;
}

// For weft_sort, of pointers to types.
static inline bool type_name_is_lower(const void *a, const void *b) {
    return strcmp((*(const wf_type *const *)a)->desc.name, (*(const wf_type *const *)b)->desc.name) < 0;
}

// Between the parts of this module.

bool weft_saving_select(wf_saving *saving);
void weft_saving_forget_portrait(wf_saving *saving);

// Reports each char[N] that has bytes after its terminator: in one value, or in all that are saved.
void weft_saving_check_texts(wf_saving *saving, const wf_type *type, const void *value);
void weft_saving_check_all_texts(wf_saving *saving);

// For a keymap.
static inline uint64_t id_key(weft_entity id) {
    return weft_key_mix_(0, id.id);
}

static inline uint64_t member_key(uint64_t root, uint64_t node) {
    return weft_key_mix_(weft_key_mix_(0, root), node);
}

static inline bool saving_has(const wf_saving *saving, weft_entity entity) {
    return bitset_has(&saving->saved, id_index(entity)) && locate(saving->world, entity).page;
}

static inline bool saving_push(wf_saving *saving, wf_entities *list, weft_entity entity) {
    if (!saving_check(saving, ARRAY_RESERVE(saving->heap, list->items, list->capacity, (size_t)list->count + 1))) {
        return false;
    }
    list->items[list->count++] = entity;
    return true;
}

static inline const wf_provenance *saving_origin(const wf_saving *saving, weft_entity node) {
    return map_find(&saving->origins, id_key(node));
}

// The formats.

void weft_json_write_scene(wf_saving *saving, wf_output *output);
void weft_binary_write_scene(wf_saving *saving, wf_output *output);
void weft_binary_write_value(wf_saving *saving, wf_output *output, const wf_type *type, const void *value);

#endif
