// What the writer and the reader of binary files agree on. docs/binary-format.md is the specification.
#ifndef WEFT_SRC_PERSIST_BINARY_H
#define WEFT_SRC_PERSIST_BINARY_H

#include "base/utf8.h"
#include "base/wire.h"

// No text begins with the first byte, and a transfer that changes line ends or stops at Ctrl-Z spoils the last three.
#define BINARY_MAGIC "\x89WEFT\r\n\x1a"
#define BINARY_MAGIC_BYTES 8

typedef enum wf_section_kind {
    SECTION_HEAD = 'H',
    SECTION_CLOCK = 'C',
    SECTION_SYSTEMS = 'S',
    SECTION_SINGLETONS = 'G',
    SECTION_IMPORTS = 'I',
    SECTION_RECORDS = 'R',
    SECTION_TABLE = 'T',
    SECTION_VALUE = 'V',
    SECTION_END = 'E'
} wf_section_kind;

// What a record has besides its id and its items.
enum {
    RECORD_PARENT = 1,
    RECORD_INSTANCE = 2,
    RECORD_PREFAB = 4,
    RECORD_ROOT = 8,
    RECORD_KEY = 16,
    RECORD_LOST_NODES = 32,
    RECORD_PINS = 64,
    RECORD_ALL = 127
};

// An item is a type's number times ITEM_FORMS, plus a wf_claim or this.
enum { ITEM_OVERRIDE_WITH_BASE = 5, ITEM_FORMS = 6 };

// A table with more entities than this has at least a byte for each, so that its size justifies their memory.
#define FREE_TABLE_ROWS 256

// The seed of a section's checksum. The first section's `previous` is the version of the format.
static inline uint64_t section_seed(uint64_t previous, unsigned kind) {
    return previous + kind;
}

static inline bool is_binary(wf_span file) {
    return file.size && file.text[0] == BINARY_MAGIC[0];
}

#endif
