// The parts of battle_module, in the order in which a frame runs them.
#ifndef BATTLE_MODULES_H
#define BATTLE_MODULES_H

#include "components.h"

extern const weft_module_desc grid_module, flight_module, combat_module, effects_module, fleets_module;

#endif
