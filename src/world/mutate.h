// The one path for mutations. Each reserves, commits, and only then runs hooks that may use the world.
//
// The arguments have been checked and the world is not locked. Errors are recorded under the name `call`.
// The public calls have short cuts around these for plain bytes, taken only when nothing is watching.
#ifndef WEFT_SRC_WORLD_MUTATE_H
#define WEFT_SRC_WORLD_MUTATE_H

#include "world/world.h"

// Gives the slot a value. With SOURCE_DEFAULT, one that is there stays. A value is moved only on success.
weft_status weft_slot_put(weft_world *world, wf_slot slot, wf_column *column, wf_source source, const void *from,
                          const char *call);
weft_status weft_slot_erase(weft_world *world, wf_slot slot, wf_column *column, const char *call);
weft_status weft_slot_clear(weft_world *world, wf_slot slot, const char *call);
void weft_slot_destroy(weft_world *world, wf_slot slot);

// Tells the observers of a watched column of a new value. The caller has entered a callback.
void weft_slot_notify_put(weft_world *world, wf_slot slot, const wf_column *column, bool added, wf_source source);

// The parts name different columns. `entities` may be NULL. Values are moved only on success.
weft_status weft_parts_spawn(weft_world *world, const wf_part *parts, size_t part_count, size_t count,
                             weft_entity *entities, const char *call);

#endif
