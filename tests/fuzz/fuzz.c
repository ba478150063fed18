#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fuzz_require(bool condition, const char *text, const char *file, int line) {
    if (!condition) {
        (void)fprintf(stderr, "%s:%d: %s\n", file, line, text);
        abort();
    }
}

weft_world *fuzz_open(test_heap *heap) {
    *heap = (test_heap){0};
    weft_world *world = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(heap), .no_avx2 = true});
    REQUIRE(world);
    return world;
}

void fuzz_check(const weft_world *world) {
    const char *fault = world_check(world);
    fuzz_require(!fault, fault, __FILE__, __LINE__);
}

void fuzz_close(weft_world *world, const test_heap *heap) {
    REQUIRE_OK(world, weft_world_destroy(world));
    const char *fault = heap_check_empty(heap);
    fuzz_require(!fault, fault, __FILE__, __LINE__);
}

uint8_t *fuzz_copy(const uint8_t *data, size_t size) {
    uint8_t *copy = malloc(size ? size : 1);
    REQUIRE(copy);
    return size ? memcpy(copy, data, size) : copy;
}

#ifdef FUZZ_WITH_LIBFUZZER

int LLVMFuzzerInitialize(int *argc, char ***argv);

static const char *seed_directory;

void fuzz_seed(const void *bytes, size_t size) {
    static int count;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/seed-%d", seed_directory, count++);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

// libFuzzer leaves options with two dashes to the target.
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    static const char option[] = "--seeds=";
    for (int i = 1; i < *argc; i++) {
        if (strncmp((*argv)[i], option, sizeof option - 1) == 0) {
            seed_directory = (*argv)[i] + sizeof option - 1;
            fuzz_make_seeds();
        }
    }
    return 0;
}

#else

// Without libFuzzer a target is a test: it runs its seeds, and a few changes of each.
void fuzz_seed(const void *bytes, size_t size) {
    uint8_t *input = fuzz_copy(bytes, size);
    LLVMFuzzerTestOneInput(input, size);
    for (size_t at = 0; at < size; at += size / 8 + 1) {
        input[at] ^= 1;
        LLVMFuzzerTestOneInput(input, size);
        input[at] ^= 1;
    }
    free(input);
}

int main(void) {
    fuzz_make_seeds();
    return 0;
}

#endif
