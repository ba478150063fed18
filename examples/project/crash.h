// Says where a program crashed.
#ifndef PROJECT_CRASH_H
#define PROJECT_CRASH_H

#ifdef __cplusplus
extern "C" {
#endif

/// From now on a fatal signal prints its cause and a backtrace to stderr, with functions, files and lines, and then
/// ends the process as it would have. That includes an overflow of the calling thread's stack. Call it once, before a
/// device is opened. `program` must last.
void crash_handler_install(const char *program);

/// A line to print after the backtrace, which is copied; or NULL for none.
void crash_set_advice(const char *advice);

#ifdef __cplusplus
}
#endif

#endif
