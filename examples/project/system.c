#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

path path_of(const char *format, ...) {
    path made;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= PATH_MAX) {
        memset(made.text, '.', NAME_MAX + 1);
        made.text[NAME_MAX + 1] = 0;
    }
    return made;
}

path path_in(const char *folder, const char *name) {
    return name[0] == '/' ? path_of("%s", name) : path_of("%s/%s", folder, name);
}

path user_folder(const char *variable, const char *usual) {
    const char *chosen = getenv(variable);
    const char *home = getenv("HOME");
    return chosen && chosen[0] == '/' ? path_of("%s", chosen) : path_in(home && home[0] ? home : P_tmpdir, usual);
}

bool is_folder(const char *name) {
    struct stat status;
    if (stat(name, &status) != 0) {
        return false;
    }
    errno = ENOTDIR;
    return S_ISDIR(status.st_mode);
}

bool make_folder(const char *name) {
    path above = path_of("%s/", name);
    for (char *slash = above.text; (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        if (mkdir(above.text, 0777) != 0 && errno != EEXIST) {
            return false;
        }
        *slash = '/';
    }
    return is_folder(name);
}

void remove_folder(const char *name) {
    DIR *folder = opendir(name);
    if (folder) {
        for (const struct dirent *entry; (entry = readdir(folder));) {
            unlinkat(dirfd(folder), entry->d_name, 0);
        }
        closedir(folder);
        rmdir(name);
    }
}

int lock_folder(const char *name) {
    const int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB) != 0) {
        const int cause = errno;
        close(folder);
        errno = cause;
        return -1;
    }
    return folder;
}

bool write_file(const char *name, const void *bytes, size_t size) {
    const path draft = path_of("%s.new", name);
    FILE *file = fopen(draft.text, "wbe");
    if (!file) {
        return false;
    }
    const bool written = fwrite(bytes, 1, size, file) == size;
    if (fclose(file) == 0 && written && rename(draft.text, name) == 0) {
        return true;
    }
    const int cause = errno;
    unlink(draft.text);
    errno = cause;
    return false;
}

// FNV-1a.
uint64_t hash_text(uint64_t hash, const char *text) {
    hash ^= UINT64_C(0xcbf29ce484222325);
    for (; *text; text++) {
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    }
    return hash;
}

// The time of the last change of status, unlike that of modification, cannot be carried over by a copy or a rename.
uint64_t file_stamp(const char *name) {
    struct stat status;
    if (stat(name, &status) != 0) {
        return 0;
    }
    char facts[96];
    snprintf(facts, sizeof facts, "%jd.%ld %jd %ju", (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
             (intmax_t)status.st_size, (uintmax_t)status.st_ino);
    return hash_text(0, facts) | 1;
}

double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}
