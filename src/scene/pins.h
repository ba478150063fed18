// Pins for those who save and load them. prefab.h has the rest.
#ifndef WEFT_SRC_SCENE_PINS_H
#define WEFT_SRC_SCENE_PINS_H

#include "scene/prefab.h"

// It is made of names alone, so it means the same in every world.
static inline uint64_t make_pin(const wf_type *type, uint64_t leaf) {
    return type->name_hash << 32 | (uint32_t)leaf;
}

// In ascending order.
wf_pins weft_pins_at(const weft_world *world, wf_slot slot);
bool weft_pins_have(const weft_world *world, wf_slot slot, uint64_t pin);

// Pins that are being added to a slot. Give the first two members.
typedef struct wf_pinning {
    wf_edit *edit;
    wf_slot slot;
    wf_pins *grown; // A copy of the slot's pins, from the first new one on.
} wf_pinning;

void weft_pinning_add(wf_pinning *pinning, uint64_t pin);
void weft_pinning_end(wf_pinning *pinning);

#endif
