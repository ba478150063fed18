// The table of a value's fields: labels, nested structs and sequences. field_widgets.cpp edits what is in them.
#include "edited_value.h"

#include <cmath>

namespace {

constexpr size_t PAGE = 50; // Elements of a sequence that are shown at once.

// Returns whether the user wants it erased.
bool draw_row(const EditedValue &value, const std::string &path, const std::string &label, bool erasable = false);

std::string explain(const std::string &label, const weft_place &place) {
    std::string text = label;
    if (place.attributes && place.attributes->description) {
        text += format("\n%s", place.attributes->description);
    }
    if (has_range(place)) {
        text += format("\nFrom %g to %g", place.min, place.max);
    }
    return text + (place.read_only ? "\nRead-only" : "") + (place.saved ? "" : "\nNot saved");
}

// Returns whether what is inside it is to be shown.
bool draw_label(const EditedValue &value, const std::string &path, const weft_place &place, std::string label,
                bool nests) {
    const bool differs = value.inherited && value.inherited_text_of(path) != value.text_of(path);
    const char *unit = place.name && place.attributes ? place.attributes->unit : nullptr;
    bool open = false;
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    ImGui::PushStyleColor(ImGuiCol_Text, differs ? ui::PREFAB : ui::TEXT);
    if (nests) {
        const bool starts_open = place.count <= 8 && path.find_first_of(".[") == std::string::npos;
        ImGui::SetNextItemOpen(starts_open, ImGuiCond_Once);
        // With no padding, the arrow lines up with the names above it, and the name with those inside it.
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(0, ImGui::GetStyle().FramePadding.y));
        open = ImGui::TreeNodeEx("##node", ImGuiTreeNodeFlags_SpanAvailWidth, "%s", label.c_str());
        ImGui::PopStyleVar();
    } else {
        ImGui::TextUnformatted(label.c_str());
    }
    ImGui::PopStyleColor();
    ui::mark("label/" + value.full_path(path), differs ? "overridden" : "");
    if (ImGui::IsItemHovered()) {
        label += unit ? format(", in %s", unit) : "";
        ui::tooltip(
            (explain(label, place) + (differs ? "\nOverrides the prefab: a right click reverts it" : "")).c_str());
    }
    if (differs && !place.read_only && ImGui::BeginPopupContextItem("revert")) {
        if (ui::menu_item("Revert to Prefab")) {
            value.write_text(path, value.inherited_text_of(path));
        }
        ImGui::EndPopup();
    }
    if (unit && !nests) {
        ImGui::SameLine();
        ui::text(ui::DIM, unit);
    }
    ImGui::TableNextColumn();
    return open;
}

void draw_members(const EditedValue &value, const std::string &path, const weft_place &place) {
    const weft_component_desc &members = *weft_component_describe(value.world, place.nested);
    for (size_t i = 0; i < members.field_count; i++) {
        const char *name = members.fields[i].name;
        draw_row(value, path.empty() ? name : path + "." + name, name);
    }
}

void draw_length(const EditedValue &value, const std::string &path, const weft_place &place, bool erasable) {
    ImGui::AlignTextToFramePadding();
    ui::text(ui::DIM, format("%zu element%s", place.count, place.count == 1 ? "" : "s"));
    if (place.fixed_count) {
        return;
    }
    // A link cannot be added empty.
    const bool links = path.empty() && value.desc.relation;
    ui::align_right((erasable ? 2 : 1) * ImGui::GetFrameHeight());
    if (ui::icon_button("append/" + value.full_path(path), ui::Icon::Plus, "Add an element")) {
        if (links) {
            ImGui::OpenPopup("link");
        } else {
            value.change(path, [&](void *whole) {
                return weft_value_insert(value.world, value.type, whole, path.c_str(), place.count);
            });
        }
    }
    if (weft_entity target; pick_entity(value.editor, "link", target, false)) {
        value.editor.history.apply(
            "Link", [&] { return weft_link(value.world, value.entity, value.type, target, nullptr) == WEFT_OK; });
    }
}

void draw_elements(const EditedValue &value, const std::string &path, const weft_place &place) {
    int first = 0;
    if (place.count > PAGE) {
        const ImGuiID id = ImGui::GetID("first");
        const int last = static_cast<int>(place.count - PAGE);
        first = fmin(ImGui::GetStateStorage()->GetInt(id), last);
        ImGui::TableNextRow();
        ImGui::TableSetColumnIndex(1);
        ImGui::SetNextItemWidth(-FLT_MIN);
        ImGui::SliderInt("##first", &first, 0, last, "from %d", ImGuiSliderFlags_AlwaysClamp);
        ImGui::GetStateStorage()->SetInt(id, first);
    }
    for (size_t i = first; i < place.count && i < first + PAGE; i++) {
        if (draw_row(value, element(path, i), std::to_string(i), !place.fixed_count)) {
            value.change(
                path, [&](void *whole) { return weft_value_erase(value.world, value.type, whole, path.c_str(), i); });
            break;
        }
    }
}

// An element that has a name is easier to tell from the others.
void draw_summary(const EditedValue &value, const std::string &path) {
    ImGui::AlignTextToFramePadding();
    ui::text(ui::DIM, value.text_of(path + ".name"));
}

bool draw_row(const EditedValue &value, const std::string &path, const std::string &label, bool erasable) {
    const weft_place place = value.inspect(path);
    if (!place.category) {
        return false;
    }
    const bool is_sequence = place.category == WEFT_CATEGORY_SEQUENCE;
    const bool is_tuple = is_sequence && place.fixed_count && place.count <= 4 &&
                          value.inspect(element(path, 0)).category == WEFT_CATEGORY_NUMBER;
    const bool nests = place.category == WEFT_CATEGORY_STRUCT || (is_sequence && !is_tuple);
    ImGui::PushID(label.c_str());
    const bool open = draw_label(value, path, place, label, nests);

    ImGui::BeginDisabled(place.read_only);
    ImGui::PushItemWidth(erasable ? -ImGui::GetFrameHeight() : -FLT_MIN);
    if (value.type.id == WEFT_COMPONENT(Transform).id && path == "rotation") {
        draw_rotation(value, path);
    } else if (is_tuple) {
        draw_tuple(value, path, place);
    } else if (is_sequence) {
        draw_length(value, path, place, erasable);
    } else {
        nests ? draw_summary(value, path) : draw_single(value, path, place);
    }
    ImGui::PopItemWidth();
    bool erased = false;
    if (erasable) {
        ui::align_right(ImGui::GetFrameHeight());
        erased = ui::icon_button("erase/" + value.full_path(path), ui::Icon::Cross, "Remove this element");
    }
    ImGui::EndDisabled();

    if (open) {
        is_sequence ? draw_elements(value, path, place) : draw_members(value, path, place);
        ImGui::TreePop();
    }
    ImGui::PopID();
    return erased;
}

} // namespace

void draw_fields(Editor &editor, weft_entity entity, weft_component component) {
    if (ImGui::BeginTable("fields", 2, ImGuiTableFlags_PadOuterX)) {
        ImGui::TableSetupColumn("label", ImGuiTableColumnFlags_WidthStretch, 0.33F);
        ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch, 0.67F);
        const EditedValue value(editor, entity, component);
        if (const weft_place whole = value.inspect(""); whole.category == WEFT_CATEGORY_STRUCT) {
            draw_members(value, "", whole);
        } else {
            draw_row(value, "", "value");
        }
        ImGui::EndTable();
    }
}
