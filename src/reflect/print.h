// Values as JSON. parse.h reads them back, and docs/json-format.md gives the forms.
#ifndef WEFT_SRC_REFLECT_PRINT_H
#define WEFT_SRC_REFLECT_PRINT_H

#include "base/output.h"
#include "reflect/value.h"

typedef struct wf_printer {
    wf_output *output;
    wf_remap_fn remap; // NULL, or gives the id to print for each entity that is not null.
    void *context;
    // For weft_print_changes: NULL, or a 1 for each byte of the value at `whole` that counts as changed in any case.
    const char *pinned, *whole;
    uint32_t level;      // Of indentation.
    bool breaks_lists;   // Long ones go over several lines.
    bool breaks_structs; // Each field of the outermost struct has a line.
    bool unsaved_too;    // Fields that are not saved are printed.
} wf_printer;

void weft_print_shape(wf_printer *printer, wf_shape shape, const void *value);

// The same, but a text, enum, flags or entity goes without quotes where weft_parse_bare would read it back.
void weft_print_bare(wf_printer *printer, wf_shape shape, const void *value);

// With a base, only the fields and the elements of fixed arrays that differ from it. For a whole component this is also
// quicker than weft_print_shape, because it passes no shape.
void weft_print_struct(wf_printer *printer, const wf_type *type, const void *fields, const void *base_fields);

// "#256" or "#256v3", with no quotes or terminator, in room for ENTITY_TEXT_BYTES. Returns the end.
#define ENTITY_TEXT_BYTES 64
char *weft_print_id(char *text, weft_entity entity);

// An id in quotes, or null.
void weft_print_entity(wf_printer *printer, weft_entity entity);

// Ends a line, with a comma if asked, and indents the next.
void weft_print_break(wf_printer *printer, bool comma);

// `"name": `
void weft_print_key(wf_printer *printer, const char *name);

// The same, a word at a time, for a name of at most WEFT_MAX_NAME bytes that has NAME_PADDING.
void weft_print_padded_key(wf_printer *printer, const char *name);

// An object or list with a line for each entry. `*count` starts at 0, and the opening bracket has been written.
static inline void print_next_line(wf_printer *printer, size_t *count) {
    printer->level += !*count;
    weft_print_break(printer, (*count)++ > 0);
}

static inline void print_close(wf_printer *printer, size_t count, char bracket) {
    if (count) {
        printer->level--;
        weft_print_break(printer, false);
    }
    output_short(printer->output, &bracket, 1);
}

#endif
