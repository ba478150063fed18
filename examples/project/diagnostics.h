// Reading what GCC, Clang and the linker print.
#ifndef PROJECT_DIAGNOSTICS_H
#define PROJECT_DIAGNOSTICS_H

#include <weft/world.h>

typedef struct diagnostic {
    weft_log_level level; ///< A note is WEFT_LOG_INFO.
    const char *file;     ///< Or NULL.
    int line;             ///< Or 0.
    const char *message;
} diagnostic;

/// Splits one line of output in place. False for one that is no diagnostic, such as quoted source.
bool diagnostic_parse(char *text, diagnostic *found);

/// Passes a build's output on to a log. If it `failed` with no error that can be made out, every line is an error.
void diagnostics_report(const char *output_file, bool failed, weft_log_fn log, void *context);

#endif
