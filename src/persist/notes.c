#include "persist/notes.h"

#include "base/hash.h"

typedef struct wf_note {
    weft_note note;
    struct wf_note *next;
    size_t bytes;
    char strings[];
} wf_note;

weft_note *weft_notes_add(wf_notes *notes, const weft_note *note) {
    const size_t message_size = strlen(note->message) + 1, file_size = note->file ? strlen(note->file) + 1 : 0;
    const uint64_t key = weft_hash_bytes(weft_hash_bytes(0, note->file, file_size), note->message, message_size);
    wf_note *kept = map_find(&notes->by_message, key);
    if (kept) {
        kept->note.count++;
        return &kept->note;
    }
    const size_t bytes = sizeof *kept + message_size + file_size;
    if (!weft_keymap_reserve(&notes->by_message, notes->heap, notes->by_message.count + 1) ||
        !(kept = weft_heap_allocate(notes->heap, bytes, _Alignof(wf_note)))) {
        return NULL;
    }
    *kept = (wf_note){.note = *note, .bytes = bytes};
    kept->note.count = 1;
    kept->note.message = memcpy(kept->strings, note->message, message_size);
    kept->note.file = note->file ? memcpy(kept->strings + message_size, note->file, file_size) : NULL;
    weft_keymap_insert(&notes->by_message, key, kept);
    *(notes->last ? &notes->last->next : &notes->first) = kept;
    notes->last = kept;
    return &kept->note;
}

static void log_note(weft_world *world, const weft_note *note) {
    char text[LOG_MESSAGE_BYTES] = "";
    if (note->line) {
        weft_text_append(text, sizeof text, "%s:%zu:%zu: ", note->file, note->line, note->column);
    } else if (note->file) {
        weft_text_append(text, sizeof text, "%s: ", note->file);
    }
    weft_text_append(text, sizeof text, "%s", note->message);
    if (note->count > 1) {
        weft_text_append(text, sizeof text, " (%zu times)", note->count);
    }
    weft_log(world, note->kind == WEFT_NOTE_CONVERTED ? WEFT_LOG_INFO : WEFT_LOG_WARNING, __FILE__, __LINE__, "%s",
             text);
}

void weft_notes_tell(const wf_notes *notes, weft_world *world, weft_note_fn report, void *context) {
    for (const wf_note *kept = notes->first; kept; kept = kept->next) {
        if (report) {
            world->guards += GUARD_LOCK;
            report(&kept->note, context);
            world->guards -= GUARD_LOCK;
        } else {
            log_note(world, &kept->note);
        }
    }
}

void weft_notes_free(wf_notes *notes) {
    for (wf_note *kept = notes->first, *next; kept; kept = next) {
        next = kept->next;
        weft_heap_free(notes->heap, kept, kept->bytes, _Alignof(wf_note));
    }
    weft_keymap_free(&notes->by_message, notes->heap);
    *notes = (wf_notes){.heap = notes->heap};
}
