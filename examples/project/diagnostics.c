#include "diagnostics.h"
#include "system.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *mark;
    weft_log_level level;
    bool is_message;
} marks[] = {
    {": error: ", WEFT_LOG_ERROR, false},
    {": fatal error: ", WEFT_LOG_ERROR, false},
    {": warning: ", WEFT_LOG_WARNING, false},
    {": note: ", WEFT_LOG_INFO, false},
    {": multiple definition of ", WEFT_LOG_ERROR, true},
    {": undefined reference to ", WEFT_LOG_ERROR, true},
    {": cannot find -l", WEFT_LOG_ERROR, true},
};

// Cuts ":12" off the end of a text, and returns the number or 0.
static int take_number(char *text) {
    char *colon = strrchr(text, ':');
    char *end = NULL;
    const long number = colon && isdigit((unsigned char)colon[1]) ? strtol(colon + 1, &end, 10) : 0;
    if (!end || *end) {
        return 0;
    }
    *colon = 0;
    return (int)number;
}

bool diagnostic_parse(char *text, diagnostic *found) {
    char *first = NULL;
    for (size_t i = 0; text[0] != ' ' && i < sizeof marks / sizeof marks[0]; i++) {
        char *at = strstr(text, marks[i].mark);
        if (at && (!first || at < first)) {
            first = at;
            *found = (diagnostic){marks[i].level, NULL, 0, at + (marks[i].is_message ? 2 : strlen(marks[i].mark))};
        }
    }
    if (first) {
        *first = 0;
        const int last = take_number(text);
        const int before_column = last ? take_number(text) : 0;
        found->line = before_column ? before_column : last;
        found->file = found->line ? text : NULL;
    }
    return first != NULL;
}

static uint64_t place_of(const diagnostic *found) {
    return hash_text((uint64_t)found->line, found->file ? found->file : "");
}

// One mistake in a WEFT_REFLECT brings dozens of notes on macros, which would push the error out of sight. Those stay
// that name another place in the game.
static bool is_noise(const diagnostic *found, uint64_t last_place) {
    return found->level == WEFT_LOG_INFO && found->file && strstr(found->message, " of macro '") &&
           (strstr(found->file, "/include/weft/") || place_of(found) == last_place);
}

void diagnostics_report(const char *output_file, bool failed, weft_log_fn log, void *context) {
    FILE *file = fopen(output_file, "re");
    if (!file) {
        return;
    }
    char *text = NULL;
    size_t capacity = 0;
    bool explained = !failed;
    uint64_t last_place = 0;
    while (getline(&text, &capacity, file) > 0) {
        text[strcspn(text, "\n")] = 0;
        diagnostic found;
        if (diagnostic_parse(text, &found) && !is_noise(&found, last_place)) {
            last_place = place_of(&found);
            log(found.level, found.file, found.line, found.message, context);
            explained |= found.level == WEFT_LOG_ERROR;
        }
    }
    rewind(file);
    while (!explained && getline(&text, &capacity, file) > 0) {
        text[strcspn(text, "\n")] = 0;
        log(WEFT_LOG_ERROR, NULL, 0, text, context);
    }
    free(text);
    fclose(file);
}
