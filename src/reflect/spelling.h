// Finding what a name in a text stands for.
#ifndef WEFT_SRC_REFLECT_SPELLING_H
#define WEFT_SRC_REFLECT_SPELLING_H

#include "base/nearest.h"
#include "reflect/types.h"

typedef enum wf_likeness { LIKE_NOTHING, LIKE_BUT_FOR_CASE, LIKE_A_FORMER_NAME, LIKE_EXACTLY } wf_likeness;

typedef struct wf_spelling {
    wf_span wanted;
    wf_likeness likeness; // Of the best so far, which has this index and this name today.
    size_t index;
    const char *name;
    const char *rival; // Another that is as good, if both differ in case.
} wf_spelling;

// Among the fields or enumerators of a type.
wf_spelling weft_spell_part(const wf_type *type, wf_span name);
wf_nearest weft_suggest_part(const wf_type *type, wf_span name);

// Among the types of a table.
wf_spelling weft_spell_type(const wf_types *types, wf_span name);

#define AMBIGUOUS_FORMAT "\"%.*s\" could be %s or %s (match the letter case)"
#define AMBIGUOUS_SHOWN(spelling) SPAN_SHOWN((spelling).wanted), (spelling).name, (spelling).rival

#endif
