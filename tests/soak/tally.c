// The count of all that has happened.
#include <stdio.h>

#include "soak.h"

void add_scene_counts(tally *counts, const scene_model *m) {
    for (size_t i = 0; i < MAX_OPERATIONS; i++) {
        counts->operations[i].done += m->successes[i];
        counts->operations[i].starved += m->failures[i];
    }
    for (size_t i = 0; i < WAY_COUNT; i++) {
        counts->ways[i].done += m->ways[i];
    }
}

static bool review(bool prints, const char *text, const char *more, count c, bool starves) {
    const bool happened = c.done && (c.starved || !starves);
    if (prints) {
        printf("%10zu %10zu  %s%s%s\n", c.done, c.starved, text, more, happened ? "" : "  <- NEVER HAPPENED");
    }
    return happened;
}

#define REVIEW_EVENT(name, text, starves) complete &= review(prints, text, "", counts->events[EVENT_##name], starves);

bool review_tally(const tally *counts, bool prints) {
    static const char *const ways[WAY_COUNT] = {"made at once", "as a command", "inside a loop", "from an observer"};
    bool complete = true;
    if (prints) {
        printf("%10s %10s  (an allocation or a copy was made to fail)\n", "succeeded", "failed");
    }
    for (size_t i = 0; scene_operations[i].name; i++) {
        const operation *op = &scene_operations[i];
        complete &= review(prints, op->name, op->subject == NEED_PREFAB ? ", mostly on a prefab" : "",
                           counts->operations[i], op->grows);
    }
    for (size_t i = 0; i < WAY_COUNT; i++) {
        complete &= review(prints, "call ", ways[i], counts->ways[i], false);
    }
    SOAK_EVENTS(REVIEW_EVENT)
    return complete;
}
