#include "edge.h"

#include <stdio.h>

#define LITTLE_MEMORY ((size_t)4 << 20)

static uint64_t digest_before;
static size_t bytes_before;

void limit_approach(void) {
    weft_clear_error(fixture.world);
    digest_before = world_digest_in_place(fixture.world);
    bytes_before = fixture.heap.peak = fixture.heap.bytes;
}

void limit_assert_refused(const char *words, const char *file, int line) {
    assert_status(weft_last_error(fixture.world), WEFT_ERROR_LIMIT, "the call past the limit", file, line);
    assert_holds(weft_last_error_message(fixture.world), words, file, line);
    assert_true(fixture.heap.peak - bytes_before < LITTLE_MEMORY, "it asked for little memory", file, line);
    assert_true(world_digest_in_place(fixture.world) == digest_before, "the world is as it was", file, line);
}

const char *repeated(const char *before, const char *open, size_t count, const char *middle, const char *close,
                     const char *after) {
    static char text[8000];
    ASSERT_TRUE(strlen(before) + count * (strlen(open) + strlen(close)) + strlen(middle) + strlen(after) < sizeof text);
    char *at = text + sprintf(text, "%s", before);
    for (size_t i = 0; i <= 2 * count; i++) {
        at += sprintf(at, "%s", i < count ? open : i == count ? middle : close);
    }
    (void)sprintf(at, "%s", after);
    return text;
}

const char *name_of_length(size_t length) {
    return repeated("", "n", length, "", "", "");
}
