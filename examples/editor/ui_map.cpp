#include "ui_map.h"

#include <cmath>
#include <cstdio>

namespace ui {
namespace {

// Like Dear ImGui's own context, it is one for the program, so that widgets need not pass it around.
struct {
    const char *path = nullptr;
    const char *scope = "";
    std::string lines, written;
} map;

} // namespace

void start_map(const char *path) {
    map.path = path;
}

bool is_mapping() {
    return map.path;
}

Scope::Scope(const char *name) : outer(map.scope) {
    map.scope = name;
}

Scope::~Scope() {
    map.scope = outer;
}

void mark(const std::string &label, const std::string &value) {
    mark_area(label, ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), value);
}

void mark_area(const std::string &label, ImVec2 min, ImVec2 max, const std::string &value) {
    if (!map.path || !ImGui::IsRectVisible(min, max)) {
        return;
    }
    const ImVec2 clip_min = ImGui::GetWindowDrawList()->GetClipRectMin();
    const ImVec2 clip_max = ImGui::GetWindowDrawList()->GetClipRectMax();
    const int left = fmaxf(min.x, clip_min.x);
    const int top = fmaxf(min.y, clip_min.y);
    const int width = fminf(max.x, clip_max.x) - left;
    const int height = fminf(max.y, clip_max.y) - top;
    if (width > 1 && height > 1) {
        add_map_line({"item", map.scope + ("/" + label), std::to_string(left), std::to_string(top),
                      std::to_string(width), std::to_string(height), value});
    }
}

void add_map_line(std::initializer_list<std::string> fields) {
    for (const std::string &field : fields) {
        size_t at = map.lines.size();
        map.lines += field;
        while ((at = map.lines.find_first_of("\t\n", at)) != std::string::npos) {
            map.lines[at] = ' ';
        }
        map.lines += '\t';
    }
    map.lines.back() = '\n';
}

void clear_map() {
    map.lines.clear();
}

bool write_map() {
    if (!map.path || map.lines == map.written) {
        return true;
    }
    map.written = map.lines;
    const std::string draft = std::string(map.path) + ".new";
    FILE *file = fopen(draft.c_str(), "w");
    if (!file) {
        return false;
    }
    const bool printed = fprintf(file, "frame\t%d\n%s", ImGui::GetFrameCount(), map.lines.c_str()) > 0;
    return fclose(file) == 0 && printed && rename(draft.c_str(), map.path) == 0;
}

} // namespace ui
