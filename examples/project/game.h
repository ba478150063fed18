// What the source files of a project include: Weft, the host's components, and the way to join the game.
#ifndef PROJECT_GAME_H
#define PROJECT_GAME_H

#include "physics/physics.h"
#include "render/components.h"

typedef struct game_part {
    const weft_module_desc *module;
    struct game_part *next;
} game_part;

void game_add_part(game_part *part);

/// `GAME_MODULE(spin_module);`, at file scope, makes a weft_module_desc part of the game. So a file joins the game by
/// being there, and no list needs an edit. Modules are imported in the order of their files' paths.
#define GAME_MODULE(desc)                                                                                              \
    __attribute__((constructor)) static void game_join_##desc(void) {                                                  \
        static game_part part = {&(desc), NULL};                                                                       \
        game_add_part(&part);                                                                                          \
    }                                                                                                                  \
    _Static_assert(1, "")

#endif
