// Creating and destroying sorted views.
#include "scene/sorted.h"

#include "world/watch.h"

// A view while it is being made.
typedef struct sorted_plan {
    weft_world *world;
    wf_sorted *view;
    weft_term terms[WEFT_MAX_TERMS];
    uint32_t term_count;
    bool has_function;
} sorted_plan;

static const char sorted_call[] = "weft_sorted_create";

static void free_sorted(weft_world *world, void *object) {
    wf_sorted *view = object;
    weft_query_free(world, view->linked);
    weft_query_free(world, view->tracker);
    filter_release(world, view->filter);
    weft_roster_free(&view->roster);
    bitset_free(&view->held, &world->heap);
    bitset_free(&view->whole, &world->heap);
    ARRAY_FREE(&world->heap, view->paths, view->path_capacity);
    HEAP_DELETE(&world->heap, wf_sorted, view, 1);
}

wf_sorted *weft_sorted_find(const weft_world *world, weft_sorted sorted) {
    const wf_query *shape = query_resolve(world, (weft_query){sorted.id});
    return shape && shape->free_refinement == free_sorted ? shape->refinement : NULL;
}

wf_sorted *weft_sorted_check(weft_world *world, weft_sorted sorted, weft_status *status, const char *call) {
    wf_sorted *view = *status == WEFT_OK ? weft_sorted_find(world, sorted) : NULL;
    if (*status == WEFT_OK && !view) {
        *status = FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the sorted view is null or has been destroyed", call);
    }
    return view;
}

wf_sorted *weft_sorted_check_idle(weft_world *world, weft_sorted sorted, weft_status *status, const char *call) {
    *status = check_changeable(world, call);
    wf_sorted *view = weft_sorted_check(world, sorted, status, call);
    if (view && view->shape->open_loops) {
        *status =
            FAIL(world, WEFT_ERROR_BUSY, "%s: a loop over the view is open (close it with weft_sorted_end)", call);
        return NULL;
    }
    return view;
}

// Terms

static weft_status copy_sorted_terms(sorted_plan *plan, const wf_query *query) {
    for (uint32_t i = 0; i < query->term_count; i++) {
        const wf_term *term = &query->terms[i];
        if (term->given_match > WEFT_MATCH_OPTIONAL) {
            return FAIL_ARGUMENT(plan->world,
                                 "%s: the term for %s cannot be sorted (a view takes all-of, none-of, any-of and "
                                 "optional terms, and follows changes by itself)",
                                 sorted_call, term->column->type->desc.name);
        }
        const uint32_t group = term->first_any ? i : plan->terms[i].group;
        plan->terms[i] = (weft_term){.component = term->column->handle,
                                     .match = term->given_match,
                                     .access = term->access,
                                     .group = group,
                                     .target = term->target};
        if (term->next_any) {
            plan->terms[term->next_any].group = group;
        }
    }
    plan->term_count = query->term_count;
    return WEFT_OK;
}

static weft_status take_sorted_terms(sorted_plan *plan, const weft_sorted_desc *desc) {
    weft_world *world = plan->world;
    if (!desc->query.id) {
        wf_query *checked = weft_query_compile(world, desc->terms, desc->term_count, sorted_call);
        const weft_status status = checked ? copy_sorted_terms(plan, checked) : weft_last_error(world);
        weft_query_free(world, checked);
        return status;
    }
    if (desc->term_count) {
        return FAIL_ARGUMENT(world, "%s: give terms or a query, not both", sorted_call);
    }
    const wf_query *query = query_resolve(world, desc->query);
    if (!query) {
        return FAIL(world, WEFT_ERROR_STALE_HANDLE, "%s: the query has been destroyed", sorted_call);
    }
    plan->view->filter = filter_share(query);
    return copy_sorted_terms(plan, query);
}

// Keys

static weft_status require_key_column(sorted_plan *plan, wf_sort_key *key) {
    bool named = false, required = false;
    for (const weft_term *term = plan->terms; term < plan->terms + plan->term_count; term++) {
        if (term->component.id == key->column->handle.id) {
            if (term->match == WEFT_MATCH_NONE && !term->target.id) {
                return FAIL_ARGUMENT(plan->world, "%s: cannot sort by %s, which a term excludes", sorted_call,
                                     key->column->type->desc.name);
            }
            named |= term->match != WEFT_MATCH_NONE;
            required |= term->match == WEFT_MATCH_ALL;
        }
    }
    key->optional = named && !required;
    if (!named && plan->term_count == WEFT_MAX_TERMS) {
        return FAIL(plan->world, WEFT_ERROR_LIMIT, "%s: with one for the key %s, the terms are more than %d",
                    sorted_call, key->column->type->desc.name, WEFT_MAX_TERMS);
    }
    if (!named) {
        plan->terms[plan->term_count++] = (weft_term){.component = key->column->handle};
    }
    return WEFT_OK;
}

static bool scan_sort_path(const weft_world *world, wf_scanner *scanner, wf_sort_key *key) {
    wf_subject subject;
    if (!weft_scan_subject(scanner, &world->store, &world->types, &subject) ||
        !weft_probe_resolve(&key->probe, &subject, scanner)) {
        return false;
    }
    key->column = subject.column;
    key->path = subject.path;
    return !key->probe.has_any ||
           SCAN_FAIL(scanner, subject.path, WEFT_ERROR_SYNTAX, "a key is one value, so [*] needs a number");
}

static weft_status fail_sort_text(weft_world *world, const wf_scanner *scanner) {
    return FAIL(world, scanner->error.status, "%s: column %zu of \"%.*s\": %s", sorted_call, weft_scan_column(scanner),
                SPAN_SHOWN(span_of(scanner->text)), scanner->error.message);
}

static weft_status fail_many_keys(weft_world *world) {
    return FAIL(world, WEFT_ERROR_LIMIT, "%s: there are more keys than the limit of %d", sorted_call,
                WEFT_MAX_SORT_KEYS);
}

static weft_status take_order(sorted_plan *plan, const char *order) {
    wf_sorted *view = plan->view;
    wf_scanner scanner = {.text = order, .at = order};
    do {
        if (view->key_count == WEFT_MAX_SORT_KEYS) {
            return fail_many_keys(plan->world);
        }
        wf_sort_key *key = &view->keys[view->key_count++];
        if (!scan_sort_path(plan->world, &scanner, key)) {
            return fail_sort_text(plan->world, &scanner);
        }
        key->descending = !weft_scan_keyword(&scanner, "asc") && weft_scan_keyword(&scanner, "desc");
    } while (weft_scan_symbol(&scanner, ","));
    return !weft_scan_peek(&scanner) || weft_scan_expected(&scanner, "\"asc\", \"desc\" or a comma")
               ? WEFT_OK
               : fail_sort_text(plan->world, &scanner);
}

static weft_status take_key(sorted_plan *plan, const weft_sort_key *given) {
    wf_sorted *view = plan->view;
    if (USES_RESERVED(given)) {
        return FAIL_ARGUMENT(plan->world, "%s: a key " RESERVED_ADVICE, sorted_call);
    }
    if (!given->path == !given->function) {
        return FAIL_ARGUMENT(plan->world, "%s: key %u needs either a path or a function", sorted_call,
                             (unsigned)view->key_count);
    }
    wf_sort_key *key = &view->keys[view->key_count++];
    *key = (wf_sort_key){.function = given->function, .context = given->context, .descending = given->descending};
    view->always |= given->always;
    plan->has_function |= given->function != NULL;
    wf_scanner scanner = {.text = given->path, .at = given->path};
    return !given->path || (scan_sort_path(plan->world, &scanner, key) &&
                            (!weft_scan_peek(&scanner) || weft_scan_expected(&scanner, "the end of the path")))
               ? WEFT_OK
               : fail_sort_text(plan->world, &scanner);
}

// The paths are kept to be resolved again when a type is migrated.
static bool keep_sort_paths(wf_sorted *view, wf_heap *heap) {
    size_t size = 1;
    for (uint32_t i = 0; i < view->key_count; i++) {
        size += view->keys[i].path.size;
    }
    if (!ARRAY_RESERVE(heap, view->paths, view->path_capacity, size)) {
        return false;
    }
    char *copy = view->paths;
    for (wf_sort_key *key = view->keys; key < view->keys + view->key_count; key++) {
        if (key->column) {
            key->path.text = memcpy(copy, key->path.text, key->path.size);
            copy += key->path.size;
        }
    }
    return true;
}

static weft_status take_keys(sorted_plan *plan, const weft_sorted_desc *desc) {
    wf_sorted *view = plan->view;
    if (!desc->order == !(desc->keys && desc->key_count)) {
        return FAIL_ARGUMENT(plan->world, "%s: give the keys either in `order` or in `keys`", sorted_call);
    }
    weft_status status = desc->order                            ? take_order(plan, desc->order)
                         : desc->key_count > WEFT_MAX_SORT_KEYS ? fail_many_keys(plan->world)
                                                                : WEFT_OK;
    for (size_t i = 0; status == WEFT_OK && !desc->order && i < desc->key_count; i++) {
        status = take_key(plan, &desc->keys[i]);
    }
    for (uint32_t i = 0; status == WEFT_OK && i < view->key_count; i++) {
        status = view->keys[i].column ? require_key_column(plan, &view->keys[i]) : WEFT_OK;
    }
    if (status != WEFT_OK) {
        return status;
    }
    if (desc->group_keys > view->key_count) {
        return FAIL_ARGUMENT(plan->world, "%s: group_keys is %zu, but the keys number %u", sorted_call,
                             desc->group_keys, (unsigned)view->key_count);
    }
    view->group_keys = desc->group_keys ? (uint32_t)desc->group_keys : view->key_count;
    return keep_sort_paths(view, &plan->world->heap) ? WEFT_OK : FAIL_MEMORY(plan->world, sorted_call);
}

// Queries

static bool decides_place(const sorted_plan *plan, const weft_term *term, const wf_column *column) {
    const wf_sorted *view = plan->view;
    bool decides = term->target.id || (plan->has_function && term->access != WEFT_ACCESS_NONE) ||
                   (view->filter && filter_reads(view->filter, column));
    for (uint32_t i = 0; i < view->key_count; i++) {
        decides |= view->keys[i].column == column;
    }
    return decides;
}

// Lists what to track: the values that decide an entity's place, and enough besides that every newcomer is marked.
static uint32_t plan_tracking(const sorted_plan *plan, weft_term *tracked) {
    wf_sorted *view = plan->view;
    uint32_t count = 0, required = 0, alternatives = 0, chosen = 0;
    for (uint32_t i = 0; i < plan->term_count; i++) {
        const weft_term *term = &plan->terms[i];
        const wf_column *column = store_column(&plan->world->store, term->component);
        const bool decides = decides_place(plan, term, column);
        required |= (uint32_t)(term->match == WEFT_MATCH_ALL) << i;
        alternatives |= (uint32_t)(term->match == WEFT_MATCH_ANY) << i;
        chosen |= (uint32_t)decides << i;
        // A key function can also ask whether the row has a tag.
        if (term->match != WEFT_MATCH_ALL && (decides || plan->has_function)) {
            view->sides[view->side_count++] = column;
        }
    }
    const uint32_t newcomers = required & chosen ? 0 : required ? required & (0 - required) : alternatives;
    view->blind = !required && !alternatives;
    for (uint32_t terms = chosen | newcomers; terms; terms &= terms - 1) {
        const uint32_t i = lowest_bit(terms);
        tracked[count++] = (weft_term){.component = plan->terms[i].component,
                                       .match = chosen >> i & 1 ? WEFT_MATCH_CHANGED : WEFT_MATCH_ADDED,
                                       .access = WEFT_ACCESS_NONE};
    }
    return count;
}

static weft_status compile_sorted(sorted_plan *plan) {
    weft_world *world = plan->world;
    wf_sorted *view = plan->view;
    weft_term terms[WEFT_MAX_TERMS];
    const uint32_t tracked = plan_tracking(plan, terms);
    view->tracker = tracked ? weft_query_compile(world, terms, tracked, sorted_call) : NULL;
    if (tracked && !view->tracker) {
        return weft_last_error(world);
    }
    bool has_target = false;
    for (uint32_t i = 0; i < plan->term_count; i++) {
        terms[i] = plan->terms[i];
        if (terms[i].target.id && terms[i].match == WEFT_MATCH_NONE) {
            terms[i] = (weft_term){terms[i].component, WEFT_MATCH_OPTIONAL, .access = WEFT_ACCESS_NONE};
        }
        terms[i].target = WEFT_NULL_ENTITY;
        has_target |= plan->terms[i].target.id != 0;
    }
    view->linked = has_target ? weft_query_compile(world, plan->terms, plan->term_count, sorted_call) : NULL;
    view->shape = has_target && !view->linked ? NULL : weft_query_compile(world, terms, plan->term_count, sorted_call);
    if (!view->shape) {
        return weft_last_error(world);
    }
    view->shape->refinement = view;
    view->shape->free_refinement = free_sorted;
    return (!tracked || weft_query_subscribe(world, view->tracker)) && handles_reserve(&world->queries, &world->heap)
               ? WEFT_OK
               : FAIL_MEMORY(world, sorted_call);
}

static weft_status build_sorted(sorted_plan *plan, const weft_sorted_desc *desc) {
    weft_status status = take_sorted_terms(plan, desc);
    status = status == WEFT_OK ? take_keys(plan, desc) : status;
    status = status == WEFT_OK ? compile_sorted(plan) : status;
    if (status != WEFT_OK) {
        return status;
    }
    weft_sorted_lay_out(plan->view);
    return weft_sorted_refresh(plan->world, plan->view, sorted_call);
}

weft_sorted weft_sorted_create(weft_world *world, const weft_sorted_desc *desc) {
    if (check_changeable(world, sorted_call) != WEFT_OK) {
        return (weft_sorted){0};
    }
    if (!desc || USES_RESERVED(desc)) {
        (void)FAIL_ARGUMENT(world, "%s: the description %s", sorted_call, desc ? RESERVED_ADVICE : "is NULL");
        return (weft_sorted){0};
    }
    wf_sorted *view = HEAP_NEW(&world->heap, wf_sorted, 1);
    if (!view) {
        (void)FAIL_MEMORY(world, sorted_call);
        return (weft_sorted){0};
    }
    view->roster.heap = &world->heap;
    sorted_plan plan = {.world = world, .view = view};
    if (build_sorted(&plan, desc) == WEFT_OK) {
        return (weft_sorted){handles_insert(&world->queries, view->shape)};
    }
    if (view->shape) {
        weft_query_free(world, view->shape);
    } else {
        free_sorted(world, view);
    }
    return (weft_sorted){0};
}

weft_sorted weft_sorted_create_by_(weft_world *world, const char *order, const weft_term *terms, size_t term_count) {
    return weft_sorted_create(world, &(weft_sorted_desc){.terms = terms, .term_count = term_count, .order = order});
}

weft_status weft_sorted_destroy(weft_world *world, weft_sorted sorted) {
    weft_status status;
    return weft_sorted_check_idle(world, sorted, &status, __func__) ? weft_query_destroy(world, (weft_query){sorted.id})
                                                                    : status;
}
