// The lifetime of a load: its memory, its errors and its notes.
#include "persist/loading.h"

#include <inttypes.h>

#define BASE_MEMORY ((size_t)64 << 20)

void weft_loading_begin(wf_loading *loading, weft_world *world, const weft_load_desc *desc, const char *call) {
    *loading = (wf_loading){
        .world = world, .desc = desc, .heap_before = world->heap.bytes, .types_before = world->types.count};
    weft_edit_begin(&loading->edit, world, call);
    loading->pool.heap = loading->notes.heap = &world->heap;
    loading->arena.pool = &loading->pool;
    loading->last_built = &loading->first_built;
    loading->was_empty = !world->store.entity_count;
    const size_t allowance = desc->limits.max_memory ? desc->limits.max_memory : BASE_MEMORY;
    loading->memory_limit = loading->heap_before + MIN(allowance, SIZE_MAX - loading->heap_before);
    world->guards += GUARD_LOCK;
}

bool weft_loading_check(wf_loading *loading, bool done) {
    if (!done) {
        weft_edit_fail_memory(&loading->edit);
    }
    return done && loading_ok(loading);
}

bool weft_loading_afford(wf_loading *loading, uint64_t more) {
    const size_t used = loading->world->heap.bytes;
    if (UNLIKELY(used > loading->memory_limit || more > loading->memory_limit - used)) {
        EDIT_FAIL(&loading->edit, WEFT_ERROR_LIMIT,
                  "%s needs more than the %zu bytes of memory that it may take (raise max_memory)",
                  loading->main ? loading->main->name : loading->edit.call,
                  loading->memory_limit - loading->heap_before);
    }
    return loading_ok(loading);
}

void *weft_loading_allocate(wf_loading *loading, size_t count, size_t size, size_t alignment) {
    const uint64_t bytes = count <= UINT32_MAX && size <= UINT32_MAX ? (uint64_t)count * size : UINT64_MAX;
    void *block =
        weft_loading_afford(loading, bytes) ? weft_arena_allocate(&loading->arena, (size_t)bytes, alignment) : NULL;
    return weft_loading_check(loading, block) && block ? memset(block, 0, (size_t)bytes) : NULL;
}

wf_span weft_loading_keep(wf_loading *loading, wf_span text) {
    char *copy = LOADING_NEW(loading, char, text.size + 1);
    return copy && text.size ? (wf_span){memcpy(copy, text.text, text.size), text.size} : (wf_span){"", 0};
}

void *weft_loading_enter(wf_loading *loading, wf_keymap *map, uint64_t key, void *value) {
    void *found = weft_keymap_enter(map, &loading->world->heap, key, value);
    weft_loading_check(loading, found);
    return found ? found : value;
}

bool weft_loading_open_scene(wf_loading *loading) {
    weft_world *world = loading->world;
    if (loading_ok(loading) && !scene_to_read(world)) {
        world->guards -= GUARD_LOCK;
        loading->edit.status = weft_scene_open(world, loading->edit.call);
        world->guards += GUARD_LOCK;
        loading->edit.error = world->error;
    }
    return loading_ok(loading);
}

static bool has_place(const wf_document *document, const char *at) {
    return at && document->format == WEFT_FORMAT_JSON && document->json.name;
}

bool weft_document_fail(wf_document *document, const char *at, weft_status status, const char *format, ...) {
    wf_loading *loading = document->loading;
    if (!loading_sync(loading, &document->json)) {
        return false;
    }
    char cause[sizeof loading->edit.error.message];
    va_list arguments;
    va_start(arguments, format);
    weft_text_format(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (has_place(document, at)) {
        weft_json_fail(&document->json, at, status, "%s", cause);
    } else {
        EDIT_FAIL(&loading->edit, status, "%s: %s", document->name, cause);
    }
    return loading_sync(loading, &document->json);
}

bool weft_document_note(wf_document *document, const char *at, weft_note_kind kind, const char *format, ...) {
    wf_loading *loading = document->loading;
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    weft_text_format(message, sizeof message, format, arguments);
    va_end(arguments);
    if (kind == WEFT_NOTE_DROPPED && loading->desc->strict) {
        return weft_document_fail(document, at, WEFT_ERROR_DATA_LOSS, "the load is strict, and %s", message);
    }
    // Only the first of its kind needs a place, and finding one takes a walk through the text.
    weft_note *note =
        weft_notes_add(&loading->notes, &(weft_note){.kind = kind, .message = message, .file = document->name});
    if (note && note->count == 1 && has_place(document, at)) {
        const wf_json_place place = weft_json_locate(&document->json, at);
        note->line = place.line;
        note->column = place.column;
    }
    return weft_loading_check(loading, note) && weft_loading_afford(loading, 0);
}

bool weft_document_check_version(wf_document *document, const char *at, uint64_t version) {
    return version <= FORMAT_VERSION ||
           weft_document_fail(document, at, WEFT_ERROR_VERSION,
                              "the file is in version %" PRIu64
                              " of the format, and Weft %s reads up to version %d (use a newer Weft)",
                              version, weft_version_text(), FORMAT_VERSION);
}

bool weft_document_open_json(wf_document *document, wf_span text) {
    wf_loading *loading = document->loading;
    weft_json_open(&document->json, &loading->world->heap, text, document->name, loading->desc->limits.max_depth,
                   &document->json_error);
    return loading_sync(loading, &document->json);
}

wf_document *weft_loading_add_document(wf_loading *loading, const char *name, const char *file) {
    wf_document *document = LOADING_NEW(loading, wf_document, 1);
    if (!document) {
        return NULL;
    }
    document->loading = loading;
    document->name = weft_loading_keep(loading, span_of(name)).text;
    document->file = file;
    document->kept.heap = &loading->world->heap;
    document->singletons.document = document;
    *(loading->main ? &loading->last_document->next : &loading->main) = document;
    loading->last_document = document;
    loading->document_count++;
    return loading_ok(loading) ? document : NULL;
}

wf_node *weft_document_add_node(wf_document *document, const char *at) {
    wf_node *node = LOADING_NEW(document->loading, wf_node, 1);
    if (node) {
        node->at = at;
        node->document = document;
        *(document->last ? &document->last->next : &document->first) = node;
        document->last = node;
    }
    return node;
}

wf_details *weft_node_details(wf_loading *loading, wf_node *node) {
    return node->details ? node->details : (node->details = LOADING_NEW(loading, wf_details, 1));
}

bool weft_document_add_block(wf_document *document, wf_block *block) {
    *(document->last_block ? &document->last_block->next : &document->first_block) = block;
    document->last_block = block;
    block->next = NULL;
    return loading_ok(document->loading);
}

bool weft_document_add_system(wf_document *document, wf_span name, uint32_t state) {
    wf_loading *loading = document->loading;
    if (document == loading->main && !loading->desc->no_systems &&
        weft_loading_check(loading, ARRAY_RESERVE(&loading->world->heap, loading->systems, loading->system_capacity,
                                                  loading->system_count + 1))) {
        loading->systems[loading->system_count++] =
            (wf_system_state){weft_string_borrow(weft_loading_keep(loading, name).text), state};
    }
    return loading_ok(loading);
}

// Takes back the types that a failed load has registered, newest first. Weft's own stay, with any that are older.
static void forget_types(wf_loading *loading) {
    weft_world *world = loading->world;
    wf_store *store = &world->store;
    while (world->types.count > loading->types_before) {
        wf_column *column = store->columns[world->types.count - 1];
        if (column->role != ROLE_SHARES && type_is_wefts(column->type)) {
            return;
        }
        if (column->role == ROLE_SHARES) {
            column->shares_of->shares = NULL;
        } else if (column->role == ROLE_RELATION) {
            wf_scene *scene = scene_of(world);
            uint32_t kept = 0;
            for (uint32_t i = 0; i < scene->relation_count; i++) {
                scene->relations[kept] = scene->relations[i];
                kept += scene->relations[i] != column;
            }
            scene->relation_count = kept;
        }
        weft_store_remove_last_column(store);
        weft_types_remove_last(&world->types);
    }
}

static void free_types(wf_document *document) {
    for (wf_file_type *type = document->types; type; type = type->next) {
        if (type->has_plan) {
            weft_conversion_free(&type->plan);
        }
    }
    weft_types_free(&document->saved_types, &document->loading->world->heap);
}

weft_status weft_loading_end(wf_loading *loading) {
    weft_world *world = loading->world;
    EACH_DOCUMENT (loading, document) {
        loading_sync(loading, &document->json);
        free_types(document);
    }
    world->guards -= GUARD_LOCK;
    // Before the commit, so that the events which observers emit about the load stay.
    if (loading->desc->replace && !loading->value_only && weft_edit_prepare(&loading->edit)) {
        weft_world_forget_past(world);
    }
    const weft_status status = weft_edit_end(&loading->edit);
    if (status == WEFT_OK) {
        weft_notes_tell(&loading->notes, world, loading->desc->report, loading->desc->context);
    } else {
        forget_types(loading);
    }
    return status;
}

void weft_loading_free(wf_loading *loading) {
    wf_heap *heap = &loading->world->heap;
    EACH_DOCUMENT (loading, document) {
        weft_json_close(&document->json);
        weft_bytes_free(&document->kept);
        weft_keymap_free(&document->types_by_name, heap);
        weft_keymap_free(&document->by_id, heap);
        weft_keymap_free(&document->by_label, heap);
        weft_keymap_free(&document->by_name, heap);
        weft_keymap_free(&document->prefabs_by_name, heap);
    }
    weft_keymap_free(&loading->residents, heap);
    weft_keymap_free(&loading->existing, heap);
    weft_keymap_free(&loading->members, heap);
    weft_keymap_free(&loading->breeds, heap);
    ARRAY_FREE(heap, loading->systems, loading->system_capacity);
    ARRAY_FREE(heap, loading->stale.items, loading->stale.capacity);
    weft_notes_free(&loading->notes);
    weft_arena_release(&loading->arena);
    weft_chunks_trim(&loading->pool);
}
