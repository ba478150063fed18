// The descriptions of types that a file carries, and the types that stand in for those which the program lacks.
#ifndef WEFT_SRC_PERSIST_DESCRIPTIONS_H
#define WEFT_SRC_PERSIST_DESCRIPTIONS_H

#include "reflect/convert.h"
#include "reflect/print.h"

// By weft_field_type, up to a string.
static const char scalar_words[][8] = {"",    "bool", "char", "i8",  "i16", "i32",    "i64",   "u8",
                                       "u16", "u32",  "u64",  "f32", "f64", "entity", "string"};

// A component as a file has it: the whole value, or with a `base` what differs from that.
void weft_print_stored(wf_printer *printer, const wf_type *type, const void *value, const void *base);

// Makes `desc` an opaque type that is simply a value of `element`.
void weft_describe_alias(weft_component_desc *desc, weft_accessors *accessors, wf_shape element);

#endif
