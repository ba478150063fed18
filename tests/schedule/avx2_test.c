#include "support/fixture.h"

static bool has_avx2(void) {
#if defined(__GNUC__) && defined(__x86_64__)
    return __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

// Products that feed sums, where a fused multiply-add would round differently.
static void orbit(const weft_step *step, Position *p, Velocity *v) {
    float pull = 1 / (p->x * p->x + p->y * p->y + 0.1F);
    v->x -= p->x * pull * step->dt;
    v->y -= p->y * pull * step->dt;
    p->x += v->x * step->dt;
    p->y += v->y * step->dt;
}
WEFT_SYSTEM(orbit, WEFT_WRITE(Position), WEFT_WRITE(Velocity));

static float random_float(uint64_t *random) {
    return (float)random_below(random, 100000) / 7919 - 6;
}

static uint64_t simulate(bool no_avx2, size_t frames) {
    weft_world *world = weft_world_create(&(weft_world_desc){.no_avx2 = no_avx2});
    ASSERT_OK(WEFT_REGISTER(world, Position, Velocity));
    cr_assert_neq(WEFT_ADD_SYSTEM(world, orbit).id, 0);
    uint64_t random = 1;
    for (size_t i = 0; i < 1500; i++) {
        Position position = {random_float(&random), 1};
        weft_entity entity = WEFT_SPAWN(world, WEFT_FROM(Position, &position), (Velocity, 0.3F, random_float(&random)));
        ASSERT_OK(i > 1000 && i % 3 == 0 ? WEFT_REMOVE(world, entity, Velocity) : WEFT_OK);
    }
    for (size_t frame = 0; frame < frames; frame++) {
        ASSERT_OK(weft_progress(world, 1.0F / 60));
    }
    uint64_t digest = world_digest(world);
    ASSERT_OK(weft_world_destroy(world));
    return digest;
}

Test(avx2, gives_the_same_bits_as_the_baseline) {
    if (!has_avx2()) {
        cr_skip_test("this processor has no AVX2");
    }
    cr_assert_eq(simulate(false, 50), simulate(true, 50));
    cr_assert_neq(simulate(false, 50), simulate(false, 49));
}

static void mark_baseline(const weft_step *step, const weft_batch *batch) {
    (void)batch;
    *(char *)step->context = 'b';
}

static void mark_avx2(const weft_step *step, const weft_batch *batch) {
    (void)batch;
    *(char *)step->context = 'a';
}

static char variant_that_runs(bool no_avx2) {
    char mark = '\0';
    weft_world *world = weft_world_create(&(weft_world_desc){.no_avx2 = no_avx2});
    const weft_system_desc desc = {.name = "mark", .context = &mark, .batch = mark_baseline, .batch_avx2 = mark_avx2};
    ASSERT_OK(weft_run_system(world, weft_system_add(world, &desc), 1));
    ASSERT_OK(weft_world_destroy(world));
    return mark;
}

Test(avx2, is_used_where_it_exists_unless_the_world_declines) {
    cr_assert_eq(variant_that_runs(false), has_avx2() ? 'a' : 'b');
    cr_assert_eq(variant_that_runs(true), 'b');
}
