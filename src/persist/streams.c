#include "persist/streams.h"

#include "base/file.h"

weft_status weft_source_read(const weft_source *source, size_t limit, wf_bytes *kept, wf_span *bytes, wf_error *error,
                             const char *call) {
    if (USES_RESERVED(source)) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "%s: the source " RESERVED_ADVICE, call);
    }
    if (!!source->path + !!source->bytes + !!source->reader.read != 1) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "%s: give one of a path, bytes and a reader", call);
    }
    if (source->bytes) {
        *bytes = (wf_span){source->bytes, source->size};
        return source->size <= limit ? WEFT_OK : weft_bytes_over_limit(error, source_name(source), limit);
    }
    const weft_status status = source->path ? weft_file_read(kept, source->path, limit, error)
                                            : weft_bytes_read(kept, source->reader, limit, source_name(source), error);
    *bytes = (wf_span){kept->data, kept->size};
    return status;
}
