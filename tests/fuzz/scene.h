// What the targets for the two formats of scene share.
#ifndef TESTS_FUZZ_SCENE_H
#define TESTS_FUZZ_SCENE_H

#include "fuzz.h"

/// The first byte of an input chooses the world and the options, and the rest is the file.
void fuzz_load(uint8_t choices, const uint8_t *file, size_t size);
void fuzz_seed_scenes(weft_format format);

/// Adds a file as seeds, with several choices.
void fuzz_seed_file(const void *file, size_t size);

#endif
