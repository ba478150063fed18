// The report of a save or load. Notes gather here, each message once, and are told only if the call succeeds.
#ifndef WEFT_SRC_PERSIST_NOTES_H
#define WEFT_SRC_PERSIST_NOTES_H

#include "base/bytes.h"
#include "world/world.h"

// Start with a zeroed one that has its heap.
typedef struct wf_notes {
    wf_heap *heap;
    struct wf_note *first, *last;
    wf_keymap by_message;
} wf_notes;

// Copies the strings of `note`, whose count is ignored. Returns the one that is kept, or NULL if memory ran out.
weft_note *weft_notes_add(wf_notes *notes, const weft_note *note);

// To `report`, or without one to the log.
void weft_notes_tell(const wf_notes *notes, weft_world *world, weft_note_fn report, void *context);
void weft_notes_free(wf_notes *notes);

#endif
