// The components of the current entity, or with nothing selected the singletons. fields.cpp edits each value.
#include "editor.h"

#include <strings.h>

namespace {

struct Type {
    weft_component handle;
    const weft_component_desc *desc;
};

// Weft's own components have widgets of their own, and the other two are not the user's to set.
bool is_listed(const Type &type) {
    return strncmp(type.desc->name, "weft.", 5) != 0 && type.handle.id != WEFT_COMPONENT(RootOrder).id &&
           type.handle.id != WEFT_COMPONENT(WorldTransform).id;
}

bool goes_before(const Type &a, const Type &b) {
    const uint64_t first = WEFT_COMPONENT(Transform).id;
    return a.handle.id == first || (b.handle.id != first && strcasecmp(a.desc->name, b.desc->name) < 0);
}

template <typename Test>
std::vector<Type> list_types(const weft_world *world, Test passes) {
    std::vector<Type> types;
    for (size_t i = 0; i < weft_component_count(world); i++) {
        const weft_component handle = weft_component_at(world, i);
        const Type type{handle, weft_component_describe(world, handle)};
        if (is_listed(type) && passes(type)) {
            auto place = types.begin();
            while (place != types.end() && goes_before(*place, type)) {
                ++place;
            }
            types.insert(place, type);
        }
    }
    return types;
}

bool has(const Editor &editor, weft_component type) {
    return editor.current.id ? weft_has(editor.world, editor.current, type) : weft_singleton_has(editor.world, type);
}

// Adding and removing reach the whole selection.
void add_or_remove(Editor &editor, const Type &type, bool adds, weft_entity target = {}) {
    weft_world *world = editor.world;
    editor.history.apply(format("%s %s", adds ? "Add" : "Remove", type.desc->name), [&] {
        weft_status status = WEFT_OK;
        if (!editor.current.id) {
            status = (adds ? weft_singleton_add : weft_singleton_remove)(world, type.handle);
        }
        for (const weft_entity entity : editor.selection.all()) {
            if (status == WEFT_OK) {
                status = target.id ? weft_link(world, entity, type.handle, target, nullptr)
                                   : (adds ? weft_add : weft_remove)(world, entity, type.handle);
            }
        }
        return status == WEFT_OK;
    });
}

void draw_name(Editor &editor) {
    weft_world *world = editor.world;
    const weft_entity entity = editor.current;
    bool enabled = weft_is_enabled(world, entity);
    if (ui::checkbox("enabled", enabled)) {
        editor.history.record(enabled ? "Enable" : "Disable");
        for (const weft_entity each : editor.selection.all()) {
            weft_enable(world, each, enabled);
        }
    }
    ui::tooltip("Systems skip an entity that is switched off, and its children");
    ImGui::SameLine();
    const std::string id = format("#%u", static_cast<uint32_t>(entity.id));
    std::string name = weft_get_name(world, entity) ? weft_get_name(world, entity) : "";
    ImGui::SetNextItemWidth(-ImGui::CalcTextSize(id.c_str()).x - 10);
    if (ImGui::InputTextWithHint("##name", "No name", &name, ImGuiInputTextFlags_AutoSelectAll)) {
        editor.history.record("Rename");
        weft_set_name(world, entity, name.c_str());
    }
    ui::mark("name", name);
    ImGui::SameLine();
    ui::text(ui::DIM, id);
    if (const size_t count = editor.selection.all().size(); count > 1) {
        ui::wrapped_text(ui::DIM, format("%zu are selected. Fields change this one alone.", count));
    }
}

void draw_prefab_line(Editor &editor) {
    weft_world *world = editor.world;
    const weft_entity entity = editor.current;
    const weft_entity prefab = weft_get_prefab(world, entity);
    constexpr float WIDTH = 64;
    if (is_prefab(world, entity)) {
        ImGui::AlignTextToFramePadding();
        const size_t count = weft_list_instances(world, entity, nullptr, 0);
        ui::text(ui::PREFAB, format("Prefab with %zu instance%s", count, count == 1 ? "" : "s"));
        if (!weft_get_parent(world, entity).id) {
            ui::align_right(1.5F * WIDTH);
            if (ui::button("Instantiate", 1.5F * WIDTH)) {
                add_instance(editor, entity, {});
            }
        }
    }
    if (prefab.id) {
        ImGui::AlignTextToFramePadding();
        ui::text(ui::PREFAB, "Instance of " + label_of(world, prefab));
        ui::align_right(2 * WIDTH + ImGui::GetStyle().ItemSpacing.x);
        if (ui::button("Select", WIDTH)) {
            select(editor, {prefab});
        }
        ui::tooltip("Edit the prefab, and so all its instances");
        ImGui::SameLine();
        if (ui::button("Unpack", WIDTH)) {
            editor.history.apply("Unpack", [&] { return weft_unpack(world, entity) == WEFT_OK; });
        }
        ui::tooltip("Make it an ordinary entity, which no longer follows the prefab");
    }
}

void draw_sharing(Editor &editor, const Type &type) {
    const ui::Scope scope(type.desc->name);
    bool shared = weft_is_shared(editor.world, editor.current, type.handle);
    ui::align_right(2 * ImGui::GetFrameHeight() + ImGui::CalcTextSize("Shared").x +
                    2 * ImGui::GetStyle().FramePadding.x);
    if (ui::toggle("Shared", shared, "Instances read this value, and have no copy that systems could write")) {
        editor.history.apply(format("%s %s", shared ? "Share" : "Unshare", type.desc->name), [&] {
            return weft_prefab_share(editor.world, editor.current, type.handle, shared) == WEFT_OK;
        });
    }
}

void draw_component(Editor &editor, const Type &type) {
    weft_world *world = editor.world;
    const weft_entity entity = editor.current;
    const std::string name = type.desc->name;
    const bool present = has(editor, type.handle);
    const bool overridden = weft_is_overridden(world, entity, type.handle);
    const bool inherited = weft_has(world, weft_get_prefab(world, entity), type.handle);
    const bool has_fields = present && type.desc->size > 0;
    const std::string title = name +
                              (!present                   ? "  (removed)"
                               : overridden && !inherited ? "  (added)"
                               : type.desc->transient     ? "  (transient)"
                                                          : "") +
                              "###header";

    ImGui::PushID(name.c_str());
    ImGui::SetNextItemOpen(!type.desc->transient, ImGuiCond_Once);
    ImGui::PushStyleColor(ImGuiCol_Header, IM_COL32(52, 56, 67, 255));
    ImGui::PushStyleColor(ImGuiCol_Text, overridden ? ui::PREFAB : ui::TEXT);
    const bool open = ImGui::CollapsingHeader(
        title.c_str(),
        ImGuiTreeNodeFlags_AllowItemOverlap | (has_fields ? 0 : ImGuiTreeNodeFlags_Leaf | ImGuiTreeNodeFlags_Bullet));
    ImGui::PopStyleColor(2);
    ui::mark("header/" + name, overridden ? "overridden" : "");
    ui::tooltip(type.desc->attributes ? type.desc->attributes->description : nullptr);
    if (has_fields && is_prefab(world, entity) && !type.desc->relation) {
        draw_sharing(editor, type);
    }
    if (overridden) {
        ui::align_right((present ? 2 : 1) * ImGui::GetFrameHeight());
        if (ui::icon_button("revert/" + name, ui::Icon::Revert, "Revert to the prefab")) {
            editor.history.apply("Revert " + name, [&] { return weft_revert(world, entity, type.handle) == WEFT_OK; });
        }
    }
    if (present) {
        ui::align_right(ImGui::GetFrameHeight());
        if (ui::icon_button("remove/" + name, ui::Icon::Cross, "Remove")) {
            add_or_remove(editor, type, false);
        }
    }
    if (open && has_fields && has(editor, type.handle)) {
        draw_fields(editor, entity, type.handle);
    }
    ImGui::PopID();
}

bool can_be_added(const Editor &editor, const Type &type) {
    const bool is_component = type.desc->relation
                                  ? editor.current.id != 0
                                  : type.desc->kind != WEFT_TYPE_ENUM && type.desc->kind != WEFT_TYPE_FLAGS;
    return is_component && !type.desc->transient && !has(editor, type.handle) &&
           contains(type.desc->name, editor.inspector.search);
}

// Returns a relation that was chosen, which cannot be added until it has a target.
weft_component draw_add_list(Editor &editor) {
    const bool entered = ui::search_box(editor.inspector.search, "Search");
    const std::vector<Type> types =
        list_types(editor.world, [&](const Type &type) { return can_be_added(editor, type); });
    const Type *chosen = entered && !types.empty() ? types.data() : nullptr;
    ImGui::BeginChild("types", ImVec2(0, 240));
    for (const Type &type : types) {
        weft_module_info module{};
        if (const weft_module owner = weft_component_module(editor.world, type.handle); owner.id) {
            weft_module_get_info(editor.world, owner, &module);
        }
        if (ui::choice(type.desc->name, false, module.name) ||
            (entered && strcasecmp(type.desc->name, editor.inspector.search.c_str()) == 0)) {
            chosen = &type;
        }
    }
    ImGui::EndChild();
    ImGui::Separator();
    editor.layout.shows_new_component |= ui::menu_item("New Component...");
    if (chosen) {
        ImGui::CloseCurrentPopup();
    }
    if (chosen && !chosen->desc->relation) {
        add_or_remove(editor, *chosen, true);
    }
    return chosen && chosen->desc->relation ? chosen->handle : weft_component{};
}

void draw_add_button(Editor &editor) {
    if (ui::button(editor.current.id ? "Add Component" : "Add Singleton", -FLT_MIN)) {
        ImGui::OpenPopup("add");
    }
    const ui::Scope scope("Add");
    weft_component &relation = editor.inspector.new_relation;
    bool needs_target = false;
    ImGui::SetNextWindowSize(ImVec2(280, 0));
    if (ImGui::BeginPopup("add")) {
        relation = draw_add_list(editor);
        needs_target = relation.id;
        ImGui::EndPopup();
    }
    if (needs_target) {
        ImGui::OpenPopup("target");
    }
    if (weft_entity target; pick_entity(editor, "target", target, false)) {
        add_or_remove(editor, {relation, weft_component_describe(editor.world, relation)}, true, target);
    }
}

} // namespace

void draw_inspector(Editor &editor) {
    const weft_entity entity = editor.current;
    if (entity.id) {
        ImGui::PushID(static_cast<int>(entity.id));
        draw_name(editor);
        draw_prefab_line(editor);
        ImGui::PopID();
    } else {
        ui::wrapped_text(ui::DIM, "With nothing selected, these are the scene's singletons.");
    }
    if (ImGui::BeginChild("components", ImVec2(0, -ImGui::GetFrameHeightWithSpacing()))) {
        ui::mark_area("components", ImGui::GetWindowPos(), ImGui::GetIO().DisplaySize);
        const weft_entity prefab = weft_get_prefab(editor.world, editor.current);
        const auto is_shown = [&](const Type &type) {
            return has(editor, type.handle) || weft_has(editor.world, prefab, type.handle);
        };
        for (const Type &type : list_types(editor.world, is_shown)) {
            draw_component(editor, type);
        }
    }
    ImGui::EndChild();
    draw_add_button(editor);
    if (weft_entity &target = editor.inspector.to_select; target.id) {
        select(editor, {target});
        target = {};
    }
}
