// An editor for projects whose code it has never seen. docs/editor.md is its manual.
#include "editor.h"

#include "project/crash.h"

#include <SDL_timer.h>
#include <cerrno>
#include <cstdio>
#include <getopt.h>

namespace {

constexpr int IDLE_MILLISECONDS = 100; // Between two looks at the sources and the build.
constexpr double SHORTEST_FRAME = 1.0 / 120;
constexpr double LONGEST_INPUT = 0.05; // The picture is shown after this, even if input keeps coming.

struct Options {
    const char *folder = nullptr, *scene = nullptr, *ui_map = nullptr;
    int width = 1440, height = 900;
};

void print_usage(FILE *to) {
    fputs("Usage: weft-editor [OPTIONS] PROJECT\n\n"
          "Opens the project in that folder, or makes one if the folder is new or empty.\n\n"
          "  --scene FILE    open this scene, and not the one that the project names\n"
          "  --size WxH      of the window (default: 1440x900)\n"
          "  --ui-map FILE   keep a list of the widgets and the state in FILE, for scripts\n"
          "  --help          show this text\n",
          to);
}

bool parse_size(const char *text, Options &options) {
    char *end;
    const long width = strtol(text, &end, 10);
    const long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 640 || height < 400 || width > 16384 || height > 16384) {
        fprintf(stderr, "weft-editor: --size takes a size from 640x400 to 16384x16384, not \"%s\"\n", text);
        return false;
    }
    options.width = width;
    options.height = height;
    return true;
}

// Returns the exit status, or -1 to go on.
int parse_options(int argc, char **argv, Options &options) {
    const option known[] = {{"scene", required_argument, nullptr, 'c'},
                            {"size", required_argument, nullptr, 's'},
                            {"ui-map", required_argument, nullptr, 'u'},
                            {"help", no_argument, nullptr, 'h'},
                            {}};
    for (int found; (found = getopt_long(argc, argv, "h", known, nullptr)) != -1;) {
        if (found == 'h') {
            print_usage(stdout);
            return 0;
        }
        if (found == '?' || (found == 's' && !parse_size(optarg, options))) {
            return 2;
        }
        options.scene = found == 'c' ? optarg : options.scene;
        options.ui_map = found == 'u' ? optarg : options.ui_map;
    }
    if (optind != argc - 1) {
        print_usage(stderr);
        return 2;
    }
    options.folder = argv[optind];
    return -1;
}

double now() {
    return static_cast<double>(SDL_GetPerformanceCounter()) / SDL_GetPerformanceFrequency();
}

void build_interface(Editor &editor) {
    ui::clear_map();
    editor.window.begin_frame();
    handle_shortcuts(editor);
    draw_menu_bar(editor);
    draw_panels(editor);
    draw_new_component(editor);
    draw_dialog(editor);
    editor.history.end_frame(ui::active_widget());
    editor.window.end_frame();
    refresh_info(editor);
}

void publish_map(Editor &editor, double interface_seconds) {
    const auto state = [](const char *name, const std::string &value) { ui::add_map_line({"state", name, value}); };
    const auto text = [](const char *maybe) { return maybe ? maybe : ""; };
    const project_info &info = editor.info;
    weft_clock clock{};
    weft_clock_get(editor.world, &clock);
    ui::add_map_line({"inputs", std::to_string(editor.window.presses)});
    state("mode", info.mode == PROJECT_STOPPED ? "edit" : info.mode == PROJECT_PLAYING ? "play" : "pause");
    state("modified", info.modified ? "1" : "0");
    state("build", info.build == PROJECT_BUILT ? "idle" : info.build == PROJECT_BUILDING ? "building" : "failed");
    state("scene", text(info.scene));
    state("entities", std::to_string(weft_entity_count(editor.world)));
    state("selection", editor.current.id ? label_of(editor.world, editor.current) : "");
    state("undo", text(editor.history.undo_name()));
    state("redo", text(editor.history.redo_name()));
    state("fixed_steps", std::to_string(clock.fixed_steps));
    state("typing", ImGui::GetIO().WantTextInput ? "1" : "0");
    state("interface_ms", format("%.2f", interface_seconds * 1000));
    map_console(editor.console);
    if (!ui::write_map()) {
        weft_log(editor.world, WEFT_LOG_ERROR, nullptr, 0, "Cannot write the file of --ui-map: %s", strerror(errno));
        ui::start_map(nullptr);
    }
}

// Returns whether there is anything new to show.
bool poll_project(Editor &editor) {
    const project_info before = editor.info;
    const unsigned long messages = editor.console.received;
    // A reload waits for the open transaction, and a box may keep the keyboard for as long as the user writes code.
    if (before.build == PROJECT_BUILDING && !ImGui::IsAnyMouseDown()) {
        editor.history.commit();
    }
    project_poll(editor.game);
    refresh_info(editor);
    if (editor.info.loads != before.loads) {
        editor.viewport.stale = editor.hierarchy.stale = true;
    }
    return editor.viewport.stale || editor.info.build != before.build || editor.console.received != messages;
}

// The scene is drawn only when it may have changed, and the window only when it would look different.
void run(Editor &editor) {
    unsigned long changes_drawn = 0;
    double last_frame = now();
    while (!editor.quitting && !render_error(editor.device)) {
        const bool animated = editor.info.mode == PROJECT_PLAYING || ImGui::IsAnyMouseDown();
        editor.window.wait(animated ? (last_frame + SHORTEST_FRAME - now()) * 1000 : IDLE_MILLISECONDS);
        const double start = now();
        const float seconds = start - last_frame;
        last_frame = start;
        if (!poll_project(editor) && !animated && !editor.window.has_input()) {
            continue;
        }

        double slowest = 0;
        do {
            const double before = now();
            build_interface(editor);
            slowest = fmax(slowest, now() - before);
        } while (editor.window.has_input() && !editor.quitting && now() < start + LONGEST_INPUT);

        const bool scene_changed =
            editor.info.mode == PROJECT_PLAYING || editor.viewport.stale || editor.history.changes != changes_drawn;
        if (scene_changed) {
            changes_drawn = editor.history.changes;
            draw_scene(editor, seconds);
            refresh_info(editor);
        }
        // Once more, so that outlines and numbers are those of this picture, and lists have scrolled.
        build_interface(editor);
        if (editor.window.needs_showing() || scene_changed) {
            editor.window.clear();
            if (editor.layout.shown[VIEWPORT]) {
                render_present(editor.device);
            }
            editor.window.show();
        }
        editor.window.set_title(scene_name(editor) + " - " + editor.info.name + " - Weft");
        if (ui::is_mapping() && !editor.window.has_input()) {
            publish_map(editor, slowest);
        }
    }
}

// The log has said why, if the project does not open.
bool open_project(Editor &editor, const Options &options) {
    project_desc desc{};
    desc.folder = options.folder;
    desc.scene = options.scene;
    desc.device = editor.device;
    desc.log = Console::receive;
    desc.log_context = &editor.console;
    desc.editing = true;
    if (!project_can_create(options.folder) || project_create(&desc)) {
        editor.game = project_open(&desc);
    }
    return editor.game;
}

} // namespace

int main(int argc, char **argv) {
    crash_handler_install("weft-editor");
    Options options;
    if (const int status = parse_options(argc, argv, options); status >= 0) {
        return status;
    }
    ui::start_map(options.ui_map);

    Editor editor;
    std::string error = editor.window.open(options.width, options.height);
    if (error.empty()) {
        const render_desc desc = {"gl", RENDER_HOSTED, nullptr, {}, 0};
        editor.device = render_open(&desc);
        if (editor.device && !render_error(editor.device) && open_project(editor, options)) {
            adopt_scene(editor);
            editor.dialog.kind = project_recoverable(editor.game) ? Dialog::Recover : Dialog::None;
            run(editor);
        }
        error = !editor.device ? "out of memory" : render_error(editor.device) ? render_error(editor.device) : "";
    }
    if (!error.empty()) {
        fprintf(stderr, "weft-editor: %s\n", error.c_str());
    }
    // Closing forgets the copy of unsaved work, which is right only if the user chose to leave.
    if (editor.quitting) {
        project_close(editor.game);
    }
    render_close(editor.device);
    editor.window.close();
    return editor.quitting ? 0 : 1;
}
