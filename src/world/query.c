// Compiling queries, and the world's table of them.
#include "world/watch.h"

static size_t query_bytes(size_t term_count) {
    return sizeof(wf_query) + term_count * sizeof(wf_term);
}

static bool compile_term(weft_world *world, const weft_term *given, wf_term *term, const char *owner) {
    wf_column *column = check_component(world, given->component, given->name);
    if (!column) {
        return false;
    }
    const char *name = column->type->desc.name;
    if (USES_RESERVED(given)) {
        (void)FAIL_ARGUMENT(world, "%s: the term for %s " RESERVED_ADVICE, owner, name);
        return false;
    }
    if ((unsigned)given->match > WEFT_MATCH_PARENT || (unsigned)given->access > WEFT_ACCESS_WRITE_MARKED) {
        (void)FAIL_ARGUMENT(world, "%s: the term for %s has an invalid match or access", owner, name);
        return false;
    }
    const weft_match match = given->match;
    const bool writes = given->access == WEFT_ACCESS_WRITE || given->access == WEFT_ACCESS_WRITE_MARKED;
    if (writes && (match == WEFT_MATCH_LOOKUP || match == WEFT_MATCH_EVENT || match == WEFT_MATCH_PARENT)) {
        (void)FAIL_ARGUMENT(world, "%s: %s of %s cannot write (record a command instead)", owner,
                            match == WEFT_MATCH_EVENT    ? "an event term"
                            : match == WEFT_MATCH_PARENT ? "a parent term"
                                                         : "a look-up",
                            name);
        return false;
    }
    if (column->role && column->size && (match == WEFT_MATCH_REDUCE || (writes && match != WEFT_MATCH_NONE))) {
        (void)FAIL(world, WEFT_ERROR_READ_ONLY, "%s: the world indexes %s, so a term cannot write it (set it instead)",
                   owner, name);
        return false;
    }
    if (given->target.id && (column->role != ROLE_RELATION || match > WEFT_MATCH_NONE)) {
        (void)FAIL_ARGUMENT(world,
                            "%s: the term for %s has a target, which needs a relation and an all-of or none-of match",
                            owner, name);
        return false;
    }
    if (match == WEFT_MATCH_REDUCE && (!column->size || column->type->managed)) {
        (void)FAIL_ARGUMENT(world, "%s: %s is a tag or has hooks, so it cannot be reduced", owner, name);
        return false;
    }
    const bool has_value =
        column->size && match != WEFT_MATCH_NONE && match != WEFT_MATCH_LOOKUP && match != WEFT_MATCH_REMOVED;
    const weft_access access = match == WEFT_MATCH_REDUCE ? WEFT_ACCESS_WRITE
                               : has_value                ? given->access
                                                          : WEFT_ACCESS_NONE;
    *term =
        (wf_term){.column = column,
                  .match = (uint8_t)(match == WEFT_MATCH_ADDED || match == WEFT_MATCH_CHANGED ? WEFT_MATCH_ALL : match),
                  .given_match = (uint8_t)match,
                  .access = (uint8_t)access,
                  .form_mask = access == WEFT_ACCESS_NONE ? 0 : UINT8_MAX,
                  .first_any = match == WEFT_MATCH_ANY,
                  .own_only = writes && has_value,
                  .target = given->target};
    return true;
}

// Relates term `index` to those before it.
static bool link_term(weft_world *world, wf_query *query, const weft_term *given, uint32_t index, const char *owner) {
    wf_term *term = &query->terms[index];
    for (uint32_t i = 0; i < index; i++) {
        wf_term *earlier = &query->terms[i];
        if (earlier->column == term->column && earlier->access != WEFT_ACCESS_NONE &&
            term->access != WEFT_ACCESS_NONE &&
            (earlier->match == WEFT_MATCH_PARENT) == (term->match == WEFT_MATCH_PARENT)) {
            (void)FAIL_ARGUMENT(world, "%s: two terms give access to %s (one that writes can read too)", owner,
                                term->column->type->desc.name);
            return false;
        }
        query->aliased |= earlier->column == term->column &&
                          (earlier->match == WEFT_MATCH_LOOKUP || term->match == WEFT_MATCH_LOOKUP) &&
                          (term_writes(earlier) || term_writes(term));
        if (term->match == WEFT_MATCH_ANY && earlier->match == WEFT_MATCH_ANY && !earlier->next_any &&
            given[i].group == given[index].group) {
            earlier->next_any = (uint8_t)index;
            term->first_any = false;
        }
    }
    const bool stream = term->match == WEFT_MATCH_EVENT || term->match == WEFT_MATCH_REMOVED;
    const bool about_entity = term_is_local(term) || term->match == WEFT_MATCH_PARENT;
    if ((stream && query->has_condition) || (query->stream && (stream || about_entity))) {
        (void)FAIL_ARGUMENT(
            world, "%s: an event or removal term can stand only beside look-up, singleton and reduce terms", owner);
        return false;
    }
    query->stream = stream ? term : query->stream;
    query->has_condition |= about_entity;
    query->descends |= term->match == WEFT_MATCH_PARENT;
    query->by_rows |= term->target.id != 0;
    query->skips_prefabs &= !(term_is_local(term) && term->column->role == ROLE_PREFAB);
    query->has_all |= term->match == WEFT_MATCH_ALL;
    query->has_any |= term->match == WEFT_MATCH_ANY;
    query->has_singleton |= term->match == WEFT_MATCH_SINGLETON;
    query->tracks |= term->match != term->given_match;
    query->disabled = term_is_local(term) && term->column == world->disabled ? NULL : query->disabled;
    return true;
}

// What is written through a term would not reach a prefab's instances.
static bool check_prefabs_unwritten(weft_world *world, const wf_query *query, const char *owner) {
    const wf_term *writer = NULL;
    bool excluded = query->skips_prefabs;
    EACH_TERM (query, term) {
        writer = term_is_local(term) && term_writes(term) ? term : writer;
        excluded |= term->column->role == ROLE_PREFAB && term->match == WEFT_MATCH_NONE;
    }
    if (writer && !excluded) {
        (void)FAIL(world, WEFT_ERROR_READ_ONLY,
                   "%s: terms that match prefabs cannot write %s (edit a prefab with weft_set)", owner,
                   writer->column->type->desc.name);
    }
    return !writer || excluded;
}

weft_status weft_check_no_reduce(weft_world *world, const wf_query *query, const char *owner) {
    EACH_TERM (query, term) {
        if (term->match == WEFT_MATCH_REDUCE) {
            return FAIL_ARGUMENT(world, "%s: only a declared system can reduce %s", owner,
                                 term->column->type->desc.name);
        }
    }
    return WEFT_OK;
}

COLD wf_query *weft_query_compile_plain(weft_world *world, const weft_term *terms, size_t term_count,
                                        const char *owner) {
    if (term_count && !terms) {
        (void)FAIL_ARGUMENT(world, "%s: the terms are NULL", owner);
        return NULL;
    }
    if (term_count > WEFT_MAX_TERMS) {
        (void)FAIL(world, WEFT_ERROR_LIMIT, "%s: %zu terms are more than the limit of %d", owner, term_count,
                   WEFT_MAX_TERMS);
        return NULL;
    }
    wf_query *query = weft_heap_allocate_zeroed(&world->heap, 1, query_bytes(term_count), _Alignof(wf_query));
    if (!query) {
        (void)FAIL_MEMORY(world, owner);
        return NULL;
    }
    query->term_count = (uint32_t)term_count;
    query->disabled = world->disabled;
    query->store = &world->store;
    query->serial = query->marks.reader = ++world->query_serial;
    query->module = world->importing;
    query->skips_prefabs = true;
    bool room = bitset_add(&query->signature, &world->heap, world->disabled->index);
    for (uint32_t i = 0; room && i < term_count; i++) {
        if (!compile_term(world, &terms[i], &query->terms[i], owner) || !link_term(world, query, terms, i, owner)) {
            weft_query_free(world, query);
            return NULL;
        }
        room = bitset_add(&query->signature, &world->heap, query->terms[i].column->index);
    }
    if (!room) {
        (void)FAIL_MEMORY(world, owner);
    }
    if (!room || !check_prefabs_unwritten(world, query, owner)) {
        weft_query_free(world, query);
        return NULL;
    }
    return query;
}

wf_query *weft_query_compile(weft_world *world, const weft_term *terms, size_t term_count, const char *owner) {
    weft_world_expect_extras(world);
    return weft_query_compile_plain(world, terms, term_count, owner);
}

void weft_query_free(weft_world *world, wf_query *query) {
    if (query) {
        if (query->ties) {
            weft_ties_cut(query->ties, true);
        }
        unsubscribe_if_needed(world, query);
        if (query->free_refinement) {
            query->free_refinement(world, query->refinement);
        }
        bitset_free(&query->signature, &world->heap);
        weft_heap_free(&world->heap, query, query_bytes(query->term_count), _Alignof(wf_query));
    }
}

void weft_queries_free(weft_world *world) {
    for (uint32_t i = 0; i < world->queries.count; i++) {
        weft_query_free(world, world->queries.entries[i].object);
    }
    handles_free(&world->queries, &world->heap);
}

weft_query weft_query_create(weft_world *world, const weft_term *terms, size_t term_count) {
    wf_query *query =
        check_changeable(world, __func__) == WEFT_OK ? weft_query_compile(world, terms, term_count, __func__) : NULL;
    if (query && weft_check_no_reduce(world, query, __func__) == WEFT_OK) {
        if (handles_reserve(&world->queries, &world->heap) && weft_query_subscribe(world, query)) {
            return (weft_query){handles_insert(&world->queries, query)};
        }
        (void)FAIL_MEMORY(world, __func__);
    }
    weft_query_free(world, query);
    return (weft_query){0};
}

void weft_tie_to_query_(weft_world *world, weft_tie_ *tie, weft_query query) {
    weft_ties_add(world, &query_resolve(world, query)->ties, tie);
}

weft_status weft_query_destroy(weft_world *world, weft_query query) {
    weft_status status = check_changeable(world, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    wf_query *compiled = query_resolve(world, query);
    if (!compiled) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the query is null or has been destroyed", __func__);
    }
    if (compiled->open_loops) {
        return FAIL(world, WEFT_ERROR_BUSY, "%s: a loop over the query is open (close it with weft_iter_end)",
                    __func__);
    }
    handles_remove(&world->queries, query.id);
    weft_query_free(world, compiled);
    return WEFT_OK;
}
