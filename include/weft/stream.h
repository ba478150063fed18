// Where bytes go and come from: a file, memory or a callback.
#ifndef WEFT_STREAM_H
#define WEFT_STREAM_H

#include <weft/base.h>

WEFT_BEGIN_DECLS_

/// `write` takes all `size` bytes, or returns false to stop the call with WEFT_ERROR_IO.
/// While it runs, the world refuses changes.
typedef struct weft_writer {
    bool (*write)(const void *bytes, size_t size, void *context);
    void *context;
} weft_writer;

/// `read` gives up to `capacity` of them and sets `*size` to their number, which is 0 only at
/// the end. It returns false to stop the call with WEFT_ERROR_IO. While it runs, the world refuses changes.
typedef struct weft_reader {
    bool (*read)(void *bytes, size_t capacity, size_t *size, void *context);
    void *context;
} weft_reader;

/// Bytes that Weft has made for the caller. Start with a zeroed one. Each call replaces its contents and reuses its
/// memory; a failed one leaves it empty. It keeps the allocator of the first world that filled it, and may outlive that
/// world.
typedef struct weft_buffer {
    char *data; ///< After a call that succeeded: `size` bytes and then a zero.
    size_t size;
    size_t capacity_;
    weft_allocator allocator_;
} weft_buffer;

/// Leaves it zeroed. NULL is allowed.
WEFT_API void weft_buffer_free(weft_buffer *buffer);

/// Where output goes. Give one of the three.
typedef struct weft_destination {
    /// In UTF-8. The file is replaced in one step, so a call that fails or is killed leaves the old one whole.
    const char *path;
    weft_buffer *buffer;
    weft_writer writer;
    void *reserved[2];
} weft_destination;

/// Where input comes from. Give one of `path`, `bytes` and `reader`.
typedef struct weft_source {
    const char *path;
    const void *bytes;
    size_t size; ///< Of `bytes`.
    weft_reader reader;
    const char *name; ///< What messages call it. Default: the path, or "scene".
    void *reserved[2];
} weft_source;

WEFT_END_DECLS_

#endif
