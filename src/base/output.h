// Text on its way to a weft_writer. After a failure the rest is dropped, so callers check once, at the end.
#ifndef WEFT_SRC_BASE_OUTPUT_H
#define WEFT_SRC_BASE_OUTPUT_H

#include "base/error.h"

#define OUTPUT_BYTES 4096

typedef struct wf_output {
    weft_writer writer;
    struct wf_bytes *bytes; // NULL, or those that the writer appends to.
    bool failed;
    size_t used;
    char buffer[OUTPUT_BYTES];
} wf_output;

// Passes on what has gathered. False if the writer failed at any time.
bool weft_output_finish(wf_output *output);

// Gives room for `size` bytes, up to OUTPUT_BYTES. Write there, and pass the end to output_advance.
static inline char *output_room(wf_output *output, size_t size) {
    if (UNLIKELY(size > OUTPUT_BYTES - output->used)) {
        weft_output_finish(output);
    }
    return output->buffer + output->used;
}

static inline void output_advance(wf_output *output, const char *end) {
    output->used = (size_t)(end - output->buffer);
}

static inline void output_short(wf_output *output, const char *bytes, size_t size) {
    memcpy(output_room(output, size), bytes, size);
    output->used += size;
}

#define OUTPUT_LITERAL(output, text) output_short(output, "" text, sizeof text - 1)

void weft_output_bytes(wf_output *output, const char *bytes, size_t size);
void weft_output_text(wf_output *output, const char *text);

// For pieces of up to 511 bytes. Not for floating point, whose form depends on the locale.
void weft_output_format(wf_output *output, const char *format, ...) WEFT_PRINTF_(2, 3);

// With the escapes of a JSON string, but not its quotes. A byte that is not part of a UTF-8 character becomes one of
// \udc80 to \udcff, which no character uses, and which json.h reads back as that byte.
void weft_output_escaped(wf_output *output, const char *text, size_t size);

// The same between quotes.
void weft_output_quoted(wf_output *output, const char *text, size_t size);

#endif
