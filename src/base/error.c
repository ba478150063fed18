#include "base/error.h"

#include <stdio.h>
#include <weft/detail/preprocessor.h>

uint32_t weft_version(void) {
    return WEFT_VERSION;
}

const char *weft_version_text(void) {
    return WEFT_PP_TEXT_(WEFT_VERSION_MAJOR) "." WEFT_PP_TEXT_(WEFT_VERSION_MINOR) "." WEFT_PP_TEXT_(
        WEFT_VERSION_PATCH);
}

const char *weft_status_text(weft_status status) {
#define STATUS_TEXT(name, text) text "\0"
    const char *text = WEFT_STATUS_LIST_(STATUS_TEXT);
#undef STATUS_TEXT
    for (unsigned skipped = 0; *text && skipped < (unsigned)status; skipped++) {
        text += strlen(text) + 1;
    }
    return *text ? text : "unknown status";
}

static void format_at(char *text, size_t size, size_t at, const char *format, va_list arguments) WEFT_PRINTF_(4, 0);
static void format_at(char *text, size_t size, size_t at, const char *format, va_list arguments) {
    int length = vsnprintf(text + at, size - at, format, arguments);
    if (length < 0) {
        text[at] = '\0';
    } else if ((size_t)length >= size - at) {
        size_t end = size - sizeof "...";
        while (end > 0 && ((unsigned char)text[end] & 0xc0) == 0x80) {
            end--;
        }
        memcpy(text + end, "...", sizeof "...");
    }
}

void weft_text_format(char *text, size_t size, const char *format, va_list arguments) {
    format_at(text, size, 0, format, arguments);
}

void weft_text_append(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_at(text, size, strlen(text), format, arguments);
    va_end(arguments);
}

const char *weft_path_shown(const char *path) {
    enum { MOST_SHOWN = 160 };
    const size_t length = strlen(path);
    const char *shown = path + (length - MIN(length, MOST_SHOWN));
    while (shown != path && ((unsigned char)*shown & 0xc0) == 0x80) {
        shown++;
    }
    return shown;
}

void weft_error_set(wf_error *error, weft_status status, const char *file, int line, const char *format, ...) {
    error->status = status;
    error->file = file;
    error->line = line;
    va_list arguments;
    va_start(arguments, format);
    weft_text_format(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
