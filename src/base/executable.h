// Just enough of the platform's format for shared libraries to tell a whole file from one that is still being written.
// The system's loader maps a short ELF file without a check, and the first touch of what is missing is a SIGBUS.
#ifndef WEFT_SRC_BASE_EXECUTABLE_H
#define WEFT_SRC_BASE_EXECUTABLE_H

#include "base/config.h"

// Whether all that the headers speak of is there. If so, `span` gets the bytes of address space that the library takes,
// or 0 where only the loaded library can tell.
bool weft_executable_is_whole(const char *bytes, size_t size, size_t *span);

#ifdef __APPLE__
size_t weft_executable_loaded_span(const char *base);
#endif

#endif
