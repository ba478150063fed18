#include "reflect/scalar.h"

#include <float.h>

typedef enum scalar_class { CLASS_NONE, CLASS_SIGNED, CLASS_UNSIGNED, CLASS_FLOAT, CLASS_ENTITY } scalar_class;

typedef struct scalar_info {
    char name[16];
    uint8_t size;
    uint8_t class;
    uint64_t highest;
} scalar_info;

static const scalar_info scalars[] = {
    [0] = {"unknown", 0, CLASS_NONE, 0},
    [WEFT_TYPE_BOOL] = {"bool", 1, CLASS_UNSIGNED, 1},
    [WEFT_TYPE_CHAR] = {"char", 1, CLASS_UNSIGNED, UINT8_MAX},
    [WEFT_TYPE_I8] = {"int8_t", 1, CLASS_SIGNED, INT8_MAX},
    [WEFT_TYPE_I16] = {"int16_t", 2, CLASS_SIGNED, INT16_MAX},
    [WEFT_TYPE_I32] = {"int32_t", 4, CLASS_SIGNED, INT32_MAX},
    [WEFT_TYPE_I64] = {"int64_t", 8, CLASS_SIGNED, INT64_MAX},
    [WEFT_TYPE_U8] = {"uint8_t", 1, CLASS_UNSIGNED, UINT8_MAX},
    [WEFT_TYPE_U16] = {"uint16_t", 2, CLASS_UNSIGNED, UINT16_MAX},
    [WEFT_TYPE_U32] = {"uint32_t", 4, CLASS_UNSIGNED, UINT32_MAX},
    [WEFT_TYPE_U64] = {"uint64_t", 8, CLASS_UNSIGNED, UINT64_MAX},
    [WEFT_TYPE_F32] = {"float", 4, CLASS_FLOAT, 0},
    [WEFT_TYPE_F64] = {"double", 8, CLASS_FLOAT, 0},
    [WEFT_TYPE_ENTITY] = {"weft_entity", 8, CLASS_ENTITY, 0},
    [WEFT_TYPE_STRING] = {"weft_string", sizeof(weft_string), CLASS_NONE, 0},
    [WEFT_TYPE_STRUCT] = {"struct", 0, CLASS_NONE, 0},
    [WEFT_TYPE_ENUM] = {"enum", 0, CLASS_NONE, 0},
    [WEFT_TYPE_FLAGS] = {"flags", 0, CLASS_NONE, 0},
    [WEFT_TYPE_VECTOR] = {"vector", 0, CLASS_NONE, 0},
    [WEFT_TYPE_OPAQUE_TEXT] = {"opaque text", 0, CLASS_NONE, 0},
    [WEFT_TYPE_OPAQUE_SEQUENCE] = {"opaque sequence", 0, CLASS_NONE, 0},
    [WEFT_TYPE_OPAQUE_PROXY] = {"opaque proxy", 0, CLASS_NONE, 0},
};

static const scalar_info *info_of(weft_field_type type) {
    return &scalars[(unsigned)type < COUNT_OF(scalars) ? type : 0];
}

size_t weft_scalar_size(weft_field_type type) {
    return info_of(type)->size;
}

const char *weft_field_type_name(weft_field_type type) {
    return info_of(type)->name;
}

typedef union scalar {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} scalar;

// Sign and magnitude hold every value of every integer type.
typedef struct integer {
    uint64_t magnitude;
    bool negative;
} integer;

// With constant sizes for the usual types, which need no call.
static void copy_scalar(void *to, const void *from, size_t size) {
    if (size == 4) {
        memcpy(to, from, 4);
    } else if (size == 8) {
        memcpy(to, from, 8);
    } else {
        memcpy(to, from, size);
    }
}

static scalar load_scalar(const void *from, const scalar_info *info) {
    scalar value = {.u64 = 0};
    copy_scalar(&value, from, info->size);
    return value;
}

static uint64_t load_bits(const scalar *value, const scalar_info *info) {
    return info->size == 1 ? value->u8 : info->size == 2 ? value->u16 : info->size == 4 ? value->u32 : value->u64;
}

static void store_bits(scalar *value, const scalar_info *info, uint64_t bits) {
    if (info->size == 1) {
        value->u8 = (uint8_t)bits;
    } else if (info->size == 2) {
        value->u16 = (uint16_t)bits;
    } else if (info->size == 4) {
        value->u32 = (uint32_t)bits;
    } else {
        value->u64 = bits;
    }
}

static integer load_integer(const scalar *value, const scalar_info *info) {
    uint64_t bits = load_bits(value, info);
    if (info->class == CLASS_SIGNED && bits > info->highest) {
        return (integer){(~bits & info->highest) + 1, true};
    }
    return (integer){bits, false};
}

static bool store_integer(scalar *value, const scalar_info *info, integer number) {
    if (number.negative ? info->class != CLASS_SIGNED || number.magnitude - 1 > info->highest
                        : number.magnitude > info->highest) {
        return false;
    }
    store_bits(value, info, number.negative ? ~number.magnitude + 1 : number.magnitude);
    return true;
}

static bool from_integer(scalar *value, const scalar_info *info, integer number) {
    if (info->class != CLASS_FLOAT) {
        return store_integer(value, info, number);
    }
    if (info->size == 4) {
        value->f32 = number.negative ? -(float)number.magnitude : (float)number.magnitude;
    } else {
        value->f64 = number.negative ? -(double)number.magnitude : (double)number.magnitude;
    }
    return true;
}

static bool from_real(scalar *value, const scalar_info *info, double real) {
    double magnitude = real < 0 ? -real : real;
    if (info->class != CLASS_FLOAT) {
        return magnitude < 0x1p64 && (double)(uint64_t)magnitude == magnitude &&
               store_integer(value, info, (integer){(uint64_t)magnitude, real < 0});
    }
    if (info->size == 8) {
        value->f64 = real;
        return true;
    }
    // From half a step above FLT_MAX a finite number would round to infinity.
    if (magnitude >= 0x1.ffffffp127 && magnitude <= DBL_MAX) {
        return false;
    }
    value->f32 = (float)real;
    return true;
}

weft_status weft_scalar_convert(void *to, weft_field_type to_type, const void *from, weft_field_type from_type) {
    const scalar_info *target = info_of(to_type), *source = info_of(from_type);
    if (target->class == CLASS_NONE || source->class == CLASS_NONE ||
        (target->class == CLASS_ENTITY) != (source->class == CLASS_ENTITY)) {
        return WEFT_ERROR_TYPE_MISMATCH;
    }
    scalar in = load_scalar(from, source), out = {.u64 = 0};
    if (to_type == from_type) {
        out = in;
    } else if (source->class == CLASS_FLOAT ? !from_real(&out, target, source->size == 4 ? in.f32 : in.f64)
                                            : !from_integer(&out, target, load_integer(&in, source))) {
        return WEFT_ERROR_OUT_OF_RANGE;
    }
    copy_scalar(to, &out, target->size);
    return WEFT_OK;
}

bool weft_scalar_nearest(void *to, weft_field_type to_type, const void *from, weft_field_type from_type) {
    const scalar_info *target = info_of(to_type);
    double real = 0;
    (void)weft_scalar_convert(&real, WEFT_TYPE_F64, from, from_type);
    const bool negative = real < 0;
    const double magnitude = negative ? -real : real;
    if (!(magnitude >= 0)) {
        return false;
    }
    scalar out = {.u64 = 0};
    if (target->class == CLASS_FLOAT) {
        out.f32 = negative ? -FLT_MAX : FLT_MAX;
    } else if (to_type == WEFT_TYPE_BOOL) {
        out.u8 = 1;
    } else {
        const uint64_t most = !negative ? target->highest : target->class == CLASS_SIGNED ? target->highest + 1 : 0;
        uint64_t whole = magnitude < 0x1p64 ? (uint64_t)magnitude : UINT64_MAX;
        whole += whole < most && magnitude - (double)whole >= 0.5;
        whole = MIN(whole, most);
        (void)store_integer(&out, target, (integer){whole, negative && whole});
    }
    copy_scalar(to, &out, target->size);
    return true;
}

static bool bits_are_nan(uint64_t bits, weft_field_type type) {
    return type == WEFT_TYPE_F32 ? (bits & INT32_MAX) > 0x7f800000U
                                 : type == WEFT_TYPE_F64 && (bits & INT64_MAX) > 0x7ff0000000000000U;
}

bool weft_scalar_is_nan(const void *value, weft_field_type type) {
    const scalar_info *info = info_of(type);
    const scalar number = load_scalar(value, info);
    return bits_are_nan(load_bits(&number, info), type);
}

uint64_t weft_scalar_bits(const void *value, weft_field_type type) {
    const scalar_info *info = info_of(type);
    const scalar number = load_scalar(value, info);
    const uint64_t bits = load_bits(&number, info);
    if (info->class == CLASS_SIGNED) {
        return bits > info->highest ? bits | ~info->highest : bits;
    }
    return bits_are_nan(bits, type) ? UINT64_MAX : bits;
}

#define ADD_AS(T)                                                                                                      \
    do {                                                                                                               \
        T sum, term;                                                                                                   \
        memcpy(&sum, total, sizeof sum);                                                                               \
        for (size_t i = 0; i < count; i++) {                                                                           \
            memcpy(&term, values[i] + offset, sizeof term);                                                            \
            sum = first_wins && sum != 0 ? sum : (T)(sum + term);                                                      \
        }                                                                                                              \
        memcpy(total, &sum, sizeof sum);                                                                               \
    } while (0)

void weft_scalar_add(void *total, const char *const *values, size_t count, size_t offset, weft_field_type type) {
    const bool first_wins = type == WEFT_TYPE_BOOL || type == WEFT_TYPE_ENTITY;
    const size_t size = info_of(type)->size;
    if (type == WEFT_TYPE_F32) {
        ADD_AS(float);
    } else if (type == WEFT_TYPE_F64) {
        ADD_AS(double);
    } else if (size == 8) {
        ADD_AS(uint64_t);
    } else if (size == 4) {
        ADD_AS(uint32_t);
    } else if (size == 2) {
        ADD_AS(uint16_t);
    } else {
        ADD_AS(uint8_t);
    }
}
