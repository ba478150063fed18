#include "scene/probe.h"

#include "reflect/spelling.h"

typedef struct probe_builder {
    wf_probe *probe;
    wf_scanner *scanner;
    const wf_subject *subject;
    const char *at, *end; // What is left of the path.
    uint32_t proxy_count;
} probe_builder;

// The subject as far as it has been resolved. After a migration there is only the path.
static wf_span resolved_so_far(const probe_builder *builder) {
    const wf_subject *subject = builder->subject;
    return span_between(subject->name.text ? subject->name.text : subject->path.text, builder->at);
}

static bool add_hop(probe_builder *builder, wf_hop hop, wf_shape next) {
    wf_probe *probe = builder->probe;
    if (probe->hop_count == MAX_PROBE_HOPS || builder->proxy_count > MAX_PROBE_PROXIES) {
        return SCAN_FAIL(builder->scanner, resolved_so_far(builder), WEFT_ERROR_LIMIT,
                         "a path may pass through %d containers, of which %d may be proxies", MAX_PROBE_HOPS,
                         MAX_PROBE_PROXIES);
    }
    hop.shape = probe->shape;
    hop.offset = probe->offset;
    probe->hops[probe->hop_count++] = hop;
    probe->offset = 0;
    probe->shape = next;
    return true;
}

static bool pass_proxies(probe_builder *builder) {
    const wf_probe *probe = builder->probe;
    while (shape_is_proxy(probe->shape)) {
        if (!add_hop(builder, (wf_hop){HOP_PROXY, .index = builder->proxy_count++},
                     shape_of_element(probe->shape.type))) {
            return false;
        }
    }
    return true;
}

static void enter_field(wf_probe *probe, size_t index) {
    probe->offset += (uint32_t)probe->shape.type->desc.fields[index].offset;
    probe->shape = shape_of_field(probe->shape.type, index);
}

static bool resolve_field(probe_builder *builder) {
    wf_probe *probe = builder->probe;
    const char *end = builder->at + 1;
    while (end < builder->end && *end != '.' && *end != '[') {
        end++;
    }
    wf_nearest nearest = {.wanted = span_between(builder->at + 1, end)};
    const wf_span name = nearest.wanted;
    const weft_category category = weft_shape_category(probe->shape);
    if (category == WEFT_CATEGORY_SEQUENCE) {
        if (span_is(name, "length")) {
            builder->at = end;
            return add_hop(builder, (wf_hop){.kind = HOP_LENGTH}, shape_make(NULL, WEFT_TYPE_U64, NULL, 0));
        }
        // A vector's member in C is `count`.
        weft_nearest_offer(&nearest, "length");
        nearest.name = span_is(name, "count") || span_is(name, "size") ? "length" : nearest.name;
    } else if (category == WEFT_CATEGORY_STRUCT) {
        const wf_type *type = probe->shape.type;
        const size_t index = weft_type_find_field(type, name.text, name.size);
        if (index != SIZE_MAX) {
            builder->at = end;
            enter_field(probe, index);
            return true;
        }
        nearest = weft_suggest_part(type, name);
    }
    (void)SCAN_FAIL(builder->scanner, name, WEFT_ERROR_NOT_FOUND, "%.*s has no field \"%.*s\"",
                    SPAN_SHOWN(resolved_so_far(builder)), SPAN_SHOWN(name));
    return weft_scan_suggest(builder->scanner, &nearest);
}

static bool resolve_element(probe_builder *builder) {
    wf_probe *probe = builder->probe;
    const char *first = builder->at + 1, *end = first;
    uint64_t index = 0;
    for (; end < builder->end && *end >= '0' && *end <= '9'; end++) {
        index = MIN(index * 10 + (uint64_t)(*end - '0'), UINT32_MAX);
    }
    const bool any = end == first && end < builder->end && *end == '*';
    end += any;
    if (*builder->at != '[' || end == first || end == builder->end || *end != ']') {
        return SCAN_FAIL(builder->scanner, span_between(builder->at, builder->end), WEFT_ERROR_SYNTAX,
                         "expected a field such as .x, or an index such as [2] or [*]");
    }
    const wf_shape sequence = probe->shape;
    if (weft_shape_category(sequence) != WEFT_CATEGORY_SEQUENCE) {
        return SCAN_FAIL(builder->scanner, span_between(builder->at, end + 1), WEFT_ERROR_TYPE_MISMATCH,
                         "%.*s has no elements", SPAN_SHOWN(resolved_so_far(builder)));
    }
    if (sequence.count && index >= sequence.count) {
        return SCAN_FAIL(builder->scanner, span_between(first, end), WEFT_ERROR_OUT_OF_RANGE,
                         "%.*s has %u elements, numbered from 0", SPAN_SHOWN(resolved_so_far(builder)),
                         (unsigned)sequence.count);
    }
    builder->at = end + 1;
    if (sequence.count && !any) {
        probe->offset += (uint32_t)index * sequence.size;
        probe->shape = shape_of_item(sequence);
        return true;
    }
    probe->has_any |= any;
    probe->may_miss = true;
    return add_hop(builder, (wf_hop){any ? HOP_ANY_ELEMENT : HOP_ELEMENT, .index = (uint32_t)index},
                   shape_of_item(sequence));
}

static bool fail_unordered(const probe_builder *builder) {
    const wf_shape shape = builder->probe->shape;
    const wf_span path = resolved_so_far(builder);
    if (weft_shape_category(shape) == WEFT_CATEGORY_SEQUENCE) {
        return SCAN_FAIL(builder->scanner, path, WEFT_ERROR_TYPE_MISMATCH,
                         "%.*s is a sequence (add an index such as [0], or .length)", SPAN_SHOWN(path));
    }
    if (!shape.type->desc.field_count) {
        return SCAN_FAIL(builder->scanner, path, WEFT_ERROR_TYPE_MISMATCH, "%.*s has no fields to compare",
                         SPAN_SHOWN(path));
    }
    return SCAN_FAIL(builder->scanner, path, WEFT_ERROR_TYPE_MISMATCH,
                     "%.*s is a struct (name a field, such as %.*s.%s)", SPAN_SHOWN(path), SPAN_SHOWN(path),
                     shape.type->desc.fields[0].name);
}

static bool classify_probe(const probe_builder *builder) {
    wf_probe *probe = builder->probe;
    weft_field_type scalar = probe->shape.kind;
    probe->kind = PROBE_INTEGER;
    switch (weft_shape_category(probe->shape)) {
    case WEFT_CATEGORY_STRUCT:
    case WEFT_CATEGORY_SEQUENCE:
        return fail_unordered(builder);
    case WEFT_CATEGORY_TEXT:
        probe->kind = PROBE_TEXT;
        return true;
    case WEFT_CATEGORY_BOOL:
        probe->kind = PROBE_BOOL;
        break;
    case WEFT_CATEGORY_ENTITY:
        probe->kind = PROBE_ENTITY;
        break;
    case WEFT_CATEGORY_ENUM:
    case WEFT_CATEGORY_FLAGS:
        probe->constants = probe->shape.type;
        probe->flags = scalar == WEFT_TYPE_FLAGS;
        scalar = probe->constants->desc.element_type;
        break;
    case WEFT_CATEGORY_NUMBER:
        probe->kind = scalar == WEFT_TYPE_F32 || scalar == WEFT_TYPE_F64 ? PROBE_REAL : PROBE_INTEGER;
        break;
    }
    probe->is_signed = scalar >= WEFT_TYPE_I8 && scalar <= WEFT_TYPE_I64;
    probe->bits = (uint8_t)(probe->kind == PROBE_BOOL ? 1 : 8 * probe->shape.size);
    return true;
}

bool weft_probe_resolve(wf_probe *probe, const wf_subject *subject, wf_scanner *scanner) {
    *probe = (wf_probe){.root = subject->column->type, .shape = shape_of_type(subject->column->type)};
    probe_builder builder = {probe, scanner, subject, subject->path.text, subject->path.text + subject->path.size, 0};
    while (pass_proxies(&builder)) {
        if (builder.at < builder.end) {
            if (!(*builder.at == '.' ? resolve_field(&builder) : resolve_element(&builder))) {
                return false;
            }
        } else if (weft_shape_category(probe->shape) == WEFT_CATEGORY_STRUCT &&
                   probe->shape.type->desc.field_count == 1) {
            enter_field(probe, 0);
        } else {
            return classify_probe(&builder);
        }
    }
    return false;
}

bool weft_probe_constant(const wf_probe *probe, wf_nearest *nearest, uint64_t *bits) {
    const wf_type *type = probe->constants;
    const weft_enumerator *found = type ? weft_enum_by_name(type, nearest->wanted.text, nearest->wanted.size) : NULL;
    if (type && !found) {
        *nearest = weft_suggest_part(type, nearest->wanted);
    }
    *bits = found ? (uint64_t)found->value : 0;
    return found != NULL;
}

// Takes the hops from `*next` on, and stops at the sequence of a [*]. NULL if an element is missing.
static const void *take_hops(const wf_probe *probe, uint32_t *next, const void *place, wf_probe_room *room) {
    for (; *next < probe->hop_count; ++*next) {
        const wf_hop *hop = &probe->hops[*next];
        place = (const char *)place + hop->offset;
        if (hop->kind == HOP_ANY_ELEMENT) {
            return place;
        }
        if (hop->kind == HOP_PROXY) {
            weft_proxy_get(hop->shape, place, &room->proxies[hop->index]);
            place = room->proxies[hop->index].bytes;
        } else if (hop->kind == HOP_LENGTH) {
            room->length = weft_shape_count(hop->shape, place);
            place = &room->length;
        } else if (hop->index < weft_shape_count(hop->shape, place)) {
            place = weft_shape_item(hop->shape, place, hop->index);
        } else {
            return NULL;
        }
    }
    return (const char *)place + probe->offset;
}

const void *weft_probe_follow(const wf_probe *probe, const void *value, wf_probe_room *room) {
    uint32_t next = 0;
    return take_hops(probe, &next, value, room);
}

bool weft_probe_any(const wf_probe *probe, const void *value, bool (*passes)(const void *place, const void *context),
                    const void *context) {
    // The sequences that are being gone through, the innermost last.
    struct {
        const void *sequence;
        size_t index;
        uint32_t hop;
    } open[MAX_PROBE_HOPS];
    wf_probe_room room;
    for (uint32_t next = 0, depth = 0;;) {
        const void *place = take_hops(probe, &next, value, &room);
        if (place && next < probe->hop_count) {
            open[depth].sequence = place;
            open[depth].index = 0;
            open[depth++].hop = next;
        } else if (place && passes(place, context)) {
            return true;
        }
        while (depth && open[depth - 1].index ==
                            weft_shape_count(probe->hops[open[depth - 1].hop].shape, open[depth - 1].sequence)) {
            depth--;
        }
        if (!depth) {
            return false;
        }
        next = open[depth - 1].hop;
        value = weft_shape_item(probe->hops[next++].shape, open[depth - 1].sequence, open[depth - 1].index++);
    }
}
