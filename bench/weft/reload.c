// Weft's cases for `reload`. On the clock are reading and copying the file, the system's loader, and the migration.
#include "weft/store.h"
#include "workloads/core.h"
#include "workloads/world.h"

#include <unistd.h>

#define PLUGIN_PATH RELOAD_FOLDER "/reload.plugin"

static weft_plugin *plugin_of(const bench_trial *trial) {
    return trial->spare_handles;
}

static void install(const char *build) {
    unlink(PLUGIN_PATH);
    if (symlink(build, PLUGIN_PATH) != 0) {
        bench_fail("cannot write %s", PLUGIN_PATH);
    }
}

// The types have to be the plugin's, so the store's own world will not do.
static void build(bench_trial *trial) {
    bench_world_open(trial, (bench_plan){.common = BENCH_MOVER});
    subject *s = bench_world_of(trial);
    weft_world_destroy(s->world);
    s->world = create_strict_world();
    install("reload_first.plugin");
    *plugin_of(trial) = weft_plugin_load(s->world, &(weft_plugin_desc){.path = PLUGIN_PATH});
    trial->store->create(s, 0, trial->inputs->entities);
    install("reload_second.plugin");
}

static void reload(bench_trial *trial) {
    weft_plugin_reload(((subject *)bench_world_of(trial))->world, *plugin_of(trial));
}

static uint64_t checksum(bench_trial *trial) {
    if (weft_component_find(((subject *)bench_world_of(trial))->world, "Position").id == WEFT_COMPONENT(Position).id) {
        bench_fail("the reload left Position as it was");
    }
    install("reload_first.plugin");
    reload(trial);
    return bench_world_checksum(trial);
}

static const bench_steps reload_steps = {build, reload, checksum, bench_world_close};

const bench_case bench_weft_reload_cases[] = {
    {"reload", BENCH_SUBJECT, .store = &bench_weft_store, .steps = &reload_steps},
    {"reload", "weft-create", .store = &bench_weft_store, .steps = &bench_create},
    {0},
};
