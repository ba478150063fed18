// The project's models, images and scenes.
#include "editor.h"

#include <cstdio>
#include <dirent.h>
#include <strings.h>
#include <sys/stat.h>

namespace {

constexpr int DEEPEST = 6; // Which also ends a loop of links.
constexpr double SCAN_INTERVAL = 2;

bool has_extension(const std::string &path, std::initializer_list<const char *> extensions) {
    const char *dot = strrchr(path.c_str(), '.');
    for (const char *extension : extensions) {
        if (dot && strcasecmp(dot + 1, extension) == 0) {
            return true;
        }
    }
    return false;
}

// `below` is empty or ends in a slash.
void list_folder(const std::string &root, const std::string &below, int depth, std::vector<std::string> &paths) {
    dirent **entries = nullptr;
    const int count = scandir((root + "/" + below).c_str(), &entries, nullptr, alphasort);
    for (int i = 0; i < count; i++) {
        const std::string path = below + entries[i]->d_name;
        struct stat status;
        if (entries[i]->d_name[0] != '.' && stat(format("%s/%s", root.c_str(), path.c_str()).c_str(), &status) == 0) {
            if (S_ISREG(status.st_mode)) {
                paths.push_back(path);
            } else if (S_ISDIR(status.st_mode) && depth < DEEPEST && path != "build") {
                list_folder(root, path + "/", depth + 1, paths);
            }
        }
        free(entries[i]);
    }
    free(entries);
}

std::vector<Files::File> scan(const project_info &info) {
    std::vector<Files::File> files;
    std::vector<std::string> paths;
    const std::string assets = from_project(info, std::string(info.assets) + "/");
    list_folder(info.folder, "", 0, paths);
    for (const std::string &path : paths) {
        const bool is_asset = !assets.empty() && path.compare(0, assets.size(), assets) == 0;
        if (has_extension(path, {"json"}) && !is_asset && path != PROJECT_FILE && path != "compile_commands.json") {
            files.push_back({path, FileKind::Scene});
        }
    }
    paths.clear();
    list_folder(info.assets, "", 0, paths);
    for (const std::string &path : paths) {
        if (has_extension(path, {"obj", "fbx", "gltf", "glb", "dae", "ply", "stl", "3ds"})) {
            files.push_back({path, FileKind::Model});
        } else if (has_extension(path, {"png", "jpg", "jpeg", "dds"})) {
            files.push_back({path, FileKind::Image});
        } else if (has_extension(path, {"mtl"})) {
            files.push_back({path, FileKind::Material});
        }
    }
    return files;
}

void draw_file(Editor &editor, size_t index) {
    static const char *const kinds[] = {"model", "image", "materials", "scene"};
    const Files::File file = editor.files.all[index];
    if (ui::choice(file.path, false, kinds[static_cast<int>(file.kind)]) &&
        ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        file.kind == FileKind::Scene ? request(editor, Command::Open, file.path) : add_file(editor, file, {});
    }
    if (file.kind == FileKind::Scene) {
        ui::tooltip("A double click opens it");
    } else if (ImGui::BeginDragDropSource()) {
        ImGui::SetDragDropPayload(FILE_PAYLOAD, &index, sizeof index);
        ui::text(ui::TEXT, file.path);
        ImGui::EndDragDropSource();
    } else {
        ui::tooltip(file.kind == FileKind::Material ? "Drag it onto a field"
                                                    : "Drag it into the viewport or onto a field");
    }
}

} // namespace

std::string from_project(const project_info &info, const std::string &path) {
    const std::string folder = std::string(info.folder) + "/";
    return path.compare(0, folder.size(), folder) == 0 ? path.substr(folder.size()) : path;
}

const std::vector<Files::File> &project_files(Editor &editor) {
    Files &files = editor.files;
    // Not while the user aims at one, or drags it by its index.
    if (ImGui::GetTime() >= files.scan_time && !ui::active_widget() && !ImGui::GetDragDropPayload()) {
        files.all = scan(editor.info);
        files.scan_time = ImGui::GetTime() + SCAN_INTERVAL;
    }
    return files.all;
}

void draw_files(Editor &editor) {
    ui::filter_box(editor.files.filter, "Filter");
    if (ImGui::BeginChild("files")) {
        const size_t count = project_files(editor).size();
        for (size_t i = 0; i < count; i++) {
            if (contains(editor.files.all[i].path.c_str(), editor.files.filter)) {
                draw_file(editor, i);
            }
        }
    }
    ImGui::EndChild();
}
