// Converting between the scalar field types.
#ifndef WEFT_SRC_REFLECT_SCALAR_H
#define WEFT_SRC_REFLECT_SCALAR_H

#include "reflect/types.h"

// Writes `to` only on success. Neither pointer needs to be aligned.
weft_status weft_scalar_convert(void *to, weft_field_type to_type, const void *from, weft_field_type from_type);

#endif
