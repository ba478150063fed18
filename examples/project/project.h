// A game's folder, opened: its world with the host's modules, its scene, and its code, which is built and reloaded as
// the sources change. The editor and the player are both this and a window. docs/projects.md describes the folder.
//
//     project *game = project_open(&(project_desc){.folder = "game", .device = device, .log = show, .editing = true});
//     while (running) {
//         project_poll(game);
//         project_frame(game, seconds);
//         render_present(device);
//     }
//
// A call that fails returns false or NULL, changes nothing, and has told the log why. Every call belongs on one thread,
// outside systems and loops.
#ifndef PROJECT_PROJECT_H
#define PROJECT_PROJECT_H

#include "render/renderer.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PROJECT_FILE "project.json"

/// Where the editor lists a root, since Weft keeps the order of children alone. Roots without it come last.
typedef struct RootOrder {
    uint32_t rank;
} RootOrder;
WEFT_REFLECT_AS("editor.Order", RootOrder, rank);

typedef struct project project;

typedef struct project_desc {
    const char *folder;    ///< Or the path of its PROJECT_FILE.
    const char *scene;     ///< Default: the one that the project names.
    render_device *device; ///< It must outlive the project.
    /// Gets the messages of the world, the game, the compiler and these calls. `file` may be NULL, and `line` 0.
    weft_log_fn log;
    void *log_context;
    bool editing; ///< Open without waiting for the code, and keep a copy of unsaved work for project_recover.
} project_desc;

/// Whether the folder is new, or empty but for hidden files such as those of version control.
bool project_can_create(const char *name);

/// Makes a project with no code and a scene with a camera, in `desc->folder`, which must be such a one.
bool project_create(const project_desc *desc);

/// Builds the game and opens the scene, stopped. For `editing`, a scene that describes all its components opens at
/// once, and they are as it describes them until the build has been loaded; and if the project's own scene cannot be
/// read, a new one opens in its place.
project *project_open(const project_desc *desc);

/// Ends any build, and forgets unsaved work. NULL is allowed.
void project_close(project *self);

/// Why the last call that failed did so.
const char *project_error(const project *self);

typedef enum project_mode {
    PROJECT_STOPPED, ///< Frames place and draw the scene. Neither physics nor the game's systems and observers run.
    PROJECT_PLAYING,
    PROJECT_PAUSED
} project_mode;

typedef enum project_build_state {
    PROJECT_BUILDING,
    PROJECT_BUILT,       ///< The code that runs is that of the sources.
    PROJECT_BUILD_FAILED ///< It did not compile or did not load. Any older code goes on.
} project_build_state;

/// The paths are absolute. Calls that replace the scene replace `world` and `drawing` too, with all their handles.
typedef struct project_info {
    const char *name, *folder;
    const char *assets; ///< The folder that the paths of meshes, materials and images are relative to.
    const char *scene;  ///< NULL for a new one that has not been saved.
    weft_world *world;
    renderer *drawing;
    project_mode mode;
    project_build_state build;
    uint32_t loads; ///< Goes up whenever game code is loaded, after which types and systems may be others.
    /// Whether the edited scene differs from its file: by a transaction, or by which systems are active.
    bool modified;
} project_info;

project_info project_get_info(const project *self);

// Frames

/// Looks for changed sources, tends the build, reloads the game when that is done, and copies unsaved work. It never
/// waits for the compiler. While a transaction is open, a reload is put off.
void project_poll(project *self);

/// Has the next polls compile every file again.
void project_rebuild(project *self);

/// Waits until the sources as they are now have been built and loaded.
bool project_wait_for_build(project *self);

/// Runs and draws one frame, in any mode. A frame of over a tenth of a second gives slow motion.
bool project_frame(project *self, float seconds);

// Playing. No transaction may be open when play begins or stops.

/// Begins to play, or goes on after a pause.
bool project_play(project *self);

/// These two begin to play too, if need be. After a step, the next frame lasts one fixed step, and the rest are paused.
bool project_pause(project *self);
bool project_step(project *self);

/// Puts back the scene as it was before play, with its ids, its undo history and its choice of systems.
bool project_stop(project *self);

// Scenes. A relative path begins at the project's folder. The first two stop any play and drop unsaved work.

bool project_new_scene(project *self);
bool project_open_scene(project *self, const char *path);

/// Whether another program has written the scene's file since it was opened or saved, so that a save would undo that.
bool project_scene_file_has_changed(const project *self);

/// NULL is the scene's own file; any other path becomes that. Refused during play.
bool project_save_scene(project *self, const char *path);

// Code

/// Why `name` cannot be that of a new component, or NULL if it can. Valid until the next call. It logs nothing.
const char *project_check_component_name(project *self, const char *name);

/// Writes a source file with the component and its Update and FixedUpdate systems, which the next polls build and
/// load. Returns the file's path, which is valid until the next call.
const char *project_new_component(project *self, const char *name);

// Recovery

/// If an editor of this project ended without closing it and had unsaved work: a sentence that says of which scene and
/// from when. Otherwise NULL. The work is kept until one of the next two calls.
const char *project_recoverable(const project *self);

/// Replaces the scene by that work, as project_open_scene would. It counts as modified, and its file is not touched.
bool project_recover(project *self);
void project_discard_recoverable(project *self);

#ifdef __cplusplus
}
#endif

#endif
