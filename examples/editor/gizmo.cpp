// What is drawn over the scene, and selecting and moving in it.
#include "editor.h"

#define CGLM_ALL_UNALIGNED
#define CGLM_USE_ANONYMOUS_STRUCT 1
#include <cglm/struct.h>

namespace {

constexpr float ARROW_PIXELS = 84, GRIP_PIXELS = 8, MARKER_PIXELS = 10;
constexpr float SNAP = 0.5F;
constexpr int MOST_OUTLINES = 256;
constexpr int CENTRE = 3; // The handle where the three arrows meet.

vec3s vector_of(const float *floats) {
    return {{floats[0], floats[1], floats[2]}};
}

vec3s axis_of(int axis) {
    vec3s direction{};
    direction.raw[axis] = 1;
    return direction;
}

mat4s matrix_of(const weft_world *world, weft_entity entity) {
    mat4s matrix;
    world_matrix(world, entity, matrix.raw[0]);
    return matrix;
}

vec3s position_of(const weft_world *world, weft_entity entity) {
    return glms_vec3(matrix_of(world, entity).col[3]);
}

float distance_to_segment(ImVec2 point, ImVec2 from, ImVec2 to) {
    const ImVec2 along(to.x - from.x, to.y - from.y);
    const ImVec2 off(point.x - from.x, point.y - from.y);
    const float share =
        glm_clamp_zo((off.x * along.x + off.y * along.y) / fmaxf(along.x * along.x + along.y * along.y, 1));
    return hypotf(off.x - share * along.x, off.y - share * along.y);
}

// Between the world and the screen, as the scene was last drawn.
class Lens {
  public:
    explicit Lens(const Editor &editor) : viewport(editor.viewport), drawing(editor.info.drawing) {
        const render_view *view = renderer_view(drawing);
        mat4s projection;
        memcpy(&projection, view->projection, sizeof projection);
        memcpy(&clip, view->view, sizeof clip);
        backwards = {{clip.m02, clip.m12, clip.m22}};
        clip = glms_mat4_mul(projection, clip);
        focal_pixels = projection.m11 * viewport.size.y / 2;
    }

    // False if it is behind the eye.
    bool project(vec3s point, ImVec2 &pixel) const {
        const vec4s clipped = to_clip(point);
        pixel = to_pixel(clipped);
        return clipped.w > NEAREST;
    }

    float pixel_size_at(vec3s point) const {
        return to_clip(point).w / focal_pixels;
    }

    void line(vec3s from, vec3s to, ImU32 color) const {
        vec4s ends[] = {to_clip(from), to_clip(to)};
        if (!(ends[0].w > NEAREST || ends[1].w > NEAREST)) {
            return;
        }
        for (int i = 0; i < 2; i++) {
            if (ends[i].w < NEAREST) {
                ends[i] = glms_vec4_lerp(ends[i], ends[1 - i], (NEAREST - ends[i].w) / (ends[1 - i].w - ends[i].w));
            }
        }
        ImGui::GetWindowDrawList()->AddLine(to_pixel(ends[0]), to_pixel(ends[1]), color, 1.4F);
    }

    void box(const render_box &box, mat4s matrix, ImU32 color) const {
        const auto corner = [&](int bits) {
            const vec3s local{{(bits & 1 ? box.max : box.min)[0], (bits & 2 ? box.max : box.min)[1],
                               (bits & 4 ? box.max : box.min)[2]}};
            return glms_mat4_mulv3(matrix, local, 1);
        };
        for (int bits = 0; bits < 8; bits++) {
            for (int bit = 1; bit < 8; bit *= 2) {
                if (!(bits & bit)) {
                    line(corner(bits), corner(bits | bit), color);
                }
            }
        }
    }

    render_ray pointer_ray() const {
        const ImVec2 pointer = ImGui::GetMousePos();
        return renderer_ray(drawing, pointer.x - viewport.corner.x, pointer.y - viewport.corner.y);
    }

    // False if the pointer is beyond the plane's horizon.
    bool pointer_on_plane(vec3s origin, vec3s normal, vec3s &point) const {
        const render_ray ray = pointer_ray();
        const float slope = glms_vec3_dot(vector_of(ray.direction), normal);
        const float distance = glms_vec3_dot(glms_vec3_sub(origin, vector_of(ray.origin)), normal) / slope;
        point = glms_vec3_muladds(vector_of(ray.direction), distance, vector_of(ray.origin));
        return fabsf(slope) > 0.02F && distance > 0;
    }

    // The ground; or where that is seen edge on, as in 2D, the plane of the picture.
    vec3s free_plane() const {
        return fabsf(backwards.y) > 0.2F ? axis_of(1) : backwards;
    }

    // The plane that holds the axis and faces the eye most squarely.
    vec3s plane_of_axis(int axis) const {
        vec3s normal = backwards;
        normal.raw[axis] = 0;
        return glms_vec3_normalize(normal);
    }

  private:
    static constexpr float NEAREST = 0.05F;

    vec4s to_clip(vec3s point) const {
        return glms_mat4_mulv(clip, glms_vec4(point, 1));
    }

    ImVec2 to_pixel(vec4s point) const {
        return {viewport.corner.x + (1 + point.x / point.w) * viewport.size.x / 2,
                viewport.corner.y + (1 - point.y / point.w) * viewport.size.y / 2};
    }

    const Viewport &viewport;
    const renderer *drawing;
    mat4s clip;
    vec3s backwards;
    float focal_pixels;
};

// Drawing

void outline_selection(const Editor &editor, const Lens &lens) {
    int budget = MOST_OUTLINES;
    for (const weft_entity root : editor.selection.all()) {
        WEFT_EACH_IN_TREE (editor.world, root, node) {
            if (budget-- == 0) {
                return;
            }
            render_box box;
            mat4s matrix;
            if (!is_prefab(editor.world, node) && renderer_own_bounds(editor.info.drawing, node, &box, matrix.raw[0])) {
                lens.box(box, matrix, ui::SELECTED);
            }
        }
    }
}

// Cameras and lights have no looks. Returns the one under the pointer.
weft_entity draw_markers(const Editor &editor, const Lens &lens) {
    ImDrawList &list = *ImGui::GetWindowDrawList();
    weft_entity hovered{};
    int budget = MOST_OUTLINES;
    WEFT_EACH_CONST (editor.world, editor.viewport.markers, it) {
        ImVec2 at;
        if (budget-- == 0) {
            break;
        }
        if (!lens.project(position_of(editor.world, it.entity), at)) {
            continue;
        }
        const ImU32 color = editor.selection.has(it.entity) ? ui::SELECTED : ui::TEXT;
        const auto near = [&](float x, float y) { return ImVec2(at.x + x, at.y + y); };
        list.AddCircleFilled(at, MARKER_PIXELS + 3, IM_COL32(0, 0, 0, 110));
        if (WEFT_HAS(editor.world, it.entity, Camera)) {
            list.AddRectFilled(near(-8, -5), near(3, 5), color, 2);
            list.AddTriangleFilled(near(2, 0), near(8, -4), near(8, 4), color);
        } else {
            list.AddCircleFilled(at, 4, color);
            for (int ray = 0; ray < 8; ray++) {
                const ImVec2 way(cosf(ray * GLM_PI_4f), sinf(ray * GLM_PI_4f));
                list.AddLine(near(6 * way.x - 0.5F, 6 * way.y - 0.5F), near(9 * way.x - 0.5F, 9 * way.y - 0.5F), color,
                             1.4F);
            }
        }
        hovered = distance_to_segment(ImGui::GetMousePos(), at, at) <= MARKER_PIXELS ? it.entity : hovered;
    }
    return hovered;
}

// Returns the axis of the arrow under the pointer, or CENTRE, or -1.
int draw_arrows(const Editor &editor, const Lens &lens, bool hovering) {
    const vec3s origin = position_of(editor.world, editor.current);
    ImVec2 from;
    if (!WEFT_HAS(editor.world, editor.current, Transform) || is_prefab(editor.world, editor.current) ||
        !lens.project(origin, from)) {
        return -1;
    }
    ImDrawList &list = *ImGui::GetWindowDrawList();
    const Viewport::Drag &drag = editor.viewport.drag;
    const bool at_centre = distance_to_segment(ImGui::GetMousePos(), from, from) < GRIP_PIXELS;
    int hovered = -1;
    for (int axis = 0; axis < 3; axis++) {
        ImVec2 to;
        const bool in_front =
            lens.project(glms_vec3_muladds(axis_of(axis), ARROW_PIXELS * lens.pixel_size_at(origin), origin), to);
        const float length = hypotf(to.x - from.x, to.y - from.y);
        if (!in_front || !(length > 2 * GRIP_PIXELS)) {
            continue;
        }
        if (hovering && !at_centre && hovered < 0 &&
            distance_to_segment(ImGui::GetMousePos(), from, to) < GRIP_PIXELS) {
            hovered = axis;
        }
        const ImU32 color = axis == (drag.entities.empty() ? hovered : drag.axis) ? IM_COL32_WHITE : ui::AXES[axis];
        const ImVec2 way((to.x - from.x) / length, (to.y - from.y) / length);
        const auto back = [&](float along, float across) {
            return ImVec2(to.x - along * way.x - across * way.y, to.y - along * way.y + across * way.x);
        };
        list.AddLine(from, back(10, 0), color, 2.5F);
        list.AddTriangleFilled(back(-3, 0), back(12, 5.5F), back(12, -5.5F), color);
        ui::mark_area(format("arrow/%c", "xyz"[axis]), ImVec2(to.x - 4, to.y - 4), ImVec2(to.x + 4, to.y + 4));
    }
    hovered = hovering && at_centre ? CENTRE : hovered;
    list.AddCircleFilled(from, hovered == CENTRE ? 6 : 4, IM_COL32_WHITE);
    ui::mark_area("origin", ImVec2(from.x - 4, from.y - 4), ImVec2(from.x + 4, from.y + 4));
    return hovered;
}

// Selecting and moving

// The entity itself or an ancestor, or null.
weft_entity selected_above(const Editor &editor, weft_entity entity) {
    while (entity.id && !editor.selection.has(entity)) {
        entity = weft_get_parent(editor.world, entity);
    }
    return entity;
}

// A model is many entities, and the first click means all of it.
weft_entity whole_of(const weft_world *world, weft_entity part) {
    const weft_entity root = weft_get_instance_root(world, part);
    return weft_has_ancestor(world, part, root) ? root : part;
}

void begin_drag(Editor &editor, const Lens &lens, int axis, vec3s grip) {
    Viewport::Drag &drag = editor.viewport.drag;
    const vec3s normal = axis < 0 ? lens.free_plane() : lens.plane_of_axis(axis);
    vec3s start;
    if (!lens.pointer_on_plane(grip, normal, start)) {
        return;
    }
    drag.axis = axis;
    memcpy(drag.normal, &normal, sizeof drag.normal);
    memcpy(drag.start, &start, sizeof drag.start);
    for (const weft_entity entity : editor.tree.topmost(editor.selection)) {
        if (const Transform *transform = WEFT_GET(editor.world, entity, Transform);
            transform && !is_prefab(editor.world, entity)) {
            drag.entities.push_back(entity);
            drag.before.push_back(*transform);
        }
    }
}

// Rounded, or the sum of two short numbers would fill the scene's file with digits.
vec3s shifted(const float position[3], vec3s shift) {
    vec3s sum = vector_of(position);
    for (int axis = 0; axis < 3; axis++) {
        if (shift.raw[axis] != 0) {
            sum.raw[axis] = round((static_cast<double>(position[axis]) + shift.raw[axis]) * 1e5) / 1e5;
        }
    }
    return sum;
}

void continue_drag(Editor &editor, const Lens &lens) {
    const Viewport::Drag &drag = editor.viewport.drag;
    vec3s point;
    if (drag.entities.empty() || !lens.pointer_on_plane(vector_of(drag.start), vector_of(drag.normal), point)) {
        return;
    }
    vec3s shift = glms_vec3_sub(point, vector_of(drag.start));
    const double steps = ImGui::GetIO().KeyCtrl ? 1 / SNAP : pow(10, ceil(-log10(lens.pixel_size_at(point))));
    for (int axis = 0; axis < 3; axis++) {
        shift.raw[axis] = drag.axis < 0 || drag.axis == axis ? round(shift.raw[axis] * steps) / steps : 0;
    }
    for (size_t i = 0; i < drag.entities.size(); i++) {
        const weft_entity entity = drag.entities[i];
        const Transform *old = WEFT_GET(editor.world, entity, Transform);
        const mat4s to_parent = glms_mat4_inv(matrix_of(editor.world, weft_get_parent(editor.world, entity)));
        const vec3s position = shifted(drag.before[i].position, glms_mat4_mulv3(to_parent, shift, 0));
        if (old && glms_vec3_isvalid(position) && !glms_vec3_eqv(position, vector_of(old->position))) {
            Transform moved = *old;
            memcpy(moved.position, &position, sizeof moved.position);
            editor.history.record("Move");
            WEFT_SET_FROM(editor.world, entity, Transform, &moved);
        }
    }
}

void press(Editor &editor, const Lens &lens, weft_entity marker, bool on_centre) {
    Viewport &self = editor.viewport;
    const render_ray ray = lens.pointer_ray();
    float distance = 0;
    const weft_entity part = marker.id ? marker : renderer_pick(editor.info.drawing, ray, &distance);
    const weft_entity whole = whole_of(editor.world, part);
    if (ImGui::GetIO().KeyShift) {
        if (part.id) {
            toggle_selected(editor, whole);
        }
        return;
    }
    // What is selected already may be about to be dragged, so it changes only if the button comes up without that.
    if (on_centre || !part.id || selected_above(editor, part).id) {
        self.clicked = part;
        self.click_selects = true;
    } else {
        select(editor, {whole});
    }
    if (on_centre) {
        begin_drag(editor, lens, -1, position_of(editor.world, editor.current));
    } else if (part.id) {
        begin_drag(editor, lens, -1,
                   marker.id ? position_of(editor.world, marker)
                             : glms_vec3_muladds(vector_of(ray.direction), distance, vector_of(ray.origin)));
    }
}

} // namespace

void use_gizmo(Editor &editor) {
    Viewport &self = editor.viewport;
    const Lens lens(editor);
    outline_selection(editor, lens);
    const weft_entity marker = self.uses_game_camera ? WEFT_NULL_ENTITY : draw_markers(editor, lens);
    const int axis = draw_arrows(editor, lens, ImGui::IsItemHovered());

    if (ImGui::IsItemClicked(ImGuiMouseButton_Left)) {
        self.drag = {};
        self.click_selects = false;
        if (axis >= 0 && axis != CENTRE) {
            begin_drag(editor, lens, axis, position_of(editor.world, editor.current));
        } else {
            press(editor, lens, marker, axis == CENTRE);
        }
    } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3)) {
        self.click_selects = false;
        continue_drag(editor, lens);
    } else if (!ImGui::IsItemActive()) {
        if (self.click_selects) {
            select(editor, weft_alive(editor.world, self.clicked) ? Entities{self.clicked} : Entities{});
        }
        self.drag = {};
        self.click_selects = false;
    }
}

void point_under_pointer(const Editor &editor, float point[3]) {
    const Lens lens(editor);
    const render_ray ray = lens.pointer_ray();
    const vec3s middle = vector_of(editor.viewport.camera.target);
    const vec3s normal = lens.free_plane();
    const bool on_ground = normal.y == 1 || editor.viewport.camera.parallel;
    float distance;
    vec3s found;
    if (!editor.viewport.camera.parallel && renderer_pick(editor.info.drawing, ray, &distance).id) {
        found = glms_vec3_muladds(vector_of(ray.direction), distance, vector_of(ray.origin));
    } else if (!lens.pointer_on_plane(on_ground ? vec3s{} : middle, normal, found)) {
        found = middle;
    }
    memcpy(point, &found, 3 * sizeof(float));
}
