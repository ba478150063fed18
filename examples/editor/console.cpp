// The log of the world, the game and the compiler.
#include "editor.h"

#include <cstdio>

namespace {

const char *const LEVEL_NAMES[] = {"info", "warning", "error"};
const char *const LEVEL_LABELS[] = {"Log", "Warnings", "Errors"};
constexpr ImU32 LEVEL_COLORS[] = {ui::TEXT, ui::WARNING, ui::BAD};

void append(Console &console, Console::Line line) {
    console.received++;
    if (!console.ring.empty()) {
        Console::Line &last = console.ring[(console.oldest + console.ring.size() - 1) % console.ring.size()];
        if (last.level == line.level && last.text == line.text && last.place == line.place) {
            last.repeats++;
            return;
        }
    }
    fprintf(stderr, "%s%s%s: %s\n", line.place.c_str(), line.place.empty() ? "" : ": ", LEVEL_NAMES[line.level],
            line.text.c_str());
    if (console.ring.size() < Console::CAPACITY) {
        console.ring.push_back(std::move(line));
    } else {
        console.ring[console.oldest] = std::move(line);
        console.oldest = (console.oldest + 1) % Console::CAPACITY;
    }
}

void draw_controls(Console &console) {
    if (ui::button("Clear")) {
        console.ring.clear();
        console.oldest = 0;
    }
    size_t counts[3] = {};
    for (const Console::Line &line : console.ring) {
        counts[line.level]++;
    }
    for (int level = 0; level < 3; level++) {
        ImGui::SameLine();
        ImGui::PushID(level);
        const std::string label = counts[level] ? format("%s %zu###", LEVEL_LABELS[level], counts[level])
                                                : format("%s###", LEVEL_LABELS[level]);
        ui::toggle(label.c_str(), console.shows_level[level], "Show or hide these",
                   counts[level] ? LEVEL_COLORS[level] : ui::TEXT);
        ImGui::PopID();
    }
    ImGui::SameLine();
    ui::toggle("Source", console.shows_places, "Show the file and line of each message");
    ImGui::SameLine();
    ui::filter_box(console.filter, "Filter");
}

void draw_line(const Console &console, const Console::Line &line) {
    ImGui::BeginGroup();
    if (console.shows_places && !line.place.empty()) {
        ui::text(ui::DIM, line.place.substr(line.place.find_last_of('/') + 1));
        ImGui::SameLine();
    }
    ui::text(LEVEL_COLORS[line.level], line.text);
    if (line.repeats > 1) {
        ImGui::SameLine();
        ui::text(ui::PREFAB, format("\u00d7%u", line.repeats));
    }
    ImGui::EndGroup();
    if (ImGui::IsItemHovered()) {
        const std::string whole = line.place.empty() ? line.text : line.place + ": " + line.text;
        ui::tooltip((whole + "\n\nA right click copies it.").c_str());
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Right)) {
            ImGui::SetClipboardText(whole.c_str());
        }
    }
}

} // namespace

void Console::receive(weft_log_level level, const char *file, int line, const char *message, void *context) {
    std::string place = !file ? "" : line > 0 ? format("%s:%d", file, line) : file;
    // A line each, so that all rows have one height.
    do {
        const size_t length = strcspn(message, "\n");
        append(*static_cast<Console *>(context), {level, place, std::string(message, length), 1});
        place.clear();
        message += length + (message[length] == '\n');
    } while (*message);
}

void draw_console(Editor &editor) {
    Console &console = editor.console;
    draw_controls(console);
    std::vector<const Console::Line *> passing;
    for (size_t i = 0; i < console.ring.size(); i++) {
        const Console::Line &line = console.at(i);
        if (console.shows_level[line.level] &&
            (contains(line.text.c_str(), console.filter) || contains(line.place.c_str(), console.filter))) {
            passing.push_back(&line);
        }
    }

    ImGui::PushFont(ui::monospace());
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(8, 3));
    if (ImGui::BeginChild("lines", ImVec2(), false, ImGuiWindowFlags_HorizontalScrollbar)) {
        ui::mark_area("lines", ImGui::GetWindowPos(), ImGui::GetIO().DisplaySize, std::to_string(passing.size()));
        const bool follows = ImGui::GetScrollY() >= ImGui::GetScrollMaxY() - ImGui::GetTextLineHeight();
        ImGuiListClipper clipper;
        clipper.Begin(passing.size(), ImGui::GetTextLineHeightWithSpacing());
        while (clipper.Step()) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
                draw_line(console, *passing[i]);
            }
        }
        if (follows) {
            ImGui::SetScrollY(passing.size() * ImGui::GetTextLineHeightWithSpacing());
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
    ImGui::PopFont();
}

void map_console(const Console &console) {
    constexpr size_t MOST = 200;
    for (size_t i = console.ring.size() > MOST ? console.ring.size() - MOST : 0; i < console.ring.size(); i++) {
        const Console::Line &line = console.at(i);
        ui::add_map_line({"log", LEVEL_NAMES[line.level], line.place, line.text});
    }
}
