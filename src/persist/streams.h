// Where a load comes from: a file, memory or a callback.
#ifndef WEFT_SRC_PERSIST_STREAMS_H
#define WEFT_SRC_PERSIST_STREAMS_H

#include "base/bytes.h"
#include "base/utf8.h"
#include "world/destination.h"

static inline const char *source_name(const weft_source *source) {
    return source->name ? source->name : source->path ? source->path : "scene";
}

// Gives all the bytes. Unless they were in memory already, they are in `kept`, which the caller frees in any case.
weft_status weft_source_read(const weft_source *source, size_t limit, wf_bytes *kept, wf_span *bytes, wf_error *error,
                             const char *call);

#endif
