// The editor's state, and the calls between its files.
#ifndef EDITOR_EDITOR_H
#define EDITOR_EDITOR_H

#include "clipboard.h"
#include "entities.h"
#include "history.h"
#include "widgets.h"
#include "window.h"

#include "project/project.h"
#include "render/orbit.h"

// What each panel keeps from frame to frame

struct Console {
    static constexpr size_t CAPACITY = 2000;

    struct Line {
        weft_log_level level;
        std::string place, text; ///< The place is "file:line", or empty.
        unsigned repeats;
    };

    /// A weft_log_fn, whose context is the console.
    static void receive(weft_log_level level, const char *file, int line, const char *message, void *context);

    /// 0 is the oldest.
    const Line &at(size_t index) const {
        return ring[(oldest + index) % ring.size()];
    }

    std::vector<Line> ring;
    size_t oldest = 0;
    unsigned long received = 0;

    std::string filter;
    bool shows_level[3] = {true, true, true};
    bool shows_places = true;
};

struct Hierarchy {
    struct Row {
        weft_entity entity;
        int depth;
    };

    std::vector<Row> rows;      ///< Of all that is expanded or passes the filter. Only those in view are drawn.
    int first_prefab = 0;       ///< The rows from here on are those of prefabs.
    unsigned long finished = 0; ///< History::finished, when the rows were listed.
    double relist_time = 0;     ///< When they are next listed in play.
    bool stale = true;

    EntitySet expanded;
    std::string filter, filter_error;
    weft_entity reveal{}; ///< To scroll to.
    weft_entity renaming{};
    std::string new_name;
    bool rename_begins = false;
};

struct Inspector {
    std::string search;             ///< Of the list that is open.
    Entities candidates;            ///< For a reference.
    std::vector<std::string> paths; ///< The same for a file.
    weft_component new_relation{};  ///< Waits for its target to be picked.
    weft_entity to_select{};        ///< When the fields have been drawn.
    /// A rotation has many Euler angles, so those that the user gave are kept for as long as they fit.
    float angles[3] = {}, rotation[4] = {};
};

struct Viewport {
    struct Drag {
        int axis = -1;                       ///< -1 for a plane.
        float start[3] = {}, normal[3] = {}; ///< Of the plane that the pointer moves in.
        Entities entities;
        std::vector<Transform> before;
    };

    orbit camera{};
    bool uses_game_camera = false, shows_grid = true;
    bool camera_is_placed = false;
    bool stale = true; ///< The camera or the size has changed since the scene was drawn.
    ImVec2 corner, size;
    Drag drag;
    weft_entity clicked{}; ///< To be selected, even if it is null, when the button comes up and `click_selects` holds.
    bool click_selects = false;
    weft_query markers{};
};

enum class FileKind { Model, Image, Material, Scene };

struct Files {
    struct File {
        std::string path; ///< From the folder of the assets; or for a scene, from the project's.
        FileKind kind;
    };

    std::vector<File> all;
    double scan_time = 0; ///< When they are next looked for.
    std::string filter;
};

enum class Command { None, New, Open, SaveAs, Quit };

struct Dialog {
    enum Kind { None, Unsaved, Open, SaveAs, Replace, Conflict, Recover };

    Kind kind = None;
    Command then = Command::None; ///< What waits for the work to be saved or given up.
    std::string to_open;          ///< For that command, if the scene is chosen already.
    std::string path, error;
};

enum Panel { HIERARCHY, SYSTEMS, VIEWPORT, CONSOLE, INSPECTOR, FILES, PANEL_COUNT };

struct Layout {
    bool shown[PANEL_COUNT] = {true, true, true, true, true, true};
    bool shows_new_component = false;
    float left = 0.21F, right = 0.26F;      ///< Shares of the width.
    float upper[3] = {0.58F, 0.74F, 0.79F}; ///< Shares of each column's height.
};

struct Editor {
    Window window;
    render_device *device = nullptr;
    project *game = nullptr;
    project_info info{};
    weft_world *world = nullptr;
    bool quitting = false;

    History history;
    Tree tree;
    Clipboard clipboard;
    EntitySet selection;
    weft_entity current{}; ///< The one of the selection that the inspector shows.

    Layout layout;
    Console console;
    Hierarchy hierarchy;
    Inspector inspector;
    Viewport viewport;
    Files files;
    Dialog dialog;
    std::string system_filter, component_name;
};

/// What is dragged between panels: a weft_entity, and the index of one of Files::all.
constexpr const char *ENTITY_PAYLOAD = "entity", *FILE_PAYLOAD = "file";

// commands.cpp. Each change is one step of the history.

/// After the project has replaced its world.
void adopt_scene(Editor &editor);
void refresh_info(Editor &editor);

/// Keeps what is being typed or dragged, and lets go of its widget.
void finish_gesture(Editor &editor);

void play(Editor &editor);
void pause(Editor &editor);
void step(Editor &editor);
void stop(Editor &editor);

/// Selects these alone, and shows the last in the hierarchy.
void select(Editor &editor, const Entities &entities);
void toggle_selected(Editor &editor, weft_entity entity);

/// A child of `parent`, or else a root at `position`, or else a root in the middle of the view.
struct Placement {
    weft_entity parent{};
    const float *position = nullptr;
};

/// It has a Transform, and the component unless that is null. `value` is NULL for the default.
void add_entity(Editor &editor, const char *name, weft_component component, const void *value, Placement where);
void add_instance(Editor &editor, weft_entity prefab, Placement where);
void add_file(Editor &editor, const Files::File &file, Placement where);

void delete_selection(Editor &editor, const char *step_name = "Delete");
void duplicate_selection(Editor &editor);
bool copy_selection(Editor &editor);
void paste(Editor &editor);
void make_prefabs(Editor &editor);

// dialogs.cpp

/// Asks first, if unsaved work would be lost. Without a scene, Command::Open lets the user choose one.
void request(Editor &editor, Command command, const std::string &scene = {});
void save_scene(Editor &editor);
void draw_dialog(Editor &editor);
void draw_new_component(Editor &editor);

// menus.cpp

void draw_menu_bar(Editor &editor);
void draw_edit_items(Editor &editor);
void draw_create_items(Editor &editor, weft_entity parent);
void handle_shortcuts(Editor &editor);

// layout.cpp

extern const char *const PANEL_NAMES[PANEL_COUNT];
void draw_panels(Editor &editor);
std::string scene_name(const Editor &editor);

// The panels, each in a file of its name

void draw_hierarchy(Editor &editor);
void begin_rename(Editor &editor);
void finish_rename(Editor &editor);

void draw_systems(Editor &editor);
void draw_inspector(Editor &editor);

void draw_console(Editor &editor);
void map_console(const Console &console);

void draw_files(Editor &editor);
const std::vector<Files::File> &project_files(Editor &editor);

/// Takes the project's folder off an absolute path that is inside it.
std::string from_project(const project_info &info, const std::string &path);

void draw_viewport(Editor &editor);
void frame_selection(Editor &editor);

/// Runs a frame of the world, which draws it for render_present.
void draw_scene(Editor &editor, float seconds);

// fields.cpp

/// Edits a component of the entity, or the singleton if that is null.
void draw_fields(Editor &editor, weft_entity entity, weft_component component);

// pickers.cpp. Each draws the popup of that name while it is open, and returns whether a choice was made.

bool pick_entity(Editor &editor, const char *popup, weft_entity &chosen, bool allows_none);

/// `kind` is a field's attribute "file": mesh, material, image, or anything else for any asset.
bool pick_file(Editor &editor, const char *popup, const char *kind, std::string &path);
bool file_fits(const Files::File &file, const std::string &kind);

// gizmo.cpp

/// Outlines the selection, marks what has no looks, and selects and moves with the left button. It follows the
/// viewport's widget.
void use_gizmo(Editor &editor);

/// The point of the scene that is under the pointer, or else of the ground.
void point_under_pointer(const Editor &editor, float point[3]);

#endif
