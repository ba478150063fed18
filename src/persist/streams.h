// What the calls that save and load share: where the bytes come from, and the checks of their arguments.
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

// For a call that locks the world and must have a description. These record any error.
static inline weft_status check_given_desc(weft_world *world, bool given, bool uses_reserved, const char *call) {
    const weft_status status = check_changeable(world, call);
    return status != WEFT_OK || (given && !uses_reserved)
               ? status
               : FAIL_ARGUMENT(world, "%s: the description %s", call, given ? RESERVED_ADVICE : "is NULL");
}

#define CHECK_DESC(world, desc, call) check_given_desc(world, (desc) != NULL, (desc) && USES_RESERVED(desc), call)

// For a value that is saved or loaded by itself.
static inline weft_status check_lone_value(weft_world *world, weft_component component, const void *value,
                                           wf_column **column, const char *call) {
    *column = check_component(world, component, NULL);
    if (!*column) {
        return WEFT_ERROR_UNKNOWN_COMPONENT;
    }
    return value && (*column)->size
               ? WEFT_OK
               : FAIL_ARGUMENT(world, "%s: %s", call, value ? "a tag has no value" : "the value is NULL");
}

#endif
