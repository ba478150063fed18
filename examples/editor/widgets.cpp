#include "widgets.h"

#include <imgui_internal.h>

#include <cstdio>

std::string format(const char *pattern, ...) {
    ImGuiTextBuffer text;
    va_list arguments;
    va_start(arguments, pattern);
    text.appendfv(pattern, arguments);
    va_end(arguments);
    return text.c_str();
}

bool contains(const char *text, const std::string &part) {
    return part.empty() || ImStristr(text, nullptr, part.c_str(), nullptr);
}

namespace ui {
namespace {

void add_font(const char *file, float size) {
    static const ImWchar ranges[] = {0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2026, 0};
    ImFontAtlas &fonts = *ImGui::GetIO().Fonts;
    for (const char *folder : {"truetype/dejavu", "dejavu-sans-fonts", "dejavu-sans-mono-fonts", "TTF"}) {
        const std::string path = format("/usr/share/fonts/%s/%s", folder, file);
        if (FILE *found = fopen(path.c_str(), "rb")) {
            fclose(found);
            ImFontConfig config;
            config.OversampleH = 2;
            config.RasterizerMultiply = 1.15F;
            fonts.AddFontFromFileTTF(path.c_str(), size, &config, ranges);
            return;
        }
    }
    fonts.AddFontDefault();
}

void paint(std::initializer_list<ImGuiCol> parts, ImU32 color) {
    for (const ImGuiCol part : parts) {
        ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
    }
}

void draw_icon(Icon icon, ImVec2 centre, ImU32 color) {
    ImDrawList &list = *ImGui::GetWindowDrawList();
    const auto at = [&](float x, float y) { return ImVec2(ImFloor(centre.x) + x, ImFloor(centre.y) + y); };
    switch (icon) {
    case Icon::Play:
        list.AddTriangleFilled(at(-4, -6), at(6, 0), at(-4, 6), color);
        break;
    case Icon::Pause:
        list.AddRectFilled(at(-5, -5), at(-1, 6), color);
        list.AddRectFilled(at(2, -5), at(6, 6), color);
        break;
    case Icon::Step:
        list.AddTriangleFilled(at(-5, -5), at(3, 0.5F), at(-5, 6), color);
        list.AddRectFilled(at(3, -5), at(6, 6), color);
        break;
    case Icon::Stop:
        list.AddRectFilled(at(-5, -5), at(6, 6), color, 1);
        break;
    case Icon::Plus:
        list.AddRectFilled(at(-5, -1), at(5, 1), color);
        list.AddRectFilled(at(-1, -5), at(1, 5), color);
        break;
    case Icon::Cross:
        list.AddLine(at(-4, -4), at(3, 3), color, 1.3F);
        list.AddLine(at(-4, 3), at(3, -4), color, 1.3F);
        break;
    case Icon::Revert:
        list.PathArcTo(at(0, 1), 4.5F, -IM_PI / 2, IM_PI * 0.9F, 12);
        list.PathStroke(color, 0, 1.5F);
        list.AddTriangleFilled(at(-5, -3.5F), at(0, -7), at(0, 0), color);
        break;
    case Icon::Arrow:
        list.AddLine(at(-5, 0), at(1, 0), color, 1.5F);
        list.AddTriangleFilled(at(0, -3.5F), at(6, 0.5F), at(0, 4.5F), color);
        break;
    }
}

} // namespace

void apply_theme() {
    add_font("DejaVuSans.ttf", 15);
    add_font("DejaVuSansMono.ttf", 14);

    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = ImVec2(8, 8);
    style.FramePadding = ImVec2(6, 4);
    style.ItemSpacing = ImVec2(6, 5);
    style.CellPadding = ImVec2(3, 2);
    style.IndentSpacing = 15;
    style.ScrollbarSize = 11;
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
    style.WindowMinSize = ImVec2(1, 1);
    style.DisabledAlpha = 0.45F;

    paint({ImGuiCol_Text}, TEXT);
    paint({ImGuiCol_TextDisabled}, DIM);
    paint({ImGuiCol_WindowBg}, IM_COL32(36, 38, 45, 255));
    paint({ImGuiCol_PopupBg}, IM_COL32(42, 45, 53, 255));
    paint({ImGuiCol_MenuBarBg, ImGuiCol_FrameBg}, IM_COL32(25, 27, 32, 255));
    paint({ImGuiCol_TitleBg, ImGuiCol_TableHeaderBg}, IM_COL32(46, 49, 58, 255));
    paint({ImGuiCol_TitleBgActive}, IM_COL32(52, 60, 78, 255));
    paint({ImGuiCol_Button, ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab, ImGuiCol_FrameBgHovered},
          IM_COL32(58, 62, 74, 255));
    paint({ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrabHovered}, IM_COL32(68, 78, 100, 255));
    paint({ImGuiCol_Header, ImGuiCol_FrameBgActive}, IM_COL32(48, 80, 130, 255));
    paint({ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab, ImGuiCol_ScrollbarGrabActive}, ACCENT);
    paint({ImGuiCol_CheckMark}, PREFAB);
    paint({ImGuiCol_DragDropTarget}, SELECTED);
    paint({ImGuiCol_ScrollbarBg}, 0);
    paint({ImGuiCol_ModalWindowDimBg}, IM_COL32(0, 0, 0, 120));
}

ImFont *monospace() {
    return ImGui::GetIO().Fonts->Fonts[1];
}

void text(ImU32 color, const std::string &text) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopStyleColor();
}

void wrapped_text(ImU32 color, const std::string &text) {
    ImGui::PushTextWrapPos();
    ui::text(color, text);
    ImGui::PopTextWrapPos();
}

void tooltip(const char *text) {
    if (text && text[0] && !ImGui::IsAnyMouseDown() && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(480);
        ui::text(TEXT, text);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

void align_right(float width) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - width);
}

bool button(const char *label, float width) {
    const bool pressed = ImGui::Button(label, ImVec2(width, 0));
    mark(label);
    return pressed;
}

bool toggle(const char *label, bool &on, const char *tip, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(on ? ImGuiCol_Header : ImGuiCol_FrameBg));
    ImGui::PushStyleColor(ImGuiCol_Text, on ? color : DIM);
    const bool pressed = ImGui::Button(label);
    ImGui::PopStyleColor(2);
    on ^= pressed;
    mark(std::string(label, ImGui::FindRenderedTextEnd(label)), on ? "1" : "0");
    tooltip(tip);
    return pressed;
}

bool icon_button(const std::string &label, Icon icon, const char *tip, bool lit) {
    const float side = ImGui::GetFrameHeight();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushStyleColor(ImGuiCol_Button, lit ? ACCENT : 0);
    const bool pressed = ImGui::Button(("##" + label).c_str(), ImVec2(side, side));
    ImGui::PopStyleColor();
    const ImU32 color = icon == Icon::Revert ? PREFAB : icon == Icon::Cross && !ImGui::IsItemHovered() ? DIM : TEXT;
    draw_icon(icon, ImVec2(corner.x + side / 2, corner.y + side / 2), ImGui::GetColorU32(color));
    mark(label);
    tooltip(tip);
    return pressed;
}

bool checkbox(const std::string &label, bool &value) {
    const bool changed = ImGui::Checkbox(("##" + label).c_str(), &value);
    mark(label, value ? "1" : "0");
    return changed;
}

bool filter_box(std::string &filter, const char *hint, float spare) {
    ImGui::SetNextItemWidth(spare > 0 ? -spare : -FLT_MIN);
    const bool changed = ImGui::InputTextWithHint("##filter", hint, &filter, ImGuiInputTextFlags_AutoSelectAll);
    mark("filter", filter);
    return changed;
}

bool search_box(std::string &filter, const char *hint) {
    if (ImGui::IsWindowAppearing()) {
        filter.clear();
        ImGui::SetKeyboardFocusHere();
    }
    filter_box(filter, hint);
    return ImGui::IsItemDeactivated() &&
           (ImGui::IsKeyPressedMap(ImGuiKey_Enter) || ImGui::IsKeyPressedMap(ImGuiKey_KeyPadEnter));
}

// The label is drawn apart from the item, since a name may hold "##".
bool choice(const std::string &label, bool selected, const char *note) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float right = corner.x + ImGui::GetContentRegionAvail().x;
    const bool chosen = ImGui::Selectable(("##" + label).c_str(), selected, ImGuiSelectableFlags_AllowDoubleClick);
    mark(label);
    ImDrawList &list = *ImGui::GetWindowDrawList();
    list.AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), label.c_str());
    const float left = note ? right - ImGui::CalcTextSize(note).x : 0;
    if (note && left > corner.x + ImGui::CalcTextSize(label.c_str()).x + 8) {
        list.AddText(ImVec2(left, corner.y), DIM, note);
    }
    return chosen;
}

bool menu_item(const char *label, const char *shortcut, bool enabled, bool checked) {
    const bool chosen = ImGui::MenuItem(label, shortcut, checked, enabled);
    const char *id = strstr(label, "###");
    mark(id ? id + 3 : label, enabled ? "" : "disabled");
    return chosen;
}

bool begin_modal(const char *title) {
    if (!ImGui::IsPopupOpen(title)) {
        ImGui::OpenPopup(title);
    }
    GImGui->DimBgRatio = 1; // To fade in, it would need frames while nothing happens.
    return ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

ImGuiID active_widget() {
    return ImGui::GetActiveID();
}

void release_widget() {
    ImGui::ClearDragDrop();
    ImGui::ClearActiveID();
}

bool close_popup() {
    const ImVector<ImGuiPopupData> &open = GImGui->OpenPopupStack;
    if (open.empty() || !open.back().Window || (open.back().Window->Flags & ImGuiWindowFlags_Modal)) {
        return false;
    }
    ImGui::ClosePopupToLevel(open.Size - 1, true);
    return true;
}

} // namespace ui
