#include "reflect/spelling.h"

static wf_likeness likeness_of(wf_span wanted, const char *name, const weft_attributes *attributes) {
    if (span_is(wanted, name)) {
        return LIKE_EXACTLY;
    }
    bool alike = weft_span_is_like(wanted, name);
    for (const char *const *former = attributes ? attributes->former_names : NULL; former && *former; former++) {
        if (span_is(wanted, *former)) {
            return LIKE_A_FORMER_NAME;
        }
        alike |= weft_span_is_like(wanted, *former);
    }
    return alike ? LIKE_BUT_FOR_CASE : LIKE_NOTHING;
}

static void offer_spelling(wf_spelling *spelling, size_t index, const char *name, const weft_attributes *attributes) {
    const wf_likeness likeness = likeness_of(spelling->wanted, name, attributes);
    if (likeness > spelling->likeness) {
        *spelling = (wf_spelling){spelling->wanted, likeness, index, name, NULL};
    } else if (likeness == LIKE_BUT_FOR_CASE && likeness == spelling->likeness) {
        spelling->rival = name;
    }
}

wf_spelling weft_spell_part(const wf_type *type, wf_span name) {
    const weft_component_desc *desc = &type->desc;
    wf_spelling spelling = {.wanted = name};
    for (size_t i = 0; i < desc->field_count && spelling.likeness != LIKE_EXACTLY; i++) {
        offer_spelling(&spelling, i, desc->fields[i].name, desc->fields[i].attributes);
    }
    for (size_t i = 0; i < desc->enumerator_count && spelling.likeness != LIKE_EXACTLY; i++) {
        offer_spelling(&spelling, i, desc->enumerators[i].name, desc->enumerators[i].attributes);
    }
    return spelling;
}

wf_nearest weft_suggest_part(const wf_type *type, wf_span name) {
    wf_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < type->desc.field_count; i++) {
        weft_nearest_offer(&nearest, type->desc.fields[i].name);
    }
    for (size_t i = 0; i < type->desc.enumerator_count; i++) {
        weft_nearest_offer(&nearest, type->desc.enumerators[i].name);
    }
    return nearest;
}

wf_spelling weft_spell_type(const wf_types *types, wf_span name) {
    if (name.size && name.size <= WEFT_MAX_NAME && !memchr(name.text, 0, name.size)) {
        char text[WEFT_MAX_NAME + 1] = {0};
        const wf_type *type = weft_types_find_name(types, memcpy(text, name.text, name.size));
        if (type) {
            return (wf_spelling){name, LIKE_EXACTLY, type->index, type->desc.name, NULL};
        }
    }
    wf_spelling spelling = {.wanted = name};
    for (uint32_t i = 0; i < types->count; i++) {
        offer_spelling(&spelling, i, types->all[i]->desc.name, types->all[i]->desc.attributes);
    }
    return spelling;
}
