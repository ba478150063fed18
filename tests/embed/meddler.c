// Linked into a second copy of weft-embed, between it and Weft. Before each of the first frames it changes the world in
// a way that the battle never does, for --check to judge. Then it restores the beginning, so the hash is the usual one.
#include "battle/game/components.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

weft_status __real_weft_progress(weft_world *world, float dt);
weft_status __real_weft_threads_set(weft_world *world, const weft_threads_desc *desc);

#define REQUIRE(condition) require(world, condition, #condition)
#define DO(call) require(world, (call) == WEFT_OK, #call)

static void require(const weft_world *world, bool condition, const char *text) {
    if (!condition) {
        fprintf(stderr, "%s failed: %s\n", text, weft_last_error_message(world));
        exit(3);
    }
}

// Of the code that is linked statically, only Weft's could call this. OGRE's threads come from a shared library.
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *data) {
    (void)thread, (void)attributes, (void)run, (void)data;
    fputs("Weft started a thread of its own\n", stderr);
    exit(3);
}

// A battle this small would stay on one thread.
weft_status __wrap_weft_threads_set(weft_world *world, const weft_threads_desc *desc) {
    weft_threads_desc eager = *desc;
    eager.eager = true;
    return __real_weft_threads_set(world, &eager);
}

static void meddle(weft_world *world, int frame) {
    static weft_snapshot *beginning;
    static weft_entity base, turret, twin;
    const weft_entity dart = weft_find_prefab(world, "dart");
    switch (frame) {
    case 0:
        REQUIRE((beginning = weft_snapshot_create(world)) != NULL);
        base = WEFT_SPAWN(world, Transform, (Mesh, WEFT_STRING("builtin:cube")), (Tint, {1, 0, 0}, 0.5F));
        turret = WEFT_SPAWN(world, Transform, Sprite);
        DO(weft_set_parent(world, turret, base));
        break;
    case 1:
        REQUIRE((twin = weft_clone(world, base)).id);
        DO(WEFT_SET(world, dart, Mesh, WEFT_STRING("lance.obj")));
        break;
    case 2:
        DO(WEFT_SET(world, dart, Material, WEFT_STRING("looks.mtl#red")));
        DO(weft_set_parent(world, turret, twin));
        DO(WEFT_REMOVE(world, base, Tint));
        DO(weft_string_set(world, &WEFT_MODIFY(world, turret, Sprite)->texture, "glow.png"));
        break;
    case 3:
        DO(WEFT_REMOVE(world, twin, Transform));
        DO(WEFT_REMOVE(world, dart, Material));
        DO(WEFT_REMOVE(world, turret, Sprite));
        DO(WEFT_REMOVE(world, base, Mesh));
        break;
    case 4:
        DO(WEFT_ADD(world, twin, Transform));
        DO(weft_set_parent(world, turret, WEFT_NULL_ENTITY));
        break;
    case 5:
        DO(weft_enable(world, twin, false));
        break;
    case 6:
        DO(weft_enable(world, twin, true));
        DO(weft_compact(world));
        break;
    case 7:
        DO(weft_transaction_begin(world, "Destroy"));
        DO(weft_destroy(world, twin));
        DO(weft_transaction_commit(world));
        break;
    case 8:
        DO(weft_undo(world));
        REQUIRE(weft_alive(world, twin));
        break;
    case 9:
        DO(weft_clear(world, twin));
        REQUIRE(weft_destroy(world, WEFT_NULL_ENTITY) != WEFT_OK); // For the log.
        break;
    case 10:
        DO(weft_snapshot_restore(beginning));
        break;
    default:
        break;
    }
}

// With BREAK_SYSTEM, it disables that system after the first frame instead, which --check must notice. With
// SPAWN_MESH, it spawns that mesh.
weft_status __wrap_weft_progress(weft_world *world, float dt) {
    static int frame;
    const char *broken = getenv("BREAK_SYSTEM");
    const char *mesh = getenv("SPAWN_MESH");
    if (mesh) {
        REQUIRE(WEFT_SPAWN(world, Transform, (Mesh, weft_string_borrow(mesh))).id);
    } else if (broken) {
        DO(weft_system_enable(world, weft_system_find(world, broken), frame == 0));
    } else {
        meddle(world, frame);
    }
    frame++;
    return __real_weft_progress(world, dt);
}
