// Whole values of a type that is known only at run time. A value's strings and vectors belong to one world.
#ifndef WEFT_VALUE_H
#define WEFT_VALUE_H

#include <weft/base.h>

WEFT_BEGIN_DECLS_

/// Returns a default value that belongs to no entity, or NULL. The caller owns it until weft_value_destroy, which must
/// come before the world is destroyed.
WEFT_API void *weft_value_create(weft_world *world, weft_component component);

/// The same, but a copy of `value`, which may be from another world.
WEFT_API void *weft_value_clone(weft_world *world, weft_component component, const void *value);

/// Destroys and frees a value from one of those. A NULL value is allowed.
WEFT_API weft_status weft_value_destroy(weft_world *world, weft_component component, void *value);

/// Replaces `to` by a copy of `from`, or by the default if that is NULL. After a failure `to` is as it was.
WEFT_API weft_status weft_value_assign(weft_world *world, weft_component component, void *to, const void *from);

/// Compares the described fields, or all bytes if there are none: numbers by their bits, texts and sequences by their
/// contents. False if an argument is wrong.
WEFT_API bool weft_value_equals(const weft_world *world, weft_component component, const void *a, const void *b);

/// A hash of the described fields that are saved, the same on every platform. 0 if an argument is wrong.
WEFT_API uint64_t weft_value_hash(const weft_world *world, weft_component component, const void *value);

/// Replaces each described entity in the value, null ones too, by what `remap` gives for it.
WEFT_API weft_status weft_value_remap_entities(const weft_world *world, weft_component component, void *value,
                                               weft_entity (*remap)(weft_entity entity, void *context), void *context);

WEFT_END_DECLS_

#endif
