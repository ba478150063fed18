// The form that a type takes when the code of its hooks or accessors goes: what a file would hold of it.
//
// A struct with a copy or destroy hook keeps its saved fields, an opaque text becomes a string, an opaque sequence a
// vector, and any other opaque type its proxy. A type that nests one of those is laid out anew around it.
#include "plugin/plugin.h"

#ifndef WEFT_NO_LOADER

#include "persist/descriptions.h"
#include "persist/kept.h"
#include "reflect/describe.h"
#include "store/page.h"
#include "world/migrate.h"

bool weft_type_is_of_build(const wf_type *type, const wf_build *build) {
    const weft_hooks *hooks = &type->desc.hooks;
    const weft_accessors none = {0}, *accessors = type->desc.accessors ? type->desc.accessors : &none;
    if ((!type->own_hooks && !type->desc.accessors) || type->foreign || type_is_wefts(type)) {
        return false;
    }
    // An opaque type has one of these three at least, and the others of its kind will be in the same library.
    const uintptr_t addresses[] = {(uintptr_t)hooks->construct,    (uintptr_t)hooks->copy,
                                   (uintptr_t)hooks->move,         (uintptr_t)hooks->destroy,
                                   (uintptr_t)hooks->context,      (uintptr_t)accessors->get,
                                   (uintptr_t)accessors->get_text, (uintptr_t)accessors->count};
    bool found = type->build == build->serial;
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        found |= library_contains(&build->library, addresses[i]);
    }
    return found;
}

// The types of the fields, and then that of the element. NULL for a scalar.
static const wf_type *type_part(const wf_type *type, size_t index) {
    return index < type->desc.field_count ? type->nested[index] : type->element;
}

bool weft_type_needs_build(const wf_type *type, const void *build) {
    if (!type || !(type->hooked || type->has_accessors)) {
        return false;
    }
    bool needs = weft_type_is_of_build(type, build);
    for (size_t i = 0; !needs && i <= type->desc.field_count; i++) {
        needs = weft_type_needs_build(type_part(type, i), build);
    }
    return needs;
}

static wf_shape current_shape(weft_world *world, weft_field_type kind, const wf_type *type) {
    return shape_make(&world->heap, kind, type ? world->types.all[type->index] : NULL, 0);
}

static weft_component handle_of_shape(wf_shape shape) {
    return shape.type ? shape.type->handle : (weft_component){0};
}

static bool plain_form_has_field(const wf_type *type, const weft_field_desc *field) {
    return !type->in_charge || (field_is_saved(field) && !type->desc.transient) ||
           (type->desc.relation && !field->offset);
}

// The field at offset 0 stays there, which a relation needs.
static void lay_out_plain_struct(weft_world *world, const wf_type *type, weft_component_desc *desc,
                                 weft_field_desc *fields) {
    size_t end = 0;
    desc->fields = fields;
    desc->field_count = 0;
    desc->alignment = 1;
    for (size_t turn = 0; turn < 2 * type->desc.field_count; turn++) {
        const size_t index = turn % type->desc.field_count;
        weft_field_desc field = type->desc.fields[index];
        if ((field.offset == 0) != (turn == index) || !plain_form_has_field(type, &field)) {
            continue;
        }
        const wf_shape shape = current_shape(world, field.type, type->nested[index]);
        field.type = shape.kind;
        field.nested = handle_of_shape(shape);
        field.offset = align_up(end, shape_alignment(shape));
        end = field.offset + shape.size * field_elements(&field);
        desc->alignment = MAX(desc->alignment, shape_alignment(shape));
        fields[desc->field_count++] = field;
    }
    desc->size = type->desc.size ? align_up(MAX(end, 1), desc->alignment) : 0;
}

static void describe_plain_container(weft_world *world, const wf_type *type, weft_component_desc *desc,
                                     weft_accessors *accessors) {
    const bool text = desc->kind == WEFT_TYPE_OPAQUE_TEXT;
    const wf_shape element = current_shape(world, text ? WEFT_TYPE_STRING : desc->element_type, type->element);
    desc->element_type = element.kind;
    desc->element = handle_of_shape(element);
    if (text || desc->kind == WEFT_TYPE_OPAQUE_PROXY) {
        weft_describe_alias(desc, accessors, element);
    } else {
        desc->kind = WEFT_TYPE_VECTOR;
        desc->size = sizeof(weft_vector);
        desc->alignment = _Alignof(weft_vector);
        desc->accessors = NULL;
    }
}

// Returns the type, in or at `type`, of whose values the plain form has nothing; or NULL.
static const wf_type *find_unseen_part(const weft_world *world, const wf_type *type, const wf_build *build,
                                       bool turns_plain) {
    if (!turns_plain || type->desc.transient || !weft_type_needs_build(type, build)) {
        return NULL;
    }
    if (type->desc.kind == WEFT_TYPE_STRUCT && type->desc.size && !type->desc.field_count) {
        return type->in_charge ? type : NULL;
    }
    const wf_type *unseen = NULL;
    for (size_t i = 0; !unseen && i <= type->desc.field_count; i++) {
        const wf_type *part = type_part(type, i);
        if (part && (i == type->desc.field_count || field_is_saved(&type->desc.fields[i]))) {
            unseen = find_unseen_part(world, part, build, world->types.all[part->index]->foreign);
        }
    }
    return unseen;
}

static weft_status migrate_from_build(weft_world *world, const wf_type *type, const wf_build *build, bool parts_fit,
                                      weft_field_desc *fields) {
    weft_component_desc desc = type->desc;
    weft_accessors accessors;
    const bool own = weft_type_is_of_build(type, build), opaque = kind_is_opaque(desc.kind);
    const bool keeps_layout = parts_fit && (own ? !opaque && !type->in_charge : !(opaque && type->foreign));
    if (own || !keeps_layout) {
        desc.hooks = (weft_hooks){0};
    }
    if (!keeps_layout) {
        desc.default_value = NULL;
        if (desc.kind == WEFT_TYPE_STRUCT) {
            lay_out_plain_struct(world, type, &desc, fields);
        } else {
            describe_plain_container(world, type, &desc, &accessors);
        }
    }
    weft_pages_sweep(&world->store);
    const wf_type *unseen = find_unseen_part(world, type, build, !keeps_layout);
    if (unseen && world->store.columns[type->index]->cell_count) {
        return FAIL(world, WEFT_ERROR_DATA_LOSS,
                    "the values of %s would be lost with the code, because %s has hooks and no described fields "
                    "(remove them first, or make it transient)",
                    type->desc.name, unseen->desc.name);
    }
    const weft_conversion_desc anyhow = {.finish = weft_migration_accept};
    if (!weft_type_migrate(world, type, &desc, &anyhow, type->foreign || !keeps_layout).id) {
        return world->error.status;
    }
    world->types.all[type->index]->build = own ? 0 : type->build;
    weft_world_expect_foreign(world);
    if (own && world->store.columns[type->index]->cell_count) {
        WEFT_LOG(world, WEFT_LOG_INFO, "no setup registers %s now, so its values stay without their hooks", desc.name);
    }
    return WEFT_OK;
}

static weft_status type_leave_build(weft_world *world, uint32_t index, const wf_build *build, uint32_t depth) {
    const wf_type *type = world->types.all[index];
    if (!weft_type_needs_build(type, build)) {
        return WEFT_OK;
    }
    if (depth > WEFT_MAX_NESTING) {
        return FAIL(world, WEFT_ERROR_CYCLE, "%s is nested in a type that it nests an older layout of",
                    type->desc.name);
    }
    bool parts_fit = true;
    for (size_t i = 0; i <= type->desc.field_count; i++) {
        const wf_type *part = type_part(type, i);
        const weft_status status = part ? type_leave_build(world, part->index, build, depth + 1) : WEFT_OK;
        if (status != WEFT_OK) {
            return status;
        }
        const wf_type *now = part ? world->types.all[part->index] : NULL;
        parts_fit &= !part || (now->handle.id == part->handle.id && now->in_charge == part->in_charge &&
                               now->foreign == part->foreign);
    }
    const size_t room = type->desc.field_count + 1;
    weft_field_desc *fields = HEAP_NEW(&world->heap, weft_field_desc, room);
    const weft_status status =
        fields ? migrate_from_build(world, type, build, parts_fit, fields) : FAIL_MEMORY(world, type->desc.name);
    HEAP_DELETE(&world->heap, weft_field_desc, fields, room);
    return status;
}

weft_status weft_types_leave_build(weft_world *world, const wf_build *build) {
    weft_status status = WEFT_OK;
    for (uint32_t i = 0; i < world->types.count && status == WEFT_OK; i++) {
        status = type_leave_build(world, i, build, 0);
    }
    return status;
}

#endif
