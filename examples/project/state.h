// What the files of this folder share.
#ifndef PROJECT_STATE_H
#define PROJECT_STATE_H

#include "build.h"
#include "project.h"

#include <weft/plugin.h>

/// The project's file. Paths are relative to its folder.
typedef struct Project {
    uint32_t version; ///< Of the format.
    char name[64];
    char sources[256], assets[256], scene[256];
    char compile_flags[1024], link_flags[1024];
} Project;

/// A world with the host's modules. Each scene gets a new one, so that its entities keep the ids of the file.
typedef struct stage {
    weft_world *world;
    renderer *drawing;
    weft_plugin game; ///< Null until a build has been loaded.
} stage;

/// Tells one state of the edited scene from another.
typedef struct revision {
    uint64_t history, systems;
} revision;

struct project {
    project_desc desc;
    Project settings;
    path folder, sources, assets;
    char error[1024];
    path answer; ///< The text that a call has returned.

    stage stage;
    path scene;           ///< Empty for one that has no file.
    uint64_t scene_stamp; ///< Of that file, when it was last read or written.
    revision saved;
    bool unlike_file; ///< No revision is that of the file.

    struct {
        weft_snapshot *scene; ///< NULL unless it plays.
        LIST(bool) removed;   ///< For each system, which a snapshot does not say.
        bool modified;        ///< The edited scene.
        uint32_t loads;       ///< Of code, before play.
    } play;

    struct {
        path folder;
        sources files;
        double next_scan;
        uint64_t seen, attempted; ///< Stamps of the sources: at the last scan, and for the last build.
        pid_t process;
        bool from_scratch;
        bool awaits_load;
        project_build_state state;
        uint64_t library; ///< The stamp of the one that is loaded.
        uint32_t loads;
    } code;

    struct {
        path folder; ///< With one inside for each editor that runs or has crashed.
        path own, abandoned;
        int own_lock, abandoned_lock; ///< -1 for none.
        char notice[PATH_MAX + 128];
        revision copied;
        bool has_copy, failing;
        double next_copy;
    } recovery;
};

// project.c

void project_log(const project *self, weft_log_level level, const char *format, ...) PRINTF_LIKE(3);

/// Each sets the error and returns false. The first logs it; a world has done so itself.
bool project_fail(project *self, const char *format, ...) PRINTF_LIKE(2);
bool project_fail_as(project *self, const weft_world *world);

// scene.c

/// Replaces the stage by one with the scene in `file`, or with a camera and a sky if that is NULL.
bool scene_replace(project *self, const char *file);

/// The same for the first scene, but it fails, in silence, unless the file can be read whole without the game's types.
bool scene_open_without_code(project *self, const char *file);

revision scene_revision(const project *self);
bool scene_is_modified(const project *self);
void scene_mark_saved(project *self);

/// After something that may change the revision but is no edit, makes the scene as `modified` as it was.
void scene_keep_modified(project *self, bool modified);

bool scene_in_transaction(const project *self);

static inline bool same_revision(revision a, revision b) {
    return a.history == b.history && a.systems == b.systems;
}

// code.c

/// Loads or reloads the library into a stage. The game's modules are then as `enabled` says.
bool code_load(project *self, stage *into, bool enabled);
void code_enable(const stage *in, bool enabled);
void code_poll(project *self);

// recovery.c

void recovery_open(project *self);
void recovery_close(project *self);

/// Brings the copy of the unsaved work up to date. Unless it is `urgent`, that of a large scene may be put off.
void recovery_update(project *self, bool urgent);

#endif
