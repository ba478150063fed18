// Finding the name that someone meant to type. Start with {.wanted = ...}, and offer each name that exists.
#ifndef WEFT_SRC_BASE_NEAREST_H
#define WEFT_SRC_BASE_NEAREST_H

#include "base/utf8.h"

typedef struct wf_nearest {
    wf_span wanted;
    const char *name; // The best so far, the earliest among equals. NULL while none is near enough to suggest.
    size_t distance;
} wf_nearest;

void weft_nearest_offer(wf_nearest *nearest, const char *name);

// Ends a message with ` (did you mean "name"?)`, or with nothing.
#define NEAREST_FORMAT "%s%s%s"
#define NEAREST_SHOWN(nearest)                                                                                         \
    (nearest).name ? " (did you mean \"" : "", (nearest).name ? (nearest).name : "", (nearest).name ? "\"?)" : ""

#endif
