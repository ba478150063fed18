// The operating system's side of loader.c, which alone includes this.
#ifndef WEFT_SRC_BASE_LOADER_SYSTEM_H
#define WEFT_SRC_BASE_LOADER_SYSTEM_H

#include "base/executable.h"
#include "base/file_system.h"
#include "base/loader.h"

#ifdef _WIN32

#define LOADER_SEPARATORS "/\\"
#define LOADER_NAME_TAKEN ERROR_FILE_EXISTS

static inline wf_file_stamp os_stamp(const char *path) {
    wchar_t wide[PATH_UNITS];
    WIN32_FILE_ATTRIBUTE_DATA facts;
    if (os_widen(wide, path) || !GetFileAttributesExW(wide, GetFileExInfoStandard, &facts)) {
        return (wf_file_stamp){0};
    }
    return (wf_file_stamp){(uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                           (uint64_t)facts.ftLastWriteTime.dwHighDateTime << 32 | facts.ftLastWriteTime.dwLowDateTime,
                           facts.ftCreationTime.dwLowDateTime | UINT64_C(1) << 32};
}

// `absolute` has PATH_UNITS bytes.
static inline bool os_absolute(char *absolute, const char *path) {
    wchar_t wide[PATH_UNITS], full[PATH_UNITS];
    const DWORD length = os_widen(wide, path) ? 0 : GetFullPathNameW(wide, PATH_UNITS, full, NULL);
    return length && length < PATH_UNITS && WideCharToMultiByte(CP_UTF8, 0, full, -1, absolute, PATH_UNITS, NULL, NULL);
}

// The system refuses while the copy is in use.
static inline void os_remove_idle_copy(const char *path) {
    wchar_t wide[PATH_UNITS];
    if (!os_widen(wide, path)) {
        DeleteFileW(wide);
    }
}

// A file that is open for writing cannot be loaded, so the lock is a second handle.
static inline wf_fault os_create_copy(const char *path, wf_descriptor *descriptor, intptr_t *lock) {
    wchar_t wide[PATH_UNITS];
    wf_fault fault = os_widen(wide, path);
    if (fault || GetModuleHandleW(wide)) {
        return fault ? fault : LOADER_NAME_TAKEN;
    }
    *descriptor = CreateFileW(wide, GENERIC_WRITE, FILE_SHARE_READ, NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    if (*descriptor == INVALID_HANDLE_VALUE) {
        return GetLastError();
    }
    const HANDLE reader = CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING,
                                      FILE_ATTRIBUTE_NORMAL, NULL);
    if (reader == INVALID_HANDLE_VALUE) {
        fault = GetLastError();
        os_close(*descriptor);
        DeleteFileW(wide);
    }
    *lock = (intptr_t)reader;
    return fault;
}

static inline void os_remove_copy(const char *path, intptr_t lock) {
    CloseHandle((HANDLE)lock);
    os_remove_idle_copy(path);
}

static inline weft_status os_load(wf_library *library, wf_error *error) {
    wchar_t wide[PATH_UNITS];
    DWORD mode = 0;
    // A library that does not load must not open a dialogue.
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    library->handle = os_widen(wide, library->copy) ? NULL : LoadLibraryExW(wide, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    const DWORD fault = GetLastError();
    SetThreadErrorMode(mode, NULL);
    return library->handle ? WEFT_OK
                           : ERROR_SET(error, WEFT_ERROR_PLATFORM, "%s (system error %lu)",
                                       fault == ERROR_MOD_NOT_FOUND     ? "a library that it needs is missing"
                                       : fault == ERROR_PROC_NOT_FOUND  ? "a function that it needs is missing"
                                       : fault == ERROR_BAD_EXE_FORMAT  ? "it is not built for this machine"
                                       : fault == ERROR_DLL_INIT_FAILED ? "its initialisation failed"
                                                                        : "the system does not load it",
                                       (unsigned long)fault);
}

static inline wf_library_fn os_find_entry(wf_library *library, const char *name) {
    library->base = (uintptr_t)library->handle;
    return (wf_library_fn)GetProcAddress(library->handle, name);
}

static inline void os_unload(void *handle) {
    FreeLibrary(handle);
}

#else

#include <dlfcn.h>
#include <sys/file.h>

#define LOADER_SEPARATORS "/"
#define LOADER_NAME_TAKEN EEXIST

// Where Weft is part of a larger source file, the C library's headers may have been read without _GNU_SOURCE.
#if defined(__GLIBC__) && !defined(__USE_GNU)
typedef struct {
    const char *dli_fname;
    void *dli_fbase;
    const char *dli_sname;
    void *dli_saddr;
} Dl_info;
int dladdr(const void *address, Dl_info *info);
#endif

static inline wf_file_stamp os_stamp(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return (wf_file_stamp){0};
    }
#ifdef __APPLE__
    const struct timespec time = facts.st_mtimespec;
#else
    const struct timespec time = facts.st_mtim;
#endif
    return (wf_file_stamp){(uint64_t)facts.st_size, (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec,
                           (uint64_t)facts.st_ino | UINT64_C(1) << 63};
}

static inline bool os_absolute(char *absolute, const char *path) {
    absolute[0] = '\0';
    if (*path != '/' && !getcwd(absolute, PATH_UNITS)) {
        return false;
    }
    const size_t length = strlen(absolute);
    return (size_t)snprintf(absolute + length, PATH_UNITS - length, "%s%s", length ? "/" : "", path) <
           PATH_UNITS - length;
}

// Another loader may have removed the file between its opening and its locking.
static inline bool os_still_names(const char *path, wf_descriptor descriptor) {
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_ino == opened.st_ino;
}

static inline void os_remove_idle_copy(const char *path) {
    wf_descriptor descriptor;
    if (os_open_as(path, O_RDONLY | O_NONBLOCK, 0, &descriptor) == 0) {
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && os_still_names(path, descriptor)) {
            unlink(path);
        }
        close(descriptor);
    }
}

static inline wf_fault os_create_copy(const char *path, wf_descriptor *descriptor, intptr_t *lock) {
    // Some libraries stay in memory when they are closed, and dlopen would give that one for its name.
    void *resident = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (resident) {
        dlclose(resident);
        return LOADER_NAME_TAKEN;
    }
    wf_fault fault = os_open_as(path, O_WRONLY | O_CREAT | O_EXCL, 0700, descriptor);
    if (fault) {
        return fault;
    }
    wf_descriptor reader;
    fault = os_open_as(path, O_RDONLY, 0, &reader);
    if (fault) {
        close(*descriptor);
        return os_is_absent(fault) ? LOADER_NAME_TAKEN : fault;
    }
    // On a file system without locks nobody takes a copy for idle either.
    if ((flock(reader, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK) || !os_still_names(path, *descriptor)) {
        close(reader);
        close(*descriptor);
        return LOADER_NAME_TAKEN;
    }
    *lock = reader;
    return 0;
}

static inline void os_remove_copy(const char *path, intptr_t lock) {
    if (os_still_names(path, (wf_descriptor)lock)) {
        unlink(path);
    }
    close((wf_descriptor)lock);
}

static inline weft_status os_load(wf_library *library, wf_error *error) {
    library->handle = dlopen(library->copy, RTLD_NOW | RTLD_LOCAL);
    if (library->handle) {
        return WEFT_OK;
    }
    const char *cause = dlerror();
    const size_t length = strlen(library->copy);
    cause = !cause ? "the system does not load it" : cause;
    cause += strncmp(cause, library->copy, length) == 0 && cause[length] == ':' ? length + 2 : 0;
    return ERROR_SET(error, WEFT_ERROR_PLATFORM, "%s%s", cause,
                     strstr(cause, "symbol: weft_") ? " (link the shared libweft, or export the host's)" : "");
}

// The search goes on in the libraries that this one needs, of which one may be a plugin too.
static inline wf_library_fn os_find_entry(wf_library *library, const char *name) {
    void *address = dlsym(library->handle, name);
    Dl_info place;
    if (!address || !dladdr(address, &place) || !place.dli_fname ||
        !stamps_agree(os_stamp(place.dli_fname), os_stamp(library->copy))) {
        return NULL;
    }
    library->base = (uintptr_t)place.dli_fbase;
#ifdef __APPLE__
    library->span = weft_executable_loaded_span(place.dli_fbase);
#endif
    wf_library_fn entry;
    memcpy(&entry, &address, sizeof entry);
    return entry;
}

static inline void os_unload(void *handle) {
    dlclose(handle);
}

#endif
#endif
