// Filling a weft_buffer. Its memory is the host's, so it is not counted as the world's.
#ifndef WEFT_SRC_WORLD_HOST_BUFFER_H
#define WEFT_SRC_WORLD_HOST_BUFFER_H

#include "base/bytes.h"

#include <weft/text.h>

typedef struct wf_filling {
    weft_buffer *buffer;
    wf_heap heap;
    wf_bytes bytes;
} wf_filling;

// The writer fails only when memory runs out. `filling` must stay where it is until the end.
weft_writer weft_filling_begin(wf_filling *filling, weft_buffer *buffer, const wf_heap *heap);

// Leaves the buffer empty unless the bytes are `whole` and there is memory for their terminator. Returns whether so.
bool weft_filling_end(wf_filling *filling, bool whole);

#endif
