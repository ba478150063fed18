#include "persist/kept.h"

#include "reflect/containers.h"
#include "reflect/convert.h"
#include "schedule/schedule.h"

static const struct {
    char vector[16], item[16];
} kept_names[] = {{"weft.Origins", "weft.Origin"}, {"weft.Systems", "weft.System"}};

static const wf_type *find_kept(const weft_world *world, wf_kept kept) {
    const wf_type *type = weft_types_find_name(&world->types, kept_names[kept].vector);
    const size_t size = kept == KEPT_ORIGINS ? sizeof(wf_provenance) : sizeof(wf_system_state);
    return type && type->element_size == size ? type : NULL;
}

weft_vector weft_kept_get(const weft_world *world, wf_kept kept) {
    const wf_type *type = find_kept(world, kept);
    const void *value = type ? column_value(world->store.columns[type->index], store_singletons(&world->store)) : NULL;
    return value ? vector_load(value) : (weft_vector){0};
}

static wf_type *register_kept(wf_edit *edit, wf_kept kept) {
#define MEMBER(T, member, kind)                                                                                        \
    { .name = #member, .type = kind, .offset = offsetof(T, member) }
    const weft_field_desc origin[] = {MEMBER(wf_provenance, node, WEFT_TYPE_ENTITY),
                                      MEMBER(wf_provenance, key, WEFT_TYPE_U64),
                                      MEMBER(wf_provenance, file, WEFT_TYPE_STRING)};
    const weft_field_desc system[] = {MEMBER(wf_system_state, name, WEFT_TYPE_STRING),
                                      MEMBER(wf_system_state, state, WEFT_TYPE_U32)};
#undef MEMBER
    const bool origins = kept == KEPT_ORIGINS;
    const weft_component_desc item = {.name = kept_names[kept].item,
                                      .size = origins ? sizeof(wf_provenance) : sizeof(wf_system_state),
                                      .alignment = origins ? _Alignof(wf_provenance) : _Alignof(wf_system_state),
                                      .fields = origins ? origin : system,
                                      .field_count = origins ? COUNT_OF(origin) : COUNT_OF(system),
                                      .transient = true};
    weft_component_desc vector = {.name = kept_names[kept].vector, .kind = WEFT_TYPE_VECTOR, .transient = true};
    wf_type *type = NULL;
    for (int step = 0; step < 2 && edit_ok(edit); step++) {
        edit->status = weft_type_enter(edit->world, step ? &vector : &item, &type, &edit->error);
        if (edit_ok(edit)) {
            type->module = 0;
            vector.element = type->handle;
        }
    }
    return edit_ok(edit) ? type : NULL;
}

void weft_kept_put(wf_edit *edit, wf_kept kept, const void *items, size_t count) {
    wf_store *store = &edit->world->store;
    const wf_type *type = count || weft_kept_get(edit->world, kept).count ? register_kept(edit, kept) : NULL;
    if (type && count) {
        weft_edit_put(edit, store_singletons(store), store->columns[type->index], SOURCE_COPY,
                      &(weft_vector){(void *)items, (uint32_t)count, 0});
    } else if (type) {
        weft_edit_erase(edit, store_singletons(store), store->columns[type->index]);
    }
}

void weft_kept_apply_to_systems(weft_world *world, uint32_t first) {
    const weft_vector kept = weft_kept_get(world, KEPT_SYSTEMS);
    for (uint32_t i = 0; i < kept.count; i++) {
        const wf_system_state *state = (const wf_system_state *)kept.items + i;
        const weft_system handle = weft_system_find(world, state->name.text);
        wf_system *system = handle.id > first ? weft_system_resolve(world, handle) : NULL;
        if (system) {
            system->body.desc.disabled = state->state & SYSTEM_DISABLED;
        }
        if (system && !system->removed && state->state & SYSTEM_REMOVED) {
            weft_system_take_out(world, system);
        }
    }
}

bool weft_origin_is_root(const weft_world *world, const wf_provenance *origin) {
    const wf_slot slot = locate(world, origin->node);
    return origin->file.length && slot.page && is_prefab_root(world, slot);
}

bool weft_kept_has_file(const weft_world *world, const char *file) {
    const weft_vector origins = weft_kept_get(world, KEPT_ORIGINS);
    for (uint32_t i = 0; i < origins.count; i++) {
        const wf_provenance *origin = (const wf_provenance *)origins.items + i;
        if (weft_origin_is_root(world, origin) && strcmp(origin->file.text, file) == 0) {
            return true;
        }
    }
    return false;
}

weft_status weft_prefab_set_file(weft_world *world, weft_entity prefab, const char *file) {
    wf_slot slot;
    const weft_status status = weft_scene_check(world, prefab, &slot, __func__);
    if (status != WEFT_OK) {
        return status;
    }
    if (!is_prefab_root(world, slot)) {
        return FAIL_ARGUMENT(world, "%s: %s is not the root of a prefab", __func__, weft_label_of(world, prefab).text);
    }
    wf_edit edit;
    weft_edit_begin(&edit, world, __func__);
    const weft_vector old = weft_kept_get(world, KEPT_ORIGINS);
    wf_provenance *origins = EDIT_NEW(&edit, wf_provenance, (size_t)old.count + 1);
    wf_provenance added = {prefab, prefab.id, weft_string_borrow(file)};
    size_t count = 0;
    for (uint32_t i = 0; origins && i < old.count; i++) {
        const wf_provenance *origin = (const wf_provenance *)old.items + i;
        if (origin->node.id == prefab.id) {
            added.key = origin->key;
        } else if (origin_matters(world, origin)) {
            origins[count++] = *origin;
        }
    }
    if (origins) {
        origins[count] = added;
        weft_kept_put(&edit, KEPT_ORIGINS, origins, count + (added.file.length > 0));
    }
    return weft_edit_end(&edit);
}

weft_origin weft_component_origin(const weft_world *world, weft_component component) {
    const wf_column *column = world ? store_column(&world->store, component) : NULL;
    return !column                     ? WEFT_ORIGIN_NONE
           : !column->type->foreign    ? WEFT_ORIGIN_CODE
           : type_is_raw(column->type) ? WEFT_ORIGIN_UNDESCRIBED
                                       : WEFT_ORIGIN_FILE;
}

const char *weft_prefab_get_file(const weft_world *world, weft_entity node) {
    if (!scene_to_read(world) || !weft_alive(world, node)) {
        return NULL;
    }
    const weft_vector origins = weft_kept_get(world, KEPT_ORIGINS);
    const weft_entity top = weft_tree_top(world, node);
    for (uint32_t i = 0; i < origins.count; i++) {
        const wf_provenance *origin = (const wf_provenance *)origins.items + i;
        if (origin->node.id == top.id && weft_origin_is_root(world, origin)) {
            return origin->file.text;
        }
    }
    return NULL;
}
