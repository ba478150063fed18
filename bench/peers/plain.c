// The baselines that use no library: an aligned array for each component, and a loop for each system.
#include "harness/case.h"
#include "harness/support.h"
#include "peers/avx2.h"
#include "workloads/particles.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { BASELINE, AVX2 };
enum { CACHE_LINE = 64, BLOCK = 256 };

typedef struct particles particles;
typedef void (*range_fn)(const particles *p, size_t first, size_t count);

struct particles {
    bench_vec4 *parts[BENCH_PARTICLE_PARTS];
    size_t count;
    range_fn update;

    pthread_t worker;
    /// The first particle that no thread has taken in this frame.
    atomic_size_t next;
    /// Set to start the worker on a frame. It clears this when it has finished.
    atomic_bool is_working;
    atomic_bool quits;
};

// Loops

ALWAYS_INLINE void stir(const particles *p, size_t first, size_t count) {
    bench_vec4 *places = p->parts[BENCH_PLACE] + first;
    for (size_t i = 0; i < count; i++) {
        bench_stir(&places[i]);
    }
}

ALWAYS_INLINE void pass(void (*system)(bench_vec4 *, const bench_vec4 *), bench_vec4 *restrict written,
                        const bench_vec4 *restrict read, size_t count) {
    for (size_t i = 0; i < count; i++) {
        system(&written[i], &read[i]);
    }
}

ALWAYS_INLINE void seven_passes(const particles *p, size_t first, size_t count) {
    bench_vec4 *places = p->parts[BENCH_PLACE] + first;
    bench_vec4 *speeds = p->parts[BENCH_SPEED] + first;
    bench_vec4 *forces = p->parts[BENCH_FORCE] + first;
    bench_vec4 *heats = p->parts[BENCH_HEAT] + first;
    bench_vec4 *colours = p->parts[BENCH_COLOUR] + first;
    pass(bench_resist, forces, speeds, count);
    pass(bench_attract, forces, places, count);
    pass(bench_accelerate, speeds, forces, count);
    pass(bench_advance, places, speeds, count);
    pass(bench_warm, heats, speeds, count);
    pass(bench_glow, colours, heats, count);
    pass(bench_shade, colours, places, count);
}

#define DEFINE_BUILDS(loop)                                                                                            \
    __attribute__((flatten)) static void loop##_baseline(const particles *p, size_t first, size_t count) {             \
        loop(p, first, count);                                                                                         \
    }                                                                                                                  \
    TARGET_AVX2 static void loop##_avx2(const particles *p, size_t first, size_t count) {                              \
        loop(p, first, count);                                                                                         \
    }

DEFINE_BUILDS(stir)
DEFINE_BUILDS(seven_passes)

static void update_block(const particles *p, size_t first, size_t most) {
    p->update(p, first, p->count - first < most ? p->count - first : most);
}

// Arrays

static particles *build_particles(bench_trial *trial, int parts, range_fn baseline, range_fn avx2) {
    particles *p = trial->state = bench_allocate(1, sizeof *p);
    p->count = trial->inputs->entities;
    p->update = trial->setting == AVX2 && HAS_AVX2() ? avx2 : baseline;
    for (int part = 0; part < parts; part++) {
        p->parts[part] = aligned_alloc(CACHE_LINE, (p->count * sizeof(bench_vec4) / CACHE_LINE + 1) * CACHE_LINE);
        if (!p->parts[part]) {
            bench_fail("no memory for %zu particles (try fewer --entities)", p->count);
        }
        for (size_t i = 0; i < p->count; i++) {
            p->parts[part][i] = bench_particle_value(trial->inputs, i);
        }
    }
    return p;
}

static uint64_t checksum(bench_trial *trial) {
    const particles *p = trial->state;
    uint64_t sum = 0;
    for (int part = 0; part < BENCH_PARTICLE_PARTS && p->parts[part]; part++) {
        for (size_t i = 0; i < p->count; i++) {
            sum += bench_hash(i, part, &p->parts[part][i], sizeof(bench_vec4));
        }
    }
    return sum;
}

static void free_particles(bench_trial *trial) {
    particles *p = trial->state;
    for (int part = 0; part < BENCH_PARTICLE_PARTS; part++) {
        free(p->parts[part]);
    }
    free(p);
}

// One thread

static void build_light(bench_trial *trial) {
    build_particles(trial, BENCH_PARTICLE_PARTS, seven_passes_baseline, seven_passes_avx2);
}

static void update_whole(bench_trial *trial) {
    const particles *p = trial->state;
    p->update(p, 0, p->count);
}

// Fusion by hand: all seven systems on each block while it is in cache.
static void update_by_block(bench_trial *trial) {
    const particles *p = trial->state;
    for (size_t first = 0; first < p->count; first += BLOCK) {
        update_block(p, first, BLOCK);
    }
}

// Two threads. Neither ever sleeps, and they take blocks as they go, so that a stall of one does not idle the other.

static void take_blocks(particles *p) {
    size_t most = p->count / 256 > BLOCK ? p->count / 256 : BLOCK;
    for (size_t first; (first = atomic_fetch_add(&p->next, most)) < p->count;) {
        update_block(p, first, most);
    }
}

static void *work(void *state) {
    particles *p = state;
    while (!atomic_load(&p->quits)) {
        if (atomic_load(&p->is_working)) {
            take_blocks(p);
            atomic_store(&p->is_working, false);
        } else {
            sched_yield();
        }
    }
    return NULL;
}

static void start_worker(bench_trial *trial) {
    particles *p = build_particles(trial, 1, stir_baseline, stir_avx2);
    if (pthread_create(&p->worker, NULL, work, p) != 0) {
        bench_fail("cannot start a thread");
    }
}

static void update_on_both(bench_trial *trial) {
    particles *p = trial->state;
    atomic_store(&p->next, 0);
    atomic_store(&p->is_working, true);
    take_blocks(p);
    while (atomic_load(&p->is_working)) {
        sched_yield();
    }
}

static void stop_worker(bench_trial *trial) {
    particles *p = trial->state;
    atomic_store(&p->quits, true);
    pthread_join(p->worker, NULL);
    free_particles(trial);
}

static const bench_steps whole = {build_light, update_whole, checksum, free_particles};
static const bench_steps fused = {build_light, update_by_block, checksum, free_particles};
static const bench_steps threaded = {start_worker, update_on_both, checksum, stop_worker};

const bench_case bench_plain_cases[] = {
    {"parallel", "plain-threads", .steps = &threaded, .setting = BASELINE},
    {"parallel", "plain-threads", "avx2", .steps = &threaded, .setting = AVX2},
    {"seven-systems", "plain-arrays", .steps = &whole, .setting = BASELINE},
    {"seven-systems", "plain-arrays", "avx2", .steps = &whole, .setting = AVX2},
    {"seven-systems", "plain-fused", .steps = &fused, .setting = AVX2},
    {0},
};
