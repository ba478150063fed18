#include "base/bytes.h"

bool weft_bytes_reserve(wf_bytes *bytes, size_t extra) {
    if (extra <= bytes->capacity - bytes->size) {
        return true;
    }
    if (extra > SIZE_MAX - bytes->size) {
        return false;
    }
    const size_t doubled = bytes->capacity <= SIZE_MAX / 4 ? MAX(bytes->capacity * 2, 256) : 0;
    const size_t capacity = MAX(bytes->size + extra, doubled);
    char *data = weft_heap_allocate(bytes->heap, capacity, BYTES_ALIGNMENT);
    if (!data) {
        return false;
    }
    if (bytes->size) {
        memcpy(data, bytes->data, bytes->size);
    }
    weft_heap_free(bytes->heap, bytes->data, bytes->capacity, BYTES_ALIGNMENT);
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

bool weft_bytes_append(wf_bytes *bytes, const void *data, size_t size) {
    if (!weft_bytes_reserve(bytes, size)) {
        return false;
    }
    if (size) {
        memcpy(bytes->data + bytes->size, data, size);
        bytes->size += size;
    }
    return true;
}

void weft_bytes_free(wf_bytes *bytes) {
    weft_heap_free(bytes->heap, bytes->data, bytes->capacity, BYTES_ALIGNMENT);
    *bytes = (wf_bytes){.heap = bytes->heap};
}

static bool write_to_bytes(const void *data, size_t size, void *bytes) {
    return weft_bytes_append(bytes, data, size);
}

weft_writer weft_bytes_writer(wf_bytes *bytes) {
    return (weft_writer){.write = write_to_bytes, .context = bytes};
}

weft_status weft_bytes_over_limit(wf_error *error, const char *name, size_t limit) {
    return ERROR_SET(error, WEFT_ERROR_LIMIT, "%s is larger than the limit of %zu bytes (raise max_bytes)", name,
                     limit);
}

weft_status weft_bytes_read(wf_bytes *bytes, weft_reader reader, size_t limit, const char *name, wf_error *error) {
    for (size_t total = 0; total <= limit;) {
        if (!weft_bytes_reserve(bytes, 1)) {
            return ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory while reading %s", name);
        }
        const size_t room = bytes->capacity - bytes->size;
        size_t size = 0;
        if (!reader.read(bytes->data + bytes->size, room, &size, reader.context) || size > room) {
            return ERROR_SET(error, WEFT_ERROR_IO, "cannot read %s: the reader failed after %zu bytes", name, total);
        }
        if (!size) {
            return WEFT_OK;
        }
        bytes->size += size;
        total += size;
    }
    return weft_bytes_over_limit(error, name, limit);
}
