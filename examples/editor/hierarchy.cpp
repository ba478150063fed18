// The tree of entities. Its rows are listed when something has changed, and a frame draws only those that are in view,
// so its cost does not grow with the scene.
#include "editor.h"

#include <cmath>

namespace {

constexpr float INDENT = 14, ARROW_WIDTH = 18;
constexpr double RELIST_INTERVAL = 0.25; // In play, where entities come and go unannounced.

// Listing

// Without recursion, since a tree may be of any depth.
void list_tree(const weft_world *world, Hierarchy &self, weft_entity root) {
    weft_entity node = root;
    int depth = 0;
    for (;;) {
        self.rows.push_back({node, depth});
        if (const weft_entity child = weft_first_child(world, node); child.id && self.expanded.has(node)) {
            node = child;
            depth++;
            continue;
        }
        for (; depth > 0 && !weft_next_sibling(world, node).id; depth--) {
            node = weft_get_parent(world, node);
        }
        if (depth == 0) {
            return;
        }
        node = weft_next_sibling(world, node);
    }
}

// A query skips disabled entities and prefabs unless it names their tags.
weft_query parse_filter(weft_world *world, Hierarchy &self) {
    std::string text = self.filter;
    weft_query_error error;
    weft_query query = weft_query_parse(world, text.c_str(), &error);
    self.filter_error = query.id ? "" : error.message;
    for (const char *tag : {"weft.Disabled", "weft.Prefab"}) {
        if (query.id && !contains(text.c_str(), tag)) {
            text += format(", ?%s", tag);
            if (const weft_query wider = weft_query_parse(world, text.c_str(), &error); wider.id) {
                weft_query_destroy(world, query);
                query = wider;
            }
        }
    }
    return query;
}

void list_matches(const weft_world *world, Hierarchy &self, weft_entity root, weft_query query) {
    WEFT_EACH_IN_TREE (world, root, node) {
        const char *name = weft_get_name(world, node);
        if ((name && contains(name, self.filter)) || (query.id && weft_query_matches(world, query, node))) {
            self.rows.push_back({node, 0});
        }
    }
}

void list_rows(Editor &editor) {
    Hierarchy &self = editor.hierarchy;
    weft_world *world = editor.world;
    const bool filtered = !self.filter.empty();
    const weft_query query = filtered ? parse_filter(world, self) : weft_query{};
    const auto list = [&](weft_entity root) {
        filtered ? list_matches(world, self, root, query) : list_tree(world, self, root);
    };

    self.rows.clear();
    Entities prefabs;
    for (const weft_entity root : editor.tree.roots()) {
        is_prefab(world, root) ? prefabs.push_back(root) : list(root);
    }
    self.first_prefab = static_cast<int>(self.rows.size());
    for (const weft_entity root : prefabs) {
        list(root);
    }
    if (query.id) {
        weft_query_destroy(world, query);
    }
}

void refresh_rows(Editor &editor) {
    Hierarchy &self = editor.hierarchy;
    for (weft_entity above = weft_get_parent(editor.world, self.reveal); above.id;
         above = weft_get_parent(editor.world, above)) {
        self.stale |= !self.expanded.has(above);
        self.expanded.set(above, true);
    }
    // Rows stay put under a button that is down.
    const bool due =
        editor.info.mode == PROJECT_PLAYING && ImGui::GetTime() >= self.relist_time && !ImGui::IsAnyMouseDown();
    if (self.stale || due || self.finished != editor.history.finished) {
        list_rows(editor);
        self.stale = false;
        self.finished = editor.history.finished;
        self.relist_time = ImGui::GetTime() + RELIST_INTERVAL;
    }
}

// -1 if it has none.
int row_of(const Hierarchy &self, weft_entity entity) {
    const Hierarchy::Row *rows = self.rows.data();
    for (size_t i = 0, count = self.rows.size(); entity.id && i < count; i++) {
        if (rows[i].entity.id == entity.id) {
            return static_cast<int>(i);
        }
    }
    return -1;
}

void set_expanded(Hierarchy &self, weft_entity entity, bool expanded) {
    self.expanded.set(entity, expanded);
    self.stale = true;
}

// Input

void click_row(Editor &editor, int row) {
    const Hierarchy &self = editor.hierarchy;
    const weft_entity entity = self.rows[row].entity;
    const int anchor = ImGui::GetIO().KeyShift ? row_of(self, editor.current) : -1;
    if (ImGui::GetIO().KeyCtrl) {
        toggle_selected(editor, entity);
    } else if (anchor >= 0) {
        Entities range;
        for (int i = anchor < row ? anchor : row; i <= (anchor < row ? row : anchor); i++) {
            range.push_back(self.rows[i].entity);
        }
        editor.selection = EntitySet(range);
        refresh_info(editor);
    } else {
        editor.selection = EntitySet({entity});
        editor.current = entity;
    }
}

void handle_arrow_keys(Editor &editor) {
    Hierarchy &self = editor.hierarchy;
    const SDL_Keycode key = editor.window.pressed.key;
    if (key == SDLK_UP || key == SDLK_DOWN) {
        const int step = key == SDLK_UP ? -1 : 1;
        for (int row = row_of(self, editor.current) + step; row >= 0 && row < static_cast<int>(self.rows.size());
             row += step) {
            if (weft_alive(editor.world, self.rows[row].entity)) {
                select(editor, {self.rows[row].entity});
                break;
            }
        }
    } else if (key == SDLK_RIGHT || (key == SDLK_LEFT && self.expanded.has(editor.current))) {
        set_expanded(self, editor.current, key == SDLK_RIGHT && weft_child_count(editor.world, editor.current) > 0);
    } else if (const weft_entity parent = weft_get_parent(editor.world, editor.current);
               key == SDLK_LEFT && parent.id) {
        select(editor, {parent});
    }
}

// A prefab's root that is dropped gives an instance, and does not move.
void drop(Editor &editor, weft_entity dragged, weft_entity parent, weft_entity before) {
    if (is_prefab(editor.world, dragged) && !weft_get_parent(editor.world, dragged).id) {
        add_instance(editor, dragged, {parent});
        return;
    }
    const Entities moved = editor.selection.has(dragged) ? editor.tree.topmost(editor.selection) : Entities{dragged};
    if (editor.history.apply("Move in Hierarchy", [&] { return editor.tree.move(moved, parent, before); })) {
        select(editor, moved);
    }
}

// On the last item, which is the target's row, or for null the space below the rows.
void accept_drop(Editor &editor, weft_entity target, float left) {
    if (size_t file; ui::accept_drop(FILE_PAYLOAD, file)) {
        add_file(editor, editor.files.all[file], {target});
    }
    if (!ImGui::BeginDragDropTarget()) {
        return;
    }
    const ImGuiPayload *payload = ImGui::AcceptDragDropPayload(ENTITY_PAYLOAD, ImGuiDragDropFlags_AcceptPeekOnly);
    weft_entity dragged{};
    if (payload) {
        memcpy(&dragged, payload->Data, sizeof dragged);
    }
    if (dragged.id && dragged.id != target.id && !weft_has_ancestor(editor.world, target, dragged)) {
        const ImVec2 min = ImGui::GetItemRectMin();
        const ImVec2 max = ImGui::GetItemRectMax();
        const float height = target.id ? (ImGui::GetMousePos().y - min.y) / (max.y - min.y) : 0;
        const bool above = height < 0.25F;
        const bool below = height >= 0.75F;
        ImDrawList &list = *ImGui::GetWindowDrawList();
        if (above || below) {
            list.AddRectFilled(ImVec2(left, (above ? min.y : max.y) - 1), ImVec2(max.x, (above ? min.y : max.y) + 1),
                               ui::SELECTED);
        } else {
            list.AddRect(min, max, ui::SELECTED, 2);
        }
        // The row below an open parent is its first child.
        const weft_entity child =
            editor.hierarchy.expanded.has(target) ? weft_first_child(editor.world, target) : WEFT_NULL_ENTITY;
        if (payload->IsDelivery() && (above || (below && !child.id))) {
            drop(editor, dragged, weft_get_parent(editor.world, target),
                 above ? target : editor.tree.next_sibling(target));
        } else if (payload->IsDelivery()) {
            drop(editor, dragged, target, below ? child : WEFT_NULL_ENTITY);
        }
    }
    ImGui::EndDragDropTarget();
}

// Drawing

float row_height() {
    return ImGui::GetFontSize() + 6;
}

void draw_rename_box(Editor &editor, float left) {
    Hierarchy &self = editor.hierarchy;
    ImGui::SetCursorScreenPos(ImVec2(left - 3, ImGui::GetCursorScreenPos().y));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(3, 3));
    if (self.rename_begins) {
        ImGui::SetKeyboardFocusHere();
        self.rename_begins = false;
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputText("##rename", &self.new_name, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleVar();
    ui::mark("rename", self.new_name);
    if (ImGui::IsItemDeactivated()) {
        finish_rename(editor);
    }
}

void draw_label(const Editor &editor, weft_entity entity, const std::string &label, ImVec2 at, bool has_arrow) {
    ImDrawList &list = *ImGui::GetWindowDrawList();
    if (has_arrow) {
        const auto near = [&](float x, float y) { return ImVec2(at.x - 10 + x, at.y + 8 + y); };
        editor.hierarchy.expanded.has(entity) ? list.AddTriangleFilled(near(-4, -2), near(4, -2), near(0, 4), ui::DIM)
                                              : list.AddTriangleFilled(near(-2, -4), near(4, 0), near(-2, 4), ui::DIM);
    }
    const bool of_prefab = is_prefab(editor.world, entity) || weft_get_prefab(editor.world, entity).id;
    const bool faint = WEFT_HAS(editor.world, entity, weft_disabled) || !weft_alive(editor.world, entity);
    list.AddText(at, faint ? ui::DIM : of_prefab ? ui::PREFAB : ui::TEXT, label.c_str());
}

// Returns whether a right click asks for its menu.
bool draw_row(Editor &editor, int index) {
    const float height = row_height();
    Hierarchy &self = editor.hierarchy;
    const auto [entity, depth] = self.rows[index];
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 text(corner.x + fminf(depth * INDENT, ImGui::GetWindowWidth() * 0.7F) + ARROW_WIDTH, corner.y + 3);
    if (entity == self.renaming) {
        draw_rename_box(editor, text.x);
        return false;
    }

    const std::string label = label_of(editor.world, entity);
    const bool has_arrow = self.filter.empty() && weft_first_child(editor.world, entity).id;
    const bool on_arrow = has_arrow && fabsf(ImGui::GetMousePos().x - (text.x - ARROW_WIDTH / 2)) < ARROW_WIDTH / 2;
    // A row is selected when the button comes up, so that it can be dragged to the inspector of another.
    if (ImGui::Selectable("##row", editor.selection.has(entity), 0, ImVec2(0, height)) &&
        !ImGui::GetDragDropPayload()) {
        on_arrow ? set_expanded(self, entity, !self.expanded.has(entity)) : click_row(editor, index);
    }
    ui::mark("row/" + label, std::to_string(depth));
    if (has_arrow) {
        ui::mark_area("arrow/" + label, ImVec2(text.x - ARROW_WIDTH, corner.y), ImVec2(text.x, corner.y + height));
    }
    draw_label(editor, entity, label, text, has_arrow);
    if (!on_arrow && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        frame_selection(editor);
    }
    const bool wants_menu = ImGui::IsItemClicked(ImGuiMouseButton_Right);
    if (wants_menu && !editor.selection.has(entity)) {
        select(editor, {entity});
    }
    editor.current = wants_menu ? entity : editor.current;
    if (ImGui::BeginDragDropSource(ImGuiDragDropFlags_SourceNoHoldToOpenOthers)) {
        ImGui::SetDragDropPayload(ENTITY_PAYLOAD, &self.rows[index].entity, sizeof entity, ImGuiCond_Once);
        const size_t count = editor.selection.has(entity) ? editor.selection.all().size() : 1;
        ui::text(ui::TEXT, count > 1 ? format("%zu entities", count) : label);
        ImGui::EndDragDropSource();
    }
    accept_drop(editor, entity, text.x);
    return wants_menu;
}

void scroll_to_row(int row) {
    const float height = row_height();
    const float top = row * height;
    if (top < ImGui::GetScrollY()) {
        ImGui::SetScrollY(top);
    } else if (top + height > ImGui::GetScrollY() + ImGui::GetWindowHeight()) {
        ImGui::SetScrollY(top + height - ImGui::GetWindowHeight());
    }
}

// These three return whether a right click asks for the menu.
bool draw_rows(Editor &editor, int first, int end) {
    const Hierarchy &self = editor.hierarchy;
    bool wants_menu = false;
    if (const int row = row_of(self, self.reveal); row >= first && row < end) {
        scroll_to_row(row - first);
    }
    ImGuiListClipper clipper;
    clipper.Begin(end - first, row_height());
    while (clipper.Step()) {
        for (int i = first + clipper.DisplayStart; i < first + clipper.DisplayEnd; i++) {
            ImGui::PushID(static_cast<int>(self.rows[i].entity.id));
            wants_menu |= draw_row(editor, i);
            ImGui::PopID();
        }
    }
    return wants_menu;
}

bool draw_scene_rows(Editor &editor) {
    const Hierarchy &self = editor.hierarchy;
    ui::mark_area("rows", ImGui::GetWindowPos(), ImGui::GetIO().DisplaySize, std::to_string(self.rows.size()));
    if (self.rows.empty() && !self.filter.empty()) {
        ui::wrapped_text(ui::DIM, self.filter_error.empty()
                                      ? "Nothing matches."
                                      : "No name has that in it. As a query: " + self.filter_error);
        ui::mark("error", self.filter_error);
    }
    bool wants_menu = draw_rows(editor, 0, self.first_prefab);

    const ImVec2 room = ImGui::GetContentRegionAvail();
    ImGui::InvisibleButton("root", ImVec2(fmaxf(room.x, 1), fmaxf(room.y, row_height())));
    ui::mark("root");
    if (ImGui::IsItemClicked(ImGuiMouseButton_Left) || ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
        select(editor, {});
        wants_menu = ImGui::IsMouseClicked(ImGuiMouseButton_Right);
    }
    accept_drop(editor, WEFT_NULL_ENTITY, ImGui::GetItemRectMin().x);
    return wants_menu;
}

// Prefabs have a list of their own, so that they stay at hand however large the scene is.
bool draw_lists(Editor &editor) {
    Hierarchy &self = editor.hierarchy;
    const int count = static_cast<int>(self.rows.size());
    const float prefab_rows =
        fminf(count - self.first_prefab, floorf(0.3F * ImGui::GetContentRegionAvail().y / row_height()));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2());
    const float height = prefab_rows > 0 ? -(prefab_rows + 1) * row_height() : 0;
    bool wants_menu = ImGui::BeginChild("scene", ImVec2(0, height)) && draw_scene_rows(editor);
    ImGui::EndChild();
    if (prefab_rows > 0) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::Dummy(ImVec2(ImGui::GetContentRegionAvail().x, row_height()));
        ImGui::GetWindowDrawList()->AddRectFilled(corner, ImGui::GetItemRectMax(),
                                                  ImGui::GetColorU32(ImGuiCol_TableHeaderBg));
        ImGui::GetWindowDrawList()->AddText(ImVec2(corner.x + 6, corner.y + 3), ui::DIM, "Prefabs");
        wants_menu |= ImGui::BeginChild("prefabs") && draw_rows(editor, self.first_prefab, count);
        ImGui::EndChild();
    }
    ImGui::PopStyleVar();
    // A drop has changed the rows, so what it selects is revealed in the next frame.
    if (self.finished == editor.history.finished) {
        self.reveal = {};
    }
    return wants_menu;
}

void draw_popups(Editor &editor) {
    const ui::Scope scope("Popup");
    if (ImGui::BeginPopup("create")) {
        draw_create_items(editor, WEFT_NULL_ENTITY);
        ImGui::EndPopup();
    }
    if (ImGui::BeginPopup("row")) {
        ui::menu(editor.current.id ? "Add Child" : "Add", [&] { draw_create_items(editor, editor.current); });
        if (ui::menu_item("Make Prefab", nullptr, editor.current.id && !is_prefab(editor.world, editor.current))) {
            make_prefabs(editor);
        }
        ImGui::Separator();
        draw_edit_items(editor);
        ImGui::EndPopup();
    }
}

} // namespace

void begin_rename(Editor &editor) {
    Hierarchy &self = editor.hierarchy;
    const char *name = weft_get_name(editor.world, editor.current);
    self.renaming = self.reveal = editor.current;
    self.new_name = name ? name : "";
    self.rename_begins = editor.layout.shown[HIERARCHY] = true;
    if (row_of(self, editor.current) < 0) {
        self.filter.clear();
        self.stale = true;
    }
}

void finish_rename(Editor &editor) {
    Hierarchy &self = editor.hierarchy;
    const char *old = weft_get_name(editor.world, self.renaming);
    if (weft_alive(editor.world, self.renaming) && self.new_name != (old ? old : "")) {
        editor.history.apply(
            "Rename", [&] { return weft_set_name(editor.world, self.renaming, self.new_name.c_str()) == WEFT_OK; });
    }
    self.renaming = {};
}

void draw_hierarchy(Editor &editor) {
    Hierarchy &self = editor.hierarchy;
    self.stale |=
        ui::filter_box(self.filter, "Name or query", ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x);
    ui::tooltip("A part of a name, or a query such as\nMesh, !RigidBody, Transform.position[1] > 2");
    ImGui::SameLine();
    if (ui::icon_button("add", ui::Icon::Plus, "Add an entity")) {
        ImGui::OpenPopup("create");
    }
    if (ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows | ImGuiFocusedFlags_NoPopupHierarchy) &&
        !ui::active_widget()) {
        handle_arrow_keys(editor);
    }
    refresh_rows(editor);

    const bool wants_menu = draw_lists(editor);
    if (self.renaming.id != editor.current.id) {
        self.renaming = {}; // Its box has been scrolled away.
    }
    if (wants_menu) {
        ImGui::OpenPopup("row");
    }
    draw_popups(editor);
}
