// Creating, opening and closing.
#include "state.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { PROJECT_VERSION = 1 };

WEFT_REFLECT(Project, version, name, sources, assets, scene, compile_flags, link_flags,
             WEFT_DEFAULT(1, "", "src", "assets", "scene.json", "", ""));

// All that can be read of a later format.
typedef struct ProjectHead {
    uint32_t version;
} ProjectHead;
WEFT_REFLECT(ProjectHead, version);

void project_log(const project *self, weft_log_level level, const char *format, ...) {
    char message[sizeof self->error];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    self->desc.log(level, NULL, 0, message, self->desc.log_context);
}

bool project_fail(project *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->error, sizeof self->error, format, arguments);
    va_end(arguments);
    project_log(self, WEFT_LOG_ERROR, "%s", self->error);
    return false;
}

bool project_fail_as(project *self, const weft_world *world) {
    snprintf(self->error, sizeof self->error, "%s", world ? weft_last_error_message(world) : "out of memory");
    return false;
}

const char *project_error(const project *self) {
    return self->error;
}

static void log_nowhere(weft_log_level level, const char *file, int line, const char *message, void *context) {
    (void)level, (void)file, (void)line, (void)message, (void)context;
}

static project *allocate(const project_desc *desc) {
    project *self = calloc(1, sizeof *self);
    if (self) {
        self->desc = *desc;
        self->desc.log = desc->log ? desc->log : log_nowhere;
        self->recovery.own_lock = self->recovery.abandoned_lock = -1;
    } else if (desc->log) {
        desc->log(WEFT_LOG_ERROR, NULL, 0, "out of memory", desc->log_context);
    }
    return self;
}

// Builds and unsaved work are kept out of the project, which may be under version control or read-only.
static bool find_folders(project *self) {
    const char *given = self->desc.folder ? self->desc.folder : "";
    char *folder = self->folder.text;
    if (!realpath(given, folder)) {
        return project_fail(self, "cannot open the project \"%s\": %s", given, strerror(errno));
    }
    char *name = strrchr(folder, '/') + 1;
    if (!is_folder(folder)) {
        if (strcmp(name, PROJECT_FILE) != 0) {
            return project_fail(self, "%s is no project: name a folder that has a " PROJECT_FILE, given);
        }
        name[name - 1 == folder ? 0 : -1] = 0;
        name = strrchr(folder, '/') + 1;
    }
    snprintf(self->settings.name, sizeof self->settings.name, "%.63s", name);
    const uint64_t key = hash_text(0, folder);
    self->code.folder = path_of("%s/weft/%s-%016" PRIx64, user_folder("XDG_CACHE_HOME", ".cache").text,
                                self->settings.name, hash_text(key, build_compiler()));
    self->recovery.folder =
        path_of("%s/weft/%s-%016" PRIx64, user_folder("XDG_STATE_HOME", ".local/state").text, self->settings.name, key);
    return true;
}

// Zero if the file does not say, or is malformed.
static uint32_t version_of(const char *file) {
    ProjectHead head = {0};
    weft_world *world = weft_world_create(NULL);
    if (world && WEFT_REGISTER(world, ProjectHead) == WEFT_OK) {
        weft_load_value(world, WEFT_COMPONENT(ProjectHead), &head,
                        &(weft_load_desc){.from.path = file, .allow_misspelt = true});
    }
    weft_world_destroy(world);
    return head.version;
}

static bool read_settings(project *self) {
    const path file = path_in(self->folder.text, PROJECT_FILE);
    if (access(file.text, F_OK) != 0) {
        return project_fail(self, "%s is no project: it has no " PROJECT_FILE, self->folder.text);
    }
    const uint32_t version = version_of(file.text);
    if (version > PROJECT_VERSION) {
        return project_fail(self, "%s is of version %" PRIu32 ", and this program reads up to %d (use a later Weft)",
                            file.text, version, PROJECT_VERSION);
    }
    Project read = {0};
    weft_world *world = weft_world_create(NULL);
    const weft_load_desc load = {.from.path = file.text, .strict = true};
    const bool loaded = world && WEFT_REGISTER(world, Project) == WEFT_OK &&
                        weft_load_value(world, WEFT_COMPONENT(Project), &read, &load) == WEFT_OK;
    if (!loaded) {
        project_fail(self, "%s", world ? weft_last_error_message(world) : "out of memory");
    }
    weft_world_destroy(world);
    if (!read.name[0]) {
        memcpy(read.name, self->settings.name, sizeof read.name);
    }
    self->settings = read;
    self->sources = path_in(self->folder.text, read.sources);
    self->assets = path_in(self->folder.text, read.assets);
    return loaded;
}

bool project_can_create(const char *name) {
    DIR *folder = opendir(name);
    bool empty = folder || errno == ENOENT;
    for (const struct dirent *entry; folder && empty && (entry = readdir(folder));) {
        empty = entry->d_name[0] == '.';
    }
    if (folder) {
        closedir(folder);
    }
    return empty;
}

static bool write_project(project *self) {
    static const char settings[] = "{\n"
                                   "  \"version\": 1,\n"
                                   "  \"sources\": \"src\",\n"
                                   "  \"assets\": \"assets\",\n"
                                   "  \"scene\": \"scene.json\"\n"
                                   "}\n";
    const char *folder = self->desc.folder ? self->desc.folder : "";
    if (is_folder(folder) && !project_can_create(folder)) {
        return project_fail(self, "cannot make a project in %s: the folder is not empty", folder);
    }
    if (!make_folder(folder) || !make_folder(path_in(folder, "src").text) ||
        !make_folder(path_in(folder, "assets").text) ||
        !write_file(path_in(folder, PROJECT_FILE).text, settings, sizeof settings - 1)) {
        return project_fail(self, "cannot make a project in \"%s\": %s", folder, strerror(errno));
    }
    self->desc.device = NULL;
    return find_folders(self) && read_settings(self) && scene_replace(self, NULL) &&
           project_save_scene(self, self->settings.scene);
}

bool project_create(const project_desc *desc) {
    project *self = allocate(desc);
    const bool made = self && write_project(self);
    project_close(self);
    return made;
}

// An editor need not wait for the compiler if the file describes all that is in it. One that was typed may not.
static bool open_first_scene(project *self) {
    const path file = path_in(self->folder.text, self->desc.scene ? self->desc.scene : self->settings.scene);
    if (self->desc.editing && scene_open_without_code(self, file.text)) {
        return true;
    }
    if (!project_wait_for_build(self) && !self->desc.editing) {
        return false;
    }
    // Without its usual scene a project still has the others, and perhaps unsaved work to recover.
    return scene_replace(self, file.text) || (self->desc.editing && !self->desc.scene && scene_replace(self, NULL));
}

project *project_open(const project_desc *desc) {
    project *self = allocate(desc);
    if (!self || !find_folders(self) || !read_settings(self) || !open_first_scene(self)) {
        project_close(self);
        return NULL;
    }
    if (desc->editing) {
        recovery_open(self);
        code_poll(self);
    }
    return self;
}

void project_close(project *self) {
    if (!self) {
        return;
    }
    if (self->code.process) {
        build_cancel(self->code.process);
    }
    recovery_close(self);
    weft_world_destroy(self->stage.world);
    sources_free(&self->code.files);
    free(self->play.removed.items);
    free(self);
}

project_info project_get_info(const project *self) {
    weft_clock clock;
    weft_clock_get(self->stage.world, &clock);
    return (project_info){.name = self->settings.name,
                          .folder = self->folder.text,
                          .assets = self->assets.text,
                          .scene = self->scene.text[0] ? self->scene.text : NULL,
                          .world = self->stage.world,
                          .drawing = self->stage.drawing,
                          .mode = !self->play.scene ? PROJECT_STOPPED
                                  : clock.paused    ? PROJECT_PAUSED
                                                    : PROJECT_PLAYING,
                          .build = self->code.state,
                          .loads = self->code.loads,
                          .modified = scene_is_modified(self)};
}

void project_poll(project *self) {
    recovery_update(self, false);
    code_poll(self);
}
