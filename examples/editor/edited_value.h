// A component or singleton whose struct the editor has never seen, read and written by path.
#ifndef EDITOR_EDITED_VALUE_H
#define EDITOR_EDITED_VALUE_H

#include "editor.h"

class EditedValue {
  public:
    /// A null entity means the singleton.
    EditedValue(Editor &editor, weft_entity entity, weft_component type)
        : editor(editor), world(editor.world), entity(entity), type(type), desc(*weft_component_describe(world, type)) {
        const void *original = weft_get(world, weft_get_prefab(world, entity), type);
        if (original && can_be_copied() && weft_is_overridden(world, entity, type) &&
            (inherited = weft_value_clone(world, type, original))) {
            weft_value_remap_entities(world, type, inherited, within_instance, this);
        }
    }

    EditedValue(const EditedValue &) = delete;
    EditedValue &operator=(const EditedValue &) = delete;

    ~EditedValue() {
        weft_value_destroy(world, type, inherited);
    }

    /// A change may move the value, or take it away.
    const void *get() const {
        return entity.id ? weft_get(world, entity, type) : weft_singleton_get(world, type);
    }

    /// With no category if there is no such place any more.
    weft_place inspect(const std::string &path) const {
        weft_place place{};
        if (weft_value_inspect(world, type, get(), path.c_str(), &place) != WEFT_OK) {
            return {};
        }
        place.read_only |= desc.transient; // It is a system's working state, and undo does not keep it.
        return place;
    }

    template <typename T>
    T read(const std::string &path, weft_field_type as) const {
        T result{};
        weft_value_read(world, type, get(), path.c_str(), as, &result);
        return result;
    }

    /// Empty if there is no such place.
    std::string text_of(const std::string &path) const {
        return print(get(), path);
    }

    std::string inherited_text_of(const std::string &path) const {
        return print(inherited, path);
    }

    std::string full_path(const std::string &path) const {
        return desc.name + (path.empty() || path[0] == '[' ? path : "." + path);
    }

    /// The change is made to a copy that is then set, so that observers see it and a prefab's instances follow.
    template <typename Change>
    void change(const std::string &path, Change apply) const {
        editor.history.record("Edit " + full_path(path));
        if (!can_be_copied()) {
            apply(entity.id ? weft_modify(world, entity, type) : weft_singleton_modify(world, type));
        } else if (void *copy = weft_value_clone(world, type, get())) {
            if (apply(copy) == WEFT_OK) {
                entity.id ? weft_set(world, entity, type, copy) : weft_singleton_set(world, type, copy);
            }
            weft_value_destroy(world, type, copy);
        }
    }

    void write(const std::string &path, weft_field_type as, const void *in) const {
        change(path, [&](void *whole) { return weft_value_write(world, type, whole, path.c_str(), as, in); });
    }

    void write_text(const std::string &path, const std::string &text) const {
        change(path, [&](void *whole) { return weft_value_set_text(world, type, whole, path.c_str(), text.c_str()); });
    }

    void mark(const std::string &path) const {
        if (ui::is_mapping()) {
            ui::mark(full_path(path), text_of(path));
        }
    }

    Editor &editor;
    weft_world *world;
    weft_entity entity;
    weft_component type;
    const weft_component_desc &desc;
    void *inherited = nullptr; ///< What a new instance would have, if this one overrides that.

  private:
    bool can_be_copied() const {
        return desc.hooks.copy || !desc.hooks.destroy;
    }

    // A prefab's reference to one of its nodes means, in an instance, the entity that was made for that node.
    static weft_entity within_instance(weft_entity target, void *context) {
        const EditedValue &self = *static_cast<const EditedValue *>(context);
        WEFT_EACH_IN_TREE (self.world, weft_get_instance_root(self.world, self.entity), node) {
            if (target.id && weft_get_prefab(self.world, node) == target) {
                return node;
            }
        }
        return target;
    }

    std::string print(const void *whole, const std::string &path) const {
        weft_buffer buffer{};
        weft_place place;
        const bool found = weft_value_inspect(world, type, whole, path.c_str(), &place) == WEFT_OK &&
                           weft_value_get_text(world, type, whole, path.c_str(), &buffer) == WEFT_OK;
        std::string text = found ? buffer.data : "";
        weft_buffer_free(&buffer);
        return text;
    }
};

inline std::string element(const std::string &path, size_t index) {
    return format("%s[%zu]", path.c_str(), index);
}

inline bool has_range(const weft_place &place) {
    return place.min < place.max;
}

// field_widgets.cpp. Each fills the item width that is set.

/// For a place that is neither a struct nor a sequence.
void draw_single(const EditedValue &value, const std::string &path, const weft_place &place);

/// For a few numbers, on one line.
void draw_tuple(const EditedValue &value, const std::string &path, const weft_place &place);

/// For that of a Transform, in degrees.
void draw_rotation(const EditedValue &value, const std::string &path);

#endif
