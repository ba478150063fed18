// Putting a new version of a type in the place of the old one in a table, in two steps of which the second cannot fail.
#ifndef WEFT_SRC_REFLECT_REPLACE_H
#define WEFT_SRC_REFLECT_REPLACE_H

#include "reflect/describe.h"

typedef struct wf_replacement {
    wf_type *old, *fresh;
    wf_closure *closures; // By index, for the types that require the old one. NULL if none does.
    bool returns;         // `fresh` is a type that was replaced earlier.
} wf_replacement;

// The type that a description is a version of, by its name or else a former name; or NULL. It need not be checked yet.
const wf_type *weft_types_find_predecessor(const wf_types *types, const weft_component_desc *desc);

// After a failure there is nothing to cancel.
weft_status weft_replacement_prepare(wf_replacement *replacement, wf_types *types, const wf_type *old,
                                     const weft_component_desc *desc, wf_error *error);

// The same for undoing the last replacement, which retired `former`. False if memory ran out.
bool weft_replacement_prepare_return(wf_replacement *replacement, wf_types *types, wf_type *former);
void weft_replacement_cancel(wf_replacement *replacement, wf_types *types);

// The old type stays alive with the table.
void weft_replacement_commit(wf_replacement *replacement, wf_types *types);

#endif
