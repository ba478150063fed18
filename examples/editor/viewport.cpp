// The picture of the scene, and the camera that looks at it. gizmo.cpp has the left button.
#include "editor.h"

#include "render/linear.h"

namespace {

constexpr float LEAST_REACH = 20; // So that one can back away from a small scene.

// The ground is one translucent disc that fades outwards, with a square of the grid as its texture. The device knows
// both by address, so they never move.
struct Ground {
    static constexpr int TEXELS = 64, CORNERS = 12, RADIUS = 30;

    render_color pixels[TEXELS * TEXELS];
    render_vertex vertices[CORNERS + 1];
    uint32_t indices[3 * CORNERS];
    render_image image{{TEXELS, TEXELS}, pixels};
    render_mesh mesh{vertices, indices, CORNERS + 1, 3 * CORNERS, {{-RADIUS, 0, -RADIUS}, {RADIUS, 0, RADIUS}}};
    render_material material{{1, 1, 1, 1}, {}, 0, &image, nullptr, RENDER_ALPHA, true, true};

    Ground() {
        for (int i = 0; i < TEXELS * TEXELS; i++) {
            const bool on_line = (i + 1) % TEXELS < 2 || (i / TEXELS + 1) % TEXELS < 2;
            pixels[i] = {255, 255, 255, static_cast<uint8_t>(on_line ? 255 : 0)};
        }
        vertices[CORNERS] = {{}, {0, 1, 0}, {}, {255, 255, 255, 255}};
        for (uint32_t i = 0; i < CORNERS; i++) {
            const float x = RADIUS * cosf(2 * GLM_PIf * i / CORNERS);
            const float z = RADIUS * sinf(2 * GLM_PIf * i / CORNERS);
            vertices[i] = {{x, 0, z}, {0, 1, 0}, {x, z}, {255, 255, 255, 0}};
            indices[3 * i] = CORNERS;
            indices[3 * i + 1] = (i + 1) % CORNERS;
            indices[3 * i + 2] = i;
        }
    }
};

void draw_grid(const Editor &editor) {
    static const Ground ground;
    const orbit &camera = editor.viewport.camera;
    const float spacing = powf(10, floorf(log10f(camera.distance / 4)));
    render_instance instance{{}, {1, 1, 1, 0.22F}, {0, 0, 1, 1}};
    vec3 centre;
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = roundf(camera.target[axis] / spacing) * spacing;
    }
    // Just clear of a floor, and in 2D just behind the sprites.
    centre[camera.parallel ? 2 : 1] = camera.distance * (camera.parallel ? -0.001F : 0.001F);
    glm_translate_make(MAT(instance.matrix), centre);
    glm_rotate_x(MAT(instance.matrix), camera.parallel ? GLM_PI_2f : 0, MAT(instance.matrix));
    glm_scale_uni(MAT(instance.matrix), spacing);
    const render_batch batch{&ground.mesh, &ground.material, &instance, 1};
    render_draw(editor.device, &batch);
}

// An entity with no looks counts as a small box.
bool measure(const Editor &editor, const Entities &roots, bool looks_only, render_box &all) {
    vec3 total[2];
    glm_aabb_invalidate(total);
    for (const weft_entity root : roots) {
        render_box box;
        if (!renderer_bounds(editor.info.drawing, root, &box)) {
            if (looks_only || !WEFT_HAS(editor.world, root, Transform)) {
                continue;
            }
            mat4 matrix;
            world_matrix(editor.world, root, matrix[0]);
            glm_vec3_subs(matrix[3], 1, box.min);
            glm_vec3_adds(matrix[3], 1, box.max);
        }
        glm_vec3_minv(total[0], box.min, total[0]);
        glm_vec3_maxv(total[1], box.max, total[1]);
    }
    glm_vec3_copy(total[0], all.min);
    glm_vec3_copy(total[1], all.max);
    return glm_aabb_isvalid(total) && std::isfinite(glm_aabb_size(total));
}

orbit around_scene(const Editor &editor) {
    Entities roots;
    for (const weft_entity root : editor.tree.roots()) {
        if (!is_prefab(editor.world, root)) {
            roots.push_back(root);
        }
    }
    render_box box;
    return orbit_around(measure(editor, roots, true, box) ? box : render_box{{-2, -2, -2}, {2, 2, 2}});
}

// It starts where the game's camera is, if there is one, and circles the point of that one's view which is nearest to
// the middle of the scene.
void place_camera(Editor &editor) {
    orbit &camera = editor.viewport.camera;
    transform_update(editor.world);
    camera = around_scene(editor);
    WEFT_EACH_CONST (editor.world, editor.viewport.markers, it) {
        if (const Camera *own = WEFT_GET(editor.world, it.entity, Camera)) {
            mat4 eye;
            vec3 to_middle;
            world_matrix(editor.world, it.entity, eye[0]);
            glm_vec3_normalize(eye[2]);
            glm_vec3_sub(camera.target, eye[3], to_middle);
            camera.distance = fmaxf(-glm_vec3_dot(to_middle, eye[2]), 2);
            camera.yaw = atan2f(eye[2][0], eye[2][2]);
            camera.pitch = asinf(glm_clamp(eye[2][1], -0.999F, 0.999F));
            camera.parallel = own->height > 0 && eye[2][2] > 0.999F;
            glm_vec3_copy(eye[3], camera.target);
            glm_vec3_muladds(eye[2], -camera.distance, camera.target);
            break;
        }
    }
    camera.reach = fmaxf(fmaxf(camera.reach, camera.distance), LEAST_REACH);
    editor.viewport.camera_is_placed = true;
}

void steer(Viewport &self, render_event event) {
    orbit_steer(&self.camera, &event, {static_cast<int>(self.size.x), static_cast<int>(self.size.y)});
    self.stale = true;
}

// On the viewport's widget. A left drag that began on nothing turns the camera too, for those with one button.
void handle_camera(Viewport &self) {
    const ImGuiIO &io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        steer(self, {RENDER_EVENT_WHEEL, 0, RENDER_BUTTON_LEFT, 0, 0, 0, io.MouseWheel});
    }
    const bool left = ImGui::IsMouseDragging(ImGuiMouseButton_Left) && self.drag.entities.empty();
    const bool turns = left || io.MouseDown[ImGuiMouseButton_Right];
    if (ImGui::IsItemActive() && (turns || io.MouseDown[ImGuiMouseButton_Middle]) &&
        (io.MouseDelta.x != 0 || io.MouseDelta.y != 0)) {
        const render_button button = turns && !io.KeyShift ? RENDER_BUTTON_LEFT : RENDER_BUTTON_MIDDLE;
        steer(self, {RENDER_EVENT_DRAG, 0, button, 0, 0, io.MouseDelta.x, io.MouseDelta.y});
    }
}

void accept_drops(Editor &editor) {
    float point[3];
    if (size_t index; ui::accept_drop(FILE_PAYLOAD, index)) {
        point_under_pointer(editor, point);
        add_file(editor, editor.files.all[index], {{}, point});
    }
    if (weft_entity entity; ui::accept_drop(ENTITY_PAYLOAD, entity) && is_prefab(editor.world, entity)) {
        point_under_pointer(editor, point);
        add_instance(editor, entity, {{}, point});
    }
}

void draw_controls(Editor &editor) {
    Viewport &self = editor.viewport;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 end(corner.x + ImGui::GetWindowWidth(), corner.y + ImGui::GetFrameHeight() + 8);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, end, ImGui::GetColorU32(ImGuiCol_WindowBg));
    ImGui::SetCursorScreenPos(ImVec2(corner.x + 6, corner.y + 4));
    if (ui::button("Add")) {
        ImGui::OpenPopup("add");
    }
    if (ImGui::BeginPopup("add")) {
        const ui::Scope scope("Popup");
        draw_create_items(editor, WEFT_NULL_ENTITY);
        ImGui::EndPopup();
    }
    ImGui::SameLine();
    if (ui::button("Frame")) {
        frame_selection(editor);
    }
    ui::tooltip("Bring the selection into view, or else the scene (F)");
    ImGui::SameLine(0, 18);
    self.stale |= ui::toggle("Grid", self.shows_grid, "Show the ground plane");
    ImGui::SameLine();
    if (ui::toggle("2D", self.camera.parallel, "Look along -Z, with no perspective")) {
        self.camera.yaw = self.camera.parallel ? 0 : 0.6F;
        self.camera.pitch = self.camera.parallel ? 0 : 0.45F;
        self.uses_game_camera = false;
        self.stale = true;
    }
    ImGui::SameLine();
    self.stale |= ui::toggle("Game Camera", self.uses_game_camera, "Look through the scene's own camera");
    const char *help = "Right drag turns, middle drag pans, the wheel zooms";
    if (const float width = ImGui::CalcTextSize(help).x + 8; ImGui::GetItemRectMax().x + 20 + width < end.x) {
        ui::align_right(width);
        ui::text(ui::DIM, help);
    }
    ImGui::SetCursorScreenPos(ImVec2(corner.x, end.y));
}

} // namespace

void frame_selection(Editor &editor) {
    Viewport &self = editor.viewport;
    render_box box;
    const orbit framed =
        measure(editor, editor.tree.topmost(editor.selection), false, box) ? orbit_around(box) : around_scene(editor);
    glm_vec3_copy(VEC(framed.target), self.camera.target);
    self.camera.distance = framed.distance * (editor.current.id ? 1.6F : 1);
    self.camera.reach = fmaxf(self.camera.reach, framed.reach);
    self.uses_game_camera = false;
    self.stale = true;
}

void draw_viewport(Editor &editor) {
    Viewport &self = editor.viewport;
    draw_controls(editor);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(fmaxf(ImGui::GetContentRegionAvail().x, 1), fmaxf(ImGui::GetContentRegionAvail().y, 1));
    const float bottom = ImGui::GetIO().DisplaySize.y - corner.y - size.y;
    self.stale |= size.x != self.size.x || size.y != self.size.y;
    self.corner = corner;
    self.size = size;
    render_set_area(editor.device, corner.x, bottom, {static_cast<int>(size.x), static_cast<int>(size.y)});

    ImGui::InvisibleButton("view", size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    ui::mark("view");
    ImGui::PushClipRect(corner, ImGui::GetItemRectMax(), true);
    use_gizmo(editor);
    ImGui::PopClipRect();
    if (!self.uses_game_camera) {
        handle_camera(self);
    }
    accept_drops(editor);
}

void draw_scene(Editor &editor, float seconds) {
    Viewport &self = editor.viewport;
    if (!self.camera_is_placed) {
        place_camera(editor);
    }
    self.uses_game_camera ? renderer_look(editor.info.drawing, nullptr, nullptr)
                          : orbit_apply(&self.camera, editor.info.drawing);
    project_frame(editor.game, seconds);
    if (self.shows_grid && !self.uses_game_camera) {
        draw_grid(editor);
    }
    self.stale = false;
}
