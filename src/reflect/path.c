#include "reflect/path.h"

static size_t element_size(const wf_type *type, size_t index) {
    return type->nested[index] ? type->nested[index]->desc.size : weft_scalar_size(type->desc.fields[index].type);
}

static weft_status find_member(const wf_type *type, const char *name, size_t length, size_t *index, wf_error *error) {
    const weft_component_desc *desc = &type->desc;
    for (*index = 0; *index < desc->field_count; ++*index) {
        const char *candidate = desc->fields[*index].name;
        if (strncmp(candidate, name, length) == 0 && !candidate[length]) {
            return WEFT_OK;
        }
    }
    weft_status status = ERROR_SET(error, WEFT_ERROR_NOT_FOUND, "%s has no field \"%.*s\"; it has%s", desc->name,
                                   (int)MIN(length, WEFT_MAX_NAME), name, desc->field_count ? "" : " none described");
    for (size_t i = 0; i < desc->field_count; i++) {
        weft_text_append(error->message, sizeof error->message, "%s %s", i ? "," : "", desc->fields[i].name);
    }
    return status;
}

// Reads "[digits]". A number too large for any array stays too large.
static bool parse_index(const char **at, size_t *index) {
    const char *digits = *at + 1, *end = digits;
    for (*index = 0; *end >= '0' && *end <= '9'; end++) {
        *index = MIN(*index * 10 + (size_t)(*end - '0'), WEFT_MAX_SIZE);
    }
    *at = end + 1;
    return end > digits && *end == ']';
}

weft_status weft_path_resolve(const wf_type *type, const char *path, weft_field *field, wf_error *error) {
    const char *root = type->desc.name;
    weft_field found = {.component = type->handle};
    for (const char *at = path;; at++) {
        size_t length = strcspn(at, ".[]"), index, element;
        if (!length) {
            break;
        }
        if (find_member(type, at, length, &index, error) != WEFT_OK) {
            return error->status;
        }
        const weft_field_desc *member = &type->desc.fields[index];
        at += length;
        found.nested = member->nested;
        found.type = member->type;
        found.offset += (uint32_t)member->offset;
        found.count = (uint32_t)member->count;
        if (*at == '[') {
            if (!parse_index(&at, &element)) {
                break;
            }
            if (!member->count) {
                return ERROR_SET(error, WEFT_ERROR_TYPE_MISMATCH, "%s.%s: %s is not an array", root, path,
                                 member->name);
            }
            if (element >= member->count) {
                return ERROR_SET(error, WEFT_ERROR_OUT_OF_RANGE, "%s.%s: %s has only %zu elements", root, path,
                                 member->name, member->count);
            }
            found.offset += (uint32_t)(element * element_size(type, index));
            found.count = 0;
        }
        if (!*at) {
            *field = found;
            return WEFT_OK;
        }
        if (*at != '.') {
            break;
        }
        type = type->nested[index];
        if (!type || found.count) {
            return ERROR_SET(error, WEFT_ERROR_NOT_FOUND, "%s.%s: %s is %s, so it has no fields", root, path,
                             member->name,
                             found.count ? "an array (give an index)" : weft_field_type_name(member->type));
        }
    }
    return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "%s: \"%s\" is not a path (write it like corners[2].y)", root,
                     path);
}

void weft_path_append(const wf_type *type, const weft_field *field, char *text, size_t size) {
    weft_text_append(text, size, "%s", type->desc.name);
    size_t offset = field->offset;
    for (size_t i = 0; type && i < type->desc.field_count;) {
        const weft_field_desc *member = &type->desc.fields[i];
        size_t stride = element_size(type, i);
        if (offset - member->offset >= stride * field_elements(member)) {
            i++;
            continue;
        }
        bool last = member->type == field->type && member->nested.id == field->nested.id;
        offset -= member->offset;
        weft_text_append(text, size, ".%s", member->name);
        if (member->count && !(last && field->count)) {
            weft_text_append(text, size, "[%zu]", offset / stride);
        }
        offset %= stride;
        type = last ? NULL : type->nested[i];
        i = 0;
    }
}
