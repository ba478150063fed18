// What the menus, the shortcuts and the panels ask for.
#include "editor.h"

#include <cmath>

namespace {

std::string stem_of(const std::string &path) {
    const std::string file = path.substr(path.find_last_of('/') + 1);
    return file.substr(0, file.find_last_of('.'));
}

void control(Editor &editor, bool (*change)(project *)) {
    editor.history.finish();
    const bool was_stopped = editor.info.mode == PROJECT_STOPPED;
    change(editor.game);
    refresh_info(editor);
    if (was_stopped != (editor.info.mode == PROJECT_STOPPED)) {
        was_stopped ? editor.history.begin_play() : editor.history.end_play();
    }
    editor.viewport.stale = editor.hierarchy.stale = true;
}

// Names, places and selects what `make` returns.
template <typename Make>
void add(Editor &editor, const std::string &name, Placement where, Make make) {
    weft_world *world = editor.world;
    const std::string unused = unused_name(world, name);
    editor.history.apply("Add " + name, [&] {
        const weft_entity entity = make();
        if (!entity.id ||
            (unused != label_of(world, entity) && weft_set_name(world, entity, unused.c_str()) != WEFT_OK) ||
            !editor.tree.insert({entity}, where.parent, WEFT_NULL_ENTITY)) {
            return false;
        }
        if (const Transform *old = WEFT_GET(world, entity, Transform); old && !where.parent.id) {
            Transform placed = *old;
            const float *position = where.position ? where.position : editor.viewport.camera.target;
            for (int axis = 0; axis < 3; axis++) {
                placed.position[axis] = roundf(position[axis] * 10) / 10 + 0.0F; // The sum turns -0 into 0.
            }
            if (WEFT_SET_FROM(world, entity, Transform, &placed) != WEFT_OK) {
                return false;
            }
        }
        select(editor, {entity});
        return true;
    });
}

// One unit high, in the shape of its picture.
Sprite sprite_for(const Editor &editor, const std::string &path) {
    const render_image *image = renderer_image(editor.info.drawing, path.c_str());
    return sprite_of(path.c_str(), image ? static_cast<float>(image->size.width) / image->size.height : 1, 1);
}

} // namespace

void refresh_info(Editor &editor) {
    editor.info = project_get_info(editor.game);
    editor.world = editor.info.world;
    editor.selection.drop_dead(editor.world);
    if (!editor.selection.has(editor.current)) {
        editor.current = editor.selection.all().empty() ? WEFT_NULL_ENTITY : editor.selection.all().back();
    }
}

void adopt_scene(Editor &editor) {
    editor.selection = {};
    editor.clipboard = {};
    editor.hierarchy = {};
    editor.inspector = {};
    editor.viewport = {};
    refresh_info(editor);
    editor.history.reset(editor.world);
    editor.tree.reset(editor.world);
    editor.viewport.markers = WEFT_QUERY(editor.world, WEFT_WITH(Transform), WEFT_ANY_OF(Camera, Light));
    weft_profile_start(editor.world, nullptr);
}

void finish_gesture(Editor &editor) {
    ui::release_widget();
    finish_rename(editor);
    editor.history.finish();
}

// Playing

void play(Editor &editor) {
    control(editor, project_play);
}

void pause(Editor &editor) {
    control(editor, editor.info.mode == PROJECT_PAUSED ? project_play : project_pause);
}

void step(Editor &editor) {
    control(editor, project_step);
    draw_scene(editor, 0); // At once, or quick presses would merge into one step.
}

void stop(Editor &editor) {
    control(editor, project_stop);
    // Ids that were issued in play will be issued again, to other entities.
    editor.hierarchy.expanded.drop_dead(editor.world);
}

// The selection

void select(Editor &editor, const Entities &entities) {
    editor.selection = EntitySet(entities);
    editor.current = editor.hierarchy.reveal = entities.empty() ? WEFT_NULL_ENTITY : entities.back();
}

void toggle_selected(Editor &editor, weft_entity entity) {
    editor.selection.set(entity, !editor.selection.has(entity));
    editor.current = entity;
    refresh_info(editor);
}

// Adding

void add_entity(Editor &editor, const char *name, weft_component component, const void *value, Placement where) {
    const weft_value values[] = {{WEFT_COMPONENT(Transform), nullptr, 0, nullptr}, {component, value, 0, nullptr}};
    add(editor, name, where, [&] { return weft_spawn(editor.world, values, component.id ? 2 : 1); });
}

void add_instance(Editor &editor, weft_entity prefab, Placement where) {
    add(editor, stem_of(label_of(editor.world, prefab)), where, [&] { return WEFT_INSTANTIATE(editor.world, prefab); });
}

void add_file(Editor &editor, const Files::File &file, Placement where) {
    if (file.kind == FileKind::Model) {
        add(editor, stem_of(file.path), where, [&] {
            const weft_entity prefab = renderer_load_model(editor.info.drawing, file.path.c_str());
            return prefab.id ? WEFT_INSTANTIATE(editor.world, prefab) : prefab;
        });
    } else if (file.kind == FileKind::Image) {
        const Sprite sprite = sprite_for(editor, file.path);
        add_entity(editor, stem_of(file.path).c_str(), WEFT_COMPONENT(Sprite), &sprite, where);
    }
}

// Editing

void delete_selection(Editor &editor, const char *step_name) {
    weft_world *world = editor.world;
    const Entities doomed = editor.tree.topmost(editor.selection);
    size_t others = weft_entity_count(world);
    for (const weft_entity root : doomed) {
        WEFT_EACH_IN_TREE (world, root, node) {
            others--;
        }
    }
    editor.history.apply(step_name, [&] { return destroy_all(world, doomed); });
    if (weft_entity_count(world) < others) {
        weft_log(world, WEFT_LOG_WARNING, nullptr, 0,
                 "%s took %zu more than was selected, as their relations demand. Undo brings them back", step_name,
                 others - weft_entity_count(world));
    }
    refresh_info(editor);
}

void duplicate_selection(Editor &editor) {
    Entities copies;
    if (editor.history.apply("Duplicate",
                             [&] { return editor.tree.duplicate(editor.tree.topmost(editor.selection), copies); })) {
        select(editor, copies);
    }
}

bool copy_selection(Editor &editor) {
    const std::string text = editor.clipboard.copy(editor.world, editor.tree.topmost(editor.selection));
    if (!text.empty()) {
        ImGui::SetClipboardText(text.c_str());
    }
    return !text.empty();
}

void paste(Editor &editor) {
    weft_world *world = editor.world;
    const char *text = ImGui::GetClipboardText();
    if (!text || text[strspn(text, " \t\r\n")] != '{') {
        weft_log(world, WEFT_LOG_WARNING, nullptr, 0, "The clipboard holds no entities");
        return;
    }
    const weft_entity parent = weft_get_parent(world, editor.current);
    const weft_entity before = editor.current.id ? editor.tree.next_sibling(editor.current) : WEFT_NULL_ENTITY;
    Entities pasted;
    const auto rename_if_taken = [&](weft_entity entity) {
        const std::string name = weft_get_name(world, entity) ? weft_get_name(world, entity) : "";
        const bool prefab = is_prefab(world, entity);
        if (name.empty() || (!prefab && weft_find_all(world, name.c_str(), nullptr, 0) < 2)) {
            return true;
        }
        return weft_set_name(world, entity, "") == WEFT_OK &&
               weft_set_name(world, entity, unused_name(world, name, prefab).c_str()) == WEFT_OK;
    };
    editor.history.apply("Paste", [&] {
        bool done = editor.clipboard.paste(world, text, pasted);
        Entities placed;
        for (const weft_entity entity : pasted) {
            done = done && rename_if_taken(entity);
            if (!is_prefab(world, entity)) {
                placed.push_back(entity);
            }
        }
        done = done && editor.tree.insert(placed, parent, before);
        if (done) {
            select(editor, pasted);
        }
        return done;
    });
}

void make_prefabs(Editor &editor) {
    editor.history.apply("Make Prefab", [&] {
        Entities made = editor.tree.topmost(editor.selection);
        for (weft_entity &entity : made) {
            entity = is_prefab(editor.world, entity) ? entity : editor.tree.make_prefab(entity);
            if (!entity.id) {
                return false;
            }
        }
        select(editor, made);
        return true;
    });
}
