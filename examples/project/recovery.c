// Unsaved work is copied to a file as it is done, and before play. A crash therefore has nothing to save from a world
// that it may have wrecked, and being killed loses no more than a crash does.
//
// Each editor has a folder of its own, which it locks and removes at its end. One that can be locked was abandoned.
#include "crash.h"
#include "state.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define COPY "scene"
#define ORIGIN "origin" // Holds the stamp of the scene's own file, and then its path.

// Copies take at most one part in this many of the editor's time.
enum { PATIENCE = 10 };

static path read_origin(const char *folder, uint64_t *stamp) {
    path origin = {{0}};
    FILE *file = fopen(path_in(folder, ORIGIN).text, "re");
    if (file) {
        if (fread(stamp, sizeof *stamp, 1, file) == 1) {
            origin.text[fread(origin.text, 1, sizeof origin.text - 1, file)] = 0;
        }
        fclose(file);
    }
    return origin;
}

static void release(int *lock) {
    if (*lock >= 0) {
        close(*lock);
    }
    *lock = -1;
}

// Of several it takes the latest; the next start offers the next.
static void find_abandoned(project *self) {
    DIR *all = opendir(self->recovery.folder.text);
    time_t latest = 0;
    for (const struct dirent *entry; all && (entry = readdir(all));) {
        const path folder = path_in(self->recovery.folder.text, entry->d_name);
        int lock = entry->d_name[0] == '.' ? -1 : lock_folder(folder.text);
        struct stat copy;
        if (lock < 0) {
            continue;
        }
        if (stat(path_in(folder.text, COPY).text, &copy) != 0) {
            remove_folder(folder.text);
        } else if (copy.st_mtime >= latest) {
            release(&self->recovery.abandoned_lock);
            self->recovery.abandoned_lock = lock;
            self->recovery.abandoned = folder;
            latest = copy.st_mtime;
            lock = -1;
        }
        release(&lock);
    }
    if (all) {
        closedir(all);
    }
    if (self->recovery.abandoned_lock >= 0) {
        const path origin = read_origin(self->recovery.abandoned.text, &(uint64_t){0});
        const char *slash = strrchr(origin.text, '/');
        char when[32];
        strftime(when, sizeof when, "%Y-%m-%d at %H:%M", localtime_r(&latest, &(struct tm){0}));
        snprintf(self->recovery.notice, sizeof self->recovery.notice,
                 "The editor ended with unsaved changes to %s, made on %s.", slash ? slash + 1 : "a new scene", when);
    }
}

void recovery_open(project *self) {
    find_abandoned(self);
    self->recovery.own = path_in(self->recovery.folder.text, "XXXXXX");
    if (make_folder(self->recovery.folder.text) && mkdtemp(self->recovery.own.text)) {
        self->recovery.own_lock = lock_folder(self->recovery.own.text);
    }
    if (self->recovery.own_lock < 0) {
        project_log(self, WEFT_LOG_WARNING, "A crash would lose unsaved work: cannot write in %s: %s",
                    self->recovery.folder.text, strerror(errno));
    }
}

void recovery_close(project *self) {
    if (self->recovery.own_lock >= 0) {
        crash_set_advice(NULL);
        remove_folder(self->recovery.own.text);
        rmdir(self->recovery.folder.text);
    }
    release(&self->recovery.own_lock);
    release(&self->recovery.abandoned_lock);
}

// A real save tells of what it leaves out.
static void ignore_note(const weft_note *note, void *context) {
    (void)note, (void)context;
}

static bool write_copy(const project *self) {
    const char *folder = self->recovery.own.text;
    weft_buffer bytes = {0};
    const weft_save_desc save = {
        .to.buffer = &bytes, .format = WEFT_FORMAT_BINARY, .no_clock = true, .report = ignore_note};
    const struct {
        uint64_t stamp;
        path file;
    } origin = {self->scene_stamp, self->scene};
    errno = ENOMEM;
    const bool written =
        weft_save(self->stage.world, &save) == WEFT_OK &&
        write_file(path_in(folder, ORIGIN).text, &origin, sizeof origin.stamp + strlen(origin.file.text)) &&
        write_file(path_in(folder, COPY).text, bytes.data, bytes.size);
    weft_buffer_free(&bytes);
    return written;
}

void recovery_update(project *self, bool urgent) {
    if (self->recovery.own_lock < 0 || self->play.scene || scene_in_transaction(self)) {
        return;
    }
    if (!scene_is_modified(self)) {
        if (self->recovery.has_copy) {
            unlink(path_in(self->recovery.own.text, COPY).text);
            crash_set_advice(NULL);
        }
        self->recovery.has_copy = false;
        return;
    }
    const revision now = scene_revision(self);
    const double begin = seconds_now();
    if ((self->recovery.has_copy && same_revision(now, self->recovery.copied)) ||
        (!urgent && begin < self->recovery.next_copy)) {
        return;
    }
    const bool written = write_copy(self);
    if (written) {
        self->recovery.copied = now;
        self->recovery.has_copy = true;
        crash_set_advice("The unsaved scene has been kept. Open the project again to recover it.");
    } else if (!self->recovery.failing) {
        project_log(self, WEFT_LOG_WARNING, "A crash would lose unsaved work: cannot copy it to %s: %s",
                    self->recovery.own.text, strerror(errno));
    }
    self->recovery.failing = !written;
    self->recovery.next_copy = begin + (written ? PATIENCE * (seconds_now() - begin) : PATIENCE);
}

const char *project_recoverable(const project *self) {
    return self->recovery.abandoned_lock >= 0 ? self->recovery.notice : NULL;
}

bool project_recover(project *self) {
    if (!project_recoverable(self)) {
        return project_fail(self, "there is no unsaved work to recover");
    }
    if (!scene_replace(self, path_in(self->recovery.abandoned.text, COPY).text)) {
        return false;
    }
    self->scene = read_origin(self->recovery.abandoned.text, &self->scene_stamp);
    self->unlike_file = true;
    self->recovery.has_copy = false;
    recovery_update(self, true);
    if (self->recovery.has_copy) {
        remove_folder(self->recovery.abandoned.text);
    }
    release(&self->recovery.abandoned_lock);
    return true;
}

void project_discard_recoverable(project *self) {
    if (project_recoverable(self)) {
        remove_folder(self->recovery.abandoned.text);
        release(&self->recovery.abandoned_lock);
    }
}
