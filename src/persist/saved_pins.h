// How files keep an override that equals its prefab's value. JSON gives the field like any other that is overridden;
// a binary file, whose values are whole, lists its path.
#ifndef WEFT_SRC_PERSIST_SAVED_PINS_H
#define WEFT_SRC_PERSIST_SAVED_PINS_H

#include "persist/loading.h"

// For wf_outgoing.pinned. It lasts as long as the portrait.
const char *weft_saving_find_pins(wf_saving *saving, wf_slot slot, const wf_outgoing *item);

// Appends the paths of the item's pinned leaves, as a count and then a text for each. False if memory ran out.
bool weft_put_pinned_paths(wf_bytes *bytes, const wf_outgoing *item);

// False if the type has no leaf at that path.
bool weft_pin_of_path(const wf_type *type, wf_span path, uint64_t *pin);

// For the node that is being filled, once an override has been read into `value`: pins the leaves that its JSON gives,
// and that equal those of `inherited`.
void weft_document_pin_given(wf_document *document, const wf_item *item, const void *value, const void *inherited);

#endif
