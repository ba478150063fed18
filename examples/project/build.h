// Building a game's library with Ninja, in a process of its own.
#ifndef PROJECT_BUILD_H
#define PROJECT_BUILD_H

#include "sources.h"
#include "system.h"

#include <sys/types.h>

/// In the build's folder.
#define BUILD_LIBRARY "game.so"
#define BUILD_OUTPUT "output.txt"

typedef struct build_desc {
    const char *folder; ///< For all that it makes.
    const sources *files;
    const char *include; ///< The project's own folder of headers.
    const char *compile_flags, *link_flags;
    bool from_scratch;
} build_desc;

/// What a folder's name must depend on, so that hosts that were built differently do not undo each other's work.
const char *build_compiler(void);

/// Returns the process, or 0 with errno set: to EWOULDBLOCK while another build has the folder.
pid_t build_start(const build_desc *desc);

/// Whether the process has ended, and if so how. It never waits.
bool build_has_ended(pid_t process, bool *succeeded);

void build_cancel(pid_t process);

#endif
