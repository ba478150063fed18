// Reporting what a save leaves out of a char[N]: the bytes after its terminator, or those in its place.
#include "persist/saving.h"
#include "reflect/shape.h"

// Types nest, but never in a circle.
static bool has_chars(wf_shape shape) {
    const wf_type *type = shape.type;
    if (!type || !type->desc.size || kind_is_enum(shape.kind)) {
        return shape_is_chars(shape);
    }
    for (size_t i = 0; i < type->desc.field_count; i++) {
        if (field_is_saved(&type->desc.fields[i]) && has_chars(shape_of_field(type, i))) {
            return true;
        }
    }
    return shape.kind != WEFT_TYPE_STRUCT && has_chars(shape_of_element(type));
}

// Writing a shorter text leaves the end of the old one behind, which is no loss. Small numbers are data.
static bool may_be_text(unsigned char byte) {
    return !byte || byte >= ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

static void check_shape(wf_saving *saving, wf_shape shape, const char *value);

static void check_fields(wf_saving *saving, const wf_type *type, const char *value) {
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const weft_field_desc *field = &type->desc.fields[i];
        const wf_shape shape = shape_of_field(type, i);
        const char *bytes = value + field->offset;
        if (!field_is_saved(field)) {
            continue;
        }
        if (!shape_is_chars(shape)) {
            check_shape(saving, shape, bytes);
            continue;
        }
        size_t at = weft_shape_text(shape, bytes).size;
        if (at == shape.count) {
            weft_saving_drop(saving,
                             "%s.%s has no terminating zero, so its end was not saved (make it longer, or uint8_t[%u])",
                             type->desc.name, field->name, (unsigned)shape.count);
        }
        while (at < shape.count && may_be_text((unsigned char)bytes[at])) {
            at++;
        }
        if (at < shape.count) {
            weft_saving_drop(saving,
                             "%s.%s is a text, so the bytes after its first zero were not saved "
                             "(make it uint8_t[%u], or clear them)",
                             type->desc.name, field->name, (unsigned)shape.count);
        }
    }
}

static void check_shape(wf_saving *saving, wf_shape shape, const char *value) {
    if (!shape.type || shape_is_packed(shape)) {
        return;
    }
    if (shape_is_proxy(shape)) {
        wf_proxy proxy;
        weft_proxy_get(shape, value, &proxy);
        check_shape(saving, shape_of_element(shape.type), proxy.bytes);
    } else if (weft_shape_category(shape) == WEFT_CATEGORY_SEQUENCE) {
        const wf_shape item = shape_of_item(shape);
        for (size_t i = 0, count = item.type ? weft_shape_count(shape, value) : 0; i < count; i++) {
            check_shape(saving, item, weft_shape_item(shape, value, i));
        }
    } else {
        check_fields(saving, shape.type, value);
    }
}

void weft_saving_check_texts(wf_saving *saving, const wf_type *type, const void *value) {
    check_shape(saving, shape_of_type(type), value);
}

void weft_saving_check_all_texts(wf_saving *saving) {
    const weft_world *world = saving->world;
    for (uint32_t k = 0; k < saving->type_count; k++) {
        const wf_column *column = world->store.columns[saving->types[k]->index];
        // The values of a foreign type came from a file.
        if (!column->cell_count || column->type->foreign || !has_chars(shape_of_type(column->type))) {
            continue;
        }
        for (uint32_t i = 0; i < saving->entities.count + saving->has_singletons && saving_ok(saving); i++) {
            const void *value =
                column_value(column, i < saving->entities.count ? slot_of(world, saving->entities.items[i])
                                                                : store_singletons(&world->store));
            if (value) {
                weft_saving_check_texts(saving, column->type, value);
            }
        }
    }
}
