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

static bool print_count(const char *text, const char *more, count c, bool starves) {
    const bool happened = c.done && (c.starved || !starves);
    printf("%10zu %10zu  %s%s%s\n", c.done, c.starved, text, more, happened ? "" : "  <- NEVER HAPPENED");
    return happened;
}

#define PRINT_EVENT(name, text, starves) complete &= print_count(text, "", counts->events[EVENT_##name], starves);

bool print_tally(const tally *counts) {
    static const char *const ways[WAY_COUNT] = {"made at once", "as a command", "inside a loop", "from an observer"};
    bool complete = true;
    printf("%10s %10s  (an allocation or a copy was made to fail)\n", "succeeded", "failed");
    for (size_t i = 0; scene_operations[i].name; i++) {
        const operation *op = &scene_operations[i];
        complete &= print_count(op->name, op->subject == NEED_PREFAB ? ", mostly on a prefab" : "",
                                counts->operations[i], op->grows);
    }
    for (size_t i = 0; i < WAY_COUNT; i++) {
        complete &= print_count("call ", ways[i], counts->ways[i], false);
    }
    SOAK_EVENTS(PRINT_EVENT)
    return complete;
}
