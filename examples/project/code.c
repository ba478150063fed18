// From a change of the sources to the code that runs.
#include "diagnostics.h"
#include "state.h"

#include <errno.h>
#include <time.h>

#define SECONDS_BETWEEN_SCANS 0.1

void code_enable(const stage *in, bool enabled) {
    weft_plugin_info info;
    if (in->game.id && weft_plugin_get_info(in->world, in->game, &info) == WEFT_OK) {
        for (size_t i = 0; i < info.module_count; i++) {
            weft_module_enable(in->world, info.modules[i], enabled);
        }
    }
}

bool code_load(project *self, stage *into, bool enabled) {
    const path library = path_in(self->code.folder.text, BUILD_LIBRARY);
    bool loaded;
    if (into->game.id) {
        loaded = weft_plugin_reload(into->world, into->game) == WEFT_OK;
    } else {
        into->game = weft_plugin_load(into->world, &(weft_plugin_desc){.path = library.text});
        loaded = into->game.id != 0;
    }
    code_enable(into, enabled);
    self->code.loads += loaded;
    return loaded || project_fail_as(self, into->world);
}

static void give_up(project *self, const char *cause) {
    self->code.state = PROJECT_BUILD_FAILED;
    project_fail(self, "%s%s", cause, self->stage.game.id ? ", so the old code goes on" : "");
}

static void load_build(project *self) {
    const uint64_t library = file_stamp(path_in(self->code.folder.text, BUILD_LIBRARY).text);
    self->code.awaits_load = false;
    self->code.state = PROJECT_BUILT;
    if (self->stage.world && library != self->code.library) {
        const bool again = self->stage.game.id != 0;
        const bool modified = scene_is_modified(self);
        recovery_update(self, true);
        const bool loaded = code_load(self, &self->stage, self->play.scene != NULL);
        scene_keep_modified(self, modified);
        if (!loaded) {
            give_up(self, "The game was built but did not load");
            return;
        }
        project_log(self, WEFT_LOG_INFO, "%s the game", again ? "Reloaded" : "Loaded");
    }
    self->code.library = library;
}

static void start_build(project *self) {
    const build_desc desc = {.folder = self->code.folder.text,
                             .files = &self->code.files,
                             .include = self->sources.text,
                             .compile_flags = self->settings.compile_flags,
                             .link_flags = self->settings.link_flags,
                             .from_scratch = self->code.from_scratch};
    self->code.process = build_start(&desc);
    if (!self->code.process && errno == EWOULDBLOCK) {
        return;
    }
    self->code.attempted = self->code.files.stamp;
    self->code.from_scratch = false;
    if (!self->code.process) {
        give_up(self, path_of("Cannot run ninja in %s: %s", desc.folder, strerror(errno)).text);
    }
}

// Version control keeps no empty folder, so a project may lack the one for its sources until it has code.
static void look_at_sources(project *self) {
    const bool readable = sources_scan(&self->code.files, self->sources.text) ||
                          (errno == ENOENT && !self->code.library && strcmp(self->settings.sources, "src") == 0);
    const int cause = errno;
    const uint64_t stamp = self->code.files.stamp;
    // A file that has only just changed may still be being written.
    const bool steady = stamp == self->code.seen || !self->code.next_scan;
    self->code.seen = stamp;
    self->code.next_scan = seconds_now() + SECONDS_BETWEEN_SCANS;
    if (stamp == self->code.attempted && !self->code.from_scratch && self->code.state != PROJECT_BUILDING) {
        return;
    }
    self->code.state = PROJECT_BUILDING;
    if (steady && readable) {
        start_build(self);
    } else if (steady) {
        self->code.attempted = stamp;
        self->code.from_scratch = false;
        give_up(self, path_of("Cannot read the sources in %s: %s", self->sources.text, strerror(cause)).text);
    }
}

static void finish_build(project *self, bool succeeded) {
    self->code.process = 0;
    sources_scan(&self->code.files, self->sources.text);
    // What became of sources that have changed since is of no interest.
    if (self->code.files.stamp != self->code.attempted || self->code.from_scratch) {
        return;
    }
    diagnostics_report(path_in(self->code.folder.text, BUILD_OUTPUT).text, !succeeded, self->desc.log,
                       self->desc.log_context);
    self->code.awaits_load = succeeded;
    if (!succeeded) {
        give_up(self, "The game did not build");
    }
}

void code_poll(project *self) {
    bool succeeded;
    if (self->code.process && build_has_ended(self->code.process, &succeeded)) {
        finish_build(self, succeeded);
    }
    if (self->code.awaits_load && !scene_in_transaction(self)) {
        load_build(self);
    }
    if (!self->code.process && !self->code.awaits_load && seconds_now() >= self->code.next_scan) {
        look_at_sources(self);
    }
}

void project_rebuild(project *self) {
    self->code.from_scratch = true;
    self->code.state = PROJECT_BUILDING;
}

bool project_wait_for_build(project *self) {
    if (scene_in_transaction(self)) {
        return project_fail(self, "cannot load the game while a transaction is open");
    }
    self->code.next_scan = 0;
    for (code_poll(self); self->code.state == PROJECT_BUILDING; code_poll(self)) {
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
    return self->code.state == PROJECT_BUILT;
}
