// The values in snapshots and in the undo history, for when the code behind their types is about to go.
#ifndef WEFT_SRC_PERSIST_HELD_VALUES_H
#define WEFT_SRC_PERSIST_HELD_VALUES_H

#include "persist/timeline.h"

typedef bool (*wf_type_test)(const wf_type *type, const void *context);
typedef bool (*wf_value_test)(const wf_type *type, const void *value, const void *context);

// Converts the values of each type that `is_outdated` picks to the current version of that type. After a failure some
// are converted and the rest are as they were. Errors are not recorded.
weft_status weft_held_values_convert(weft_world *world, wf_type_test is_outdated, const void *context);

// Returns the type of the first value that passes both tests, or NULL.
const wf_type *weft_held_values_find(const weft_world *world, wf_type_test may_pass, wf_value_test passes,
                                     const void *context);

#endif
