// A growing run of bytes on a heap. Start with a zeroed one that has its heap.
#ifndef WEFT_SRC_BASE_BYTES_H
#define WEFT_SRC_BASE_BYTES_H

#include "base/error.h"
#include "base/heap.h"

#define BYTES_ALIGNMENT 8

typedef struct wf_bytes {
    wf_heap *heap;
    char *data;
    size_t size, capacity;
} wf_bytes;

// Makes room for `extra` bytes after those that it holds. A failure changes nothing.
bool weft_bytes_reserve(wf_bytes *bytes, size_t extra);
bool weft_bytes_append(wf_bytes *bytes, const void *data, size_t size);
void weft_bytes_free(wf_bytes *bytes);

// Appends what it is given, and fails when memory runs out.
weft_writer weft_bytes_writer(wf_bytes *bytes);

// Appends all that the reader has. More than `limit` bytes is WEFT_ERROR_LIMIT. `name` is for messages.
weft_status weft_bytes_read(wf_bytes *bytes, weft_reader reader, size_t limit, const char *name, wf_error *error);

COLD weft_status weft_bytes_over_limit(wf_error *error, const char *name, size_t limit);

#endif
