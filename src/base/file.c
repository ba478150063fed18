#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#endif
#if !defined(_WIN32) && !defined(_FILE_OFFSET_BITS)
#define _FILE_OFFSET_BITS 64 // NOLINT(bugprone-reserved-identifier)
#endif

#include "base/file.h"

#ifdef WEFT_NO_FILES

static weft_status no_files(const char *path, wf_error *error) {
    return ERROR_SET(error, WEFT_ERROR_PLATFORM,
                     "cannot open %s: Weft was built with WEFT_NO_FILES (use memory or a callback)", path);
}

weft_status weft_file_read(wf_bytes *bytes, const char *path, size_t limit, wf_error *error) {
    (void)bytes;
    (void)limit;
    return no_files(path, error);
}

weft_status weft_file_replace(wf_heap *heap, const char *path,
                              weft_status (*produce)(weft_writer writer, void *context), void *context,
                              wf_error *error) {
    (void)heap;
    (void)produce;
    (void)context;
    return no_files(path, error);
}

#else

#include "base/file_system.h"

#define FILE_BUFFER_BYTES (64 * 1024)

typedef struct wf_file {
    wf_descriptor descriptor;
    wf_fault fault; // The first.
    size_t used;
    wf_paths paths;
    char buffer[FILE_BUFFER_BYTES];
} wf_file;

static weft_status file_failed(wf_error *error, weft_status status, const char *verb, const char *path,
                               wf_fault fault) {
    const char *cause = os_describe(fault);
    return cause ? ERROR_SET(error, status, "cannot %s %s%s: %s", verb, PATH_SHOWN(path), cause)
                 : ERROR_SET(error, status, "cannot %s %s%s: system error %lu", verb, PATH_SHOWN(path),
                             (unsigned long)fault);
}

typedef struct wf_file_input {
    wf_descriptor descriptor;
    wf_fault fault;
} wf_file_input;

static bool read_from_file(void *bytes, size_t capacity, size_t *size, void *context) {
    wf_file_input *input = context;
    input->fault = os_read(input->descriptor, bytes, MIN(capacity, (size_t)1 << 30), size);
    return !input->fault;
}

weft_status weft_file_read(wf_bytes *bytes, const char *path, size_t limit, wf_error *error) {
    uint64_t size = 0;
    wf_file_input input = {0};
    input.fault = os_open(path, &input.descriptor, &size);
    if (input.fault) {
        return file_failed(error, os_is_absent(input.fault) ? WEFT_ERROR_NOT_FOUND : WEFT_ERROR_IO, "read", path,
                           input.fault);
    }
    weft_status status;
    // The size is only a hint: a pipe has none, and a file may grow. The extra byte is room to find the end.
    if (size > limit) {
        status = weft_bytes_over_limit(error, path, limit);
    } else if (!weft_bytes_reserve(bytes, (size_t)size + 1)) {
        status = ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory while reading %s", path);
    } else {
        status = weft_bytes_read(bytes, (weft_reader){read_from_file, &input}, limit, path, error);
    }
    os_close(input.descriptor);
    return input.fault ? file_failed(error, WEFT_ERROR_IO, "read", path, input.fault) : status;
}

static void write_fully(wf_file *file, const char *bytes, size_t size) {
    while (size && !file->fault) {
        size_t written = 0;
        file->fault = os_write(file->descriptor, bytes, MIN(size, (size_t)1 << 30), &written);
        bytes += written;
        size -= written;
    }
}

static bool write_to_file(const void *bytes, size_t size, void *context) {
    wf_file *file = context;
    if (size > sizeof file->buffer - file->used) {
        write_fully(file, file->buffer, file->used);
        file->used = 0;
    }
    if (size >= sizeof file->buffer) {
        write_fully(file, bytes, size);
    } else {
        memcpy(file->buffer + file->used, bytes, size);
        file->used += size;
    }
    return !file->fault;
}

weft_status weft_file_replace(wf_heap *heap, const char *path,
                              weft_status (*produce)(weft_writer writer, void *context), void *context,
                              wf_error *error) {
    wf_file *file = HEAP_NEW(heap, wf_file, 1);
    if (!file) {
        return ERROR_SET(error, WEFT_ERROR_OUT_OF_MEMORY, "out of memory while writing %s", path);
    }
    weft_status status = WEFT_OK;
    file->fault = os_begin(&file->paths, path, &file->descriptor);
    if (!file->fault) {
        status = produce((weft_writer){write_to_file, file}, context);
        if (status == WEFT_OK) {
            write_fully(file, file->buffer, file->used);
        }
        if (status == WEFT_OK && !file->fault) {
            file->fault = os_commit(&file->paths, file->descriptor);
        } else {
            os_close(file->descriptor);
            os_discard(&file->paths);
        }
    }
    if (file->fault) {
        status = file_failed(error, WEFT_ERROR_IO, "write", path, file->fault);
    }
    HEAP_DELETE(heap, wf_file, file, 1);
    return status;
}

#endif
