// Opening and saving, the questions around them, and the window that makes a component.
#include "editor.h"

#include <sys/stat.h>

namespace {

constexpr float BUTTON_WIDTH = 96;

void show(Editor &editor, Dialog::Kind kind) {
    editor.dialog.kind = kind;
    editor.dialog.error.clear();
}

// Closes the dialog after a call that has replaced the world, or else shows why it failed.
void take_scene(Editor &editor, bool replaced) {
    if (replaced) {
        adopt_scene(editor);
        editor.dialog = {};
    } else {
        editor.dialog.error = project_error(editor.game);
    }
}

// Does what waited for the answer about unsaved work.
void proceed(Editor &editor) {
    Dialog &dialog = editor.dialog;
    const Command command = dialog.then;
    dialog.then = Command::None;
    show(editor, Dialog::None);
    if (command == Command::New) {
        take_scene(editor, project_new_scene(editor.game));
    } else if (command == Command::Open && !dialog.to_open.empty()) {
        take_scene(editor, project_open_scene(editor.game, dialog.to_open.c_str()));
    } else if (command == Command::Open) {
        show(editor, Dialog::Open);
        dialog.path = editor.info.scene ? from_project(editor.info, editor.info.scene) : "";
    }
    editor.quitting = command == Command::Quit;
}

void save_to(Editor &editor, const char *path) {
    const bool saved = project_save_scene(editor.game, path);
    refresh_info(editor);
    editor.files.scan_time = 0;
    if (saved) {
        proceed(editor);
    } else {
        show(editor, editor.dialog.kind == Dialog::Replace ? Dialog::SaveAs : editor.dialog.kind);
        editor.dialog.error = project_error(editor.game);
        editor.layout.shown[CONSOLE] = true;
    }
}

void ask_for_name(Editor &editor) {
    show(editor, Dialog::SaveAs);
    editor.dialog.path = editor.info.scene ? from_project(editor.info, editor.info.scene) : "untitled.json";
}

void save_as(Editor &editor) {
    std::string &path = editor.dialog.path;
    if (path.find('.', path.find_last_of('/') + 1) == std::string::npos && path.back() != '/') {
        path += ".json";
    }
    const std::string absolute = path[0] == '/' ? path : editor.info.folder + ("/" + path);
    struct stat status;
    if (editor.info.scene && absolute == editor.info.scene) {
        save_scene(editor);
    } else if (stat(absolute.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
        show(editor, Dialog::Replace);
    } else {
        save_to(editor, path.c_str());
    }
}

bool is_enter(const Editor &editor) {
    return editor.window.pressed.key == SDLK_RETURN || editor.window.pressed.key == SDLK_KP_ENTER;
}

// The first of a row of `count` buttons, which Enter presses too.
bool default_button(const Editor &editor, const char *label, int count, bool enabled = true) {
    ImGui::Spacing();
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - count * BUTTON_WIDTH -
                         (count - 1) * ImGui::GetStyle().ItemSpacing.x);
    ImGui::BeginDisabled(!enabled);
    ImGui::PushStyleColor(ImGuiCol_Button, ui::ACCENT);
    const bool pressed =
        ui::button(label, BUTTON_WIDTH) || (is_enter(editor) && ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows));
    ImGui::PopStyleColor();
    ImGui::EndDisabled();
    return pressed && enabled;
}

bool other_button(const char *label) {
    ImGui::SameLine();
    return ui::button(label, BUTTON_WIDTH);
}

void show_error(const std::string &error) {
    if (!error.empty()) {
        ui::wrapped_text(ui::BAD, error);
        ui::mark("error", error);
    }
}

// It takes the keyboard at first, and keeps it after Enter, in case that is refused.
void main_box(const Editor &editor, const char *label, const char *hint, std::string &text) {
    if (ImGui::IsWindowAppearing() || (is_enter(editor) && ImGui::IsWindowFocused())) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##main", hint, &text, ImGuiInputTextFlags_AutoSelectAll);
    ui::mark(label, text);
}

// Returns whether the user has accepted a path.
bool choose_scene(Editor &editor, const char *verb) {
    Dialog &dialog = editor.dialog;
    bool accepted = false;
    ui::wrapped_text(ui::DIM, format("In %s", editor.info.folder));
    if (ImGui::BeginListBox("##scenes", ImVec2(-FLT_MIN, 160))) {
        for (const Files::File &file : project_files(editor)) {
            if (file.kind == FileKind::Scene && ui::choice(file.path, file.path == dialog.path)) {
                dialog.path = file.path;
                accepted = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
            }
        }
        ImGui::EndListBox();
    }
    main_box(editor, "path", "The scene's file", dialog.path);
    show_error(dialog.error);
    return default_button(editor, verb, 2, !dialog.path.empty()) || accepted;
}

void ask_about_unsaved(Editor &editor) {
    std::string name = scene_name(editor);
    name.pop_back();
    ui::wrapped_text(ui::TEXT, format("%s has changes that are not saved.", name.c_str()));
    show_error(editor.dialog.error);
    if (default_button(editor, "Save", 3)) {
        if (editor.info.mode != PROJECT_STOPPED) {
            stop(editor);
        }
        save_scene(editor);
    }
    if (other_button("Discard")) {
        proceed(editor);
    }
}

// Enter chooses what loses nothing.
void ask_about_conflict(Editor &editor) {
    ui::wrapped_text(ui::TEXT, format("Another program has changed %s. Replacing it would lose those changes.",
                                      from_project(editor.info, editor.info.scene).c_str()));
    show_error(editor.dialog.error);
    if (default_button(editor, "Save As...", 3)) {
        ask_for_name(editor);
    }
    if (other_button("Replace")) {
        save_to(editor, nullptr);
    }
}

void offer_recovery(Editor &editor) {
    const char *offer = project_recoverable(editor.game);
    ui::wrapped_text(ui::TEXT, offer ? offer : "");
    show_error(editor.dialog.error);
    if (default_button(editor, "Recover", 2)) {
        take_scene(editor, project_recover(editor.game));
    }
    if (other_button("Discard")) {
        project_discard_recoverable(editor.game);
        editor.dialog = {};
    }
}

void draw_contents(Editor &editor, Dialog::Kind kind) {
    Dialog &dialog = editor.dialog;
    if (kind == Dialog::Recover) {
        offer_recovery(editor);
        return;
    }
    if (kind == Dialog::Unsaved) {
        ask_about_unsaved(editor);
    } else if (kind == Dialog::Open && choose_scene(editor, "Open")) {
        take_scene(editor, project_open_scene(editor.game, dialog.path.c_str()));
    } else if (kind == Dialog::SaveAs && choose_scene(editor, "Save")) {
        save_as(editor);
    } else if (kind == Dialog::Replace) {
        ui::wrapped_text(ui::TEXT, format("%s exists already.", dialog.path.c_str()));
        if (default_button(editor, "Replace", 2)) {
            save_to(editor, dialog.path.c_str());
        }
    } else if (kind == Dialog::Conflict) {
        ask_about_conflict(editor);
    }
    if (other_button("Cancel") || editor.window.pressed.key == SDLK_ESCAPE) {
        dialog = {};
    }
}

void centre_next_window(ImGuiCond when) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos(ImVec2(screen.x / 2, screen.y / 4), when, ImVec2(0.5F, 0));
    ImGui::SetNextWindowSize(ImVec2(440, 0));
}

} // namespace

void request(Editor &editor, Command command, const std::string &scene) {
    finish_gesture(editor);
    refresh_info(editor);
    editor.dialog = {};
    editor.dialog.to_open = scene;
    editor.dialog.then = command == Command::SaveAs ? Command::None : command;
    if (command == Command::SaveAs) {
        ask_for_name(editor);
    } else if (editor.info.modified) {
        show(editor, Dialog::Unsaved);
    } else {
        proceed(editor);
    }
}

void save_scene(Editor &editor) {
    if (!editor.info.scene) {
        ask_for_name(editor);
    } else if (project_scene_file_has_changed(editor.game)) {
        show(editor, Dialog::Conflict);
    } else {
        save_to(editor, nullptr);
    }
}

void draw_dialog(Editor &editor) {
    static const char *const titles[] = {"",
                                         "Save the changes?",
                                         "Open Scene",
                                         "Save Scene As",
                                         "Replace the file?",
                                         "The file has changed",
                                         "Recover unsaved work?"};
    const Dialog::Kind kind = editor.dialog.kind;
    if (kind == Dialog::None) {
        return;
    }
    const ui::Scope scope("Dialog");
    centre_next_window(ImGuiCond_Always);
    if (ui::begin_modal(titles[kind])) {
        draw_contents(editor, kind);
        if (editor.dialog.kind != kind) {
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }
}

void draw_new_component(Editor &editor) {
    bool &shown = editor.layout.shows_new_component;
    std::string &name = editor.component_name;
    if (!shown) {
        return;
    }
    const ui::Scope scope("New Component");
    centre_next_window(ImGuiCond_Appearing);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    if (ImGui::Begin("New Component", &shown, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoCollapse)) {
        ui::wrapped_text(ui::DIM, "Writes a C file with a reflected struct and its Update and FixedUpdate systems. "
                                  "When that has been built, Add Component lists it.");
        main_box(editor, "name", "A name, such as Spinner", name);
        const char *problem = name.empty() ? nullptr : project_check_component_name(editor.game, name.c_str());
        show_error(problem ? problem : "");
        if (default_button(editor, "Create", 2, !name.empty() && !problem)) {
            shown = !project_new_component(editor.game, name.c_str());
            editor.layout.shown[CONSOLE] = true;
        }
        if (other_button("Cancel") || (editor.window.pressed.key == SDLK_ESCAPE && ImGui::IsWindowFocused())) {
            shown = false;
        }
    }
    ImGui::End();
    ImGui::PopStyleVar();
    if (!shown) {
        name.clear();
    }
}
