#include "base/wire.h"

bool weft_put_varint(wf_bytes *bytes, uint64_t number) {
    if (bytes->capacity - bytes->size < VARINT_MAX_BYTES && !weft_bytes_reserve(bytes, VARINT_MAX_BYTES)) {
        return false;
    }
    unsigned char *const first = (unsigned char *)bytes->data + bytes->size, *at = first;
    for (; number >= 0x80; number >>= 7) {
        *at++ = (unsigned char)(number | 0x80);
    }
    *at++ = (unsigned char)number;
    bytes->size += (size_t)(at - first);
    return true;
}

bool weft_put_u64(wf_bytes *bytes, uint64_t number) {
    unsigned char little[sizeof number];
    copy_little(little, &number, sizeof number);
    return weft_bytes_append(bytes, little, sizeof little);
}

bool weft_put_f64(wf_bytes *bytes, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return weft_put_u64(bytes, bits);
}

bool weft_put_text(wf_bytes *bytes, const char *text, size_t length) {
    return weft_put_varint(bytes, length) && weft_bytes_append(bytes, text, length);
}

bool weft_put_entity(wf_bytes *bytes, weft_entity entity) {
    const uint64_t index = entity.id & UINT32_MAX, generation = entity.id >> 32;
    const bool usual = generation == (index != 0);
    return weft_put_varint(bytes, index * 2 + !usual) && (usual || weft_put_varint(bytes, generation));
}

uint64_t weft_cursor_long_varint(wf_cursor *cursor) {
    uint64_t number = 0;
    for (size_t i = 0; i < MIN(cursor_left(cursor), VARINT_MAX_BYTES); i++) {
        const uint64_t byte = cursor->at[i];
        if ((i && !byte) || (i == VARINT_MAX_BYTES - 1 && byte > 1)) {
            break;
        }
        number |= (byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            cursor->at += i + 1;
            return number;
        }
    }
    cursor_fail(cursor);
    return 0;
}

const char *weft_cursor_text(wf_cursor *cursor, size_t *length) {
    const size_t size = cursor_count(cursor);
    const char *text = cursor_take(cursor, size);
    *length = text ? size : 0;
    return text ? text : "";
}

weft_entity weft_cursor_entity(wf_cursor *cursor) {
    const uint64_t head = cursor_at_most(cursor, (uint64_t)UINT32_MAX * 2 + 1), index = head / 2;
    const uint64_t generation = head % 2 ? cursor_at_most(cursor, UINT32_MAX) : index != 0;
    return (weft_entity){cursor->failed ? 0 : generation << 32 | index};
}
