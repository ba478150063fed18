// Loading what an older version of the game saved. Fields go by name, and a callback does what names cannot.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int16_t hp;
    float degrees;
} OldTurret;
WEFT_REFLECT_AS("Turret", OldTurret, hp, degrees);

typedef struct {
    float turns;
    int32_t health;
} Turret;
WEFT_REFLECT(Turret, turns, WEFT_FIELD(health, WEFT_FORMERLY("hp")));

static bool migrate(const weft_migration *migration, void *context) {
    float degrees;
    (void)context;
    if (migration->component.id == WEFT_COMPONENT(Turret).id &&
        weft_migration_read(migration, "degrees", WEFT_TYPE_F32, &degrees) == WEFT_OK) {
        ((Turret *)migration->value)->turns = degrees / 360;
    }
    return true;
}

static void report(const weft_note *note, void *context) {
    (void)context;
    puts(note->message);
}

int main(void) {
    weft_buffer saved = {0};
    weft_world *old = weft_world_create(NULL);
    WEFT_REGISTER(old, OldTurret);
    WEFT_SPAWN(old, (OldTurret, 40, 90));
    weft_save(old, &(weft_save_desc){.to.buffer = &saved});
    weft_world_destroy(old);

    weft_world *world = weft_world_create(NULL);
    WEFT_REGISTER(world, Turret);
    weft_load_result result;
    weft_load(
        world,
        &(weft_load_desc){.from = {.bytes = saved.data, .size = saved.size}, .migrate = migrate, .report = report},
        &result);
    const Turret *turret = WEFT_GET(world, result.root, Turret);
    printf("health %d, %g turns\n", (int)turret->health, turret->turns);
    weft_buffer_free(&saved);
    weft_world_destroy(world);
}

// Output:
// Turret.turns is new, and takes its default
// Turret.health was named hp
// Turret.health was int16_t and is now int32_t
// Turret.degrees is gone, and its values are dropped
// health 40, 0.25 turns
