#include "reflect/pack.h"

#include "reflect/scalar.h"

static size_t nth_field(const wf_type *type, size_t position, bool as_listed) {
    return as_listed ? position : type->name_order[position];
}

static bool is_number(weft_field_type kind) {
    return (kind > WEFT_TYPE_BOOL && kind < WEFT_TYPE_ENTITY) || kind_is_enum(kind);
}

bool weft_shape_is_flat(wf_shape shape, bool as_listed) {
    if (shape.kind != WEFT_TYPE_STRUCT) {
        return is_number(shape.kind) && !shape_is_chars(shape) && host_is_little_endian();
    }
    const wf_type *type = shape.type;
    size_t covered = 0;
    ASSUME(type);
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const size_t index = nth_field(type, i, as_listed);
        const weft_field_desc *field = &type->desc.fields[index];
        const wf_shape part = shape_of_field(type, index);
        if (field->offset != covered || !field_is_saved(field) || !weft_shape_is_flat(part, as_listed)) {
            return false;
        }
        covered += shape_bytes(part);
    }
    return covered == type->desc.size;
}

// With a constant size in each case, so that none is a call.
FORCE_INLINE void copy_number(void *to, const void *from, size_t size) {
    if (size == 4) {
        copy_little(to, from, 4);
    } else if (size == 8) {
        copy_little(to, from, 8);
    } else if (size == 2) {
        copy_little(to, from, 2);
    } else {
        copy_little(to, from, 1);
    }
}

static bool pack_scalar(wf_packer *packer, weft_field_type kind, size_t size, const void *value) {
    wf_bytes *bytes = packer->bytes;
    if (kind == WEFT_TYPE_ENTITY) {
        weft_entity entity;
        memcpy(&entity, value, sizeof entity);
        return weft_put_entity(bytes, packer->map ? packer->map(entity, packer->context) : entity);
    }
    if (bytes->capacity - bytes->size < size && !weft_bytes_reserve(bytes, size)) {
        return false;
    }
    if (kind == WEFT_TYPE_BOOL) {
        bytes->data[bytes->size] = (char)(*(const char *)value != 0);
    } else if (packer->one_nan && weft_scalar_is_nan(value, kind)) {
        memcpy(bytes->data + bytes->size, size == 4 ? "\0\0\xc0\x7f" : "\0\0\0\0\0\0\xf8\x7f", size);
    } else {
        copy_number(bytes->data + bytes->size, value, size);
    }
    bytes->size += size;
    return true;
}

// In either width, the top byte of a NaN is its sign and seven set bits.
static bool may_hold_nan(wf_shape shape, const char *values, size_t count) {
    const size_t size = shape.kind == WEFT_TYPE_STRUCT || shape.kind == WEFT_TYPE_F32 || shape.kind == WEFT_TYPE_F64
                            ? count * shape.size
                            : 0;
    bool found = false;
    for (size_t i = 0; i < size; i++) {
        found |= ((unsigned char)values[i] & 0x7f) == 0x7f;
    }
    return found;
}

static bool pack_many(wf_packer *packer, wf_shape shape, const char *values, size_t count) {
    if (weft_shape_is_flat(shape, packer->as_listed) && !(packer->one_nan && may_hold_nan(shape, values, count))) {
        return weft_bytes_append(packer->bytes, values, count * shape.size);
    }
    for (size_t i = 0; i < count; i++) {
        if (!weft_pack_shape(packer, shape, values + i * shape.size)) {
            return false;
        }
    }
    return true;
}

static bool pack_sequence(wf_packer *packer, wf_shape shape, const void *value) {
    const size_t count = weft_shape_count(shape, value);
    const char *items = weft_shape_items(shape, value);
    bool ok = shape.count || weft_put_varint(packer->bytes, count);
    if (items) {
        return ok && pack_many(packer, shape_of_item(shape), items, count);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = weft_pack_shape(packer, shape_of_item(shape), weft_shape_item(shape, value, i));
    }
    return ok;
}

static bool pack_fields(wf_packer *packer, const wf_type *type, const char *value) {
    ASSUME(type);
    for (size_t i = 0; i < type->desc.field_count; i++) {
        const size_t index = nth_field(type, i, packer->as_listed);
        const weft_field_desc *field = &type->desc.fields[index];
        if (field_is_saved(field) && !weft_pack_shape(packer, shape_of_field(type, index), value + field->offset)) {
            return false;
        }
    }
    return true;
}

// The proxies have functions of their own, to keep their buffers out of the other frames of the recursion.
static NOINLINE bool pack_proxy(wf_packer *packer, wf_shape shape, const void *value) {
    wf_proxy proxy;
    weft_proxy_get(shape, value, &proxy);
    return weft_pack_shape(packer, shape_of_element(shape.type), proxy.bytes);
}

static bool is_single_scalar(wf_shape shape) {
    return !shape.count && (shape.kind < WEFT_TYPE_STRING || kind_is_enum(shape.kind));
}

bool weft_pack_shape(wf_packer *packer, wf_shape shape, const void *value) {
    if (is_single_scalar(shape)) {
        return pack_scalar(packer, shape.kind, shape.size, value);
    }
    if (shape_is_proxy(shape)) {
        return pack_proxy(packer, shape, value);
    }
    const weft_category category = weft_shape_category(shape);
    if (category == WEFT_CATEGORY_TEXT) {
        const wf_span chars = (packer->terminates ? weft_shape_text_to_save : weft_shape_text)(shape, value);
        return weft_put_text(packer->bytes, chars.text, chars.size);
    }
    return category == WEFT_CATEGORY_SEQUENCE ? pack_sequence(packer, shape, value)
                                              : pack_fields(packer, shape.type, value);
}

bool weft_pack_values(wf_packer *packer, const wf_type *type, const void *values, size_t count) {
    return pack_many(packer, shape_of_type(type), values, count);
}

static weft_status unpack_scalar(wf_unpacker *unpacker, weft_field_type kind, size_t size, void *value) {
    if (kind == WEFT_TYPE_ENTITY) {
        weft_entity entity = weft_cursor_entity(unpacker->cursor);
        if (unpacker->cursor->failed) {
            return WEFT_ERROR_SYNTAX;
        }
        entity = unpacker->map ? unpacker->map(entity, unpacker->context) : entity;
        memcpy(value, &entity, sizeof entity);
        return WEFT_OK;
    }
    const unsigned char *bytes = cursor_take(unpacker->cursor, size);
    if (!bytes || (kind == WEFT_TYPE_BOOL && *bytes > 1)) {
        return WEFT_ERROR_SYNTAX;
    }
    copy_number(value, bytes, size);
    return WEFT_OK;
}

static weft_status unpack_many(wf_unpacker *unpacker, wf_shape shape, char *values, size_t count) {
    if (weft_shape_is_flat(shape, unpacker->as_listed)) {
        const void *bytes = cursor_take(unpacker->cursor, (uint64_t)count * shape.size);
        if (bytes) {
            copy_bytes(values, bytes, count * shape.size);
        }
        return bytes ? WEFT_OK : WEFT_ERROR_SYNTAX;
    }
    weft_status status = WEFT_OK;
    for (size_t i = 0; i < count && status == WEFT_OK; i++) {
        status = weft_unpack_shape(unpacker, shape, values + i * shape.size);
    }
    return status;
}

static weft_status unpack_count(wf_unpacker *unpacker, wf_shape shape, void *value, size_t *count) {
    const wf_shape item = shape_of_item(shape);
    // Only a struct, or a proxy for one, can be packed as no bytes.
    const bool may_be_empty = item.kind == WEFT_TYPE_STRUCT || item.kind == WEFT_TYPE_OPAQUE_PROXY;
    const size_t most = may_be_empty ? WEFT_MAX_LENGTH : MIN(cursor_left(unpacker->cursor), WEFT_MAX_LENGTH);
    *count = (size_t)cursor_at_most(unpacker->cursor, most);
    if (unpacker->cursor->failed) {
        return WEFT_ERROR_SYNTAX;
    }
    const size_t growth = *count - MIN(weft_shape_count(shape, value), *count);
    if (growth > unpacker->budget / item.size) {
        return WEFT_ERROR_LIMIT;
    }
    unpacker->budget -= growth * item.size;
    const weft_status status = weft_shape_resize(shape, value, *count);
    return status == WEFT_OK ? weft_shape_own(shape, value) : status;
}

static weft_status unpack_sequence(wf_unpacker *unpacker, wf_shape shape, void *value) {
    size_t count = shape.count;
    weft_status status = count ? WEFT_OK : unpack_count(unpacker, shape, value, &count);
    char *items = weft_shape_items(shape, value);
    if (items && status == WEFT_OK) {
        return unpack_many(unpacker, shape_of_item(shape), items, count);
    }
    for (size_t i = 0; i < count && status == WEFT_OK; i++) {
        status = weft_unpack_shape(unpacker, shape_of_item(shape), weft_shape_item(shape, value, i));
    }
    return status;
}

static weft_status unpack_text(wf_unpacker *unpacker, wf_shape shape, void *value) {
    size_t length;
    const char *text = weft_cursor_text(unpacker->cursor, &length);
    // Code may fill a char[N] to its end, and a replica must be exact.
    if (!unpacker->terminates && shape.count && length == shape.count && !memchr(text, 0, length)) {
        memcpy(value, text, length);
        return WEFT_OK;
    }
    const weft_status status =
        unpacker->cursor->failed ? WEFT_ERROR_SYNTAX : weft_shape_set_text(shape, value, text, length);
    return status == WEFT_ERROR_OUT_OF_RANGE ? WEFT_ERROR_SYNTAX : status;
}

static weft_status unpack_fields(wf_unpacker *unpacker, const wf_type *type, char *value) {
    ASSUME(type);
    weft_status status = WEFT_OK;
    for (size_t i = 0; i < type->desc.field_count && status == WEFT_OK; i++) {
        const size_t index = nth_field(type, i, unpacker->as_listed);
        const weft_field_desc *field = &type->desc.fields[index];
        if (field_is_saved(field)) {
            status = weft_unpack_shape(unpacker, shape_of_field(type, index), value + field->offset);
        }
    }
    return status;
}

static NOINLINE weft_status unpack_proxy(wf_unpacker *unpacker, wf_shape shape, void *value) {
    wf_proxy proxy;
    const weft_status status = weft_proxy_open(shape, value, &proxy);
    return status != WEFT_OK ? status
                             : weft_proxy_close(shape, value, &proxy,
                                                weft_unpack_shape(unpacker, shape_of_element(shape.type), proxy.bytes));
}

weft_status weft_unpack_shape(wf_unpacker *unpacker, wf_shape shape, void *value) {
    if (is_single_scalar(shape)) {
        return unpack_scalar(unpacker, shape.kind, shape.size, value);
    }
    if (shape_is_proxy(shape)) {
        return unpack_proxy(unpacker, shape, value);
    }
    const weft_category category = weft_shape_category(shape);
    return category == WEFT_CATEGORY_TEXT       ? unpack_text(unpacker, shape, value)
           : category == WEFT_CATEGORY_SEQUENCE ? unpack_sequence(unpacker, shape, value)
                                                : unpack_fields(unpacker, shape.type, value);
}

weft_status weft_unpack_values(wf_unpacker *unpacker, const wf_type *type, void *values, size_t count) {
    return unpack_many(unpacker, shape_of_type(type), values, count);
}

static void skip_one(wf_cursor *cursor, wf_shape shape) {
    const weft_category category = weft_shape_category(shape);
    if (shape_is_proxy(shape)) {
        skip_one(cursor, shape_of_element(shape.type));
    } else if (category == WEFT_CATEGORY_TEXT) {
        cursor_take(cursor, cursor_at_most(cursor, shape.count ? shape.count : WEFT_MAX_LENGTH));
    } else if (category == WEFT_CATEGORY_SEQUENCE) {
        const size_t count = shape.count ? shape.count : (size_t)cursor_at_most(cursor, WEFT_MAX_LENGTH);
        weft_skip_packed(cursor, shape_of_item(shape), count);
    } else if (category == WEFT_CATEGORY_ENTITY) {
        weft_cursor_entity(cursor);
    } else if (category == WEFT_CATEGORY_BOOL) {
        cursor_at_most(cursor, 1);
    } else if (category != WEFT_CATEGORY_STRUCT) {
        cursor_take(cursor, shape.size);
    }
    for (size_t i = 0; !shape.count && shape.type && i < shape.type->desc.field_count && !cursor->failed; i++) {
        if (field_is_saved(&shape.type->desc.fields[i])) {
            skip_one(cursor, shape_of_field(shape.type, i));
        }
    }
}

void weft_skip_packed(wf_cursor *cursor, wf_shape shape, size_t count) {
    if (count > 1 && weft_shape_is_flat(shape, true)) {
        cursor_take(cursor, (uint64_t)count * shape_bytes(shape));
        return;
    }
    // If one takes no bytes, none does.
    for (const unsigned char *before = NULL; count && cursor->at != before && !cursor->failed; count--) {
        before = cursor->at;
        skip_one(cursor, shape);
    }
}
