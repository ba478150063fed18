// Sending output to a file, memory or a callback.
#ifndef WEFT_SRC_WORLD_DESTINATION_H
#define WEFT_SRC_WORLD_DESTINATION_H

#include "base/output.h"
#include "world/world.h"

// Sends what `produce` writes to the destination, with the world locked. `produce` sets the error if it fails, and need
// not check the output.
weft_status weft_destination_fill(weft_world *world, const weft_destination *to,
                                  weft_status (*produce)(wf_output *output, void *context), void *context,
                                  wf_error *error, const char *call);

// For a call that fails before it has written anything.
static inline void destination_clear(const weft_destination *to) {
    if (to->buffer && to->buffer->capacity_) {
        to->buffer->size = 0;
        to->buffer->data[0] = '\0';
    }
}

#endif
