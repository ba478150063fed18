// Reading the text of a query or of sort keys, and saying where it is wrong.
#ifndef WEFT_SRC_SCENE_SCANNER_H
#define WEFT_SRC_SCENE_SCANNER_H

#include "base/nearest.h"
#include "store/store.h"

typedef struct wf_scanner {
    const char *text, *at;
    wf_span fault;          // Within the text. Null if the text is not to blame.
    const char *suggestion; // NULL, or what should stand in the place of the fault.
    wf_error error;
} wf_scanner;

// Gives false.
#define SCAN_FAIL(scanner, span, status, ...)                                                                          \
    ((scanner)->fault = (span), weft_error_set(&(scanner)->error, status, __FILE__, __LINE__, __VA_ARGS__), false)

// Each gives false. The first blames what comes next; the second adds the nearest name to the error that is there.
COLD bool weft_scan_expected(wf_scanner *scanner, const char *what);
COLD bool weft_scan_suggest(wf_scanner *scanner, const wf_nearest *nearest);

// The column of the fault, or 0.
size_t weft_scan_column(const wf_scanner *scanner);

// Skips white space, as all of the following do first, and gives the next byte.
char weft_scan_peek(wf_scanner *scanner);
bool weft_scan_symbol(wf_scanner *scanner, const char *symbol);

// Up to white space or a symbol of the language. It may be empty.
wf_span weft_scan_word(wf_scanner *scanner);
bool weft_scan_keyword(wf_scanner *scanner, const char *keyword);

// For a text that begins with a quote. Gives it with its quotes and escapes.
bool weft_scan_quoted(wf_scanner *scanner, wf_span *quoted);

// Writes what it stands for and a terminator, in less room than it takes. Returns the length.
size_t weft_unquote(wf_span quoted, char *text);

// A component and a path into it, such as `game.Body.shape[2].size`.
typedef struct wf_subject {
    const wf_column *column;
    wf_span name;
    wf_span path; // What follows the name: empty, or beginning with '.' or '['.
} wf_subject;

// Where several types' names fit, the longest is taken.
bool weft_scan_subject(wf_scanner *scanner, const wf_store *store, const wf_types *types, wf_subject *subject);

static inline wf_span span_between(const char *begin, const char *end) {
    return (wf_span){begin, (size_t)(end - begin)};
}

static inline bool is_quote(char letter) {
    return letter == '"' || letter == '\'';
}

#endif
