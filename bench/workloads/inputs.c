#include "workloads/inputs.h"

#include "harness/support.h"

#include <stdlib.h>

#define SEED UINT64_C(0x57656674)
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

enum { TOGGLES_PER_RESPAWN = 5 };

// The finaliser of SplitMix64.
static uint64_t mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static uint32_t random_below(uint64_t *random, size_t limit) {
    *random += GOLDEN_RATIO;
    return (uint32_t)(mix(*random) % limit);
}

static float random_coordinate(uint64_t *random) {
    return (float)random_below(random, 4096) / 16 - 128;
}

static bench_vec3 random_vec3(uint64_t *random) {
    bench_vec3 vector;
    vector.x = random_coordinate(random);
    vector.y = random_coordinate(random);
    vector.z = random_coordinate(random);
    return vector;
}

static bench_traits random_traits(uint64_t *random) {
    bench_traits traits;
    traits.tags = random_below(random, BENCH_BIT(BENCH_TAG_COUNT)) << BENCH_FIRST_TAG;
    traits.kind = (uint8_t)random_below(random, 4);
    traits.gains_velocity = random_below(random, 2) == 0;
    traits.is_rare = random_below(random, 100) == 0;
    return traits;
}

// Selection sampling, which gives the types in order.
static bench_kind random_kind(uint64_t *random) {
    bench_kind kind;
    size_t chosen = 0;
    for (size_t type = 0; chosen < BENCH_TYPES_PER_KIND; type++) {
        if (random_below(random, BENCH_TYPE_COUNT - type) < BENCH_TYPES_PER_KIND - chosen) {
            kind.types[chosen++] = (uint16_t)type;
        }
    }
    return kind;
}

static bench_indices empty_indices(size_t capacity) {
    return (bench_indices){.items = bench_allocate(capacity, sizeof(uint32_t))};
}

static void append(bench_indices *indices, uint32_t index) {
    indices->items[indices->count++] = index;
}

static bench_indices ascending_indices(size_t count) {
    bench_indices indices = empty_indices(count);
    for (uint32_t i = 0; i < count; i++) {
        append(&indices, i);
    }
    return indices;
}

/// Moves a random sample of `count` distinct indices to the front.
static void draw(uint64_t *random, bench_indices deck, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t other = i + random_below(random, deck.count - i);
        uint32_t drawn = deck.items[other];
        deck.items[other] = deck.items[i];
        deck.items[i] = drawn;
    }
}

/// Carries fractions over, so that a rate below one a frame still happens.
static size_t count_in_frame(double rate, size_t frame) {
    return (size_t)(rate * (double)(frame + 1)) - (size_t)(rate * (double)frame);
}

static void script_frames(bench_inputs *inputs, uint64_t *random, double churn) {
    bench_indices deck = ascending_indices(inputs->entities);
    bool *is_toggled = bench_allocate(inputs->entities, sizeof *is_toggled);
    double rate = churn * (double)inputs->entities;
    for (size_t number = 0; number < BENCH_FRAME_COUNT; number++) {
        size_t toggles = count_in_frame(rate, number);
        size_t respawns = count_in_frame(rate / TOGGLES_PER_RESPAWN, number);
        bench_frame *frame = &inputs->frames[number];
        *frame = (bench_frame){empty_indices(toggles), empty_indices(toggles), empty_indices(respawns)};

        draw(random, deck, toggles);
        for (size_t i = 0; i < toggles; i++) {
            uint32_t index = deck.items[i];
            append(is_toggled[index] ? &frame->losses : &frame->gains, index);
            is_toggled[index] = !is_toggled[index];
        }
        draw(random, deck, respawns);
        for (size_t i = 0; i < respawns; i++) {
            append(&frame->respawns, deck.items[i]);
            is_toggled[deck.items[i]] = false;
        }
    }
    free(is_toggled);
    free(deck.items);
}

bench_inputs bench_inputs_make(size_t entities, double churn) {
    uint64_t random = SEED;
    bench_inputs inputs = {
        .entities = entities,
        .positions = bench_allocate(entities, sizeof(bench_vec3)),
        .velocities = bench_allocate(entities, sizeof(bench_vec3)),
        .traits = bench_allocate(entities, sizeof(bench_traits)),
        .ascending = ascending_indices(entities),
        .shuffled = ascending_indices(entities),
        .kinds = bench_allocate(BENCH_KIND_COUNT, sizeof(bench_kind)),
        .extra = {{1, 2, 3, 4}},
        .rare = {{5, [63] = 6}},
    };
    for (size_t i = 0; i < entities; i++) {
        inputs.positions[i] = random_vec3(&random);
        inputs.velocities[i] = random_vec3(&random);
        inputs.traits[i] = random_traits(&random);
    }
    for (size_t i = 0; i < BENCH_KIND_COUNT; i++) {
        inputs.kinds[i] = random_kind(&random);
    }
    draw(&random, inputs.shuffled, entities);
    script_frames(&inputs, &random, churn);
    return inputs;
}

void bench_inputs_free(bench_inputs *inputs) {
    for (size_t i = 0; i < BENCH_FRAME_COUNT; i++) {
        free(inputs->frames[i].gains.items);
        free(inputs->frames[i].losses.items);
        free(inputs->frames[i].respawns.items);
    }
    free(inputs->kinds);
    free(inputs->shuffled.items);
    free(inputs->ascending.items);
    free(inputs->traits);
    free(inputs->velocities);
    free(inputs->positions);
}

uint64_t bench_hash(size_t index, int component, const void *value, size_t size) {
    uint64_t hash = mix((index + 1) * GOLDEN_RATIO + (uint64_t)component);
    for (size_t offset = 0; offset + sizeof(uint32_t) <= size; offset += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)value + offset, sizeof word);
        hash = mix(hash + word);
    }
    return hash;
}
