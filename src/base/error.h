// An error with its message, on its way up to the world that will record and log it.
#ifndef WEFT_SRC_BASE_ERROR_H
#define WEFT_SRC_BASE_ERROR_H

#include "base/config.h"

#include <stdarg.h>

#define LOG_MESSAGE_BYTES 1024

typedef struct wf_error {
    weft_status status;
    int line;
    const char *file;
    char message[496];
} wf_error;

COLD void weft_error_set(wf_error *error, weft_status status, const char *file, int line, const char *format, ...)
    WEFT_PRINTF_(5, 6);

// Gives `status`, which is evaluated twice.
#define ERROR_SET(error, status, ...)                                                                                  \
    (weft_error_set(error, status, __FILE__, __LINE__, __VA_ARGS__), (weft_status)(status))

// Like vsnprintf, but text that does not fit is cut between UTF-8 characters and ends in "...".
void weft_text_format(char *text, size_t size, const char *format, va_list arguments) WEFT_PRINTF_(3, 0);

// Adds to the end of a string in the same way.
void weft_text_append(char *text, size_t size, const char *format, ...) WEFT_PRINTF_(3, 4);

// The arguments of a "%s%s" in a message. Only the end of a long path is shown, so that the cause has room after it.
#define PATH_SHOWN(path) weft_path_shown(path) == (path) ? "" : "...", weft_path_shown(path)
const char *weft_path_shown(const char *path);

#endif
