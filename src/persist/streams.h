// Where a save goes and where a load comes from: a file, memory or a callback.
#ifndef WEFT_SRC_PERSIST_STREAMS_H
#define WEFT_SRC_PERSIST_STREAMS_H

#include "base/bytes.h"
#include "base/output.h"
#include "base/utf8.h"
#include "world/world.h"

// Sends what `produce` writes to the destination, with the world locked. `produce` sets the error if it fails, and need
// not check the output.
weft_status weft_destination_fill(weft_world *world, const weft_destination *to,
                                  weft_status (*produce)(wf_output *output, void *context), void *context,
                                  wf_error *error, const char *call);

// For a save that fails before it has written anything.
static inline void destination_clear(const weft_destination *to) {
    if (to->buffer && to->buffer->capacity_) {
        to->buffer->size = 0;
        to->buffer->data[0] = '\0';
    }
}

static inline const char *source_name(const weft_source *source) {
    return source->name ? source->name : source->path ? source->path : "scene";
}

// Gives all the bytes. Unless they were in memory already, they are in `kept`, which the caller frees in any case.
weft_status weft_source_read(const weft_source *source, size_t limit, wf_bytes *kept, wf_span *bytes, wf_error *error,
                             const char *call);

#endif
