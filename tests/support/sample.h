// A small world with something of everything that can be saved. The files in tests/persist/fixtures were made from it.
#ifndef TESTS_SAMPLE_H
#define TESTS_SAMPLE_H

#include <weft/weft.h>

/// False if the world refused something.
bool sample_register(weft_world *world);

/// Registers the types too. Numbers `crowd` plain entities among the rest.
bool sample_build(weft_world *world, size_t crowd);

#endif
