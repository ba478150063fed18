// What the fuzz targets share. A target defines the two functions below, and aborts when it finds a fault.
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "heap.h"
#include "invariants.h"
#include "sample.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/// Calls fuzz_seed with each input that the fuzzer is to start from.
void fuzz_make_seeds(void);

void fuzz_seed(const void *bytes, size_t size);

#define REQUIRE(condition) fuzz_require(condition, #condition, __FILE__, __LINE__)
void fuzz_require(bool condition, const char *text, const char *file, int line);

/// The same for a call on a world, whose message is shown.
#define REQUIRE_OK(world, call) fuzz_require((call) == WEFT_OK, weft_last_error_message(world), __FILE__, __LINE__)

weft_world *fuzz_open(test_heap *heap);
void fuzz_check(const weft_world *world);

/// Destroys the world, which must have given back all its memory.
void fuzz_close(weft_world *world, const test_heap *heap);

/// Of exactly that size, so that a read past the end is noticed. The caller frees it.
uint8_t *fuzz_copy(const uint8_t *data, size_t size);

#endif
