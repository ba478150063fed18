// The operating system's side of file.c, and of the loader's copies. A fault is the system's error number; 0 is
// success. The causes are worded here because the system's own texts depend on the locale.
#ifndef WEFT_SRC_BASE_FILE_SYSTEM_H
#define WEFT_SRC_BASE_FILE_SYSTEM_H

#include "base/config.h"

#include <stdio.h>

#define PATH_UNITS 4096
// Another thread, or a killed process that had the same number, may have taken a temporary name.
#define TEMPORARY_NAMES 1000

#ifdef _WIN32

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <wchar.h>
#include <windows.h>

typedef HANDLE wf_descriptor;
typedef DWORD wf_fault;

// Windows only denies access to a folder. Bit 29 marks a code that is not the system's own.
#define FAULT_FOLDER (1UL << 29)

typedef struct wf_paths {
    wchar_t target[PATH_UNITS];
    wchar_t temporary[PATH_UNITS + 32]; // Empty if the target is written directly.
} wf_paths;

static inline bool os_is_absent(wf_fault fault) {
    return fault == ERROR_FILE_NOT_FOUND || fault == ERROR_PATH_NOT_FOUND;
}

static inline const char *os_describe(wf_fault fault) {
    switch (fault) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return "there is no such file or folder";
    case ERROR_ACCESS_DENIED:
        return "permission is denied";
    case FAULT_FOLDER:
        return "it is a folder";
    case ERROR_INVALID_NAME:
        return "Windows does not allow that name";
    case ERROR_SHARING_VIOLATION:
        return "another program has it open";
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return "the disk is full";
    case ERROR_WRITE_PROTECT:
        return "the disk is read-only";
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE:
        return "the path is too long";
    case ERROR_NO_UNICODE_TRANSLATION:
        return "the path is not UTF-8";
    default:
        return NULL;
    }
}

// `wide` has room for PATH_UNITS. A path near MAX_PATH, which a temporary name could take past it, gets the form that
// has no such limit: \\?\C:\folder or \\?\UNC\server\folder.
static inline wf_fault os_widen(wchar_t *wide, const char *path) {
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_UNITS)) {
        return GetLastError();
    }
    wchar_t full[PATH_UNITS - 8];
    const DWORD length = GetFullPathNameW(wide, COUNT_OF(full), full, NULL);
    if (length >= COUNT_OF(full)) {
        return ERROR_FILENAME_EXCED_RANGE;
    }
    if (length >= MAX_PATH - 32 && wcsncmp(full, L"\\\\?\\", 4) != 0 && wcsncmp(full, L"\\\\.\\", 4) != 0) {
        const bool remote = full[0] == L'\\';
        swprintf(wide, PATH_UNITS, L"\\\\?\\%ls%ls", remote ? L"UNC" : L"", full + remote);
    }
    return 0;
}

static inline wf_fault os_open_wide(const wchar_t *path, DWORD access, DWORD creation, wf_descriptor *descriptor) {
    *descriptor = CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, creation,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    const wf_fault fault = *descriptor == INVALID_HANDLE_VALUE ? GetLastError() : 0;
    const DWORD attributes = fault == ERROR_ACCESS_DENIED ? GetFileAttributesW(path) : INVALID_FILE_ATTRIBUTES;
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY ? FAULT_FOLDER : fault;
}

static inline wf_fault os_open(const char *path, wf_descriptor *descriptor, uint64_t *size) {
    wchar_t wide[PATH_UNITS];
    wf_fault fault = os_widen(wide, path);
    fault = fault ? fault : os_open_wide(wide, GENERIC_READ, OPEN_EXISTING, descriptor);
    LARGE_INTEGER length;
    if (!fault && GetFileSizeEx(*descriptor, &length)) {
        *size = (uint64_t)length.QuadPart;
    }
    return fault;
}

static inline wf_fault os_read(wf_descriptor descriptor, void *bytes, size_t capacity, size_t *size) {
    DWORD count = 0;
    const wf_fault fault = ReadFile(descriptor, bytes, (DWORD)capacity, &count, NULL) ? 0 : GetLastError();
    *size = count;
    return fault == ERROR_BROKEN_PIPE ? 0 : fault;
}

static inline wf_fault os_write(wf_descriptor descriptor, const void *bytes, size_t size, size_t *written) {
    DWORD count = 0;
    const wf_fault fault = WriteFile(descriptor, bytes, (DWORD)size, &count, NULL) ? 0 : GetLastError();
    *written = count;
    return fault || count ? fault : ERROR_DISK_FULL;
}

static inline void os_close(wf_descriptor descriptor) {
    CloseHandle(descriptor);
}

static inline wf_fault os_begin(wf_paths *paths, const char *path, wf_descriptor *descriptor) {
    wf_fault fault = os_widen(paths->target, path);
    fault = fault ? fault : os_open_wide(paths->target, GENERIC_WRITE, OPEN_EXISTING, descriptor);
    if (!fault) {
        if (GetFileType(*descriptor) != FILE_TYPE_DISK) {
            return 0;
        }
        // Windows has refused already, but Wine lets root open a file that is marked read-only.
        BY_HANDLE_FILE_INFORMATION facts;
        if (GetFileInformationByHandle(*descriptor, &facts) && facts.dwFileAttributes & FILE_ATTRIBUTE_READONLY) {
            os_close(*descriptor);
            return ERROR_ACCESS_DENIED;
        }
        const DWORD length = GetFinalPathNameByHandleW(*descriptor, paths->temporary, PATH_UNITS, 0);
        if (length && length < PATH_UNITS) {
            wmemcpy(paths->target, paths->temporary, length + 1);
        }
        os_close(*descriptor);
    } else if (!os_is_absent(fault)) {
        return fault;
    }
    fault = ERROR_FILE_EXISTS;
    for (int attempt = 0; attempt < TEMPORARY_NAMES && fault == ERROR_FILE_EXISTS; attempt++) {
        swprintf(paths->temporary, COUNT_OF(paths->temporary), L"%ls.%lu-%d.tmp", paths->target, GetCurrentProcessId(),
                 attempt);
        fault = os_open_wide(paths->temporary, GENERIC_WRITE, CREATE_NEW, descriptor);
    }
    return fault;
}

static inline void os_discard(const wf_paths *paths) {
    if (paths->temporary[0]) {
        DeleteFileW(paths->temporary);
    }
}

static inline wf_fault os_commit(wf_paths *paths, wf_descriptor descriptor) {
    wf_fault fault = !paths->temporary[0] || FlushFileBuffers(descriptor) ? 0 : GetLastError();
    os_close(descriptor);
    if (!fault && paths->temporary[0] &&
        !MoveFileExW(paths->temporary, paths->target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
        fault = GetLastError();
    }
    if (fault) {
        os_discard(paths);
    }
    return fault;
}

#else

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef int wf_descriptor;
typedef int wf_fault;

typedef struct wf_paths {
    char target[PATH_UNITS];
    char temporary[PATH_UNITS + 32]; // Empty if the target is written directly.
} wf_paths;

static inline bool os_is_absent(wf_fault fault) {
    return fault == ENOENT || fault == ENOTDIR;
}

static inline const char *os_describe(wf_fault fault) {
    switch (fault) {
    case ENOENT:
    case ENOTDIR:
        return "there is no such file or folder";
    case EACCES:
    case EPERM:
        return "permission is denied";
    case EISDIR:
        return "it is a folder";
    case ENOSPC:
    case EDQUOT:
        return "the disk is full";
    case EFBIG:
        return "the file would be larger than the system allows";
    case EROFS:
        return "the disk is read-only";
    case ENAMETOOLONG:
        return "the path is too long";
    case ELOOP:
        return "its links go round in a circle";
    case EMFILE:
    case ENFILE:
        return "too many files are open";
    case EIO:
        return "the device failed";
    default:
        return NULL;
    }
}

static inline wf_fault os_open_as(const char *path, int flags, mode_t mode, wf_descriptor *descriptor) {
    do {
        *descriptor = open(path, flags | O_CLOEXEC, mode);
    } while (*descriptor < 0 && errno == EINTR);
    return *descriptor < 0 ? errno : 0;
}

static inline wf_fault os_open(const char *path, wf_descriptor *descriptor, uint64_t *size) {
    const wf_fault fault = os_open_as(path, O_RDONLY, 0, descriptor);
    struct stat facts;
    if (!fault && fstat(*descriptor, &facts) == 0 && S_ISREG(facts.st_mode)) {
        *size = (uint64_t)facts.st_size;
    }
    return fault;
}

static inline wf_fault os_read(wf_descriptor descriptor, void *bytes, size_t capacity, size_t *size) {
    ssize_t count;
    do {
        count = read(descriptor, bytes, capacity);
    } while (count < 0 && errno == EINTR);
    *size = count < 0 ? 0 : (size_t)count;
    return count < 0 ? errno : 0;
}

static inline wf_fault os_write(wf_descriptor descriptor, const void *bytes, size_t size, size_t *written) {
    const ssize_t count = write(descriptor, bytes, size);
    *written = count < 0 ? 0 : (size_t)count;
    return count == 0 ? ENOSPC : count < 0 && errno != EINTR ? errno : 0;
}

static inline void os_close(wf_descriptor descriptor) {
    close(descriptor);
}

static inline size_t os_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

// Renaming over a link would replace the link, and leave the file that it names out of date.
static inline wf_fault os_follow_links(wf_paths *paths, const char *path) {
    const char *next = path;
    size_t length = strlen(path), folder = 0;
    for (int links = 0; links < 40; links++) {
        if (folder + length >= sizeof paths->target) {
            return ENAMETOOLONG;
        }
        memcpy(paths->target + folder, next, length);
        paths->target[folder + length] = '\0';
        const ssize_t count = readlink(paths->target, paths->temporary, sizeof paths->temporary);
        if (count <= 0) {
            return 0;
        }
        next = paths->temporary;
        length = (size_t)count;
        folder = *next == '/' ? 0 : os_folder_length(paths->target);
    }
    return ELOOP;
}

static inline wf_fault os_begin(wf_paths *paths, const char *path, wf_descriptor *descriptor) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        return os_open_as(path, O_WRONLY, 0, descriptor);
    }
    // A rename needs no right to the file itself, but one that is marked read-only is meant to stay as it is.
    wf_fault fault = !*path ? ENOENT : exists && access(path, W_OK) != 0 ? errno : os_follow_links(paths, path);
    if (fault) {
        return fault;
    }
    const mode_t mode = exists ? old.st_mode & 0777 : 0666;
    fault = EEXIST;
    for (int attempt = 0; attempt < TEMPORARY_NAMES && fault == EEXIST; attempt++) {
        snprintf(paths->temporary, sizeof paths->temporary, "%s.%d-%d.tmp", paths->target, (int)getpid(), attempt);
        fault = os_open_as(paths->temporary, O_WRONLY | O_CREAT | O_EXCL, mode, descriptor);
    }
    if (!fault && exists) {
        // The umask has taken bits away. Some file systems have no permissions, so a refusal is no failure.
        (void)fchmod(*descriptor, mode);
    }
    return fault;
}

static inline void os_discard(const wf_paths *paths) {
    if (paths->temporary[0]) {
        unlink(paths->temporary);
    }
}

static inline wf_fault os_commit(wf_paths *paths, wf_descriptor descriptor) {
    wf_fault fault = !paths->temporary[0] || fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
    if (close(descriptor) != 0 && !fault && errno != EINTR) {
        fault = errno;
    }
    if (!fault && paths->temporary[0] && rename(paths->temporary, paths->target) != 0) {
        fault = errno;
    }
    if (fault) {
        os_discard(paths);
    } else if (paths->temporary[0]) {
        // Either file is whole after a power cut. Flushing the folder only makes sure that it is the new one.
        memcpy(paths->temporary + os_folder_length(paths->temporary), ".", 2);
        if (os_open_as(paths->temporary, O_RDONLY, 0, &descriptor) == 0) {
            (void)fsync(descriptor);
            close(descriptor);
        }
    }
    return fault;
}

#endif
#endif
