// Values as bytes that are the same on every platform, with no padding or address in them.
//
//     number, enum, flags   little-endian, in its own width; a bool is one byte, 0 or 1
//     entity                as weft_put_entity writes it
//     any text              a varint length, then the bytes
//     fixed array           its elements; any other sequence has a varint count first
//     proxy                 what it stands for
//     struct                its saved fields in order of name, byte by byte; nothing if none is described
//
// Two types with one weft_type_signature read each other's bytes, however their fields are listed or laid out.
#ifndef WEFT_SRC_REFLECT_PACK_H
#define WEFT_SRC_REFLECT_PACK_H

#include "base/wire.h"
#include "reflect/value.h"

typedef struct wf_packer {
    wf_bytes *bytes;
    wf_remap_fn map; // NULL, or what to write for each entity, null ones too.
    void *context;
    // Fields go in the order of their description instead, which is mostly that of memory, so more types are copied
    // whole. It suits a file that describes its types.
    bool as_listed;
    bool one_nan;    // Every NaN is packed as the positive quiet one. Processors and JSON disagree on the other bits.
    bool terminates; // A char[N] that lacks its terminator is cut, as a file must hold it.
} wf_packer;

// Appends `count` values that lie in a row. It fails only when memory runs out, and may have appended a part.
bool weft_pack_values(wf_packer *packer, const wf_type *type, const void *values, size_t count);

// The same for any place in a value.
bool weft_pack_shape(wf_packer *packer, wf_shape shape, const void *value);

typedef struct wf_unpacker {
    wf_cursor *cursor;
    wf_remap_fn map; // NULL, or what to store for each entity, null ones too.
    void *context;
    bool as_listed;
    bool terminates; // A text that leaves a char[N] no room for its terminator is refused.
    // The bytes by which sequences may still grow. An element can be far larger in memory than it is packed, so the
    // bytes that are left are not bound enough.
    size_t budget;
} wf_unpacker;

static inline size_t unpack_budget(size_t packed_bytes) {
    return ((size_t)64 << 20) + MIN(packed_bytes, SIZE_MAX / 512) * 256;
}

// Overwrites the saved parts of `count` values that lie in a row and are already built. Bad bytes are
// WEFT_ERROR_SYNTAX, and a spent budget is WEFT_ERROR_LIMIT. After any failure the values are valid, and some of their
// parts may have changed.
weft_status weft_unpack_values(wf_unpacker *unpacker, const wf_type *type, void *values, size_t count);
weft_status weft_unpack_shape(wf_unpacker *unpacker, wf_shape shape, void *value);

// Passes over `count` values that were packed as listed. Bad lengths and bools fail the cursor.
void weft_skip_packed(wf_cursor *cursor, wf_shape shape, size_t count);

// Whether a value's bytes in memory are just its packed bytes, and any bytes make a valid value.
bool weft_shape_is_flat(wf_shape shape, bool as_listed);

// Whether values of the two are packed in the same way as listed. A type can be reached in very many ways, so for types
// from a file give `known`, zeroed, with an entry for each index of the second's table. Otherwise it may be NULL.
bool weft_shapes_pack_alike(wf_shape a, wf_shape b, const wf_type **known);

// A hash of what is saved: the names of fields, kinds, lengths and enumerators. The names of types do not count, nor
// how a text or a sequence that can grow is stored.
uint64_t weft_type_signature(const wf_type *type);

// The same, as if each integer of 64 bits had 32. widths.h covers what that leaves out.
uint64_t weft_type_signature_narrowed(const wf_type *type);

#endif
