#include "sources.h"

#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

// Text editors hide their swap and lock files.
static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.' && !strchr(entry->d_name, '\n');
}

// Not alphasort, which follows the locale: this order is that of the game's systems.
static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_file(sources *self, const char *name) {
    const char *dot = strrchr(name, '.');
    const bool compiled = dot && strcmp(dot, ".c") == 0;
    if (!compiled && !(dot && (strcmp(dot, ".h") == 0 || strcmp(dot, ".inc") == 0))) {
        return true;
    }
    const uint64_t stamp = hash_text(file_stamp(name), name);
    self->stamp += stamp;
    if (!compiled) {
        self->headers += stamp;
        return true;
    }
    char *copy = strdup(name);
    if (!copy || !LIST_PUSH(self->files, (source_file){copy, stamp})) {
        free(copy);
        return false;
    }
    return true;
}

static bool add_folder(sources *self, const char *folder) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, by_name);
    if (count < 0) {
        return false;
    }
    bool read = true;
    for (int i = 0; i < count; i++) {
        const path name = path_in(folder, entries[i]->d_name);
        struct stat status;
        // A link to a folder is not followed, since it could lead back here.
        if (read && lstat(name.text, &status) == 0) {
            read = S_ISDIR(status.st_mode) ? add_folder(self, name.text) : add_file(self, name.text);
        }
        free(entries[i]);
    }
    free(entries);
    return read;
}

bool sources_scan(sources *self, const char *folder) {
    sources_free(self);
    const bool read = add_folder(self, folder);
    self->stamp += read;
    return read;
}

void sources_free(sources *self) {
    for (size_t i = 0; i < self->files.count; i++) {
        free(self->files.items[i].path);
    }
    free(self->files.items);
    *self = (sources){0};
}
