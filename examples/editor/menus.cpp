// The menu bar and the shortcuts, which come from the same tables.
#include "editor.h"

namespace {

struct Action {
    const char *label; ///< NULL for a separator.
    const char *keys;
    Chord chord;
    void (*run)(Editor &);
    bool (*is_possible)(const Editor &); ///< NULL if it always is.
};

constexpr Action SEPARATOR{};

bool has_selection(const Editor &editor) {
    return editor.current.id;
}

bool is_stopped(const Editor &editor) {
    return editor.info.mode == PROJECT_STOPPED;
}

void cut(Editor &editor) {
    if (copy_selection(editor)) {
        delete_selection(editor, "Cut");
    }
}

void select_all(Editor &editor) {
    Entities all;
    for (const Hierarchy::Row &row : editor.hierarchy.rows) {
        all.push_back(row.entity);
    }
    editor.selection = EntitySet(all);
}

void reload_assets(Editor &editor) {
    renderer_reload(editor.info.drawing);
    editor.files.scan_time = 0;
    editor.viewport.stale = true;
}

const Action FILE_ACTIONS[] = {
    {"New", "Ctrl+N", {SDLK_n, CTRL}, [](Editor &editor) { request(editor, Command::New); }, nullptr},
    {"Open...", "Ctrl+O", {SDLK_o, CTRL}, [](Editor &editor) { request(editor, Command::Open); }, nullptr},
    SEPARATOR,
    {"Save", "Ctrl+S", {SDLK_s, CTRL}, save_scene, is_stopped},
    {"Save As...",
     "Ctrl+Shift+S",
     {SDLK_s, CTRL | SHIFT},
     [](Editor &editor) { request(editor, Command::SaveAs); },
     is_stopped},
    SEPARATOR,
    {"Reload Assets", "Ctrl+R", {SDLK_r, CTRL}, reload_assets, nullptr},
    SEPARATOR,
    {"Quit", "Ctrl+Q", {SDLK_q, CTRL}, [](Editor &editor) { request(editor, Command::Quit); }, nullptr},
};

const Action EDIT_ACTIONS[] = {
    {"Cut", "Ctrl+X", {SDLK_x, CTRL}, cut, has_selection},
    {"Copy", "Ctrl+C", {SDLK_c, CTRL}, [](Editor &editor) { copy_selection(editor); }, has_selection},
    {"Paste", "Ctrl+V", {SDLK_v, CTRL}, paste, nullptr},
    {"Duplicate", "Ctrl+D", {SDLK_d, CTRL}, duplicate_selection, has_selection},
    {"Rename", "F2", {SDLK_F2}, begin_rename, has_selection},
    {"Delete", "Delete", {SDLK_DELETE}, [](Editor &editor) { delete_selection(editor); }, has_selection},
    SEPARATOR,
    {"Select All", "Ctrl+A", {SDLK_a, CTRL}, select_all, nullptr},
    {"Frame in Viewport", "F", {SDLK_f}, frame_selection, nullptr},
};

const Action GAME_ACTIONS[] = {
    {"Play or Stop",
     "F5",
     {SDLK_F5},
     [](Editor &editor) { is_stopped(editor) ? play(editor) : stop(editor); },
     nullptr},
    {"Pause", "F6", {SDLK_F6}, pause, nullptr},
    {"Step", "F7", {SDLK_F7}, step, nullptr},
    SEPARATOR,
    {"New Component...", nullptr, {}, [](Editor &editor) { editor.layout.shows_new_component = true; }, nullptr},
};

bool is_possible(const Editor &editor, const Action &action) {
    return !action.is_possible || action.is_possible(editor);
}

template <size_t Count>
void draw_actions(Editor &editor, const Action (&actions)[Count]) {
    for (const Action &action : actions) {
        if (!action.label) {
            ImGui::Separator();
        } else if (ui::menu_item(action.label, action.keys, is_possible(editor, action))) {
            action.run(editor);
        }
    }
}

template <size_t Count>
void run_shortcut(Editor &editor, const Action (&actions)[Count]) {
    for (const Action &action : actions) {
        if (action.label && action.chord == editor.window.pressed && is_possible(editor, action)) {
            finish_gesture(editor);
            action.run(editor);
        }
    }
}

void draw_history_items(Editor &editor) {
    const char *name = editor.history.undo_name();
    if (ui::menu_item(format("Undo %s###Undo", name ? name : "").c_str(), "Ctrl+Z", name)) {
        editor.history.undo();
    }
    name = editor.history.redo_name();
    if (ui::menu_item(format("Redo %s###Redo", name ? name : "").c_str(), "Ctrl+Y", name)) {
        editor.history.redo();
    }
}

void draw_file_items(Editor &editor, FileKind kind, Placement where) {
    bool any = false;
    for (const Files::File &file : project_files(editor)) {
        any |= file.kind == kind;
        if (file.kind == kind && ui::menu_item(file.path.c_str())) {
            add_file(editor, file, where);
        }
    }
    if (!any) {
        ui::text(ui::DIM, format("There is none in %s", editor.info.assets));
    }
}

void draw_prefab_items(Editor &editor, Placement where) {
    const weft_query query = WEFT_QUERY(editor.world, WEFT_WITH(weft_prefab), WEFT_WITHOUT(weft_parent));
    weft_entity chosen{};
    WEFT_EACH_CONST (editor.world, query, it) {
        ImGui::PushID(static_cast<int>(it.entity.id));
        chosen = ui::menu_item(label_of(editor.world, it.entity).c_str()) ? it.entity : chosen;
        ImGui::PopID();
    }
    if (weft_query_count(editor.world, query) == 0) {
        ui::text(ui::DIM, "The scene has no prefabs");
    }
    weft_query_destroy(editor.world, query);
    if (chosen.id) {
        add_instance(editor, chosen, where);
    }
}

void draw_window_items(Editor &editor) {
    Layout &layout = editor.layout;
    for (int panel = 0; panel < PANEL_COUNT; panel++) {
        layout.shown[panel] ^= ui::menu_item(PANEL_NAMES[panel], nullptr, true, layout.shown[panel]);
    }
    layout.shows_new_component ^= ui::menu_item("New Component", nullptr, true, layout.shows_new_component);
    ImGui::Separator();
    if (ui::menu_item("Reset Layout")) {
        layout = {};
    }
}

void draw_transport(Editor &editor) {
    const ui::Scope scope("Toolbar");
    const project_mode mode = editor.info.mode;
    const float start = ImGui::GetWindowWidth() / 2 - 2.5F * ImGui::GetFrameHeight();
    if (start > ImGui::GetCursorPosX()) {
        ImGui::SetCursorPosX(start);
    }
    if (ui::icon_button("Play", ui::Icon::Play, "Play (F5)", mode == PROJECT_PLAYING)) {
        play(editor);
    }
    if (ui::icon_button("Pause", ui::Icon::Pause, "Pause or go on (F6)", mode == PROJECT_PAUSED)) {
        pause(editor);
    }
    if (ui::icon_button("Step", ui::Icon::Step, "Run one fixed step (F7)")) {
        step(editor);
    }
    ImGui::BeginDisabled(mode == PROJECT_STOPPED);
    if (ui::icon_button("Stop", ui::Icon::Stop, "Stop, and put the scene back (F5)")) {
        stop(editor);
    }
    ImGui::EndDisabled();
}

void escape(Editor &editor) {
    if (editor.history.in_gesture() || ImGui::GetDragDropPayload()) {
        ui::release_widget();
        editor.history.cancel();
    } else if (!ui::close_popup() && !ui::active_widget() && editor.dialog.kind == Dialog::None) {
        select(editor, {});
    }
}

} // namespace

void draw_edit_items(Editor &editor) {
    draw_actions(editor, EDIT_ACTIONS);
}

void draw_create_items(Editor &editor, weft_entity parent) {
    const Placement where{parent};
    if (ui::menu_item("Empty")) {
        add_entity(editor, "Empty", {}, nullptr, where);
    }
    const char *const shapes[][2] = {
        {"Cube", "builtin:cube"}, {"Sphere", "builtin:sphere"}, {"Cylinder", "builtin:cylinder"}};
    for (const auto &[name, path] : shapes) {
        if (const Mesh mesh{weft_string_borrow(path)}; ui::menu_item(name)) {
            add_entity(editor, name, WEFT_COMPONENT(Mesh), &mesh, where);
        }
    }
    for (const char *name : {"Camera", "Light"}) {
        if (ui::menu_item(name)) {
            add_entity(editor, name, weft_component_find(editor.world, name), nullptr, where);
        }
    }
    ImGui::Separator();
    ui::menu("Model", [&] { draw_file_items(editor, FileKind::Model, where); });
    ui::menu("Sprite", [&] { draw_file_items(editor, FileKind::Image, where); });
    ui::menu("Instance", [&] { draw_prefab_items(editor, where); });
}

void draw_menu_bar(Editor &editor) {
    const ui::Scope scope("Menu");
    if (!ImGui::BeginMainMenuBar()) {
        return;
    }
    ui::menu("File", [&] { draw_actions(editor, FILE_ACTIONS); });
    ui::menu("Edit", [&] {
        draw_history_items(editor);
        ImGui::Separator();
        draw_edit_items(editor);
    });
    ui::menu("Entity", [&] {
        draw_create_items(editor, WEFT_NULL_ENTITY);
        ImGui::Separator();
        if (ui::menu_item("Make Prefab", nullptr, has_selection(editor) && !is_prefab(editor.world, editor.current))) {
            make_prefabs(editor);
        }
    });
    ui::menu("Game", [&] { draw_actions(editor, GAME_ACTIONS); });
    ui::menu("Window", [&] { draw_window_items(editor); });
    draw_transport(editor);
    ImGui::EndMainMenuBar();
}

void handle_shortcuts(Editor &editor) {
    const Chord pressed = editor.window.pressed;
    if (editor.window.close_wanted) {
        request(editor, Command::Quit);
    }
    if (pressed.key == SDLK_ESCAPE) {
        escape(editor);
    }
    if (!pressed.key || editor.dialog.kind != Dialog::None || ImGui::IsAnyMouseDown()) {
        return;
    }
    if (pressed == Chord{SDLK_s, CTRL} && !is_stopped(editor)) {
        weft_log(editor.world, WEFT_LOG_WARNING, nullptr, 0, "The scene cannot be saved in play: stop first");
    }
    run_shortcut(editor, FILE_ACTIONS);
    run_shortcut(editor, GAME_ACTIONS);
    if (ui::active_widget()) {
        return; // The other keys mean something to a text box.
    }
    run_shortcut(editor, EDIT_ACTIONS);
    if (pressed == Chord{SDLK_z, CTRL}) {
        editor.history.undo();
    } else if (pressed == Chord{SDLK_y, CTRL} || pressed == Chord{SDLK_z, CTRL | SHIFT}) {
        editor.history.redo();
    }
    refresh_info(editor);
}
