#if !defined(_WIN32) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#endif
#if !defined(_WIN32) && !defined(_FILE_OFFSET_BITS)
#define _FILE_OFFSET_BITS 64 // NOLINT(bugprone-reserved-identifier)
#endif

#include "base/loader.h"

#ifndef WEFT_NO_LOADER

#include "base/file.h"
#include "base/loader_system.h"

#include <stdio.h>

// A copy takes the first free number. So those that a crash has left are among the first, and no folder is listed.
#define LOADER_SWEPT_COPIES 8
#define LOADER_MOST_COPIES 100000

wf_file_stamp weft_loader_stamp(const char *path) {
    return os_stamp(path);
}

char *weft_loader_keep_path(wf_heap *heap, const char *path, bool absolute) {
    char full[PATH_UNITS];
    // What is wrong with a path that cannot be completed shows when it is opened.
    const char *text = absolute && os_absolute(full, path) ? full : path;
    const size_t size = strlen(text) + 1;
    char *kept = HEAP_NEW(heap, char, size);
    return kept ? memcpy(kept, text, size) : NULL;
}

void weft_loader_free_path(wf_heap *heap, char *path) {
    if (path) {
        HEAP_DELETE(heap, char, path, strlen(path) + 1);
    }
}

// False if the name does not fit.
static bool name_library_copy(char *copy, const char *path, const char *folder, int number) {
    const char *name = path;
    for (const char *at = path; folder && *at; at++) {
        name = strchr(LOADER_SEPARATORS, *at) ? at + 1 : name;
    }
    return (size_t)snprintf(copy, PATH_UNITS, "%s%.1s%s.%d.loaded", folder ? folder : "",
                            folder ? LOADER_SEPARATORS : "", name, number) < PATH_UNITS;
}

static wf_fault write_library_copy(char *copy, intptr_t *lock, const wf_bytes *bytes, const char *path,
                                   const char *folder) {
    for (int number = 0; number < LOADER_SWEPT_COPIES; number++) {
        name_library_copy(copy, path, folder, number);
        os_remove_idle_copy(copy);
    }
    wf_descriptor descriptor = 0;
    wf_fault fault = LOADER_NAME_TAKEN;
    for (int number = 0; number < LOADER_MOST_COPIES && fault == LOADER_NAME_TAKEN; number++) {
        name_library_copy(copy, path, folder, number);
        if (number >= LOADER_SWEPT_COPIES) {
            os_remove_idle_copy(copy);
        }
        fault = os_create_copy(copy, &descriptor, lock);
    }
    if (fault) {
        return fault;
    }
    for (size_t done = 0, written = 0; !fault && done < bytes->size; done += written) {
        fault = os_write(descriptor, bytes->data + done, MIN(bytes->size - done, (size_t)1 << 30), &written);
    }
    os_close(descriptor);
    if (fault) {
        os_remove_copy(copy, *lock);
    }
    return fault;
}

static weft_status copy_library(wf_library *library, wf_bytes *bytes, const char *path, const char *folder,
                                wf_error *error) {
    const wf_file_stamp stamp = os_stamp(path);
    const weft_status status = weft_file_read(bytes, path, SIZE_MAX / 2, error);
    if (status != WEFT_OK) {
        return status;
    }
    if (!stamps_agree(stamp, os_stamp(path)) || !weft_executable_is_whole(bytes->data, bytes->size, &library->span)) {
        return ERROR_SET(error, WEFT_ERROR_SYNTAX, "the file is half written, or is not a shared library");
    }
    char copy[PATH_UNITS];
    // A name that was cut could be that of another file, which would be taken for an idle copy and removed.
    if (!name_library_copy(copy, path, folder, LOADER_MOST_COPIES - 1)) {
        return ERROR_SET(error, WEFT_ERROR_IO,
                         "the path of its copy must be under %d bytes (give a shorter copy_directory)", PATH_UNITS);
    }
    const wf_fault fault = write_library_copy(copy, &library->lock, bytes, path, folder);
    if (fault == LOADER_NAME_TAKEN) {
        return ERROR_SET(error, WEFT_ERROR_LIMIT, "its folder has %d copies of it (give another copy_directory)",
                         LOADER_MOST_COPIES);
    }
    if (fault) {
        const char *cause = os_describe(fault);
        return ERROR_SET(error, WEFT_ERROR_IO, "cannot write %s%s: %s (give a copy_directory that can be written to)",
                         PATH_SHOWN(copy), cause ? cause : "the system refuses");
    }
    library->copy = weft_loader_keep_path(bytes->heap, copy, false);
    if (!library->copy) {
        os_remove_copy(copy, library->lock);
        return ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    return WEFT_OK;
}

weft_status weft_library_open(wf_library *library, wf_heap *heap, const char *path, const char *folder,
                              const char *entry_name, wf_library_fn *entry, wf_error *error) {
    *library = (wf_library){0};
    wf_bytes bytes = {.heap = heap};
    weft_status status = copy_library(library, &bytes, path, folder, error);
    weft_bytes_free(&bytes);
    status = status == WEFT_OK ? os_load(library, error) : status;
    if (status == WEFT_OK) {
        *entry = os_find_entry(library, entry_name);
    } else {
        weft_library_close(library, heap);
    }
    return status;
}

void weft_library_close(wf_library *library, wf_heap *heap) {
    if (library->handle) {
        os_unload(library->handle);
    }
    if (library->copy) {
        os_remove_copy(library->copy, library->lock);
        weft_loader_free_path(heap, library->copy);
    }
    *library = (wf_library){0};
}

#endif
