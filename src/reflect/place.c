// Typed reads and writes of one place in a value, and changes to the length of a sequence.
#include "base/number.h"
#include "reflect/containers.h"
#include "reflect/path.h"
#include "reflect/scalar.h"
#include "reflect/spelling.h"

#include <inttypes.h>

static NOINLINE weft_status read_proxy(const wf_place *place, weft_field_type as, void *out) {
    wf_proxy proxy;
    weft_proxy_get(place->shape, place->value, &proxy);
    const wf_place inner = weft_place_proxy(place, &proxy);
    return weft_place_read(&inner, as, out);
}

static weft_status read_text(const wf_place *place, weft_string *out) {
    const wf_shape shape = place->shape;
    const weft_category category = weft_shape_category(shape);
    if (category == WEFT_CATEGORY_TEXT) {
        const wf_span chars = weft_shape_text(shape, place->value);
        return weft_string_splice(shape.heap, out, 0, chars.text, chars.size);
    }
    if (category != WEFT_CATEGORY_ENUM) {
        return WEFT_ERROR_TYPE_MISMATCH;
    }
    const weft_enumerator *named = weft_enum_by_value(shape.type, weft_enum_load(shape.type, place->value));
    return named ? weft_string_splice(shape.heap, out, 0, named->name, strlen(named->name)) : WEFT_ERROR_NOT_FOUND;
}

weft_status weft_place_read(const wf_place *place, weft_field_type as, void *out) {
    if (shape_is_proxy(place->shape)) {
        return read_proxy(place, as, out);
    }
    return as == WEFT_TYPE_STRING ? read_text(place, out)
                                  : weft_scalar_convert(out, as, place->value, shape_scalar(place->shape));
}

static weft_status check_place_range(const wf_place *place, double number, wf_error *error) {
    const weft_attributes *range = place->range;
    if (range_admits(range, place->shape.kind, number)) {
        return WEFT_OK;
    }
    char given[NUMBER_TEXT_BYTES], least[NUMBER_TEXT_BYTES], most[NUMBER_TEXT_BYTES];
    *(place->shape.kind == WEFT_TYPE_F32 ? weft_print_f32(given, (float)number) : weft_print_f64(given, number)) = 0;
    *weft_print_f64(least, range->min) = 0;
    *weft_print_f64(most, range->max) = 0;
    return ERROR_SET(error, WEFT_ERROR_OUT_OF_RANGE, "%s is outside the range from %s to %s", given, least, most);
}

static weft_status refuse_type(const wf_place *place, weft_field_type as, weft_status status, wf_error *error) {
    return ERROR_SET(error, status, "it is %s%s, and cannot hold %s %s", place->shape.count ? "an array of " : "",
                     shape_name(place->shape), status == WEFT_ERROR_OUT_OF_RANGE ? "this" : "a",
                     weft_field_type_name(as));
}

static weft_status write_name(const wf_place *place, wf_span name, wf_error *error) {
    const wf_type *type = place->shape.type;
    const weft_enumerator *named = weft_enum_by_name(type, name.text, name.size);
    if (named) {
        (void)weft_enum_store(type, place->value, named->value);
        return WEFT_OK;
    }
    const wf_nearest nearest = weft_suggest_part(type, name);
    return ERROR_SET(error, WEFT_ERROR_NOT_FOUND, "%s has no value named \"%.*s\"" NEAREST_FORMAT, type->desc.name,
                     SPAN_SHOWN(name), NEAREST_SHOWN(nearest));
}

static weft_status write_text(const wf_place *place, const weft_string *in, wf_error *error) {
    const weft_category category = weft_shape_category(place->shape);
    const wf_span text = {in->length ? in->text : "", in->length};
    if (!text.text) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "the string has a length but no text");
    }
    if (category == WEFT_CATEGORY_ENUM) {
        return write_name(place, text, error);
    }
    if (category != WEFT_CATEGORY_TEXT) {
        return refuse_type(place, WEFT_TYPE_STRING, WEFT_ERROR_TYPE_MISMATCH, error);
    }
    const weft_status status = weft_shape_set_text(place->shape, place->value, text.text, text.size);
    if (status == WEFT_ERROR_OUT_OF_RANGE) {
        return ERROR_SET(error, status, "it holds up to %" PRIu32 " bytes, none of them zero, and the text has %zu",
                         place->shape.count - 1, text.size);
    }
    return weft_place_explain(place, status, error);
}

// What the place holds already passes, so that writing back what was read always works.
static weft_status check_named(const wf_place *place, int64_t number, wf_error *error) {
    const wf_type *type = place->shape.type;
    int64_t known = weft_enum_load(type, place->value);
    if (type->desc.kind == WEFT_TYPE_ENUM) {
        return number == known || weft_enum_by_value(type, number)
                   ? WEFT_OK
                   : ERROR_SET(error, WEFT_ERROR_OUT_OF_RANGE, "%s has no value %" PRId64, type->desc.name, number);
    }
    for (size_t i = 0; i < type->desc.enumerator_count; i++) {
        known |= type->desc.enumerators[i].value;
    }
    return number & ~known ? ERROR_SET(error, WEFT_ERROR_OUT_OF_RANGE, "%s has no flags for the bits 0x%" PRIx64,
                                       type->desc.name, (uint64_t)(number & ~known))
                           : WEFT_OK;
}

static NOINLINE weft_status write_proxy(const wf_place *place, weft_field_type as, const void *in, wf_error *error) {
    wf_proxy proxy;
    weft_status status = weft_proxy_open(place->shape, place->value, &proxy);
    if (status != WEFT_OK) {
        return weft_place_explain(place, status, error);
    }
    const wf_place inner = weft_place_proxy(place, &proxy);
    status = weft_place_write(&inner, as, in, error);
    const weft_status closed = weft_proxy_close(place->shape, place->value, &proxy, status);
    return status == WEFT_OK ? weft_place_explain(place, closed, error) : status;
}

weft_status weft_place_write(const wf_place *place, weft_field_type as, const void *in, wf_error *error) {
    const wf_shape shape = place->shape;
    if (shape_is_proxy(shape)) {
        return write_proxy(place, as, in, error);
    }
    if (as == WEFT_TYPE_STRING) {
        return write_text(place, in, error);
    }
    char converted[8];
    weft_status status = weft_scalar_convert(converted, shape_scalar(shape), in, as);
    if (status != WEFT_OK) {
        return refuse_type(place, as, status, error);
    }
    double number = 0;
    if (shape.type) {
        status = check_named(place, weft_enum_load(shape.type, converted), error);
    } else if (place->range && weft_shape_category(shape) == WEFT_CATEGORY_NUMBER) {
        (void)weft_scalar_convert(&number, WEFT_TYPE_F64, converted, shape.kind);
        status = check_place_range(place, number, error);
    }
    if (status == WEFT_OK) {
        copy_bytes(place->value, converted, shape.size);
    }
    return status;
}

static weft_status check_resizable(const wf_place *place, wf_error *error) {
    if (place->shape.count || weft_shape_category(place->shape) != WEFT_CATEGORY_SEQUENCE) {
        return ERROR_SET(error, WEFT_ERROR_TYPE_MISMATCH, "it is %s%s, not a vector",
                         place->shape.count ? "a fixed array of " : "", shape_name(place->shape));
    }
    return WEFT_OK;
}

weft_status weft_place_resize(const wf_place *place, size_t count, wf_error *error) {
    return check_resizable(place, error) == WEFT_OK
               ? weft_place_explain(place, weft_shape_resize(place->shape, place->value, count), error)
               : error->status;
}

// Takes an element of an opaque sequence to another index, and shifts those between.
static void shift_item(const wf_place *place, size_t from, size_t to, void *spare) {
    const wf_shape shape = place->shape, item = shape_of_item(shape);
    (void)weft_shape_build(item, spare, SOURCE_MOVE, weft_shape_item(shape, place->value, from));
    while (from != to) {
        void *hole = weft_shape_item(shape, place->value, from);
        from = from < to ? from + 1 : from - 1;
        (void)weft_shape_build(item, hole, SOURCE_MOVE, weft_shape_item(shape, place->value, from));
    }
    (void)weft_shape_build(item, weft_shape_item(shape, place->value, to), SOURCE_MOVE, spare);
}

// The accessors add and remove only at the end.
static weft_status change_opaque(const wf_place *place, size_t index, size_t count, bool adding) {
    wf_scratch scratch;
    void *spare = scratch_take(&scratch, shape_of_item(place->shape));
    if (!spare) {
        return WEFT_ERROR_OUT_OF_MEMORY;
    }
    if (!adding) {
        shift_item(place, index, count - 1, spare);
    }
    const weft_status status = weft_shape_resize(place->shape, place->value, adding ? count + 1 : count - 1);
    if (adding && status == WEFT_OK) {
        shift_item(place, count, index, spare);
    }
    scratch_give(&scratch, shape_of_item(place->shape));
    return status;
}

static weft_status change_one(const wf_place *place, size_t index, bool adding, wf_error *error) {
    if (check_resizable(place, error) != WEFT_OK) {
        return error->status;
    }
    const size_t count = weft_shape_count(place->shape, place->value);
    if (index >= count + adding) {
        return ERROR_SET(error, WEFT_ERROR_OUT_OF_RANGE, "the index %zu is past the end of its %zu elements", index,
                         count);
    }
    const wf_type *type = place->shape.type;
    const weft_status status = type->desc.kind != WEFT_TYPE_VECTOR ? change_opaque(place, index, count, adding)
                               : adding ? weft_items_insert(type, place->value, index, SOURCE_DEFAULT, NULL)
                                        : weft_items_remove(type, place->value, index, 1);
    return weft_place_explain(place, status, error);
}

weft_status weft_place_insert(const wf_place *place, size_t index, wf_error *error) {
    return change_one(place, index, true, error);
}

weft_status weft_place_erase(const wf_place *place, size_t index, wf_error *error) {
    return change_one(place, index, false, error);
}
