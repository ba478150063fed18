// The world of a scene, and its file.
#include "physics/physics.h"
#include "state.h"

// Until the game is loaded its types and systems are unknown, as are the renderer's where nothing is drawn.
static void tell_note(const weft_note *note, void *context) {
    const project *self = context;
    if (note->kind != WEFT_NOTE_KEPT || (self->code.library && render_get_info(self->desc.device).draws)) {
        self->desc.log(note->kind == WEFT_NOTE_CONVERTED ? WEFT_LOG_INFO : WEFT_LOG_WARNING, note->file,
                       (int)note->line, note->message, self->desc.log_context);
    }
}

// That a file in the cache has been loaded means nothing to the user, who is told when a build arrives.
static void relay(weft_log_level level, const char *file, int line, const char *message, void *context) {
    const project *self = context;
    if (level != WEFT_LOG_INFO || !strstr(message, self->code.folder.text)) {
        self->desc.log(level, file, line, message, self->desc.log_context);
    }
}

static bool open_prefab_file(const char *file, weft_source *source, void *context) {
    project *self = context;
    self->answer = path_in(self->folder.text, file);
    source->path = self->answer.text;
    return true;
}

static bool set_up(project *self, stage *made) {
    weft_world *world = made->world = weft_world_create(&(weft_world_desc){.log = relay, .log_context = self});
    if (!world || weft_scene_register(world) != WEFT_OK || render_register_components(world) != WEFT_OK ||
        WEFT_REGISTER(world, RootOrder) != WEFT_OK || !weft_module_import(world, &physics_module, NULL).id ||
        weft_clock_pause(world, true) != WEFT_OK) {
        return false;
    }
    made->drawing = self->desc.device ? renderer_import(world, self->desc.device, self->assets.text) : NULL;
    return made->drawing || !self->desc.device;
}

static bool furnish(weft_world *world) {
    Transform eye = transform_at(0, 4, 10);
    transform_face(&eye, (float[]){0, -3, -10});
    return WEFT_SPAWN(world, (weft_name, WEFT_STRING("Camera")), WEFT_FROM(Transform, &eye), Camera).id &&
           WEFT_SPAWN(world, (weft_name, WEFT_STRING("Sky")), (Sky, .color = {0.2F, 0.22F, 0.27F}), Light).id;
}

bool scene_replace(project *self, const char *file) {
    const weft_load_desc load = {
        .from.path = file, .no_clock = true, .open = open_prefab_file, .report = tell_note, .context = self};
    const uint64_t stamp = file ? file_stamp(file) : 0;
    stage made = {0};
    bool ready = set_up(self, &made);
    // An editor can do without the code, which the next build may mend.
    if (ready && self->code.library && !code_load(self, &made, false)) {
        self->code.state = PROJECT_BUILD_FAILED;
        self->code.library = 0;
        ready = self->desc.editing;
    }
    if (!ready || !(file ? weft_load(made.world, &load, NULL) == WEFT_OK : furnish(made.world))) {
        project_fail_as(self, made.world);
        weft_world_destroy(made.world);
        return false;
    }
    weft_world_destroy(self->stage.world);
    self->stage = made;
    self->play.scene = NULL;
    self->scene = path_of("%s", file ? file : "");
    self->scene_stamp = stamp;
    scene_mark_saved(self);
    return true;
}

static void note_doubt(weft_log_level level, const char *file, int line, const char *message, void *doubted) {
    (void)level, (void)file, (void)line, (void)message;
    *(bool *)doubted = true;
}

static bool has_undescribed_type(const weft_world *world) {
    for (size_t i = 0; i < weft_component_count(world); i++) {
        if (weft_component_origin(world, weft_component_at(world, i)) == WEFT_ORIGIN_UNDESCRIBED) {
            return true;
        }
    }
    return false;
}

bool scene_open_without_code(project *self, const char *file) {
    const project_desc given = self->desc;
    bool doubted = false;
    self->desc.log = note_doubt;
    self->desc.log_context = &doubted;
    const bool whole = scene_replace(self, file) && !doubted && !has_undescribed_type(self->stage.world);
    self->desc = given;
    if (!whole) {
        weft_world_destroy(self->stage.world);
        self->stage = (stage){0};
    }
    return whole;
}

revision scene_revision(const project *self) {
    const weft_world *world = self->stage.world;
    weft_history_info history = {0};
    weft_history_get_info(world, &history);
    revision now = {history.position, 0};
    weft_system_info system;
    for (size_t i = 0; weft_system_get_info(world, weft_system_at(world, i), &system) == WEFT_OK; i++) {
        const uint64_t state = (system.enabled ? 0 : 1) + (system.removed ? 2 : 0);
        now.systems += state && !system.gone ? hash_text(state << 32, system.name) : 0;
    }
    return now;
}

bool scene_is_modified(const project *self) {
    return self->play.scene ? self->play.modified
                            : self->unlike_file || !same_revision(scene_revision(self), self->saved);
}

void scene_mark_saved(project *self) {
    self->saved = scene_revision(self);
    self->unlike_file = false;
}

void scene_keep_modified(project *self, bool modified) {
    if (!modified) {
        scene_mark_saved(self);
    } else if (!scene_is_modified(self)) {
        self->unlike_file = true;
    }
}

bool scene_in_transaction(const project *self) {
    weft_history_info history;
    return weft_history_get_info(self->stage.world, &history) == WEFT_OK && history.open > 0;
}

static bool settle(project *self, bool done) {
    if (done) {
        recovery_update(self, true);
    }
    return done;
}

bool project_new_scene(project *self) {
    return settle(self, scene_replace(self, NULL));
}

bool project_open_scene(project *self, const char *file) {
    return settle(self, scene_replace(self, path_in(self->folder.text, file).text));
}

bool project_scene_file_has_changed(const project *self) {
    const uint64_t stamp = file_stamp(self->scene.text);
    return stamp && stamp != self->scene_stamp;
}

bool project_save_scene(project *self, const char *file) {
    if (self->play.scene) {
        return project_fail(self, "cannot save during play, which has changed the scene: stop first");
    }
    if (!file && !self->scene.text[0]) {
        return project_fail(self, "cannot save a new scene without a name for its file");
    }
    const path target = file ? path_in(self->folder.text, file) : self->scene;
    if (file_stamp(target.text) == file_stamp(path_in(self->folder.text, PROJECT_FILE).text) &&
        file_stamp(target.text)) {
        return project_fail(self, "cannot save a scene over the project's own file: choose another name");
    }
    const weft_save_desc save = {.to.path = target.text, .no_clock = true, .report = tell_note, .context = self};
    if (weft_save(self->stage.world, &save) != WEFT_OK) {
        return project_fail_as(self, self->stage.world);
    }
    self->scene = target;
    self->scene_stamp = file_stamp(target.text);
    scene_mark_saved(self);
    return settle(self, true);
}
