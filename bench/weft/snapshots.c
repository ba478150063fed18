// Weft's cases for `snapshot` and `restore`. The checksum is of a world that was changed and then restored.
#include "weft/store.h"
#include "workloads/world.h"

static weft_snapshot **snapshot_of(const bench_trial *trial) {
    return trial->spare_handles;
}

static void build(bench_trial *trial) {
    bench_world_build_wide(trial, false);
    *snapshot_of(trial) = weft_snapshot_create(((subject *)bench_world_of(trial))->world);
}

static void update(bench_trial *trial) {
    weft_snapshot_update(*snapshot_of(trial));
}

static void restore(bench_trial *trial) {
    weft_snapshot_restore(*snapshot_of(trial));
}

static uint64_t checksum(bench_trial *trial) {
    const subject *s = bench_world_of(trial);
    weft_run_system(s->world, s->move, BENCH_DT);
    restore(trial);
    return bench_world_checksum(trial);
}

static const bench_steps snapshot_steps = {build, update, checksum, bench_world_close};
static const bench_steps restore_steps = {build, restore, checksum, bench_world_close};

const bench_case bench_weft_snapshot_cases[] = {
    {"snapshot", BENCH_SUBJECT, .store = &bench_weft_store, .steps = &snapshot_steps},
    {"restore", BENCH_SUBJECT, .store = &bench_weft_store, .steps = &restore_steps},
    {0},
};
