// The words of the JSON scene format, for its writer, its reader and its schema.
#ifndef WEFT_SRC_PERSIST_JSON_KEYS_H
#define WEFT_SRC_PERSIST_JSON_KEYS_H

#include "reflect/shape.h"

#include <weft/clock.h>

// Room for the longest, with NAME_PADDING.
typedef char wf_word[24];

enum {
    KEY_WEFT,
    KEY_VERSION,
    KEY_TYPES,
    KEY_CLOCK,
    KEY_SYSTEMS,
    KEY_SINGLETONS,
    KEY_IMPORTS,
    KEY_ENTITIES,
    KEY_SCHEMA
};
static const wf_word scene_keys[] = {"weft",       "version", "types",    "clock",  "systems",
                                     "singletons", "imports", "entities", "$schema"};

// An import has the first five. Those from KEY_COMPONENTS on are in the order of wf_claim.
enum {
    KEY_FILE,
    KEY_ID,
    KEY_NAME,
    KEY_KEY,
    KEY_PARENT,
    KEY_COMPONENTS,
    KEY_OVERRIDES,
    KEY_WITHOUT,
    KEY_SHARED,
    KEY_OWNED,
    KEY_PREFAB,
    KEY_ENABLED,
    KEY_INSTANCE_OF,
    KEY_INSTANCE_ROOT,
    KEY_WITHOUT_NODES,
    KEY_CHILDREN
};
static const wf_word entity_keys[] = {
    "file",   "id",    "name",   "key",     "parent",      "components",    "overrides",     "without",
    "shared", "owned", "prefab", "enabled", "instance_of", "instance_root", "without_nodes", "children"};

// By the bits of a system's state.
static const wf_word system_states[] = {"enabled", "disabled", "removed", "removed_disabled"};

static const wf_word clock_keys[] = {"time", "accumulator", "dropped_time", "frames", "fixed_steps"};
static const size_t clock_offsets[] = {offsetof(weft_clock, time), offsetof(weft_clock, accumulator),
                                       offsetof(weft_clock, dropped_time), offsetof(weft_clock, frames),
                                       offsetof(weft_clock, fixed_steps)};

static inline wf_shape clock_shape(size_t key) {
    return shape_make(NULL, key < 3 ? WEFT_TYPE_F64 : WEFT_TYPE_U64, NULL, 0);
}

#endif
