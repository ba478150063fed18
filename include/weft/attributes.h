// What a description says besides the layout: limits for editors, and names for files. reflect.h has a macro for each.
#ifndef WEFT_ATTRIBUTES_H
#define WEFT_ATTRIBUTES_H

#include <weft/base.h>

WEFT_BEGIN_DECLS_

/// Of a field, a type or an enumerator. They are no part of a type's handle.
typedef struct weft_attributes {
    /// Limits writes by path to the numbers in this field or type, however deep. Both zero for none; either may be
    /// infinite.
    double min, max;
    const char *unit;
    const char *description;
    /// Names that files and older versions of the type may use. NULL ends the list.
    const char *const *former_names;
    /// For the host: a key, its value, the next key... NULL ends the list.
    const char *const *pairs;
    bool read_only; ///< Writes by path are refused.
    bool not_saved; ///< Left out of files and hashes. On a type, it sets `transient`.
    void *reserved[4];
} weft_attributes;

/// The value of a key among the pairs, or NULL. `attributes` may be NULL.
WEFT_API const char *weft_attribute_find(const weft_attributes *attributes, const char *key);

WEFT_END_DECLS_

#endif
