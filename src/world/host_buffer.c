#include "world/host_buffer.h"

void weft_buffer_free(weft_buffer *buffer) {
    if (buffer && buffer->capacity_) {
        buffer->allocator_.deallocate(buffer->data, buffer->capacity_, BYTES_ALIGNMENT, buffer->allocator_.context);
    }
    if (buffer) {
        *buffer = (weft_buffer){0};
    }
}

weft_writer weft_filling_begin(wf_filling *filling, weft_buffer *buffer, const wf_heap *heap) {
    const bool used = buffer->capacity_ > 0;
    filling->buffer = buffer;
    filling->heap = (wf_heap){.host = used ? buffer->allocator_ : heap->host, .mutex = heap->mutex};
    filling->bytes = (wf_bytes){&filling->heap, used ? buffer->data : NULL, 0, buffer->capacity_};
    return weft_bytes_writer(&filling->bytes);
}

bool weft_filling_end(wf_filling *filling, bool whole) {
    wf_bytes *bytes = &filling->bytes;
    whole = whole && weft_bytes_reserve(bytes, 1);
    *filling->buffer = (weft_buffer){bytes->data, whole ? bytes->size : 0, bytes->capacity, filling->heap.host};
    if (bytes->data) {
        bytes->data[filling->buffer->size] = '\0';
    }
    return whole;
}
