// The editor's look, and the widgets that its panels share. Those that take a label also enter the map of ui_map.h.
#ifndef EDITOR_WIDGETS_H
#define EDITOR_WIDGETS_H

#include "ui_map.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <string>

std::string format(const char *pattern, ...) IM_FMTARGS(1);

/// Ignores the case of ASCII letters.
bool contains(const char *text, const std::string &part);

namespace ui {

constexpr ImU32 GAP = IM_COL32(17, 18, 22, 255);
constexpr ImU32 TEXT = IM_COL32(222, 225, 232, 255);
constexpr ImU32 DIM = IM_COL32(136, 142, 156, 255);
constexpr ImU32 ACCENT = IM_COL32(58, 116, 200, 255);
constexpr ImU32 PREFAB = IM_COL32(125, 185, 255, 255);
constexpr ImU32 SELECTED = IM_COL32(255, 168, 56, 255);
constexpr ImU32 GOOD = IM_COL32(116, 204, 128, 255);
constexpr ImU32 WARNING = IM_COL32(240, 198, 90, 255);
constexpr ImU32 BAD = IM_COL32(255, 112, 104, 255);
constexpr ImU32 AXES[] = {IM_COL32(236, 84, 84, 255), IM_COL32(124, 208, 84, 255), IM_COL32(84, 144, 248, 255)};

void apply_theme();
ImFont *monospace();

void text(ImU32 color, const std::string &text);
void wrapped_text(ImU32 color, const std::string &text);

/// For the last item. NULL or "" shows none.
void tooltip(const char *text);

/// Continues the line, so that something of this width ends at its right edge.
void align_right(float width);

bool button(const char *label, float width = 0);

/// A button that stays lit while `on`, which it flips.
bool toggle(const char *label, bool &on, const char *tip, ImU32 color = TEXT);

enum class Icon { Play, Pause, Step, Stop, Plus, Cross, Revert, Arrow };

/// Square, and without a frame until the pointer is over it, unless it is `lit`.
bool icon_button(const std::string &label, Icon icon, const char *tip, bool lit = false);

bool checkbox(const std::string &label, bool &value);

/// As wide as the line, less `spare`. Returns whether the text changed.
bool filter_box(std::string &filter, const char *hint, float spare = 0);

/// The box at the top of a popup's list, which starts empty and has the keyboard. Returns whether Enter was pressed.
bool search_box(std::string &filter, const char *hint);

/// One of a list, with a note at the right.
bool choice(const std::string &label, bool selected = false, const char *note = nullptr);

bool menu_item(const char *label, const char *shortcut = nullptr, bool enabled = true, bool checked = false);

template <typename Contents>
void menu(const char *label, Contents contents, bool enabled = true) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size = ImGui::CalcTextSize(label);
    const float top = corner.y + (ImGui::GetFrameHeight() - size.y) / 2;
    mark_area(label, ImVec2(corner.x, top), ImVec2(corner.x + size.x, corner.y + size.y));
    if (ImGui::BeginMenu(label, enabled)) {
        const Scope scope(label);
        contents();
        ImGui::EndMenu();
    }
}

/// Whether something of that kind has been dropped on the last item.
template <typename T>
bool accept_drop(const char *kind, T &dropped) {
    const ImGuiPayload *payload = nullptr;
    if (ImGui::BeginDragDropTarget()) {
        if ((payload = ImGui::AcceptDragDropPayload(kind))) {
            memcpy(&dropped, payload->Data, sizeof dropped);
        }
        ImGui::EndDragDropTarget();
    }
    return payload;
}

/// Opens it too. If it returns true, call ImGui::EndPopup.
bool begin_modal(const char *title);

/// The widget that is being dragged or typed in, or 0.
ImGuiID active_widget();
void release_widget();

/// Closes the topmost menu or list. Returns false if there is none.
bool close_popup();

} // namespace ui

#endif
