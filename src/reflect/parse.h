// JSON into values. What the text leaves out stays as it is. After a failure the value is valid but partly written.
#ifndef WEFT_SRC_REFLECT_PARSE_H
#define WEFT_SRC_REFLECT_PARSE_H

#include "base/json.h"
#include "reflect/spelling.h"
#include "reflect/value.h"

// A level of types may take two: a field, and an index in its array.
#define MOST_STEPS (2 * WEFT_MAX_NESTING + 4)

// What to do with a field or enumerator that neither the type nor the text's own description has.
typedef enum wf_strangers { STRANGERS_FAIL, STRANGERS_FAIL_IF_NEAR, STRANGERS_DROP } wf_strangers;

typedef struct wf_parser {
    wf_json *json;
    const char *subject;  // What messages call the outermost value.
    const wf_type *saved; // NULL, or that value's description when the text was written.

    // Each may be NULL, and fails through `json`. `refer` finds the entity that a reference means. It starts as
    // the id that was written, or is null for a label.
    bool (*refer)(struct wf_parser *parser, wf_span label, const char *at, weft_entity *entity);
    bool (*note)(struct wf_parser *parser, const char *at, bool dropped, const char *message);
    void *context;

    size_t memory_limit; // 0, or what the heap may grow to.
    wf_strangers strangers;
    bool editing;  // A vector keeps the elements that it has.
    bool tolerant; // A part that does not fit is dropped, even if `saved` does not explain it.
    bool retyped;  // `saved` differs from the type, so a number may lose digits that it had there.
    bool checks_ranges;
    bool range_is_fields;         // It outranks that of a type.
    const weft_attributes *range; // With `checks_ranges`: the nearest around the current place that have one, or NULL.

    uint32_t depth;
    struct {
        const weft_field_desc *field; // NULL for an element.
        size_t index;
    } steps[MOST_STEPS];
} wf_parser;

bool weft_parse_shape(wf_parser *parser, wf_shape shape, void *value);

// The whole text, in which a text, enum, flags or entity needs no quotes. The reader has just been opened.
bool weft_parse_bare(wf_parser *parser, wf_shape shape, void *value);

// "#256" or "#256v3".
bool weft_parse_id(wf_span text, weft_entity *entity);

// For the two halves of the parser.

// A short cut: takes up to `count` numbers that are laid out as Weft writes them and that fit. Returns how many.
size_t weft_parse_plain_numbers(wf_json *json, wf_shape shape, char *values, size_t count);

bool weft_parse_leaf(wf_parser *parser, wf_shape shape, void *value);

// What stood between quotes at `at`, or would have.
bool weft_parse_spelled(wf_parser *parser, wf_shape shape, void *value, wf_span text, const char *at);

// "Bag.items[2].count". Without `indexes` it is "Bag.items[].count", so that notes about many elements are alike.
typedef struct wf_trail {
    char text[200];
} wf_trail;
wf_trail weft_parser_trail(const wf_parser *parser, bool indexes);

// What `saved` says of the current place. Its kind is 0 if it says nothing.
wf_shape weft_parser_saved(const wf_parser *parser);

bool weft_parser_note(wf_parser *parser, const char *at, bool dropped, const char *format, ...) WEFT_PRINTF_(4, 5);

// The value at `at` is not `wanted`. If the type has changed since the text was written, skips it with a note.
// Otherwise fails with `status`.
COLD bool weft_parser_misfit(wf_parser *parser, wf_shape shape, const char *at, weft_status status, const char *wanted);

// A name that `type` has no one part for. Returns true if it is to be dropped.
COLD bool weft_parser_stranger(wf_parser *parser, const wf_type *type, const wf_spelling *spelling, const char *at);

// For an edit: refuses an enum value, or flags, that have no name and were not there `before`.
bool weft_parser_check_named(wf_parser *parser, wf_shape shape, const void *value, int64_t before, const char *at);

// For the status of a call that changes a value.
bool weft_parser_check(wf_parser *parser, const char *at, weft_status status);

#endif
