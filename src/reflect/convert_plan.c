// Working out how each part of one type is filled from another.
#include "reflect/convert.h"
#include "reflect/describe.h"

#include <inttypes.h>

void weft_conversion_report(const wf_conversion *plan, weft_conversion_kind kind, const char *type, const char *field,
                            const char *format, ...) {
    if (!plan->desc.report) {
        return;
    }
    char message[LOG_MESSAGE_BYTES] = "";
    weft_text_append(message, sizeof message, "%s%s%s ", type, field ? "." : "", field ? field : "");
    const size_t length = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    weft_text_format(message + length, sizeof message - length, format, arguments);
    va_end(arguments);
    plan->desc.report(&(weft_conversion_note){kind, type, field, message, {0}}, plan->desc.context);
}

// Types of two tables are one if their layouts agree, and so does what their values own. What stands in for an
// opaque type may have its layout, and mean something else by the bytes.
static bool is_same_type(const wf_type *to, const wf_type *from) {
    wf_error ignored;
    return to == from ||
           (to && from && !from->foreign && !(to->foreign && to->has_accessors) && to->handle.id == from->handle.id &&
            to->in_charge == from->in_charge && to->destroy_hooks == from->destroy_hooks &&
            weft_desc_check_layout(to, &from->desc, &ignored) == WEFT_OK);
}

static bool is_single_number(weft_category category) {
    return category == WEFT_CATEGORY_BOOL || category == WEFT_CATEGORY_NUMBER || category == WEFT_CATEGORY_ENUM ||
           category == WEFT_CATEGORY_FLAGS;
}

static wf_convert_op choose_op(wf_shape to, wf_shape from) {
    if (to.kind == from.kind && to.count == from.count && is_same_type(to.type, from.type)) {
        return CONVERT_COPY;
    }
    if (from.type && from.type->foreign && type_is_raw(from.type) && !(to.type && type_is_raw(to.type))) {
        return CONVERT_FROM_RAW;
    }
    if (shape_is_proxy(from) || shape_is_proxy(to)) {
        return shape_is_proxy(from) ? CONVERT_FROM_PROXY : CONVERT_TO_PROXY;
    }
    const weft_category target = weft_shape_category(to), source = weft_shape_category(from);
    if (target == WEFT_CATEGORY_SEQUENCE || source == WEFT_CATEGORY_SEQUENCE) {
        return CONVERT_SEQUENCE;
    }
    if (kind_is_enum(to.kind) && kind_is_enum(from.kind)) {
        return target == WEFT_CATEGORY_FLAGS && source == target ? CONVERT_FLAGS : CONVERT_ENUM;
    }
    if (is_single_number(target) && is_single_number(source)) {
        return CONVERT_NUMBER;
    }
    if (target == WEFT_CATEGORY_TEXT) {
        return source == target ? CONVERT_TEXT : source == WEFT_CATEGORY_ENUM ? CONVERT_TO_NAME : CONVERT_NOTHING;
    }
    if (target == WEFT_CATEGORY_ENUM && source == WEFT_CATEGORY_TEXT) {
        return CONVERT_FROM_NAME;
    }
    return target == WEFT_CATEGORY_STRUCT && source == target ? CONVERT_STRUCT : CONVERT_NOTHING;
}

static wf_convert_node *plan_node(wf_conversion *plan, wf_shape to, wf_shape from);

// The source's field with the name of `field`, or else with the first of its former names that one has; or SIZE_MAX.
static size_t find_source(const wf_type *from, const weft_field_desc *field) {
    const char *const *former = field->attributes ? field->attributes->former_names : NULL;
    for (const char *name = field->name; name; name = former ? *former++ : NULL) {
        for (size_t i = 0; i < from->desc.field_count; i++) {
            if (strcmp(from->desc.fields[i].name, name) == 0) {
                return i;
            }
        }
    }
    return SIZE_MAX;
}

typedef struct spelling {
    char text[WEFT_MAX_NAME + 16];
} spelling;

static spelling spell(wf_shape shape) {
    spelling result = {""};
    weft_text_append(result.text, sizeof result.text, "%s", shape_name(shape));
    if (shape.count) {
        weft_text_append(result.text, sizeof result.text, "[%" PRIu32 "]", shape.count);
    }
    return result;
}

static void report_field(const wf_conversion *plan, const char *type, const char *name, const char *old_name,
                         const wf_convert_node *node) {
    if (!plan->desc.report) {
        return;
    }
    const spelling now = spell(node->to), before = spell(node->from);
    if (strcmp(name, old_name) != 0) {
        weft_conversion_report(plan, WEFT_FIELD_RENAMED, type, name, "was named %s", old_name);
    }
    if (node->op == CONVERT_NOTHING) {
        weft_conversion_report(plan, WEFT_FIELD_DROPPED, type, name,
                               "was %s, which does not convert to %s, so it takes its default", before.text, now.text);
    } else if (strcmp(now.text, before.text) != 0) {
        weft_conversion_report(plan, WEFT_FIELD_RETYPED, type, name, "was %s and is now %s", before.text, now.text);
    }
}

static void add_conversion_step(wf_convert_node *node, wf_convert_step step) {
    ASSUME(node->steps);
    wf_convert_step *last = node->step_count ? &node->steps[node->step_count - 1] : NULL;
    node->takes |= step.node->takes;
    if (step.node->op == CONVERT_COPY && !shape_is_managed(step.node->to)) {
        step.bytes = (uint32_t)shape_bytes(step.node->to);
        step.node = NULL;
    }
    if (!step.node && last && !last->node && last->to + last->bytes == step.to &&
        last->from + last->bytes == step.from) {
        last->bytes += step.bytes;
    } else {
        node->steps[node->step_count++] = step;
    }
}

static bool plan_fields(wf_conversion *plan, wf_convert_node *node) {
    const wf_type *to = node->to.type, *from = node->from.type;
    node->steps = to->desc.field_count ? HEAP_NEW(node->to.heap, wf_convert_step, to->desc.field_count) : NULL;
    if (to->desc.field_count && !node->steps) {
        return false;
    }
    uint64_t used[WEFT_MAX_FIELDS / 64] = {0};
    for (size_t i = 0; i < to->desc.field_count; i++) {
        const weft_field_desc *field = &to->desc.fields[i];
        const size_t source = find_source(from, field);
        if (source == SIZE_MAX) {
            // A file never has a field that is not saved.
            if (field_is_saved(field) || !from->foreign) {
                weft_conversion_report(plan, WEFT_FIELD_ADDED, to->desc.name, field->name,
                                       "is new, and takes its default");
            }
            continue;
        }
        const weft_field_desc *old = &from->desc.fields[source];
        wf_convert_node *part = plan_node(plan, shape_of_field(to, i), shape_of_field(from, source));
        if (!part) {
            return false;
        }
        used[source / 64] |= UINT64_C(1) << source % 64;
        report_field(plan, to->desc.name, field->name, old->name, part);
        if (part->op != CONVERT_NOTHING) {
            add_conversion_step(
                node, (wf_convert_step){part, field->name, (uint32_t)field->offset, (uint32_t)old->offset, 0});
        }
    }
    for (size_t i = 0; i < from->desc.field_count; i++) {
        if (!(used[i / 64] >> i % 64 & 1)) {
            weft_conversion_report(plan, WEFT_FIELD_DROPPED, to->desc.name, from->desc.fields[i].name,
                                   "is gone, and its values are dropped");
        }
    }
    if (from->desc.size && !from->desc.field_count && !from->foreign) {
        weft_conversion_report(plan, WEFT_FIELD_DROPPED, to->desc.name, NULL,
                               "had no described fields, so its values are dropped");
    }
    return true;
}

static bool plan_enumerators(wf_convert_node *node) {
    const weft_component_desc *from = &node->from.type->desc;
    if (!from->enumerator_count) {
        return true;
    }
    node->partners = HEAP_NEW(node->to.heap, const weft_enumerator *, from->enumerator_count);
    for (size_t i = 0; node->partners && i < from->enumerator_count; i++) {
        const char *name = from->enumerators[i].name;
        node->partners[i] = weft_enum_by_name(node->to.type, name, strlen(name));
    }
    return node->partners != NULL;
}

static wf_shape item_or_itself(wf_shape shape) {
    return weft_shape_category(shape) == WEFT_CATEGORY_SEQUENCE ? shape_of_item(shape) : shape;
}

static bool plan_inner(wf_conversion *plan, wf_convert_node *node, wf_shape to, wf_shape from) {
    node->inner = plan_node(plan, to, from);
    if (node->inner) {
        node->takes = node->inner->takes;
        node->op = node->inner->op == CONVERT_NOTHING ? CONVERT_NOTHING : node->op;
    }
    return node->inner != NULL;
}

static bool plan_parts(wf_conversion *plan, wf_convert_node *node) {
    const wf_shape to = node->to, from = node->from;
    switch (node->op) {
    case CONVERT_COPY:
        node->takes = to.type && !to.type->copyable;
        if (node->takes) {
            plan->spare_size = MAX(plan->spare_size, shape_bytes(to));
            plan->spare_alignment = MAX(plan->spare_alignment, shape_alignment(to));
        }
        return true;
    case CONVERT_ENUM:
    case CONVERT_FLAGS:
        return plan_enumerators(node);
    case CONVERT_SEQUENCE:
        return plan_inner(plan, node, item_or_itself(to), item_or_itself(from));
    case CONVERT_FROM_PROXY:
        return plan_inner(plan, node, to, shape_of_element(from.type));
    case CONVERT_TO_PROXY:
        return plan_inner(plan, node, shape_of_element(to.type), from);
    case CONVERT_STRUCT:
        plan->stranded = from.type->in_charge && !from.type->copyable ? from.type : plan->stranded;
        return plan_fields(plan, node);
    default:
        return true;
    }
}

static bool is_same_shape(wf_shape a, wf_shape b) {
    return a.type == b.type && a.kind == b.kind && a.count == b.count;
}

static wf_convert_node *plan_node(wf_conversion *plan, wf_shape to, wf_shape from) {
    for (wf_convert_node *node = plan->nodes; node; node = node->next) {
        if (is_same_shape(node->to, to) && is_same_shape(node->from, from)) {
            return node;
        }
    }
    wf_convert_node *node = HEAP_NEW(to.heap, wf_convert_node, 1);
    if (!node) {
        return NULL;
    }
    *node = (wf_convert_node){.to = to, .from = from, .op = choose_op(to, from), .next = plan->nodes};
    plan->nodes = node;
    return plan_parts(plan, node) ? node : NULL;
}

weft_status weft_conversion_plan(wf_conversion *plan, const wf_type *to, const wf_type *from,
                                 const weft_conversion_desc *desc, wf_error *error) {
    *plan = (wf_conversion){.desc = desc ? *desc : (weft_conversion_desc){0}};
    if (USES_RESERVED(&plan->desc)) {
        return ERROR_SET(error, WEFT_ERROR_INVALID_ARGUMENT, "the weft_conversion_desc " RESERVED_ADVICE);
    }
    plan->root = plan_node(plan, shape_of_type(to), shape_of_type(from));
    if (plan->root && plan->spare_size) {
        plan->spare = weft_heap_allocate(to->table->heap, plan->spare_size, plan->spare_alignment);
    }
    if (!plan->root || (plan->spare_size && !plan->spare)) {
        weft_conversion_free(plan);
        return ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory planning a conversion to %s", to->desc.name);
    }
    if (plan->root->op == CONVERT_NOTHING && !plan->desc.finish) {
        weft_conversion_free(plan);
        return ERROR_SET(error, WEFT_ERROR_TYPE_MISMATCH,
                         "nothing of the %s %s converts to the %s %s (give a finish callback that does it)",
                         weft_field_type_name(from->desc.kind), from->desc.name, weft_field_type_name(to->desc.kind),
                         to->desc.name);
    }
    return WEFT_OK;
}

void weft_conversion_free(wf_conversion *plan) {
    if (plan->root && plan->spare) {
        weft_heap_free(plan->root->to.heap, plan->spare, plan->spare_size, plan->spare_alignment);
    }
    for (wf_convert_node *node = plan->nodes, *next; node; node = next) {
        wf_heap *heap = node->to.heap;
        next = node->next;
        if (node->steps) {
            HEAP_DELETE(heap, wf_convert_step, node->steps, node->to.type->desc.field_count);
        }
        if (node->partners) {
            HEAP_DELETE(heap, const weft_enumerator *, node->partners, node->from.type->desc.enumerator_count);
        }
        HEAP_DELETE(heap, wf_convert_node, node, 1);
    }
    plan->root = plan->nodes = NULL;
    plan->spare = NULL;
}
