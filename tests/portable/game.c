#include "game.h"

#include <math.h>

enum { BODIES = 700, FRAMES = 120 };

typedef struct Body {
    float x, y, dx, dy;
} Body;
WEFT_REFLECT(Body, x, y, dx, dy);

// Without padding on 32-bit x86 alone, which therefore copies whole columns of it.
typedef struct Heat {
    int32_t bounces;
    double kelvin;
} Heat;
WEFT_REFLECT(Heat, bounces, kelvin);

typedef struct Totals {
    float energy;
    double kelvin;
} Totals;
WEFT_REFLECT(Totals, energy, kelvin);

typedef enum Mood { Sunk = -3, Calm = 0, Wild = 70000 } Mood;
WEFT_ENUM(Mood, Sunk, Calm, Wild);

typedef uint16_t Marks;
enum { Scorched = 1, Famous = 0x8000 };
WEFT_FLAGS(Marks, Scorched, Famous);

typedef struct Entry {
    uint8_t day;
    long balance;
    weft_string note;
    weft_entity witness;
} Entry;
WEFT_REFLECT(Entry, day, balance, note, witness);
WEFT_VECTOR(Entries, Entry);
WEFT_VECTOR(Sizes, size_t);

typedef struct Log {
    char grade; // Signed on some platforms.
    int64_t serial;
    void *unlisted;
    bool open;
    long debts[3];
    unsigned long stock;
    Mood mood;
    Marks marks;
    double unknown; // A NaN, whose sign depends on the processor.
    char code[5];
    weft_string title;
    Entries entries;
    Sizes sizes;
} Log;
WEFT_REFLECT(Log, grade, serial, open, debts, stock, (mood, Mood), (marks, Marks), unknown, code, title,
             (entries, Entries), (sizes, Sizes));

// Two suns make the orbits chaotic, so one bit that is rounded differently soon shows everywhere.
static void fall(const weft_step *step, Body *body) {
    for (int sun = -1; sun <= 1; sun += 2) {
        const float x = body->x - (float)sun, square = x * x + body->y * body->y + 0.05f;
        const float pull = step->dt / (square * sqrtf(square));
        body->dx -= x * pull;
        body->dy -= body->y * pull;
    }
    body->x += body->dx * step->dt;
    body->y += body->dy * step->dt;
}
WEFT_SYSTEM(fall, WEFT_WRITE(Body));

static void bounce(const weft_step *step, Body *body, Heat *heat) {
    heat->kelvin = heat->kelvin * 0.99 + (double)body->dx * body->dy * step->dt;
    if (body->x * body->dx > 0 && body->x * body->x > 4) {
        body->dx *= -0.9f;
        heat->bounces--;
    }
}
WEFT_SYSTEM(bounce, WEFT_WRITE(Body), WEFT_WRITE(Heat));

static void measure(const Body *body, const Heat *heat, Totals *totals) {
    totals->energy += body->dx * body->dx + body->dy * body->dy;
    totals->kelvin += heat->kelvin;
}
WEFT_SYSTEM(measure, WEFT_READ(Body), WEFT_READ(Heat), WEFT_REDUCE(Totals));

static void escape(weft_world *world, weft_entity entity, const Body *body) {
    if (body->y * body->y > 4.2f) {
        weft_destroy(world, entity);
    }
}
WEFT_WORLD_SYSTEM(escape, WEFT_READ(Body));

static void keep_log(weft_world *world, weft_entity entity, Log *book, const Body *body) {
    const long amount = (long)(body->x * 1000);
    book->debts[1] -= amount;
    book->mood = body->dx < 0 ? Sunk : Wild;
    if (amount % 32 == 0) {
        const Entry entry = {(uint8_t)book->entries.count, amount - 9000, WEFT_STRING("d\xc3\xa9j\xc3\xa0"), entity};
        const size_t size = book->stock--;
        WEFT_VECTOR_PUSH(world, Entries, &book->entries, &entry);
        WEFT_VECTOR_PUSH(world, Sizes, &book->sizes, &size);
        weft_string_append(world, &book->title, "+");
    }
}
WEFT_WORLD_SYSTEM(keep_log, WEFT_WRITE(Log), WEFT_READ(Body));

weft_world *game_open(uint32_t threads) {
    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Body, Heat, Totals, Log, weft_name);
    weft_threads_set(world, &(weft_threads_desc){.count = threads, .eager = true});
    WEFT_ADD_SYSTEM(world, fall, .phase = WEFT_ON_FIXED_UPDATE);
    WEFT_ADD_SYSTEM(world, bounce);
    WEFT_ADD_SYSTEM(world, measure);
    WEFT_ADD_SYSTEM(world, escape);
    WEFT_ADD_SYSTEM(world, keep_log);
    if (world && weft_last_error(world) != WEFT_OK) {
        weft_world_destroy(world);
        return NULL;
    }
    return world;
}

static weft_entity launch(weft_world *world, int number) {
    const float x = (float)(number % 37) / 9 - 2, y = (float)(number % 53) / 13 - 2;
    return WEFT_SPAWN(world, (Body, x, y, y / 3, x / -7), (Heat, 0, number / 7.0));
}

bool game_populate(weft_world *world) {
    volatile double zero = 0;
    const weft_entity fleet = WEFT_SPAWN(world, (weft_name, WEFT_STRING("fleet")));
    for (int i = 0; i < BODIES; i++) {
        const weft_entity body = launch(world, i);
        if (i % 20 == 0) {
            weft_set_parent(world, body, fleet);
            WEFT_SET(world, body, Log, .grade = '\xe9', .serial = INT64_MIN + i, .unlisted = world, .open = i % 3,
                     .debts = {INT32_MIN, -1, INT32_MAX}, .stock = UINT32_MAX, .marks = Scorched | Famous,
                     .unknown = zero / zero, .code = "k-9", .title = WEFT_STRING("\xe8\x88\xb9"));
        }
    }
    return weft_last_error(world) == WEFT_OK;
}

bool game_play(weft_world *world) {
    for (int frame = 0; frame < FRAMES; frame++) {
        launch(world, frame * 11);
        weft_progress(world, 1.0f / (float)(25 + frame % 50));
    }
    return weft_last_error(world) == WEFT_OK;
}
