// A compiled query.
#ifndef WEFT_SRC_WORLD_QUERY_H
#define WEFT_SRC_WORLD_QUERY_H

#include "store/marks.h"
#include "world/world.h"

typedef struct wf_term {
    wf_column *column;
    uint8_t match; // With added and changed turned into WEFT_MATCH_ALL.
    uint8_t given_match;
    uint8_t access;    // WEFT_ACCESS_NONE for a term that can have no value.
    uint8_t form_mask; // All ones if it has access, so that a batch takes the form without a branch.
    uint8_t next_any;  // The next term of its any-of group; 0 for the last.
    bool first_any;
    bool own_only; // It writes, so borrowed values do not count.
    weft_entity target;
} wf_term;

typedef struct wf_query {
    uint64_t serial; // Never 0, and never used again.
    uint64_t module; // The one whose setup made it, or 0. It counts only in the world's table of queries.
    uint32_t term_count;
    uint32_t open_loops;
    bool has_all;
    bool has_any;
    bool has_singleton;
    bool has_condition; // Some term is about the entity itself.
    bool aliased;       // It can reach a value that it writes in a second way.
    bool tracks;
    bool skips_prefabs;
    bool descends; // It has a parent term.
    bool by_rows;  // Presence does not decide alone, because of a target or `refine`.
    const wf_store *store;
    const wf_column *disabled; // NULL if a term names it.
    wf_bitset signature;       // The components that the terms name, and the disabled tag.

    wf_marks marks; // If it tracks changes: the rows that it has yet to visit.

    const wf_term *stream;  // Its event or removal term.
    struct wf_queue *queue; // While it is subscribed.
    uint64_t position;      // Of the next item that it will read.

    weft_tie_ *ties;

    // Optional, with `by_rows`: clears the rows of `mask` that fail further conditions. It only reads.
    void (*refine)(const struct wf_query *query, const wf_page *page, uint64_t *mask);
    void *refinement;
    void (*free_refinement)(weft_world *world, void *refinement);

    wf_term terms[];
} wf_query;

#define EACH_TERM(query, term)                                                                                         \
    for (const wf_term *term = (query)->terms; (term) < (query)->terms + (query)->term_count; (term)++)

static inline bool term_writes(const wf_term *term) {
    return term->access == WEFT_ACCESS_WRITE || term->access == WEFT_ACCESS_WRITE_MARKED;
}

// Whether the term is about the entity's own components.
static inline bool term_is_local(const wf_term *term) {
    return term->match <= WEFT_MATCH_OPTIONAL;
}

// The companion tag whose rows the term sees too, or NULL.
static inline const wf_column *term_shares(const wf_term *term) {
    return UNLIKELY(term->column->shares) && !term->own_only ? term->column->shares : NULL;
}

// Returns NULL, with the error recorded, if a term is wrong. `owner` names the query or system in the message.
wf_query *weft_query_compile(weft_world *world, const weft_term *terms, size_t term_count, const char *owner);
// The same without expecting the extras, which terms for changes, events, removals, parents and targets need.
wf_query *weft_query_compile_plain(weft_world *world, const weft_term *terms, size_t term_count, const char *owner);
void weft_query_free(weft_world *world, wf_query *query);
void weft_queries_free(weft_world *world);

// Refuses a reduce term, which only a declared system may have.
weft_status weft_check_no_reduce(weft_world *world, const wf_query *query, const char *owner);

// NULL for a stale handle.
static inline wf_query *query_resolve(const weft_world *world, weft_query query) {
    return world ? handles_find(&world->queries, query.id) : NULL;
}

// What a query can tell about 64 pages from the summaries alone.
typedef struct wf_survey {
    uint64_t pages; // Those that may hold a match.
    // Those among them where only the required cells matter: no other term has a cell, and nothing is borrowed. The
    // page itself, which is seldom in cache, need be read only if it is stale. A change to the world ends this.
    uint64_t easy;
    uint64_t whole; // The easy ones in which every row matches, and nothing is pooled.
    uint64_t lent;  // Those that would be whole, but that all their rows borrow some of the values.
} wf_survey;

// In place, because a copy of a result that was just written waits for its stores.
void weft_query_survey_into(wf_survey *survey, const wf_store *store, const wf_query *query, uint32_t group);

static inline wf_survey query_survey(const wf_store *store, const wf_query *query, uint32_t group) {
    wf_survey survey;
    weft_query_survey_into(&survey, store, query, group);
    return survey;
}

// For a query that goes `by_rows`: the pages of a group that may link to its targets, and the rows that pass.
uint64_t weft_query_target_pages(const wf_query *query, uint32_t group);
void weft_query_match_rows(const wf_query *query, const wf_page *page, uint64_t *mask);

// These two go by the components alone, not by what has changed.
void weft_query_match(const wf_query *query, const wf_page *page, uint64_t *mask);
bool weft_query_matches_slot(const wf_query *query, wf_slot slot);

#endif
