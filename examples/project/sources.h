// A list of a project's source files, to tell when they change.
#ifndef PROJECT_SOURCES_H
#define PROJECT_SOURCES_H

#include "render/list.h"

typedef struct source_file {
    char *path;
    uint64_t stamp;
} source_file;

typedef struct sources {
    LIST(source_file) files; ///< Those to compile, in order of path.
    uint64_t headers;        ///< Changes when a header is changed, added or deleted.
    uint64_t stamp;          ///< The same for all the files.
} sources;

/// Lists the folder and those in it afresh, but not what is hidden. False, with errno set, if one cannot be read.
bool sources_scan(sources *self, const char *folder);

void sources_free(sources *self);

#endif
