// Paths such as "corners[2].y", which name a place inside a value.
#ifndef WEFT_SRC_REFLECT_PATH_H
#define WEFT_SRC_REFLECT_PATH_H

#include "reflect/types.h"

// Writes `field` only on success.
weft_status weft_path_resolve(const wf_type *type, const char *path, weft_field *field, wf_error *error);

// Appends the path of a resolved field, beginning with the type's name.
void weft_path_append(const wf_type *type, const weft_field *field, char *text, size_t size);

#endif
