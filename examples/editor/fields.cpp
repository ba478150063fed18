// Widgets for a value of any reflected type, chosen by what the reflection table says of each place in it.
#include "editor.h"

#include "render/linear.h"

namespace {

constexpr size_t PAGE = 50; // Elements of a sequence that are shown at once.
constexpr float CELL_GAP = 3;

bool has_range(const weft_place &place) {
    return place.min < place.max;
}

class ValueEditor {
  public:
    ValueEditor(Editor &editor, weft_entity entity, weft_component type)
        : editor(editor), world(editor.world), entity(entity), type(type), desc(*weft_component_describe(world, type)),
          inherited(weft_is_overridden(world, entity, type) ? weft_get(world, weft_get_prefab(world, entity), type)
                                                            : nullptr) {
    }

    void draw() {
        const weft_place whole = inspect("");
        if (whole.category == WEFT_CATEGORY_STRUCT) {
            draw_members("", whole);
        } else {
            draw_row("", "value");
        }
    }

  private:
    // Reading and writing

    // A change may move the value, or take it away.
    const void *value() const {
        return entity.id ? weft_get(world, entity, type) : weft_singleton_get(world, type);
    }

    // With no category if there is no such place any more.
    weft_place inspect(const std::string &path) const {
        weft_place place{};
        return weft_value_inspect(world, type, value(), path.c_str(), &place) == WEFT_OK ? place : weft_place{};
    }

    template <typename T>
    T read(const std::string &path, weft_field_type as) const {
        T result{};
        weft_value_read(world, type, value(), path.c_str(), as, &result);
        return result;
    }

    std::string text_of(const void *whole, const std::string &path) const {
        weft_buffer buffer{};
        weft_place place;
        const bool found = weft_value_inspect(world, type, whole, path.c_str(), &place) == WEFT_OK &&
                           weft_value_get_text(world, type, whole, path.c_str(), &buffer) == WEFT_OK;
        std::string text = found ? buffer.data : "";
        weft_buffer_free(&buffer);
        return text;
    }

    std::string full_path(const std::string &path) const {
        return desc.name + (path.empty() || path[0] == '[' ? path : "." + path);
    }

    // The change is made to a copy that is then set, so that observers see it and a prefab's instances follow.
    template <typename Change>
    void change(const std::string &path, Change apply) {
        editor.history.record("Edit " + full_path(path));
        if (desc.hooks.destroy && !desc.hooks.copy) {
            apply(entity.id ? weft_modify(world, entity, type) : weft_singleton_modify(world, type));
        } else if (void *copy = weft_value_clone(world, type, value())) {
            if (apply(copy) == WEFT_OK) {
                entity.id ? weft_set(world, entity, type, copy) : weft_singleton_set(world, type, copy);
            }
            weft_value_destroy(world, type, copy);
        }
    }

    void write(const std::string &path, weft_field_type as, const void *in) {
        change(path, [&](void *whole) { return weft_value_write(world, type, whole, path.c_str(), as, in); });
    }

    void write_text(const std::string &path, const std::string &text) {
        change(path, [&](void *whole) { return weft_value_set_text(world, type, whole, path.c_str(), text.c_str()); });
    }

    void mark(const std::string &path) const {
        if (ui::is_mapping()) {
            ui::mark(full_path(path), text_of(value(), path));
        }
    }

    // Single values

    void draw_real(const std::string &path, const weft_place &place) {
        const bool narrow = place.type == WEFT_TYPE_F32;
        const double limit = narrow ? FLT_MAX : DBL_MAX;
        const double min = has_range(place) ? fmax(place.min, -limit) : -limit;
        const double max = has_range(place) ? fmin(place.max, limit) : limit;
        double number = read<double>(path, WEFT_TYPE_F64);
        const double speed = fmin(fmax(0.01, fabs(number) / 200), (max - min) / 200);
        const char *pattern = !narrow ? "%.12g" : fabs(number) < 1000 ? "%.5g" : "%.8g";
        if (ImGui::DragScalar("##value", ImGuiDataType_Double, &number, speed, &min, &max, pattern,
                              ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat)) {
            if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && speed >= 0.001 && fabs(number) < 1e9) {
                number =
                    fmin(fmax(round(number * 1000) / 1000, min), max); // A drag should not leave noise in the file.
            }
            write(path, WEFT_TYPE_F64, &number);
        }
        if (has_range(place) && max - min <= 1000) {
            const ImVec2 from(ImGui::GetItemRectMin().x + 2, ImGui::GetItemRectMax().y - 2);
            const float width = (ImGui::GetItemRectSize().x - 4) * glm_clamp_zo((number - min) / (max - min));
            ImGui::GetWindowDrawList()->AddRectFilled(from, ImVec2(from.x + width, from.y + 2),
                                                      ImGui::GetColorU32(ui::ACCENT));
        }
    }

    template <typename Integer>
    void draw_integer(const std::string &path, const weft_place &place, Integer min, Integer max) {
        constexpr bool is_signed = Integer(-1) < Integer(1);
        constexpr weft_field_type as = is_signed ? WEFT_TYPE_I64 : WEFT_TYPE_U64;
        if (has_range(place)) {
            const auto fits = [&](double bound) {
                return bound > static_cast<double>(min) && bound < static_cast<double>(max);
            };
            min = fits(place.min) ? static_cast<Integer>(ceil(place.min)) : min;
            max = fits(place.max) ? static_cast<Integer>(floor(place.max)) : max;
        }
        Integer number = read<Integer>(path, as);
        if (ImGui::DragScalar("##value", is_signed ? ImGuiDataType_S64 : ImGuiDataType_U64, &number, 0.2F, &min, &max,
                              nullptr, ImGuiSliderFlags_AlwaysClamp)) {
            write(path, as, &number);
        }
    }

    void draw_number(const std::string &path, const weft_place &place) {
        if (place.type == WEFT_TYPE_F32 || place.type == WEFT_TYPE_F64) {
            draw_real(path, place);
        } else if (place.type >= WEFT_TYPE_I8 && place.type <= WEFT_TYPE_I64) {
            const int64_t max = INT64_MAX >> (64 - (8 << (place.type - WEFT_TYPE_I8)));
            draw_integer<int64_t>(path, place, -max - 1, max);
        } else {
            const int bits = place.type == WEFT_TYPE_CHAR ? 8 : 8 << (place.type - WEFT_TYPE_U8);
            draw_integer<uint64_t>(path, place, 0, UINT64_MAX >> (64 - bits));
        }
    }

    void draw_enumerators(const std::string &path, const weft_place &place) {
        const bool flags = place.category == WEFT_CATEGORY_FLAGS;
        const weft_component_desc &names = *weft_component_describe(world, place.nested);
        const weft_field_type as = names.element_type >= WEFT_TYPE_U8 ? WEFT_TYPE_U64 : WEFT_TYPE_I64;
        const uint64_t bits = read<uint64_t>(path, as);
        if (!ImGui::BeginCombo("##value", text_of(value(), path).c_str())) {
            return;
        }
        const ui::Scope scope("Pick");
        for (size_t i = 0; i < names.enumerator_count; i++) {
            const weft_enumerator &each = names.enumerators[i];
            const uint64_t own = each.value;
            bool on = flags && own ? (bits & own) == own : bits == own;
            if (flags ? ImGui::Checkbox(each.name, &on) : ImGui::Selectable(each.name, on)) {
                const uint64_t next = !flags || !own ? own : on ? bits | own : bits & ~own;
                write(path, as, &next);
            }
            ui::mark(each.name);
            ui::tooltip(each.attributes ? each.attributes->description : nullptr);
        }
        ImGui::EndCombo();
    }

    // Looks like a field, and opens the popup "pick".
    static void draw_picker_button(const std::string &text, ImU32 color, float spare) {
        ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(ImGuiCol_FrameBg));
        ImGui::PushStyleColor(ImGuiCol_Text, color);
        ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, ImVec2(0, 0.5F));
        if (ImGui::Button((text + "###value").c_str(), ImVec2(fmaxf(ImGui::CalcItemWidth() - spare, 1), 0))) {
            ImGui::OpenPopup("pick");
        }
        ImGui::PopStyleVar();
        ImGui::PopStyleColor(2);
    }

    void draw_reference(const std::string &path) {
        const weft_entity target = read<weft_entity>(path, WEFT_TYPE_ENTITY);
        const bool alive = weft_alive(world, target);
        draw_picker_button(alive       ? label_of(world, target)
                           : target.id ? "Destroyed"
                                       : "None",
                           alive       ? ui::TEXT
                           : target.id ? ui::BAD
                                       : ui::DIM,
                           alive ? ImGui::GetFrameHeight() : 0);
        ui::tooltip("Choose an entity, or drag one here from the hierarchy");
        if (weft_entity chosen; ui::accept_drop(ENTITY_PAYLOAD, chosen) || pick_entity(editor, "pick", chosen, true)) {
            write(path, WEFT_TYPE_ENTITY, &chosen);
        }
        if (alive) {
            ImGui::SameLine(0, 0);
            if (ui::icon_button("follow/" + full_path(path), ui::Icon::Arrow, "Select it")) {
                editor.inspector.to_select = target;
            }
        }
    }

    void draw_text(const std::string &path, const weft_place &place) {
        weft_string old = read<weft_string>(path, WEFT_TYPE_STRING);
        std::string text(old.text ? old.text : "", old.length);
        weft_string_free(world, &old);
        bool changed = false;
        // A path is not written letter by letter, because each would be looked for and missed.
        if (const char *kind = weft_attribute_find(place.attributes, "file")) {
            draw_picker_button(text.empty() ? "None" : text, text.empty() ? ui::DIM : ui::TEXT, 0);
            if (size_t index; ui::accept_drop(FILE_PAYLOAD, index) && file_fits(editor.files.all[index], kind)) {
                text = editor.files.all[index].path;
                changed = true;
            }
            changed |= pick_file(editor, "pick", kind, text);
        } else if (place.fixed_count) {
            text.resize(place.fixed_count);
            changed = ImGui::InputText("##value", text.data(), text.size(), ImGuiInputTextFlags_AutoSelectAll);
        } else {
            changed = ImGui::InputText("##value", &text, ImGuiInputTextFlags_AutoSelectAll);
        }
        if (changed) {
            const weft_string borrowed = weft_string_borrow(text.c_str());
            write(path, WEFT_TYPE_STRING, &borrowed);
        }
    }

    void draw_single(const std::string &path, const weft_place &place) {
        ImGui::BeginGroup();
        if (place.category == WEFT_CATEGORY_BOOL) {
            if (bool on = read<bool>(path, WEFT_TYPE_BOOL); ImGui::Checkbox("##value", &on)) {
                write(path, WEFT_TYPE_BOOL, &on);
            }
        } else if (place.category == WEFT_CATEGORY_NUMBER) {
            draw_number(path, place);
        } else if (place.category == WEFT_CATEGORY_ENTITY) {
            draw_reference(path);
        } else if (place.category == WEFT_CATEGORY_TEXT) {
            draw_text(path, place);
        } else {
            draw_enumerators(path, place);
        }
        ImGui::EndGroup();
        mark(path);
    }

    // A few numbers on one line

    static std::string element(const std::string &path, size_t index) {
        return format("%s[%zu]", path.c_str(), index);
    }

    template <typename Cell>
    static void draw_cells(size_t count, float spare, Cell draw_cell) {
        const float width = floorf((ImGui::CalcItemWidth() - spare - CELL_GAP * (count - 1)) / count);
        for (size_t i = 0; i < count; i++) {
            if (i > 0) {
                ImGui::SameLine(0, CELL_GAP);
            }
            ImGui::PushID(static_cast<int>(i));
            ImGui::PushItemWidth(fmaxf(width, 1));
            draw_cell(i);
            ImGui::PopItemWidth();
            ImGui::PopID();
            if (const ImVec2 corner = ImGui::GetItemRectMin(); count == 3) {
                ImGui::GetWindowDrawList()->AddRectFilled(ImVec2(corner.x, corner.y + 3),
                                                          ImVec2(corner.x + 2, ImGui::GetItemRectMax().y - 3),
                                                          ImGui::GetColorU32(ui::AXES[i]));
            }
        }
    }

    void draw_color(const std::string &path, size_t count) {
        float color[4] = {0, 0, 0, 1};
        for (size_t i = 0; i < count; i++) {
            color[i] = read<float>(element(path, i), WEFT_TYPE_F32);
        }
        ImGui::SameLine(0, CELL_GAP);
        if (ImGui::ColorEdit4("##color", color,
                              ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip |
                                  ImGuiColorEditFlags_NoOptions |
                                  (count == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha))) {
            write_text(path, format("[%.4g, %.4g, %.4g", color[0], color[1], color[2]) +
                                 (count == 4 ? format(", %.4g]", color[3]) : "]"));
        }
        mark(path);
    }

    void draw_tuple(const std::string &path, const weft_place &place) {
        const bool is_color = place.type == WEFT_TYPE_F32 && place.count >= 3 && place.name &&
                              (contains(place.name, "color") || contains(place.name, "colour"));
        draw_cells(place.count, is_color ? ImGui::GetFrameHeight() + CELL_GAP : 0,
                   [&](size_t i) { draw_single(element(path, i), inspect(element(path, i))); });
        if (is_color) {
            draw_color(path, place.count);
        }
    }

    void draw_rotation(const std::string &path) {
        Inspector &kept = editor.inspector;
        const Transform &transform = *static_cast<const Transform *>(value());
        if (!glm_vec4_eqv(kept.rotation, VEC(transform.rotation))) {
            glm_vec4_copy(VEC(transform.rotation), kept.rotation);
            rotation_to_angles(kept.rotation, kept.angles);
        }
        draw_cells(3, 0, [&](size_t i) {
            if (ImGui::DragFloat("##value", &kept.angles[i], 0.5F, -1e6, 1e6, "%.5g\u00b0",
                                 ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat)) {
                angles_to_rotation(kept.angles, kept.rotation);
                change(path, [&](void *whole) {
                    glm_vec4_copy(kept.rotation, static_cast<Transform *>(whole)->rotation);
                    return WEFT_OK;
                });
            }
            ui::mark(full_path(element(path, i)), format("%g", kept.angles[i]));
        });
    }

    // Rows

    static std::string explain(const std::string &label, const weft_place &place) {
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
    bool draw_label(const std::string &path, const weft_place &place, std::string label, bool nests) {
        const bool differs = inherited && text_of(inherited, path) != text_of(value(), path);
        const char *unit = place.name && place.attributes ? place.attributes->unit : nullptr;
        bool open = false;
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
        ImGui::AlignTextToFramePadding();
        ImGui::PushStyleColor(ImGuiCol_Text, differs ? ui::PREFAB : ui::TEXT);
        if (nests) {
            open = ImGui::TreeNodeEx("##node",
                                     ImGuiTreeNodeFlags_SpanAvailWidth |
                                         (place.count <= 8 && path.find_first_of(".[") == std::string::npos
                                              ? ImGuiTreeNodeFlags_DefaultOpen
                                              : 0),
                                     "%s", label.c_str());
        } else {
            ImGui::TextUnformatted(label.c_str());
        }
        ImGui::PopStyleColor();
        ui::mark("label/" + full_path(path), differs ? "overridden" : "");
        if (ImGui::IsItemHovered()) {
            label += unit ? format(", in %s", unit) : "";
            ui::tooltip(
                (explain(label, place) + (differs ? "\nOverrides the prefab: a right click reverts it" : "")).c_str());
        }
        if (differs && !place.read_only && ImGui::BeginPopupContextItem("revert")) {
            if (ui::menu_item("Revert to Prefab")) {
                write_text(path, text_of(inherited, path));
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

    void draw_members(const std::string &path, const weft_place &place) {
        const weft_component_desc &members = *weft_component_describe(world, place.nested);
        for (size_t i = 0; i < members.field_count; i++) {
            const char *name = members.fields[i].name;
            draw_row(path.empty() ? name : path + "." + name, name);
        }
    }

    void draw_length(const std::string &path, const weft_place &place, bool erasable) {
        ImGui::AlignTextToFramePadding();
        ui::text(ui::DIM, format("%zu element%s", place.count, place.count == 1 ? "" : "s"));
        if (place.fixed_count) {
            return;
        }
        // A link cannot be added empty.
        const bool links = path.empty() && desc.relation;
        ui::align_right((erasable ? 2 : 1) * ImGui::GetFrameHeight());
        if (ui::icon_button("append/" + full_path(path), ui::Icon::Plus, "Add an element")) {
            links ? ImGui::OpenPopup("link") : change(path, [&](void *whole) {
                return weft_value_insert(world, type, whole, path.c_str(), place.count);
            });
        }
        if (weft_entity target; pick_entity(editor, "link", target, false)) {
            editor.history.apply("Link", [&] { return weft_link(world, entity, type, target, nullptr) == WEFT_OK; });
        }
    }

    void draw_elements(const std::string &path, const weft_place &place) {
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
            if (draw_row(element(path, i), std::to_string(i), !place.fixed_count)) {
                change(path, [&](void *whole) { return weft_value_erase(world, type, whole, path.c_str(), i); });
                break;
            }
        }
    }

    // An element that has a name is easier to tell from the others.
    void draw_summary(const std::string &path) const {
        ImGui::AlignTextToFramePadding();
        ui::text(ui::DIM, text_of(value(), path + ".name"));
    }

    // Returns whether the user wants it erased.
    bool draw_row(const std::string &path, const std::string &label, bool erasable = false) {
        const weft_place place = inspect(path);
        if (!place.category) {
            return false;
        }
        const bool is_sequence = place.category == WEFT_CATEGORY_SEQUENCE;
        const bool is_tuple = is_sequence && place.fixed_count && place.count <= 4 &&
                              inspect(element(path, 0)).category == WEFT_CATEGORY_NUMBER;
        const bool nests = place.category == WEFT_CATEGORY_STRUCT || (is_sequence && !is_tuple);
        ImGui::PushID(label.c_str());
        const bool open = draw_label(path, place, label, nests);

        ImGui::BeginDisabled(place.read_only);
        ImGui::PushItemWidth(erasable ? -ImGui::GetFrameHeight() : -FLT_MIN);
        if (type.id == WEFT_COMPONENT(Transform).id && path == "rotation") {
            draw_rotation(path);
        } else if (is_tuple) {
            draw_tuple(path, place);
        } else if (is_sequence) {
            draw_length(path, place, erasable);
        } else {
            nests ? draw_summary(path) : draw_single(path, place);
        }
        ImGui::PopItemWidth();
        bool erased = false;
        if (erasable) {
            ui::align_right(ImGui::GetFrameHeight());
            erased = ui::icon_button("erase/" + full_path(path), ui::Icon::Cross, "Remove this element");
        }
        ImGui::EndDisabled();

        if (open) {
            is_sequence ? draw_elements(path, place) : draw_members(path, place);
            ImGui::TreePop();
        }
        ImGui::PopID();
        return erased;
    }

    Editor &editor;
    weft_world *world;
    weft_entity entity;
    weft_component type;
    const weft_component_desc &desc;
    const void *inherited; ///< The prefab's value, if this one overrides it.
};

} // namespace

void draw_fields(Editor &editor, weft_entity entity, weft_component component) {
    if (ImGui::BeginTable("fields", 2, ImGuiTableFlags_PadOuterX)) {
        ImGui::TableSetupColumn("label", ImGuiTableColumnFlags_WidthStretch, 0.33F);
        ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch, 0.67F);
        ValueEditor(editor, entity, component).draw();
        ImGui::EndTable();
    }
}
