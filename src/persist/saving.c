// The lifetime of a save, and what it holds besides entities: types, systems and the clock.
#include "persist/saving.h"

#include "base/sort.h"

void weft_saving_drop(wf_saving *saving, const char *format, ...) {
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    weft_text_format(message, sizeof message, format, arguments);
    va_end(arguments);
    if (saving->desc->strict && saving_ok(saving)) {
        saving->status = ERROR_SET(&saving->error, WEFT_ERROR_DATA_LOSS, "%s is strict, and %s", saving->call, message);
    } else if (!saving->surveying) {
        saving_check(saving,
                     weft_notes_add(&saving->notes, &(weft_note){.kind = WEFT_NOTE_DROPPED, .message = message}));
    }
}

static bool rank_columns(wf_saving *saving) {
    const wf_types *types = &saving->world->types;
    if (!saving_check(saving, ARRAY_RESERVE(saving->heap, saving->types, saving->type_capacity, types->count) &&
                                  ARRAY_RESERVE(saving->heap, saving->ranks, saving->rank_capacity, types->count))) {
        return false;
    }
    memcpy(saving->types, types->all, types->count * sizeof *saving->types);
    weft_sort(saving->types, types->count, sizeof *saving->types, type_name_is_lower);
    for (uint32_t i = 0; i < types->count; i++) {
        saving->ranks[saving->types[i]->index] = i;
    }
    return true;
}

// A type that has been replaced may still be nested in another. The file describes the one that has its name now.
static void use_type(wf_saving *saving, const wf_type *type) {
    if (type && !bitset_has(&saving->used, type->index) &&
        saving_check(saving, bitset_add(&saving->used, saving->heap, type->index))) {
        saving->types[saving->type_count++] = saving->world->types.all[type->index];
    }
}

// The list grows on the way.
static void use_parts(wf_saving *saving) {
    const wf_types *types = &saving->world->types;
    for (uint32_t i = 0; i < saving->type_count; i++) {
        const wf_type *type = saving->types[i];
        use_type(saving, type->element);
        for (size_t k = 0; k < type->desc.field_count; k++) {
            use_type(saving, field_is_saved(&type->desc.fields[k]) ? type->nested[k] : NULL);
        }
        for (size_t k = 0; k < type->desc.required_count; k++) {
            const wf_type *required = weft_types_find(types, type->desc.required[k]);
            use_type(saving, required && !required->desc.transient ? required : NULL);
        }
        if (type->desc.kind == WEFT_TYPE_STRUCT && type->desc.size && !type->desc.field_count && !type->foreign &&
            !saving->copying) {
            weft_saving_drop(
                saving,
                "%s has no fields described, so its contents were not saved (describe them, or mark it transient)",
                type->desc.name);
        }
    }
    weft_sort(saving->types, saving->type_count, sizeof *saving->types, type_name_is_lower);
}

// Whether the portrait of an entity in this page could show a type that none has yet.
static bool page_has_news(const wf_saving *saving, const wf_page *page) {
    for (uint32_t i = 0; i < page->column_count; i++) {
        const wf_column *column = saving->world->store.columns[page->columns[i]];
        const bool counts = column->role < ROLE_PARENT && (saving->copying || !column->type->desc.transient);
        if (column->role == ROLE_INSTANCE || (counts && !bitset_has(&saving->used, column->index))) {
            return true;
        }
    }
    return false;
}

static void survey(wf_saving *saving, weft_entity entity) {
    const wf_portrait *portrait = weft_saving_portray(saving, entity);
    for (uint32_t i = 0; portrait && i < portrait->item_count; i++) {
        use_type(saving, portrait->items[i].column->type);
    }
}

static void list_types(wf_saving *saving) {
    const weft_world *world = saving->world;
    saving->surveying = true;
    if (saving->whole && !saving->desc->no_singletons) {
        survey(saving, WEFT_NULL_ENTITY);
        saving->has_singletons = saving->portrait.item_count > 0;
    }
    const wf_page *known = NULL;
    for (uint32_t i = 0; i < saving->entities.count && saving_ok(saving); i++) {
        const weft_entity entity = saving->entities.items[i];
        const wf_page *page = slot_of(world, entity).page;
        if ((page != known && page_has_news(saving, page)) || bitset_has(&saving->switched_off, id_index(entity))) {
            survey(saving, entity);
        } else {
            known = page;
        }
    }
    saving->surveying = false;
    use_parts(saving);
}

static void add_system(wf_saving *saving, wf_system_state system) {
    if (saving_check(saving,
                     ARRAY_RESERVE(saving->heap, saving->systems, saving->system_capacity, saving->system_count + 1))) {
        saving->systems[saving->system_count++] = system;
    }
}

static bool system_is_lower(const void *a, const void *b) {
    return strcmp(((const wf_system_state *)a)->name.text, ((const wf_system_state *)b)->name.text) < 0;
}

static void list_systems(wf_saving *saving) {
    const weft_world *world = saving->world;
    weft_system_info info;
    for (size_t i = 0; weft_system_get_info(world, weft_system_at(world, i), &info) == WEFT_OK; i++) {
        // Saved as removed, a system that went with its code would stay out when the code came back.
        if (!info.gone) {
            add_system(saving,
                       (wf_system_state){weft_string_borrow(info.name),
                                         (info.enabled ? 0U : SYSTEM_DISABLED) | (info.removed ? SYSTEM_REMOVED : 0U)});
        }
    }
    const weft_vector kept = weft_kept_get(world, KEPT_SYSTEMS);
    for (uint32_t i = 0; i < kept.count; i++) {
        const wf_system_state *system = (const wf_system_state *)kept.items + i;
        if (!weft_system_find(world, system->name.text).id) {
            add_system(saving, *system);
        }
    }
    weft_sort(saving->systems, saving->system_count, sizeof *saving->systems, system_is_lower);
}

static bool start_saving(wf_saving *saving, weft_world *world, const weft_save_desc *desc, const char *call) {
    *saving = (wf_saving){.world = world, .desc = desc, .call = call, .heap = &world->heap};
    saving->whole = !desc->only.roots && !desc->only.root_count && !desc->only.query.id;
    saving->notes.heap = saving->pool.heap = saving->heap;
    saving->scratch.pool = &saving->pool;
    return rank_columns(saving);
}

bool weft_saving_begin(wf_saving *saving, weft_world *world, const weft_save_desc *desc, const weft_world *copying,
                       const char *call) {
    const bool started = start_saving(saving, world, desc, call);
    saving->copying = copying;
    if (started && weft_saving_select(saving)) {
        list_types(saving);
        if (saving->whole && !desc->no_systems) {
            list_systems(saving);
        }
        saving->has_clock = saving->whole && !desc->no_clock && weft_clock_get(world, &saving->clock) == WEFT_OK &&
                            (saving->clock.time != 0 || saving->clock.frames);
    }
    return saving_ok(saving);
}

bool weft_saving_begin_value(wf_saving *saving, weft_world *world, const weft_save_desc *desc, const wf_type *type,
                             const char *call) {
    if (start_saving(saving, world, desc, call)) {
        use_type(saving, type);
        use_parts(saving);
    }
    return saving_ok(saving);
}

void weft_saving_free(wf_saving *saving) {
    wf_heap *heap = saving->heap;
    counterparts_free(&saving->counterparts, saving->world);
    weft_saving_forget_portrait(saving);
    weft_arena_release(&saving->scratch);
    weft_chunks_trim(&saving->pool);
    ARRAY_FREE(heap, saving->entities.items, saving->entities.capacity);
    ARRAY_FREE(heap, saving->imports, saving->import_capacity);
    ARRAY_FREE(heap, saving->types, saving->type_capacity);
    ARRAY_FREE(heap, saving->systems, saving->system_capacity);
    ARRAY_FREE(heap, saving->ranks, saving->rank_capacity);
    ARRAY_FREE(heap, saving->portrait.items, saving->portrait.item_capacity);
    ARRAY_FREE(heap, saving->portrait.lost_nodes.items, saving->portrait.lost_nodes.capacity);
    bitset_free(&saving->saved, heap);
    bitset_free(&saving->imported, heap);
    bitset_free(&saving->switched_off, heap);
    bitset_free(&saving->off_in_file, heap);
    bitset_free(&saving->used, heap);
    weft_keymap_free(&saving->members, heap);
    weft_keymap_free(&saving->origins, heap);
    weft_notes_free(&saving->notes);
}
