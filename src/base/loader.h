// Shared libraries, loaded from private copies so that a build can overwrite the original. Paths are UTF-8.
#ifndef WEFT_SRC_BASE_LOADER_H
#define WEFT_SRC_BASE_LOADER_H

#include "base/error.h"
#include "base/heap.h"

// The private copy is a file.
#if defined(WEFT_NO_FILES) && !defined(WEFT_NO_LOADER)
#define WEFT_NO_LOADER
#endif

// Tells the versions of a file apart. All zero if there is no file.
typedef struct wf_file_stamp {
    uint64_t size, written, identity;
} wf_file_stamp;

static inline bool stamps_agree(wf_file_stamp a, wf_file_stamp b) {
    return a.size == b.size && a.written == b.written && a.identity == b.identity;
}

typedef struct wf_library {
    void *handle;
    uintptr_t base; // With `span`, its addresses.
    size_t span;
    intptr_t lock; // An open descriptor of the copy, which tells other loaders that it is in use.
    char *copy;    // Its path.
} wf_library;

typedef void (*wf_library_fn)(void);

static inline bool library_contains(const wf_library *library, uintptr_t address) {
    return address - library->base < library->span;
}

wf_file_stamp weft_loader_stamp(const char *path);

// Returns a copy of the path that no change of the working folder affects, or NULL if memory ran out.
char *weft_loader_keep_path(wf_heap *heap, const char *path, bool absolute);
void weft_loader_free_path(wf_heap *heap, char *path);

// Both paths are absolute; without a `folder` the copy goes beside the file. Copies that a dead process has left are
// removed. WEFT_ERROR_SYNTAX if the file is not whole. After a failure there is nothing to close.
// `entry` gets the function named `entry_name`, or NULL if the library itself has none.
weft_status weft_library_open(wf_library *library, wf_heap *heap, const char *path, const char *folder,
                              const char *entry_name, wf_library_fn *entry, wf_error *error);
void weft_library_close(wf_library *library, wf_heap *heap);

#endif
