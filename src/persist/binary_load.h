// Reading a binary file. binary_sections.c checks it, binary_load.c follows its structure, and binary_values.c reads
// its values.
//
// A value's extent is found, and its bytes are checked, when its entity is met. It is read when every entity exists.
#ifndef WEFT_SRC_PERSIST_BINARY_LOAD_H
#define WEFT_SRC_PERSIST_BINARY_LOAD_H

#include "persist/binary.h"
#include "persist/loading.h"

typedef struct wf_section {
    unsigned kind;
    wf_cursor contents;
    uint64_t previous, checksum; // As the file states them.
} wf_section;

// One of the file's types.
typedef struct wf_binary_type {
    wf_file_type *type;
    bool bound;
    bool direct; // Its bytes can be unpacked straight into the world's type...
    bool flat;   // ...or are values of it as they are.
} wf_binary_type;

typedef struct wf_binary_reader {
    wf_document *document;
    wf_loading *loading;
    wf_section section;
    wf_cursor cursor; // In that section.
    size_t type_count;
    wf_binary_type **numbered; // In the file's order.
    wf_binary_type *types;     // By the index of `saved`.
    const wf_type **alike;     // For weft_shapes_pack_alike.
} wf_binary_reader;

static inline size_t offset_of(const wf_document *document, const wf_cursor *cursor) {
    return (size_t)((const char *)cursor->at - document->bytes.text);
}

// Checks the file, but for the tables that are to be spawned, and gives its sections, which go on to an end.
bool weft_sections_open(wf_document *document, wf_cursor *sections);
wf_section weft_section_take(wf_cursor *file, uint64_t previous);

// Fails the load, with the cursor's place. It gives false.
COLD bool weft_binary_refuse(wf_binary_reader *reader, const wf_cursor *cursor, const char *what);

// Settles how the values of a type will be read, once it has its column.
bool weft_binary_prepare(wf_binary_reader *reader, wf_binary_type *type);

// Passes over `count` values, and makes the item say where they are.
bool weft_binary_take_values(wf_binary_reader *reader, const wf_binary_type *type, wf_item *item, size_t count);

// The document's `read`. The data of an override is where the item begins, which says whether it has a base.
bool weft_binary_read_item(wf_document *document, wf_item *item, void *value, bool overrides);

#endif
