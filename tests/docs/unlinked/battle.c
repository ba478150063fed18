// The page on the battle.
#include "battle/game/battle.h"
#include "battle/game/config.h"
#include <stdio.h>

void start(weft_world *world) {
    BLOCK("battle#the-files");
}

void make_prefabs(weft_world *world, const Look *look, Ship stats, Side side, Sprite engine) {
    BLOCK("battle#prefabs");
}
