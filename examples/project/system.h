// Paths, files and time, as POSIX has them. A call that returns false has set errno.
#ifndef PROJECT_SYSTEM_H
#define PROJECT_SYSTEM_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct path {
    char text[PATH_MAX];
} path;

/// A path that would be too long comes out as one that every call refuses with ENAMETOOLONG.
path path_of(const char *format, ...) PRINTF_LIKE(1);

/// `name` itself if it is absolute.
path path_in(const char *folder, const char *name);

/// A folder of the user's own: that of an XDG variable, or else `usual` in the home folder.
path user_folder(const char *variable, const char *usual);

bool is_folder(const char *name);

/// Makes the folders above it too.
bool make_folder(const char *name);

/// Removes a folder that holds only files.
void remove_folder(const char *name);

/// Opens a folder and takes its lock, which lasts until the descriptor is closed or the process ends. Returns -1 on
/// failure, with EWOULDBLOCK if the lock is taken.
int lock_folder(const char *name);

/// Replaces the file in one step. It does not wait for the disk.
bool write_file(const char *name, const void *bytes, size_t size);

/// Changes whenever the file does. 0 if it is not there.
uint64_t file_stamp(const char *name);

uint64_t hash_text(uint64_t hash, const char *text);

double seconds_now(void);

#endif
