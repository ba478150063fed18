// The world's systems by phase, with their times.
#include "editor.h"

namespace {

struct Entry {
    weft_system system;
    weft_system_info info;
    weft_system_stats stats;
    weft_module_info module;
};

std::vector<Entry> list_systems(const Editor &editor, weft_phase phase) {
    std::vector<Entry> entries;
    for (size_t i = 0; i < weft_system_count(editor.world); i++) {
        Entry entry{weft_system_at(editor.world, i), {}, {}, {}};
        weft_system_get_info(editor.world, entry.system, &entry.info);
        if (entry.info.phase.id == phase.id && !entry.info.gone && contains(entry.info.name, editor.system_filter)) {
            weft_system_get_stats(editor.world, entry.system, &entry.stats);
            if (entry.info.module.id) {
                weft_module_get_info(editor.world, entry.info.module, &entry.module);
            }
            entries.push_back(entry);
        }
    }
    return entries;
}

double seconds_of(const Entry &entry) {
    return entry.info.enabled && !entry.info.removed ? entry.stats.seconds : 0;
}

void draw_time(double seconds, ImU32 color) {
    const std::string text = seconds > 0 ? format("%.3f ms", seconds * 1000) : "";
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                         ImGui::CalcTextSize(text.c_str()).x);
    ui::text(color, text);
}

std::string describe(const Editor &editor, const Entry &entry) {
    std::string text = entry.info.name;
    if (entry.module.name) {
        text += format(", of the module %s", entry.module.name);
    }
    for (size_t i = 0; i < entry.info.term_count; i++) {
        const weft_term &term = entry.info.terms[i];
        const weft_component_desc *type = weft_component_describe(editor.world, term.component);
        const bool writes = term.access == WEFT_ACCESS_WRITE || term.access == WEFT_ACCESS_WRITE_MARKED;
        text += format("%s%s%s%s", i ? ", " : "\n",
                       term.match == WEFT_MATCH_NONE       ? "!"
                       : term.match == WEFT_MATCH_OPTIONAL ? "?"
                                                           : "",
                       writes ? "write " : "", type ? type->name : "");
    }
    if (const unsigned long long runs = entry.stats.runs) {
        text += format("\n%llu entities last time; %.3f ms on average in %llu runs",
                       static_cast<unsigned long long>(entry.stats.entities), entry.stats.total_seconds * 1000 / runs,
                       runs);
    }
    return text;
}

void draw_system(Editor &editor, const Entry &entry) {
    const std::string name = entry.info.name;
    SystemState state{entry.info.enabled, entry.info.removed};
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    ImGui::BeginDisabled(state.removed);
    if (ui::checkbox("enabled/" + name, state.enabled)) {
        editor.history.change_system((state.enabled ? "Enable " : "Disable ") + name, entry.system, state);
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    ui::text(state.enabled && !state.removed ? ui::TEXT : ui::DIM, name);
    if (ImGui::IsItemHovered()) {
        ui::tooltip(describe(editor, entry).c_str());
    }
    ImGui::TableNextColumn();
    state.removed ? ui::text(ui::WARNING, "removed") : draw_time(seconds_of(entry), ui::DIM);
    ImGui::TableNextColumn();
    if (state.removed ? ui::icon_button("add/" + name, ui::Icon::Plus, "Add it to the world")
                      : ui::icon_button("remove/" + name, ui::Icon::Cross, "Remove it from the world")) {
        state.removed = !state.removed;
        editor.history.change_system((state.removed ? "Remove " : "Add ") + name, entry.system, state);
    }
}

void draw_phase(Editor &editor, weft_phase phase) {
    const std::vector<Entry> entries = list_systems(editor, phase);
    if (entries.empty()) {
        return;
    }
    double seconds = 0;
    for (const Entry &entry : entries) {
        seconds += seconds_of(entry);
    }
    ImGui::TableNextRow();
    ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, ImGui::GetColorU32(ImGuiCol_TableHeaderBg));
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    const char *name = weft_phase_name(editor.world, phase);
    const bool open = ImGui::TreeNodeEx(name, ImGuiTreeNodeFlags_DefaultOpen | ImGuiTreeNodeFlags_NoTreePushOnOpen |
                                                  ImGuiTreeNodeFlags_SpanFullWidth);
    ui::mark(format("phase/%s", name));
    ImGui::TableNextColumn();
    draw_time(seconds, ui::TEXT);
    for (size_t i = 0; open && i < entries.size(); i++) {
        draw_system(editor, entries[i]);
    }
}

} // namespace

void draw_systems(Editor &editor) {
    ui::filter_box(editor.system_filter, "Filter");
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(4, 1));
    if (ImGui::BeginTable("systems", 3, ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX)) {
        ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch);
        ImGui::TableSetupColumn("time", ImGuiTableColumnFlags_WidthFixed, ImGui::CalcTextSize("00.000 ms").x);
        ImGui::TableSetupColumn("presence", ImGuiTableColumnFlags_WidthFixed, ImGui::GetFrameHeight());
        for (size_t i = 0; i < weft_phase_count(editor.world); i++) {
            draw_phase(editor, weft_phase_at(editor.world, i));
        }
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
}
