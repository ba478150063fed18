// Compiling queries, and the world's table of them.
#include "world/query.h"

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
    if ((unsigned)given->match > WEFT_MATCH_LOOKUP || (unsigned)given->access > WEFT_ACCESS_NONE) {
        (void)FAIL_ARGUMENT(world, "%s: the term for %s has an invalid match or access", owner, name);
        return false;
    }
    if (given->match == WEFT_MATCH_LOOKUP && given->access == WEFT_ACCESS_WRITE) {
        (void)FAIL_ARGUMENT(world, "%s: a look-up of %s cannot write (record a command instead)", owner, name);
        return false;
    }
    bool has_value = column->size && given->match != WEFT_MATCH_NONE && given->match != WEFT_MATCH_LOOKUP;
    *term = (wf_term){.column = column,
                      .match = (uint8_t)given->match,
                      .access = (uint8_t)(has_value ? given->access : WEFT_ACCESS_NONE),
                      .first_any = given->match == WEFT_MATCH_ANY};
    return true;
}

// Relates term `index` to those before it.
static bool link_term(weft_world *world, wf_query *query, const weft_term *given, uint32_t index, const char *owner) {
    wf_term *term = &query->terms[index];
    for (uint32_t i = 0; i < index; i++) {
        wf_term *earlier = &query->terms[i];
        if (earlier->column == term->column && earlier->access != WEFT_ACCESS_NONE &&
            term->access != WEFT_ACCESS_NONE) {
            (void)FAIL_ARGUMENT(world, "%s: two terms give access to %s (one that writes can read too)", owner,
                                term->column->type->desc.name);
            return false;
        }
        query->aliased |= earlier->column == term->column &&
                          (earlier->match == WEFT_MATCH_LOOKUP || term->match == WEFT_MATCH_LOOKUP) &&
                          (earlier->access == WEFT_ACCESS_WRITE || term->access == WEFT_ACCESS_WRITE);
        if (term->match == WEFT_MATCH_ANY && earlier->match == WEFT_MATCH_ANY && !earlier->next_any &&
            given[i].group == given[index].group) {
            earlier->next_any = (uint8_t)index;
            term->first_any = false;
        }
    }
    if (term->match != WEFT_MATCH_LOOKUP) {
        query->has_condition = true;
        query->has_any |= term->match == WEFT_MATCH_ANY;
        query->disabled = term->column == world->disabled ? NULL : query->disabled;
    }
    return true;
}

wf_query *weft_query_compile(weft_world *world, const weft_term *terms, size_t term_count, const char *owner) {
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
    bool room = bitset_add(&query->signature, &world->heap, world->disabled->index);
    for (uint32_t i = 0; room && i < term_count; i++) {
        if (!compile_term(world, &terms[i], &query->terms[i], owner) || !link_term(world, query, terms, i, owner)) {
            weft_query_free(world, query);
            return NULL;
        }
        room = bitset_add(&query->signature, &world->heap, query->terms[i].column->index);
    }
    if (!room) {
        weft_query_free(world, query);
        (void)FAIL_MEMORY(world, owner);
        return NULL;
    }
    return query;
}

void weft_query_free(weft_world *world, wf_query *query) {
    if (query) {
        bitset_free(&query->signature, &world->heap);
        weft_heap_free(&world->heap, query, query_bytes(query->term_count), _Alignof(wf_query));
    }
}

void weft_queries_free(weft_world *world) {
    for (uint32_t i = 0; i < world->query_count; i++) {
        weft_query_free(world, world->queries[i].query);
    }
    ARRAY_FREE(&world->heap, world->queries, world->query_capacity);
}

wf_query *weft_query_resolve(const weft_world *world, weft_query query) {
    uint32_t index = (uint32_t)query.id;
    bool known = world && index < world->query_count && world->queries[index].generation == query.id >> 32;
    return known ? world->queries[index].query : NULL;
}

weft_query weft_query_create(weft_world *world, const weft_term *terms, size_t term_count) {
    const weft_query none = {0};
    if (check_changeable(world, __func__) != WEFT_OK) {
        return none;
    }
    if (!world->first_free_query &&
        !ARRAY_RESERVE(&world->heap, world->queries, world->query_capacity, world->query_count + 1)) {
        (void)FAIL_MEMORY(world, __func__);
        return none;
    }
    wf_query *query = weft_query_compile(world, terms, term_count, __func__);
    if (!query) {
        return none;
    }
    uint32_t index = world->first_free_query ? world->first_free_query - 1 : world->query_count++;
    wf_query_entry *entry = &world->queries[index];
    world->first_free_query = entry->next_free;
    *entry = (wf_query_entry){.query = query, .generation = entry->generation + 1};
    return (weft_query){(uint64_t)entry->generation << 32 | index};
}

weft_status weft_query_destroy(weft_world *world, weft_query query) {
    weft_status status = check_changeable(world, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    wf_query *compiled = weft_query_resolve(world, query);
    if (!compiled) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the query is null or has been destroyed", __func__);
    }
    if (compiled->open_loops) {
        return FAIL(world, WEFT_ERROR_BUSY, "%s: a loop over the query is open (close it with weft_iter_end)",
                    __func__);
    }
    weft_query_free(world, compiled);
    wf_query_entry *entry = &world->queries[(uint32_t)query.id];
    entry->query = NULL;
    if (entry->generation < LAST_GENERATION) {
        entry->next_free = world->first_free_query;
        world->first_free_query = (uint32_t)query.id + 1;
    }
    return WEFT_OK;
}
