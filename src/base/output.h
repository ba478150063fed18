// Text on its way to a weft_writer. After a failure the rest is dropped, so callers check once, at the end.
#ifndef WEFT_SRC_BASE_OUTPUT_H
#define WEFT_SRC_BASE_OUTPUT_H

#include "base/error.h"

typedef struct wf_output {
    weft_writer writer;
    bool failed;
    size_t used;
    char buffer[2048];
} wf_output;

void weft_output_bytes(wf_output *output, const char *bytes, size_t size);
void weft_output_text(wf_output *output, const char *text);

// For pieces of up to 511 bytes. Not for floating point, whose form depends on the locale.
void weft_output_format(wf_output *output, const char *format, ...) WEFT_PRINTF_(2, 3);

// With the escapes of a JSON string, but not its quotes.
void weft_output_escaped(wf_output *output, const char *text, size_t size);

// False if the writer failed at any time.
bool weft_output_finish(wf_output *output);

#endif
