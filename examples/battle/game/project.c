// Makes the battle the game of ../project.json, for the editor and the player. Its own host does without this file.
#include "battle.h"
#include "project/game.h"

GAME_MODULE(battle_module);
