#include "reflect/replace.h"

const wf_type *weft_types_find_predecessor(const wf_types *types, const weft_component_desc *desc) {
    if (!desc->name) {
        return NULL;
    }
    if (weft_types_find_namesake(types, desc->name)) {
        return weft_types_find_name(types, desc->name);
    }
    const wf_type *type = NULL;
    for (const char *const *former = desc->attributes ? desc->attributes->former_names : NULL;
         !type && former && *former; former++) {
        type = weft_types_find_name(types, *former);
    }
    return type;
}

static bool is_required(const wf_type *type, uint32_t index) {
    for (uint32_t i = 0; i < type->required_count; i++) {
        if (type->required[i]->index == index) {
            return true;
        }
    }
    return false;
}

// A type requires more than any that it requires, so going by that count gives dependencies first.
static bool stage_closures(wf_replacement *replacement, const wf_types *types) {
    const wf_type *fresh = replacement->fresh;
    for (uint32_t length = 1, next; length != UINT32_MAX; length = next) {
        next = UINT32_MAX;
        for (uint32_t i = 0; i < types->count; i++) {
            const wf_type *type = types->all[i];
            next = type->required_count > length ? MIN(next, type->required_count) : next;
            if (type->required_count != length || !is_required(type, fresh->index)) {
                continue;
            }
            if (!replacement->closures && !(replacement->closures = HEAP_NEW(types->heap, wf_closure, types->count))) {
                return false;
            }
            wf_closure *closures = replacement->closures;
            closures[fresh->index] = (wf_closure){fresh, fresh->required, fresh->required_count};
            if (!weft_required_close(types, type, closures, &closures[i].required, &closures[i].count)) {
                return false;
            }
            closures[i].type = type;
        }
    }
    return true;
}

weft_status weft_replacement_prepare(wf_replacement *replacement, wf_types *types, const wf_type *old,
                                     const weft_component_desc *desc, wf_error *error) {
    *replacement = (wf_replacement){.old = types->all[old->index]};
    weft_component_desc full = *desc;
    if (weft_desc_check(types, &full, error) != WEFT_OK ||
        weft_desc_copy(types, &full, &replacement->fresh, error) != WEFT_OK) {
        return error->status;
    }
    wf_type *fresh = replacement->fresh;
    fresh->index = old->index;
    weft_status status = WEFT_OK;
    const bool closed = weft_required_close(types, fresh, NULL, &fresh->required, &fresh->required_count);
    if (closed && is_required(fresh, old->index)) {
        status = ERROR_SET(error, WEFT_ERROR_CYCLE, "%s would require itself, through the components that it requires",
                           full.name);
    } else if (!closed || !stage_closures(replacement, types) ||
               !ARRAY_RESERVE(types->heap, types->retired, types->retired_capacity, types->retired_count + 1)) {
        status = ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory registering %s", full.name);
    }
    if (status != WEFT_OK) {
        weft_replacement_cancel(replacement, types);
    }
    return status;
}

bool weft_replacement_prepare_return(wf_replacement *replacement, wf_types *types, wf_type *former) {
    *replacement = (wf_replacement){.old = types->all[former->index], .fresh = former, .returns = true};
    if (stage_closures(replacement, types)) {
        return true;
    }
    weft_replacement_cancel(replacement, types);
    return false;
}

static void free_closures(wf_replacement *replacement, const wf_types *types) {
    for (uint32_t i = 0; replacement->closures && i < types->count; i++) {
        if (i != replacement->old->index) {
            HEAP_DELETE(types->heap, const wf_type *, replacement->closures[i].required,
                        replacement->closures[i].count);
        }
    }
    HEAP_DELETE(types->heap, wf_closure, replacement->closures, types->count);
}

void weft_replacement_cancel(wf_replacement *replacement, wf_types *types) {
    free_closures(replacement, types);
    if (!replacement->returns) {
        weft_type_free(replacement->fresh, types->heap);
    }
}

void weft_replacement_commit(wf_replacement *replacement, wf_types *types) {
    wf_type *old = replacement->old, *fresh = replacement->fresh;
    for (uint32_t i = 0; replacement->closures && i < types->count; i++) {
        wf_type *type = types->all[i];
        wf_closure *closure = &replacement->closures[i];
        if (closure->type != type) {
            continue;
        }
        const wf_closure outgoing = {type, type->required, type->required_count};
        type->required = closure->required;
        type->required_count = closure->count;
        *closure = outgoing;
        weft_component *direct = (weft_component *)type->desc.required;
        for (size_t k = 0; k < type->desc.required_count; k++) {
            direct[k] = direct[k].id == old->handle.id ? fresh->handle : direct[k];
        }
    }
    free_closures(replacement, types);
    uint32_t place = replacement->returns ? types->retired_count - 1 : types->retired_count++;
    while (replacement->returns && types->retired[place] != fresh) {
        place--;
    }
    types->retired[place] = old;
    types->all[old->index] = fresh;
    if (fresh->name_hash != old->name_hash) {
        weft_types_index_names(types);
    }
}
