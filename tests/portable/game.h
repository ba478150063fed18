// A simulation in floats and doubles, with types that are laid out differently on each platform.
#ifndef TESTS_PORTABLE_GAME_H
#define TESTS_PORTABLE_GAME_H

#include <weft/weft.h>

/// A world with the types and systems, and no entities. NULL if something was refused, as false is below.
weft_world *game_open(uint32_t threads);
bool game_populate(weft_world *world);

/// Runs frames of uneven length, in which entities are born and die, and texts and vectors change.
bool game_play(weft_world *world);

#endif
