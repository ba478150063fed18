// The program that makes the battle's models and images. Each function writes into the current folder.
#ifndef BATTLE_ART_H
#define BATTLE_ART_H

#include <stdbool.h>

/// A hull's texture is a row of square tiles, and each face of a model is covered by one of them.
typedef enum tile { PLATE, PAINT, PORTS, DARK, GLASS, FLAME, TILE_COUNT } tile;

bool write_models(void);
bool write_images(void);

#endif
