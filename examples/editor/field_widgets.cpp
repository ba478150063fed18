// A widget for each kind of value, chosen by what the reflection table says of its place.
#include "edited_value.h"

#include "render/linear.h"

namespace {

constexpr float CELL_GAP = 3;
constexpr ImGuiSliderFlags EXACT = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat;

// Single values

void draw_real(const EditedValue &value, const std::string &path, const weft_place &place) {
    const bool narrow = place.type == WEFT_TYPE_F32;
    const double limit = narrow ? FLT_MAX : DBL_MAX;
    const double min = has_range(place) ? fmax(place.min, -limit) : -limit;
    const double max = has_range(place) ? fmin(place.max, limit) : limit;
    double number = value.read<double>(path, WEFT_TYPE_F64);
    const double speed = fmin(fmax(0.01, fabs(number) / 200), (max - min) / 200);
    const char *pattern = !narrow ? "%.12g" : fabs(number) < 1000 ? "%.5g" : "%.8g";
    if (ImGui::DragScalar("##value", ImGuiDataType_Double, &number, speed, &min, &max, pattern, EXACT) &&
        !std::isnan(number)) {
        if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && speed >= 0.001 && fabs(number) < 1e9) {
            number = fmin(fmax(round(number * 1000) / 1000, min), max); // A drag should not leave noise in the file.
        }
        value.write(path, WEFT_TYPE_F64, &number);
    }
    if (has_range(place) && max - min <= 1000) {
        const ImVec2 from(ImGui::GetItemRectMin().x + 2, ImGui::GetItemRectMax().y - 2);
        const float width = (ImGui::GetItemRectSize().x - 4) * glm_clamp_zo((number - min) / (max - min));
        ImGui::GetWindowDrawList()->AddRectFilled(from, ImVec2(from.x + width, from.y + 2),
                                                  ImGui::GetColorU32(ui::ACCENT));
    }
}

template <typename Integer>
void draw_integer(const EditedValue &value, const std::string &path, const weft_place &place, Integer min,
                  Integer max) {
    constexpr bool is_signed = Integer(-1) < Integer(1);
    constexpr weft_field_type as = is_signed ? WEFT_TYPE_I64 : WEFT_TYPE_U64;
    if (has_range(place)) {
        const auto fits = [&](double bound) {
            return bound > static_cast<double>(min) && bound < static_cast<double>(max);
        };
        min = fits(place.min) ? static_cast<Integer>(ceil(place.min)) : min;
        max = fits(place.max) ? static_cast<Integer>(floor(place.max)) : max;
    }
    Integer number = value.read<Integer>(path, as);
    if (ImGui::DragScalar("##value", is_signed ? ImGuiDataType_S64 : ImGuiDataType_U64, &number, 0.2F, &min, &max,
                          nullptr, ImGuiSliderFlags_AlwaysClamp)) {
        value.write(path, as, &number);
    }
}

void draw_number(const EditedValue &value, const std::string &path, const weft_place &place) {
    if (place.type == WEFT_TYPE_F32 || place.type == WEFT_TYPE_F64) {
        draw_real(value, path, place);
    } else if (place.type >= WEFT_TYPE_I8 && place.type <= WEFT_TYPE_I64) {
        const int64_t max = INT64_MAX >> (64 - (8 << (place.type - WEFT_TYPE_I8)));
        draw_integer<int64_t>(value, path, place, -max - 1, max);
    } else {
        const int bits = place.type == WEFT_TYPE_CHAR ? 8 : 8 << (place.type - WEFT_TYPE_U8);
        draw_integer<uint64_t>(value, path, place, 0, UINT64_MAX >> (64 - bits));
    }
}

void draw_enumerators(const EditedValue &value, const std::string &path, const weft_place &place) {
    const bool flags = place.category == WEFT_CATEGORY_FLAGS;
    const weft_component_desc &names = *weft_component_describe(value.world, place.nested);
    const weft_field_type as = names.element_type >= WEFT_TYPE_U8 ? WEFT_TYPE_U64 : WEFT_TYPE_I64;
    const uint64_t bits = value.read<uint64_t>(path, as);
    if (!ImGui::BeginCombo("##value", value.text_of(path).c_str())) {
        return;
    }
    const ui::Scope scope("Pick");
    for (size_t i = 0; i < names.enumerator_count; i++) {
        const weft_enumerator &each = names.enumerators[i];
        const uint64_t own = each.value;
        bool on = flags && own ? (bits & own) == own : bits == own;
        if (flags ? ImGui::Checkbox(each.name, &on) : ImGui::Selectable(each.name, on)) {
            const uint64_t next = !flags || !own ? own : on ? bits | own : bits & ~own;
            value.write(path, as, &next);
        }
        ui::mark(each.name);
        ui::tooltip(each.attributes ? each.attributes->description : nullptr);
    }
    ImGui::EndCombo();
}

// Looks like a field, and opens the popup "pick".
void draw_picker_button(const std::string &text, ImU32 color, float spare) {
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(ImGuiCol_FrameBg));
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, ImVec2(0, 0.5F));
    if (ImGui::Button((text + "###value").c_str(), ImVec2(fmaxf(ImGui::CalcItemWidth() - spare, 1), 0))) {
        ImGui::OpenPopup("pick");
    }
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
}

void draw_reference(const EditedValue &value, const std::string &path) {
    const weft_entity target = value.read<weft_entity>(path, WEFT_TYPE_ENTITY);
    const bool alive = weft_alive(value.world, target);
    draw_picker_button(alive       ? label_of(value.world, target)
                       : target.id ? "Destroyed"
                                   : "None",
                       alive       ? ui::TEXT
                       : target.id ? ui::BAD
                                   : ui::DIM,
                       alive ? ImGui::GetFrameHeight() : 0);
    ui::tooltip("Choose an entity, or drag one here from the hierarchy");
    if (weft_entity chosen;
        ui::accept_drop(ENTITY_PAYLOAD, chosen) || pick_entity(value.editor, "pick", chosen, true)) {
        value.write(path, WEFT_TYPE_ENTITY, &chosen);
    }
    if (alive) {
        ImGui::SameLine(0, 0);
        if (ui::icon_button("follow/" + value.full_path(path), ui::Icon::Arrow, "Select it")) {
            value.editor.inspector.to_select = target;
        }
    }
}

void draw_text(const EditedValue &value, const std::string &path, const weft_place &place) {
    weft_string old = value.read<weft_string>(path, WEFT_TYPE_STRING);
    std::string text(old.text ? old.text : "", old.length);
    weft_string_free(value.world, &old);
    bool changed = false;
    // A path is not written letter by letter, because each would be looked for and missed.
    if (const char *kind = weft_attribute_find(place.attributes, "file")) {
        draw_picker_button(text.empty() ? "None" : text, text.empty() ? ui::DIM : ui::TEXT, 0);
        if (size_t index; ui::accept_drop(FILE_PAYLOAD, index) && file_fits(value.editor.files.all[index], kind)) {
            text = value.editor.files.all[index].path;
            changed = true;
        }
        changed |= pick_file(value.editor, "pick", kind, text);
    } else if (place.fixed_count) {
        text.resize(place.fixed_count);
        changed = ImGui::InputText("##value", text.data(), text.size(), ImGuiInputTextFlags_AutoSelectAll);
    } else {
        changed = ImGui::InputText("##value", &text, ImGuiInputTextFlags_AutoSelectAll);
    }
    if (changed) {
        const weft_string borrowed = weft_string_borrow(text.c_str());
        value.write(path, WEFT_TYPE_STRING, &borrowed);
    }
}

// A few numbers on one line

template <typename Cell>
void draw_cells(size_t count, float spare, Cell draw_cell) {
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

void draw_color(const EditedValue &value, const std::string &path, size_t count) {
    float color[4] = {0, 0, 0, 1};
    for (size_t i = 0; i < count; i++) {
        color[i] = value.read<float>(element(path, i), WEFT_TYPE_F32);
    }
    ImGui::SameLine(0, CELL_GAP);
    if (ImGui::ColorEdit4("##color", color,
                          ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoOptions |
                              (count == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha))) {
        value.write_text(path, format("[%.4g, %.4g, %.4g", color[0], color[1], color[2]) +
                                   (count == 4 ? format(", %.4g]", color[3]) : "]"));
    }
    value.mark(path);
}

} // namespace

void draw_single(const EditedValue &value, const std::string &path, const weft_place &place) {
    ImGui::BeginGroup();
    if (place.category == WEFT_CATEGORY_BOOL) {
        if (bool on = value.read<bool>(path, WEFT_TYPE_BOOL); ImGui::Checkbox("##value", &on)) {
            value.write(path, WEFT_TYPE_BOOL, &on);
        }
    } else if (place.category == WEFT_CATEGORY_NUMBER) {
        draw_number(value, path, place);
    } else if (place.category == WEFT_CATEGORY_ENTITY) {
        draw_reference(value, path);
    } else if (place.category == WEFT_CATEGORY_TEXT) {
        draw_text(value, path, place);
    } else {
        draw_enumerators(value, path, place);
    }
    ImGui::EndGroup();
    value.mark(path);
}

void draw_tuple(const EditedValue &value, const std::string &path, const weft_place &place) {
    const bool is_color = place.type == WEFT_TYPE_F32 && place.count >= 3 && place.name &&
                          (contains(place.name, "color") || contains(place.name, "colour"));
    draw_cells(place.count, is_color ? ImGui::GetFrameHeight() + CELL_GAP : 0,
               [&](size_t i) { draw_single(value, element(path, i), value.inspect(element(path, i))); });
    if (is_color) {
        draw_color(value, path, place.count);
    }
}

void draw_rotation(const EditedValue &value, const std::string &path) {
    Inspector &kept = value.editor.inspector;
    const Transform &transform = *static_cast<const Transform *>(value.get());
    if (!glm_vec4_eqv(kept.rotation, VEC(transform.rotation))) {
        glm_vec4_copy(VEC(transform.rotation), kept.rotation);
        rotation_to_angles(kept.rotation, kept.angles);
    }
    draw_cells(3, 0, [&](size_t i) {
        if (ImGui::DragFloat("##value", &kept.angles[i], 0.5F, -1e6, 1e6, "%.5g\u00b0", EXACT)) {
            kept.angles[i] = std::isnan(kept.angles[i]) ? 0 : kept.angles[i];
            angles_to_rotation(kept.angles, kept.rotation);
            value.change(path, [&](void *whole) {
                glm_vec4_copy(kept.rotation, static_cast<Transform *>(whole)->rotation);
                return WEFT_OK;
            });
        }
        ui::mark(value.full_path(element(path, i)), format("%g", kept.angles[i]));
    });
}
