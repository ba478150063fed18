// Paths such as "corners[2].y", and the places inside a value that they name.
#ifndef WEFT_SRC_REFLECT_PATH_H
#define WEFT_SRC_REFLECT_PATH_H

#include "reflect/value.h"

typedef struct wf_place {
    wf_shape shape;
    void *value;
    const char *name;                  // Of the field or the outermost type. NULL for an element.
    const weft_attributes *attributes; // The field's, which its elements share, or else its type's; or NULL.
    const weft_attributes *range;      // The nearest around it that have one, or NULL.
    bool read_only, saved;             // With what it is in.
} wf_place;

wf_place weft_place_field(const wf_place *place, size_t index);
wf_place weft_place_item(const wf_place *place, size_t index);

// The place of a proxy that weft_proxy_get or weft_proxy_open has filled.
wf_place weft_place_proxy(const wf_place *place, wf_proxy *proxy);

// Never given a proxy. A failure leaves the place as it was and sets `error`, to whose message the path is prefixed.
typedef weft_status (*wf_place_fn)(const wf_place *place, void *context, wf_error *error);

// Calls `visit` with the place that `path` names; "" is the whole value. When `writing`, a read-only place is refused,
// borrowed vectors on the way are copied, and proxies are stored afterwards.
weft_status weft_path_visit(const wf_type *type, void *value, const char *path, bool writing, wf_place_fn visit,
                            void *context, wf_error *error);

// For a place at the same offset in every value. Writes `field` only on success.
weft_status weft_path_resolve(const wf_type *type, const char *path, weft_field *field, wf_error *error);

// Appends the path of a resolved field, beginning with the type's name.
void weft_path_append(const wf_type *type, const weft_field *field, char *text, size_t size);

// Typed access, as weft_field_read describes it. The place may be a proxy.
weft_status weft_place_read(const wf_place *place, weft_field_type as, void *out);
weft_status weft_place_write(const wf_place *place, weft_field_type as, const void *in, wf_error *error);

// These refuse a place that is not a vector or an opaque sequence.
weft_status weft_place_resize(const wf_place *place, size_t count, wf_error *error);
weft_status weft_place_insert(const wf_place *place, size_t index, wf_error *error);
weft_status weft_place_erase(const wf_place *place, size_t index, wf_error *error);

// Gives `status`, and unless that is WEFT_OK sets the error for an operation on a value that ended with it.
weft_status weft_place_explain(const wf_place *place, weft_status status, wf_error *error);

#endif
