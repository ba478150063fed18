#include "scene/scanner.h"

#define QUERY_SPACES " \t\r\n"
#define QUERY_SYMBOLS ",|&!?()<>=\"'"

bool weft_scan_expected(wf_scanner *scanner, const char *what) {
    if (!weft_scan_peek(scanner)) {
        return SCAN_FAIL(scanner, span_of(scanner->at), WEFT_ERROR_SYNTAX, "expected %s, but the text ends", what);
    }
    wf_span found = weft_scan_word(scanner);
    found.size = MAX(found.size, 1);
    return SCAN_FAIL(scanner, found, WEFT_ERROR_SYNTAX, "expected %s, found \"%.*s\"", what, SPAN_SHOWN(found));
}

bool weft_scan_suggest(wf_scanner *scanner, const wf_nearest *nearest) {
    scanner->suggestion = nearest->name;
    weft_text_append(scanner->error.message, sizeof scanner->error.message, NEAREST_FORMAT, NEAREST_SHOWN(*nearest));
    return false;
}

size_t weft_scan_column(const wf_scanner *scanner) {
    if (!scanner->fault.text) {
        return 0;
    }
    size_t column = 1;
    for (const char *at = scanner->text; at < scanner->fault.text; at++) {
        column += ((unsigned char)*at & 0xc0) != 0x80;
    }
    return column;
}

char weft_scan_peek(wf_scanner *scanner) {
    scanner->at += strspn(scanner->at, QUERY_SPACES);
    return *scanner->at;
}

bool weft_scan_symbol(wf_scanner *scanner, const char *symbol) {
    const size_t size = strlen(symbol);
    const bool found = weft_scan_peek(scanner) && strncmp(scanner->at, symbol, size) == 0;
    scanner->at += found ? size : 0;
    return found;
}

static wf_span take_adjacent_word(wf_scanner *scanner) {
    const wf_span word = {scanner->at, strcspn(scanner->at, QUERY_SPACES QUERY_SYMBOLS)};
    scanner->at += word.size;
    return word;
}

wf_span weft_scan_word(wf_scanner *scanner) {
    weft_scan_peek(scanner);
    return take_adjacent_word(scanner);
}

bool weft_scan_keyword(wf_scanner *scanner, const char *keyword) {
    const wf_span word = weft_scan_word(scanner);
    const bool found = span_is(word, keyword);
    scanner->at = found ? scanner->at : word.text;
    return found;
}

bool weft_scan_quoted(wf_scanner *scanner, wf_span *quoted) {
    const char quote = weft_scan_peek(scanner), *end = scanner->at + 1;
    while (*end && *end != quote) {
        end += *end == '\\' && end[1] ? 2 : 1;
    }
    if (!*end) {
        return SCAN_FAIL(scanner, span_between(scanner->at, end), WEFT_ERROR_SYNTAX, "this %c is never closed", quote);
    }
    *quoted = span_between(scanner->at, end + 1);
    scanner->at = end + 1;
    return true;
}

size_t weft_unquote(wf_span quoted, char *text) {
    static const char escapes[] = "\\\"'nt", meanings[] = "\\\"'\n\t";
    size_t size = 0;
    for (size_t i = 1; i + 1 < quoted.size; i++) {
        // Any other backslash stays, for the escapes of an entity's path.
        const char *escape = quoted.text[i] == '\\' ? strchr(escapes, quoted.text[i + 1]) : NULL;
        text[size++] = *(escape ? &meanings[escape - escapes] : &quoted.text[i]);
        i += escape != NULL;
    }
    text[size] = '\0';
    return size;
}

static bool ends_a_name(wf_span word, size_t size) {
    return size == word.size || word.text[size] == '.' || word.text[size] == '[';
}

static wf_column *column_named(const wf_store *store, const wf_types *types, const char *name) {
    const wf_type *type = weft_types_find_name(types, name);
    wf_column *column = type ? store_column(store, type->handle) : NULL;
    return column && !column_is_hidden(column) ? column : NULL;
}

static wf_nearest nearest_type(const wf_store *store, wf_span wanted) {
    wf_nearest nearest = {.wanted = wanted};
    for (uint32_t i = 0; i < store->column_count; i++) {
        if (!column_is_hidden(store->columns[i])) {
            weft_nearest_offer(&nearest, store->columns[i]->type->desc.name);
        }
    }
    return nearest;
}

// Nothing says where the name ends and the path begins, so the first few places are tried.
static COLD bool fail_unknown_type(wf_scanner *scanner, const wf_store *store, wf_span word) {
    enum { MOST_DOTS = 4 };
    wf_nearest best = {.wanted = word};
    for (size_t size = 1, tried = 0; size <= word.size && tried <= MOST_DOTS; size++) {
        if (ends_a_name(word, size)) {
            const wf_nearest nearest = nearest_type(store, (wf_span){word.text, size});
            best = nearest.name && (!best.name || nearest.distance < best.distance) ? nearest : best;
            tried++;
        }
    }
    (void)SCAN_FAIL(scanner, best.wanted, WEFT_ERROR_UNKNOWN_COMPONENT, "no component is named \"%.*s\"",
                    SPAN_SHOWN(best.wanted));
    return weft_scan_suggest(scanner, &best);
}

static bool scan_quoted_subject(wf_scanner *scanner, const wf_store *store, const wf_types *types,
                                wf_subject *subject) {
    char name[2 * WEFT_MAX_NAME + 2] = "";
    if (!weft_scan_quoted(scanner, &subject->name)) {
        return false;
    }
    if (subject->name.size <= sizeof name) {
        weft_unquote(subject->name, name);
    }
    subject->column = column_named(store, types, name);
    if (!subject->column) {
        const wf_nearest nearest = nearest_type(store, (wf_span){subject->name.text + 1, subject->name.size - 2});
        (void)SCAN_FAIL(scanner, nearest.wanted, WEFT_ERROR_UNKNOWN_COMPONENT, "no component is named \"%.*s\"",
                        SPAN_SHOWN(nearest.wanted));
        return weft_scan_suggest(scanner, &nearest);
    }
    subject->path =
        *scanner->at == '.' || *scanner->at == '[' ? take_adjacent_word(scanner) : (wf_span){scanner->at, 0};
    return true;
}

bool weft_scan_subject(wf_scanner *scanner, const wf_store *store, const wf_types *types, wf_subject *subject) {
    if (is_quote(weft_scan_peek(scanner))) {
        return scan_quoted_subject(scanner, store, types, subject);
    }
    const wf_span word = weft_scan_word(scanner);
    if (!word.size) {
        return weft_scan_expected(scanner, "a component");
    }
    char name[WEFT_MAX_NAME + 1];
    size_t size = MIN(word.size, WEFT_MAX_NAME);
    memcpy(name, word.text, size);
    for (; size; size--) {
        name[size] = '\0';
        wf_column *column = ends_a_name(word, size) ? column_named(store, types, name) : NULL;
        if (column) {
            *subject = (wf_subject){column, {word.text, size}, {word.text + size, word.size - size}};
            return true;
        }
    }
    return fail_unknown_type(scanner, store, word);
}
