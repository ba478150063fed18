// A probe: a path into the values of one type, resolved once, that leads to something which can be ordered.
//
// Whatever is not text is read as a key: an unsigned number of `bits` bits, ordered as the values are.
#ifndef WEFT_SRC_SCENE_PROBE_H
#define WEFT_SRC_SCENE_PROBE_H

#include "reflect/shape.h"
#include "scene/scanner.h"

#define MAX_PROBE_HOPS 8
#define MAX_PROBE_PROXIES 2

typedef enum wf_probe_kind {
    PROBE_NONE,
    PROBE_INTEGER,
    PROBE_REAL,
    PROBE_BOOL,
    PROBE_ENTITY,
    PROBE_TEXT
} wf_probe_kind;

// A step of the path that is not a fixed offset.
typedef struct wf_hop {
    enum { HOP_ELEMENT, HOP_ANY_ELEMENT, HOP_LENGTH, HOP_PROXY } kind;
    wf_shape shape;
    uint32_t offset; // Of the sequence or proxy, from where the last hop led.
    uint32_t index;  // Of the element, or of the proxy's room.
} wf_hop;

typedef struct wf_probe {
    const wf_type *root;
    const wf_type *constants; // The enum or flags, or NULL.
    wf_shape shape;
    wf_probe_kind kind;
    uint8_t bits; // 0 for text.
    bool is_signed, flags;
    bool may_miss; // It passes through a sequence that may be too short.
    bool has_any;
    uint32_t offset; // After the last hop.
    uint32_t hop_count;
    wf_hop hops[MAX_PROBE_HOPS];
} wf_probe;

// For what a path leads through that is stored nowhere.
typedef struct wf_probe_room {
    wf_proxy proxies[MAX_PROBE_PROXIES];
    uint64_t length;
} wf_probe_room;

bool weft_probe_resolve(wf_probe *probe, const wf_subject *subject, wf_scanner *scanner);

// Gives the bits of the constant that `nearest` wants. If there is none, it has been offered all that there are.
bool weft_probe_constant(const wf_probe *probe, wf_nearest *nearest, uint64_t *bits);

// For a probe with [*]: whether any place that it leads to passes.
bool weft_probe_any(const wf_probe *probe, const void *value, bool (*passes)(const void *place, const void *context),
                    const void *context);

const void *weft_probe_follow(const wf_probe *probe, const void *value, wf_probe_room *room);

// For any other: the place in `value` or `room`, or NULL if an element is missing.
static inline const void *probe_place(const wf_probe *probe, const void *value, wf_probe_room *room) {
    return LIKELY(!probe->hop_count) ? (const char *)value + probe->offset : weft_probe_follow(probe, value, room);
}

static inline uint64_t probe_last_key(const wf_probe *probe) {
    return UINT64_MAX >> (64 - probe->bits);
}

static inline uint64_t probe_zero_key(const wf_probe *probe) {
    return (uint64_t)probe->is_signed << (probe->bits - 1);
}

// Both zeros have one key, and every NaN has the last.
static inline uint64_t key_of_real_bits(uint64_t real, uint32_t bits) {
    const uint64_t sign = (uint64_t)1 << (bits - 1), magnitude = real & (sign - 1);
    const uint64_t infinity = bits == 32 ? UINT64_C(0xff) << 23 : UINT64_C(0x7ff) << 52;
    const uint64_t negative = 0 - (real >> (bits - 1));
    return UNLIKELY(magnitude > infinity) ? sign + (sign - 1) : sign + ((magnitude ^ negative) - negative);
}

FORCE_INLINE uint64_t probe_key(const wf_probe *probe, const void *place) {
    uint64_t bits;
    if (probe->bits == 32) {
        uint32_t narrow;
        memcpy(&narrow, place, sizeof narrow);
        bits = narrow;
    } else if (probe->bits == 64) {
        memcpy(&bits, place, sizeof bits);
    } else if (probe->bits == 16) {
        uint16_t narrow;
        memcpy(&narrow, place, sizeof narrow);
        bits = narrow;
    } else {
        bits = *(const uint8_t *)place;
    }
    switch (probe->kind) {
    case PROBE_REAL:
        return key_of_real_bits(bits, probe->bits);
    case PROBE_BOOL:
        return bits != 0;
    case PROBE_ENTITY:
        return bits << 32 | bits >> 32;
    default:
        return bits ^ probe_zero_key(probe);
    }
}

// By bytes: -1, 0 or 1.
static inline int span_order(wf_span a, wf_span b) {
    const int order = memcmp(a.text, b.text, MIN(a.size, b.size));
    return order ? (order > 0) - (order < 0) : (a.size > b.size) - (a.size < b.size);
}

#endif
