// Tiles the panels in three columns of two, above a status bar. A closed panel leaves its room to its neighbours.
#include "editor.h"

#include <cmath>

const char *const PANEL_NAMES[PANEL_COUNT] = {"Hierarchy", "Systems", "Viewport", "Console", "Inspector", "Files"};

namespace {

void (*const DRAW_PANEL[PANEL_COUNT])(Editor &) = {draw_hierarchy, draw_systems,   draw_viewport,
                                                   draw_console,   draw_inspector, draw_files};

constexpr float GUTTER = 4;
constexpr ImU32 IN_PLAY = IM_COL32(26, 48, 86, 255);
constexpr ImGuiWindowFlags TILED = ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoCollapse |
                                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing;

bool begin_tile(const char *name, ImVec2 min, ImVec2 max, ImGuiWindowFlags flags, ImVec2 padding,
                bool *open = nullptr) {
    ImGui::SetNextWindowPos(min);
    ImGui::SetNextWindowSize(ImVec2(fmaxf(max.x - min.x, 1), fmaxf(max.y - min.y, 1)));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    const bool visible = ImGui::Begin(name, open, flags | TILED);
    ImGui::PopStyleVar();
    return visible;
}

// Returns whether it is being dragged.
bool splitter(const std::string &name, ImVec2 min, ImVec2 max, ImGuiMouseCursor cursor) {
    const ui::Scope scope("Splitter");
    bool dragged = false;
    if (begin_tile(("##" + name).c_str(), min, max, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground,
                   {})) {
        ImGui::InvisibleButton("splitter", ImGui::GetWindowSize());
        ui::mark(name);
        dragged = ImGui::IsItemActive();
        if (dragged || ImGui::IsItemHovered()) {
            ImGui::SetMouseCursor(cursor);
            ImGui::GetWindowDrawList()->AddRectFilled(min, max, ui::ACCENT);
        }
    }
    ImGui::End();
    return dragged;
}

float clamp(float value, float least, float most) {
    return fminf(fmaxf(value, least), most);
}

void draw_panel(Editor &editor, int panel, ImVec2 min, ImVec2 max) {
    const ui::Scope scope(PANEL_NAMES[panel]);
    // The scene is drawn behind the interface, and shows through the viewport.
    const ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse |
                                   (panel == VIEWPORT ? ImGuiWindowFlags_NoBackground : 0);
    const ImVec2 padding = panel == VIEWPORT ? ImVec2() : ImVec2(6, 6);
    if (editor.layout.shown[panel]) {
        if (begin_tile(PANEL_NAMES[panel], min, max, flags, padding, &editor.layout.shown[panel])) {
            DRAW_PANEL[panel](editor);
        }
        ImGui::End();
    }
}

void draw_column(Editor &editor, int column, ImVec2 min, ImVec2 max) {
    const int upper = 2 * column;
    float &share = editor.layout.upper[column];
    float upper_end = max.y;
    float lower_start = min.y;
    if (editor.layout.shown[upper] && editor.layout.shown[upper + 1]) {
        upper_end = floorf(min.y + share * (max.y - min.y));
        lower_start = upper_end + GUTTER;
        if (splitter(PANEL_NAMES[upper], ImVec2(min.x, upper_end), ImVec2(max.x, lower_start),
                     ImGuiMouseCursor_ResizeNS)) {
            share = clamp((ImGui::GetMousePos().y - GUTTER / 2 - min.y) / (max.y - min.y), 0.1F, 0.9F);
        }
    }
    draw_panel(editor, upper, min, ImVec2(max.x, upper_end));
    draw_panel(editor, upper + 1, ImVec2(min.x, lower_start), max);
}

void draw_status(Editor &editor) {
    const project_info &info = editor.info;
    if (info.build == PROJECT_BUILDING) {
        ui::text(ui::WARNING, "Building\u2026");
    } else if (info.build == PROJECT_BUILD_FAILED) {
        ui::text(ui::BAD, info.loads ? "The build failed, and the old code goes on: see the console"
                                     : "The build failed: see the console");
        editor.layout.shown[CONSOLE] |= ImGui::IsItemClicked();
    } else {
        ui::text(ui::GOOD, "Code is up to date");
    }
    std::string state = format("%s      %zu entities", scene_name(editor).c_str(), weft_entity_count(editor.world));
    if (weft_clock clock; info.mode != PROJECT_STOPPED && weft_clock_get(editor.world, &clock) == WEFT_OK) {
        state = format("%s at %.2f s. Stop takes back all changes.      %s",
                       info.mode == PROJECT_PAUSED ? "Paused" : "Playing", clock.time, state.c_str());
    }
    ui::align_right(ImGui::CalcTextSize(state.c_str()).x);
    ui::text(info.mode == PROJECT_STOPPED ? ui::DIM : ui::TEXT, state);
}

} // namespace

std::string scene_name(const Editor &editor) {
    const std::string path = editor.info.scene ? editor.info.scene : "Untitled";
    return path.substr(path.find_last_of('/') + 1) + (editor.info.modified ? "*" : "");
}

void draw_panels(Editor &editor) {
    Layout &layout = editor.layout;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float top = ImGui::GetMainViewport()->WorkPos.y + GUTTER / 2;
    const float bottom = screen.y - ImGui::GetFrameHeight() - GUTTER / 2;
    float middle_start = 0;
    float middle_end = screen.x;

    if (layout.shown[HIERARCHY] || layout.shown[SYSTEMS]) {
        const float edge = floorf(layout.left * screen.x);
        middle_start = edge + GUTTER;
        draw_column(editor, 0, ImVec2(0, top), ImVec2(edge, bottom));
        if (splitter("left", ImVec2(edge, top), ImVec2(middle_start, bottom), ImGuiMouseCursor_ResizeEW)) {
            layout.left = clamp((ImGui::GetMousePos().x - GUTTER / 2) / screen.x, 0.1F, 0.42F);
        }
    }
    if (layout.shown[INSPECTOR] || layout.shown[FILES]) {
        const float edge = floorf((1 - layout.right) * screen.x);
        middle_end = edge - GUTTER;
        draw_column(editor, 2, ImVec2(edge, top), ImVec2(screen.x, bottom));
        if (splitter("right", ImVec2(middle_end, top), ImVec2(edge, bottom), ImGuiMouseCursor_ResizeEW)) {
            layout.right = clamp(1 - (ImGui::GetMousePos().x + GUTTER / 2) / screen.x, 0.1F, 0.42F);
        }
    }
    draw_column(editor, 1, ImVec2(middle_start, top), ImVec2(middle_end, bottom));

    const bool stopped = editor.info.mode == PROJECT_STOPPED;
    ImGui::PushStyleColor(ImGuiCol_WindowBg, stopped ? ImGui::GetColorU32(ImGuiCol_MenuBarBg) : IN_PLAY);
    if (begin_tile("##status", ImVec2(0, bottom + GUTTER / 2), screen, ImGuiWindowFlags_NoDecoration, ImVec2(8, 4))) {
        draw_status(editor);
    }
    ImGui::End();
    ImGui::PopStyleColor();
}
