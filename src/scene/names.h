// Finding entities by their names and paths.
#ifndef WEFT_SRC_SCENE_NAMES_H
#define WEFT_SRC_SCENE_NAMES_H

#include "base/utf8.h"
#include "scene/prefab.h"

static inline wf_span name_at(const weft_world *world, wf_slot slot) {
    const weft_name *name = slot_value(&world->store, scene_of(world)->names, slot);
    return name && name->text.length ? (wf_span){name->text.text, name->text.length} : (wf_span){NULL, 0};
}

// Calls `visit` for each entity whose name has that hash, in no fixed order, until it returns false. Gives whether it
// never did. Without `borrowers` it leaves out those that have their prefab's name.
bool weft_namesakes_visit(const weft_world *world, uint64_t hash, bool borrowers, wf_instance_fn visit, void *context);

// What a person has typed: a name, or else a path from the roots, which may start with a slash. Gives the first entity
// that it means, and returns how many it does: 0, 1, or any higher number for several.
size_t weft_find_typed(const weft_world *world, const char *text, weft_entity *first);

#endif
