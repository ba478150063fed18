// Packed values between programs in which an integer has 32 bits on one side and 64 on the other, as a long may.
//
// The widths of a type are a bit for each such integer that is saved, set if it has 64. They go in the order of
// packing, lowest bit first, with the element of a sequence counted once. Zero bytes at the end are left out.
#ifndef WEFT_SRC_REFLECT_WIDTHS_H
#define WEFT_SRC_REFLECT_WIDTHS_H

#include "reflect/pack.h"

// Replaces the bytes by the type's widths. False if memory ran out.
bool weft_widths_find(wf_bytes *widths, const wf_type *type);

typedef enum wf_repacking { REPACK_TO_OWN, REPACK_FROM_OWN } wf_repacking;

// Replaces `to` by the value that `from` holds, taking it between the type's own widths and `others`. Bad bytes are
// WEFT_ERROR_SYNTAX, and a number that needs more than 32 bits where it gets no more is WEFT_ERROR_OUT_OF_RANGE.
weft_status weft_widths_repack(wf_bytes *to, wf_cursor from, const wf_type *type, wf_span others, wf_repacking way);

#endif
