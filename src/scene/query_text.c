// Queries from text. What masks can decide becomes terms, and the rest a filter.
//
//     query       = [clause {"," clause}]
//     clause      = alternative {"||" alternative}
//     alternative = ["!" | "?"] [mode] subject ["(" target ")" | symbol literal]
#include "scene/entity_text.h"
#include "scene/filter.h"

typedef struct query_mode {
    const char *word;
    weft_match match;
    weft_access access;
} query_mode;

typedef struct alternative {
    wf_test test;
    query_mode mode;
    bool optional;
    wf_span source;
} alternative;

typedef struct query_parser {
    weft_world *world;
    wf_scanner scanner;
    wf_filter *filter;
    weft_term terms[WEFT_MAX_TERMS];
    wf_span sources[WEFT_MAX_TERMS];
    uint32_t term_count, clause_count;
} query_parser;

static const query_mode query_modes[] = {
    {"write", WEFT_MATCH_ALL, WEFT_ACCESS_WRITE},      {"added", WEFT_MATCH_ADDED, WEFT_ACCESS_READ},
    {"changed", WEFT_MATCH_CHANGED, WEFT_ACCESS_READ}, {"removed", WEFT_MATCH_REMOVED, WEFT_ACCESS_NONE},
    {"event", WEFT_MATCH_EVENT, WEFT_ACCESS_READ},     {"singleton", WEFT_MATCH_SINGLETON, WEFT_ACCESS_READ},
    {"parent", WEFT_MATCH_PARENT, WEFT_ACCESS_READ},
};

static const struct {
    const char *symbol;
    uint8_t accepted;
} query_comparisons[] = {
    {"==", IS_EQUAL},           {"=", IS_EQUAL}, {"!=", IS_LESS | IS_GREATER | IS_UNORDERED},
    {"<=", IS_LESS | IS_EQUAL}, {"<", IS_LESS},  {">=", IS_GREATER | IS_EQUAL},
    {">", IS_GREATER},
};

static bool fail_parser_memory(query_parser *parser) {
    return SCAN_FAIL(&parser->scanner, (wf_span){0}, WEFT_ERROR_OUT_OF_MEMORY, "out of memory");
}

// One alternative

// A mode is a word that another name follows, so a component may be called "parent" or "event".
static query_mode scan_mode(wf_scanner *scanner) {
    const char *start = scanner->at;
    const wf_span word = weft_scan_word(scanner);
    wf_scanner ahead = {.at = scanner->at};
    const bool named = is_quote(weft_scan_peek(&ahead)) || weft_scan_word(&ahead).size;
    for (size_t i = 0; named && i < COUNT_OF(query_modes); i++) {
        if (span_is(word, query_modes[i].word)) {
            return query_modes[i];
        }
    }
    scanner->at = start;
    return (query_mode){NULL, WEFT_MATCH_ALL, WEFT_ACCESS_READ};
}

static bool scan_literal(query_parser *parser, wf_test *test, const char *what) {
    wf_scanner *scanner = &parser->scanner;
    const bool quoted = is_quote(weft_scan_peek(scanner));
    char *copy = parser->filter->text + parser->filter->text_size + (scanner->at - scanner->text);
    if (quoted) {
        if (!weft_scan_quoted(scanner, &test->literal)) {
            return false;
        }
        test->text = (wf_span){copy, weft_unquote(test->literal, copy)};
        return true;
    }
    const char *start = scanner->at, *end = NULL;
    do {
        if (!weft_scan_word(scanner).size) {
            return weft_scan_expected(scanner, end ? "another flag" : what);
        }
        end = scanner->at;
    } while (test->probe.kind == PROBE_INTEGER && weft_scan_peek(scanner) == '|' && scanner->at[1] != '|' &&
             weft_scan_symbol(scanner, "|"));
    test->literal = span_between(start, end);
    test->text = (wf_span){memcpy(copy, start, test->literal.size), test->literal.size};
    copy[test->literal.size] = '\0';
    return true;
}

static bool parse_target(query_parser *parser, wf_test *test) {
    wf_scanner *scanner = &parser->scanner;
    if (test->subject.column->role != ROLE_RELATION || test->subject.path.size) {
        const wf_span subject =
            span_between(test->subject.name.text, test->subject.path.text + test->subject.path.size);
        return SCAN_FAIL(scanner, subject, WEFT_ERROR_TYPE_MISMATCH,
                         "%.*s is not a relation, so it has no target (compare a field with ==)", SPAN_SHOWN(subject));
    }
    if (!scan_literal(parser, test, "an entity or *")) {
        return false;
    }
    if (!span_is(test->literal, "*")) {
        test->kind = TEST_LINK;
        if (!weft_entity_from_text(parser->world, scanner, test->literal, test->text.text, &test->entity)) {
            return false;
        }
    }
    return weft_scan_symbol(scanner, ")") || weft_scan_expected(scanner, "\")\"");
}

static void scan_comparison(wf_scanner *scanner, wf_test *test) {
    weft_scan_peek(scanner);
    const char *start = scanner->at;
    test->kind = weft_scan_keyword(scanner, "has")        ? TEST_FLAGS
                 : weft_scan_keyword(scanner, "contains") ? TEST_CONTAINS
                                                          : TEST_PRESENCE;
    for (size_t i = 0; test->kind == TEST_PRESENCE && i < COUNT_OF(query_comparisons); i++) {
        if (weft_scan_symbol(scanner, query_comparisons[i].symbol)) {
            test->kind = TEST_ORDER;
            test->accepted = query_comparisons[i].accepted;
        }
    }
    test->symbol = span_between(start, scanner->at);
    test->kind = test->kind == TEST_PRESENCE && test->subject.path.size ? TEST_TRUTH : test->kind;
}

static bool parse_comparison(query_parser *parser, wf_test *test) {
    wf_scanner *scanner = &parser->scanner;
    scan_comparison(scanner, test);
    if (test->kind == TEST_PRESENCE) {
        return true;
    }
    if (!weft_probe_resolve(&test->probe, &test->subject, scanner) ||
        (test->kind != TEST_TRUTH && !scan_literal(parser, test, "a value"))) {
        return false;
    }
    const bool names_entity =
        test->kind == TEST_ORDER && test->probe.kind == PROBE_ENTITY && !span_is(test->literal, "null");
    return (!names_entity ||
            weft_entity_from_text(parser->world, scanner, test->literal, test->text.text, &test->entity)) &&
           weft_test_bind(test, scanner);
}

static const char *reason_against(const alternative *parsed, bool alone) {
    const wf_test *test = &parsed->test;
    const weft_match match = parsed->mode.match;
    const bool tracks = match == WEFT_MATCH_ADDED || match == WEFT_MATCH_CHANGED;
    if (parsed->optional && (test->kind != TEST_PRESENCE || match != WEFT_MATCH_ALL || !alone)) {
        return "only a component that is read or written by itself can be optional";
    }
    if (test->negated && parsed->mode.word && test->kind < TEST_TRUTH) {
        return "what is excluded cannot be written, tracked or read elsewhere";
    }
    if (match != WEFT_MATCH_ALL && !alone) {
        return tracks ? "of several added and changed terms one is enough, so join them with a comma"
                      : "only the entity's own components can be alternatives";
    }
    return match != WEFT_MATCH_ALL && !tracks && test->kind != TEST_PRESENCE
               ? "only the entity's own components can be compared or have a target"
               : NULL;
}

static bool parse_alternative(query_parser *parser, alternative *parsed) {
    wf_scanner *scanner = &parser->scanner;
    wf_test *test = &parsed->test;
    weft_scan_peek(scanner);
    const char *start = scanner->at;
    *parsed = (alternative){.test.negated = weft_scan_symbol(scanner, "!")};
    parsed->optional = !test->negated && weft_scan_symbol(scanner, "?");
    parsed->mode = scan_mode(scanner);
    if (!weft_scan_subject(scanner, &parser->world->store, &parser->world->types, &test->subject) ||
        !(weft_scan_symbol(scanner, "(") ? parse_target(parser, test) : parse_comparison(parser, test))) {
        return false;
    }
    const char *end = scanner->at;
    while ((unsigned char)end[-1] <= ' ' && end - 1 > start) {
        end--;
    }
    parsed->source = span_between(start, end);
    return true;
}

// Terms and tests

// A component that is named again gets no second term if one will do, and only one term gives access to it.
static bool add_parsed_term(query_parser *parser, weft_term term, wf_span source) {
    const weft_access wanted = term.access;
    weft_term *same = NULL;
    for (weft_term *other = parser->terms; other < parser->terms + parser->term_count; other++) {
        if (other->component.id != term.component.id ||
            (other->match == WEFT_MATCH_PARENT) != (term.match == WEFT_MATCH_PARENT)) {
            continue;
        }
        if (other->match == term.match && other->target.id == term.target.id && other->group == term.group) {
            same = other;
        } else if (other->access == WEFT_ACCESS_READ && wanted == WEFT_ACCESS_WRITE) {
            other->access = WEFT_ACCESS_NONE;
        } else if (other->access != WEFT_ACCESS_NONE &&
                   (other->match == WEFT_MATCH_SINGLETON) == (term.match == WEFT_MATCH_SINGLETON)) {
            term.access = WEFT_ACCESS_NONE;
        }
    }
    if (same) {
        same->access = term.access == WEFT_ACCESS_WRITE ? term.access : same->access;
        return true;
    }
    if (parser->term_count == WEFT_MAX_TERMS) {
        return SCAN_FAIL(&parser->scanner, source, WEFT_ERROR_LIMIT, "this term is beyond the limit of %d",
                         WEFT_MAX_TERMS);
    }
    parser->sources[parser->term_count] = source;
    parser->terms[parser->term_count++] = term;
    return true;
}

static bool add_parsed_test(query_parser *parser, const alternative *parsed) {
    wf_filter *filter = parser->filter;
    if (filter->test_count == WEFT_MAX_QUERY_TESTS) {
        return SCAN_FAIL(&parser->scanner, parsed->source, WEFT_ERROR_LIMIT,
                         "this is beyond the limit of %d comparisons and alternatives", WEFT_MAX_QUERY_TESTS);
    }
    if (!ARRAY_RESERVE(&parser->world->heap, filter->tests, filter->test_capacity, filter->test_count + 1)) {
        return fail_parser_memory(parser);
    }
    filter->tests[filter->test_count++] = parsed->test;
    return true;
}

static bool is_exclusion(const wf_test *test) {
    return test->negated && test->kind < TEST_TRUTH;
}

static bool add_sole_alternative(query_parser *parser, alternative *parsed) {
    wf_test *test = &parsed->test;
    weft_term term = {test->subject.column->handle, parsed->mode.match, .access = parsed->mode.access};
    term.match = parsed->optional ? WEFT_MATCH_OPTIONAL : is_exclusion(test) ? WEFT_MATCH_NONE : term.match;
    term.access = is_exclusion(test) ? WEFT_ACCESS_NONE : term.access;
    const bool by_term = test->kind == TEST_PRESENCE || (test->kind == TEST_LINK && term.match <= WEFT_MATCH_NONE);
    term.target = by_term ? test->entity : WEFT_NULL_ENTITY;
    test->ends_clause = true;
    return add_parsed_term(parser, term, parsed->source) && (by_term || add_parsed_test(parser, parsed));
}

// The alternatives are the terms and tests from these on.
static void finish_alternatives(query_parser *parser, uint32_t first_term, uint32_t first_test) {
    wf_filter *filter = parser->filter;
    bool by_terms = true, excludes = false;
    for (uint32_t i = first_test; i < filter->test_count; i++) {
        by_terms &= filter->tests[i].kind == TEST_PRESENCE && !filter->tests[i].negated;
        excludes |= is_exclusion(&filter->tests[i]);
    }
    filter->tests[filter->test_count - 1].ends_clause = true;
    filter->test_count = by_terms ? first_test : filter->test_count;
    for (uint32_t i = first_term; excludes && i < parser->term_count; i++) {
        parser->terms[i].match = WEFT_MATCH_OPTIONAL;
    }
}

static bool parse_clause(query_parser *parser) {
    wf_scanner *scanner = &parser->scanner;
    const uint32_t first_term = parser->term_count, first_test = parser->filter->test_count;
    const uint32_t group = ++parser->clause_count;
    for (bool first = true, more = true; more; first = false) {
        alternative parsed;
        if (!parse_alternative(parser, &parsed)) {
            return false;
        }
        more = weft_scan_symbol(scanner, "||");
        const char *reason = reason_against(&parsed, first && !more);
        if (reason) {
            return SCAN_FAIL(scanner, parsed.source, WEFT_ERROR_SYNTAX, "%s", reason);
        }
        if (first && !more) {
            return add_sole_alternative(parser, &parsed);
        }
        const weft_term term = {parsed.test.subject.column->handle, WEFT_MATCH_ANY, parsed.mode.access, .group = group};
        if (!add_parsed_term(parser, term, parsed.source) || !add_parsed_test(parser, &parsed)) {
            return false;
        }
    }
    finish_alternatives(parser, first_term, first_test);
    return true;
}

static bool parse_clauses(query_parser *parser) {
    wf_scanner *scanner = &parser->scanner;
    for (const char *at = scanner->text, *end = at + strlen(at); at < end; at += weft_utf8_length(at, end)) {
        if (!weft_utf8_length(at, end)) {
            return SCAN_FAIL(scanner, span_between(at, at + 1), WEFT_ERROR_SYNTAX, "this byte is not UTF-8");
        }
    }
    if (!weft_scan_peek(scanner)) {
        return true;
    }
    do {
        if (!parse_clause(parser)) {
            return false;
        }
    } while (weft_scan_symbol(scanner, ","));
    return !weft_scan_peek(scanner) || weft_scan_expected(scanner, "a comma or \"||\"");
}

// Making the query

// The rules for terms are the world's. The term to blame is the first that the world refuses.
static void blame_term(query_parser *parser, const char *call) {
    weft_world *world = parser->world;
    for (uint32_t count = 1; count <= parser->term_count; count++) {
        wf_query *query = weft_query_compile(world, parser->terms, count, call);
        weft_query_free(world, query);
        if (!query) {
            const weft_status status = world->error.status;
            (void)SCAN_FAIL(&parser->scanner,
                            status == WEFT_ERROR_OUT_OF_MEMORY ? (wf_span){0} : parser->sources[count - 1], status,
                            "%s", world->error.message + strlen(call) + strlen(": "));
            return;
        }
    }
    fail_parser_memory(parser);
}

static weft_query create_quietly(query_parser *parser, const char *call) {
    weft_world *world = parser->world;
    const weft_log_fn log = world->log;
    const wf_error error = world->error;
    const weft_component unknown = world->unknown;
    world->log = NULL;
    const weft_query query = weft_query_create(world, parser->terms, parser->term_count);
    if (!query.id) {
        blame_term(parser, call);
    }
    world->log = log;
    world->error = error;
    world->unknown = unknown;
    return query;
}

static void describe_query_error(const wf_scanner *scanner, weft_query_error *error) {
    *error = (weft_query_error){scanner->error.status, .column = weft_scan_column(scanner)};
    if (scanner->fault.text) {
        error->offset = (size_t)(scanner->fault.text - scanner->text);
        error->length = scanner->fault.size;
    }
    weft_text_append(error->message, sizeof error->message, "%s", scanner->error.message);
    if (scanner->suggestion && strlen(scanner->suggestion) < sizeof error->suggestion) {
        memcpy(error->suggestion, scanner->suggestion, strlen(scanner->suggestion));
    }
}

static bool open_parser(query_parser *parser, const char *text) {
    wf_scanner *scanner = &parser->scanner;
    if (!parser->world || !text) {
        return SCAN_FAIL(scanner, (wf_span){0}, WEFT_ERROR_INVALID_ARGUMENT, "the %s is NULL", text ? "world" : "text");
    }
    if (world_locked(parser->world)) {
        return SCAN_FAIL(scanner, (wf_span){0}, WEFT_ERROR_BUSY,
                         "a query cannot be made inside a declared system, a hook, a writer or the log");
    }
    parser->filter = weft_filter_create(parser->world, text);
    if (!parser->filter) {
        return fail_parser_memory(parser);
    }
    scanner->text = scanner->at = parser->filter->text;
    return true;
}

weft_query weft_query_parse(weft_world *world, const char *text, weft_query_error *error) {
    query_parser parser = {.world = world};
    const wf_scanner *scanner = &parser.scanner;
    const weft_query query =
        open_parser(&parser, text) && parse_clauses(&parser) ? create_quietly(&parser, __func__) : (weft_query){0};
    if (error) {
        describe_query_error(scanner, error);
    } else if (scanner->fault.text) {
        (void)FAIL(world, scanner->error.status, "%s: column %zu: %s", __func__, weft_scan_column(scanner),
                   scanner->error.message);
    } else if (world && !query.id) {
        (void)FAIL(world, scanner->error.status, "%s: %s", __func__, scanner->error.message);
    }
    if (query.id && parser.filter->test_count) {
        weft_filter_attach(parser.filter, query_resolve(world, query));
    } else {
        filter_release(world, parser.filter);
    }
    return query;
}
