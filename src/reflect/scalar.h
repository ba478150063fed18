// Converting between the scalar field types.
#ifndef WEFT_SRC_REFLECT_SCALAR_H
#define WEFT_SRC_REFLECT_SCALAR_H

#include "reflect/types.h"

// Writes `to` only on success. Neither pointer needs to be aligned.
weft_status weft_scalar_convert(void *to, weft_field_type to_type, const void *from, weft_field_type from_type);

// For a number that weft_scalar_convert found out of range: stores the nearest that fits. False for NaN.
bool weft_scalar_nearest(void *to, weft_field_type to_type, const void *from, weft_field_type from_type);

// The value as a number that is the same on every platform. All NaNs give one number, because their bits are not,
// and the width of an integer does not count, because that of a long is not.
uint64_t weft_scalar_bits(const void *value, weft_field_type type);

bool weft_scalar_is_nan(const void *value, weft_field_type type);

// Adds what lies at `offset` in each of `values`, in order. Integers wrap, bools are ORed, and an entity keeps the
// first that is not null.
void weft_scalar_add(void *total, const char *const *values, size_t count, size_t offset, weft_field_type type);

#endif
