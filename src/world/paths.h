// Following a path from a component's handle or from an entity, for the calls that read or change what is there.
#ifndef WEFT_SRC_WORLD_PATHS_H
#define WEFT_SRC_WORLD_PATHS_H

#include "reflect/path.h"
#include "world/world.h"

// These two leave the world's last error alone.
weft_status weft_value_path_read(const weft_world *world, weft_component component, const void *value, const char *path,
                                 wf_place_fn visit, void *context, wf_error *error);
weft_status weft_entity_path_read(const weft_world *world, weft_entity entity, const char *path, wf_place_fn visit,
                                  void *context, wf_error *error);

// These record their errors, and lock the world while `visit` runs. `call` is the name of the public function.
weft_status weft_value_path_edit(weft_world *world, weft_component component, void *value, const char *path,
                                 wf_place_fn visit, void *context, const char *call);

// Edits a copy, and sets it.
weft_status weft_entity_path_edit(weft_world *world, weft_entity entity, const char *path, wf_place_fn visit,
                                  void *context, const char *call);

// Where the components of an entity lie, or those of WEFT_SINGLETONS.
weft_status weft_path_holder(const weft_world *world, weft_entity holder, wf_slot *slot, wf_error *error);

#endif
