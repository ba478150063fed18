// Lists that pop up to choose an entity or a file.
#include "editor.h"

namespace {

bool begin_list(const char *popup) {
    ImGui::SetNextWindowSize(ImVec2(280, 300));
    return ImGui::BeginPopup(popup);
}

bool end_list(bool picked) {
    ImGui::EndChild();
    if (picked) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
    return picked;
}

Entities find_entities(const Editor &editor, const std::string &search) {
    Entities found;
    for (const weft_entity root : editor.tree.roots()) {
        WEFT_EACH_IN_TREE (editor.world, root, node) {
            if (search.empty() || contains(label_of(editor.world, node).c_str(), search)) {
                found.push_back(node);
            }
        }
    }
    return found;
}

// "looks.mtl#hull", for each material of the library.
void add_materials(const Editor &editor, const std::string &library, std::vector<std::string> &paths) {
    const char *name;
    for (size_t i = 0; (name = renderer_material_name(editor.info.drawing, library.c_str(), i)); i++) {
        paths.push_back(format("%s#%s", library.c_str(), name));
    }
}

std::vector<std::string> list_paths(Editor &editor, const std::string &kind) {
    std::vector<std::string> paths;
    if (kind == "mesh") {
        paths = {"builtin:cube", "builtin:sphere", "builtin:cylinder", "builtin:quad"};
    }
    for (const Files::File &file : project_files(editor)) {
        if (file_fits(file, kind)) {
            file.kind == FileKind::Material ? add_materials(editor, file.path, paths) : paths.push_back(file.path);
        }
    }
    return paths;
}

} // namespace

bool file_fits(const Files::File &file, const std::string &kind) {
    if (kind == "mesh" || kind == "image") {
        return file.kind == (kind == "mesh" ? FileKind::Model : FileKind::Image);
    }
    return kind == "material" ? file.kind == FileKind::Material || file.kind == FileKind::Image
                              : file.kind != FileKind::Scene;
}

bool pick_entity(Editor &editor, const char *popup, weft_entity &chosen, bool allows_none) {
    if (!begin_list(popup)) {
        return false;
    }
    const ui::Scope scope("Pick");
    Inspector &self = editor.inspector;
    const std::string old_search = self.search;
    bool picked = ui::search_box(self.search, "Search");
    if (ImGui::IsWindowAppearing() || self.search != old_search) {
        self.candidates = find_entities(editor, self.search);
    }
    picked = picked && !self.candidates.empty();
    chosen = picked ? self.candidates[0] : WEFT_NULL_ENTITY;

    ImGui::BeginChild("entities");
    picked |= allows_none && ui::choice("None");
    ImGuiListClipper clipper;
    clipper.Begin(self.candidates.size(), ImGui::GetTextLineHeightWithSpacing());
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            const weft_entity entity = self.candidates[i];
            ImGui::PushID(i);
            if (ui::choice(label_of(editor.world, entity), false,
                           is_prefab(editor.world, entity) ? "prefab" : nullptr)) {
                chosen = entity;
                picked = true;
            }
            ImGui::PopID();
        }
    }
    return end_list(picked);
}

bool pick_file(Editor &editor, const char *popup, const char *kind, std::string &path) {
    if (!begin_list(popup)) {
        return false;
    }
    const ui::Scope scope("Pick");
    std::string &search = editor.inspector.search;
    const bool entered = ui::search_box(search, "Search, or type a path") && !search.empty();
    if (ImGui::IsWindowAppearing()) {
        editor.inspector.paths = list_paths(editor, kind);
    }
    ImGui::BeginChild("files");
    bool picked = ui::choice("None", path.empty());
    std::string chosen;
    for (const std::string &each : editor.inspector.paths) {
        if (contains(each.c_str(), search) &&
            (ui::choice(each, each == path) || (entered && (!picked || each == search)))) {
            chosen = each;
            picked = true;
        }
    }
    if (picked || entered) {
        path = picked ? chosen : search;
    }
    return end_list(picked || entered);
}
