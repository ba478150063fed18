// Two machines play one game. Each hears of the other's input some frames late, so it guesses, and when a guess turns
// out wrong it restores a snapshot and plays those frames again.
#include <stdio.h>
#include <weft/weft.h>

enum { PLAYERS = 2, FRAMES = 240, RING = 8 };

typedef struct {
    int steer[PLAYERS];
} Input;
typedef struct {
    int player, x, hits;
} Ship;
typedef struct {
    int x, age;
} Mine;
WEFT_REFLECT(Input, steer);
WEFT_REFLECT(Ship, player, x, hits);
WEFT_REFLECT(Mine, x, age);

static void steer(const weft_step *step, Ship *ship, const Input *input) {
    ship->x += input->steer[ship->player];
    if (!input->steer[ship->player]) {
        WEFT_DEFER_SPAWN(step->commands, (Mine, ship->x, 0));
    }
}
WEFT_SYSTEM(steer, WEFT_WRITE(Ship), WEFT_READ_SINGLETON(Input));

static void rust(const weft_step *step, weft_entity entity, Mine *mine) {
    if (++mine->age == 30) {
        weft_defer_destroy(step->commands, entity);
    }
}
WEFT_SYSTEM(rust, WEFT_WRITE(Mine));

typedef struct {
    weft_world *world;
    weft_snapshot *before[RING]; // The start of each recent frame.
    Input inputs[FRAMES];        // Known or guessed.
    uint64_t hashes[FRAMES];
    int player, delay, rollbacks;
} machine;

static int joystick(int player, int frame) {
    return (frame / (5 + 2 * player) * 7 + player) % 3 - 1;
}

static void start(machine *peer, int player, int delay) {
    *peer = (machine){.world = weft_world_create(NULL), .player = player, .delay = delay};
    WEFT_REGISTER(peer->world, Input, Ship, Mine);
    WEFT_ADD_SYSTEM(peer->world, steer);
    WEFT_ADD_SYSTEM(peer->world, rust);
    for (int i = 0; i < PLAYERS; i++) {
        WEFT_SPAWN(peer->world, (Ship, .player = i));
    }
    for (int i = 0; i < RING; i++) {
        peer->before[i] = weft_snapshot_create(peer->world);
    }
}

static void play(machine *peer, int frame) {
    weft_snapshot_update(peer->before[frame % RING]);
    WEFT_SINGLETON_SET_FROM(peer->world, Input, &peer->inputs[frame]);
    weft_progress(peer->world, 1.0f / 60);
    peer->hashes[frame] = weft_world_hash(peer->world);
}

// The other player's input for `frame` arrives when `played` frames have been played.
static void receive(machine *peer, int frame, int played) {
    const int other = 1 - peer->player, truth = joystick(other, frame);
    if (peer->inputs[frame].steer[other] == truth) {
        return;
    }
    peer->rollbacks++;
    weft_snapshot_restore(peer->before[frame % RING]);
    for (int again = frame; again < played; again++) {
        peer->inputs[again].steer[other] = truth;
        play(peer, again);
    }
}

static void run(machine *peer) {
    for (int frame = 0; frame < FRAMES + peer->delay; frame++) {
        if (frame >= peer->delay) {
            receive(peer, frame - peer->delay, frame < FRAMES ? frame : FRAMES);
        }
        if (frame < FRAMES) {
            // The guess is that the other player does what they did last.
            peer->inputs[frame] = peer->inputs[frame ? frame - 1 : 0];
            peer->inputs[frame].steer[peer->player] = joystick(peer->player, frame);
            play(peer, frame);
        }
    }
}

int main(void) {
    static machine near, far;
    start(&near, 0, 2);
    start(&far, 1, 6);
    run(&near);
    run(&far);

    int agreed = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        agreed += near.hashes[frame] == far.hashes[frame];
    }
    printf("rollbacks: %d and %d\n", near.rollbacks, far.rollbacks);
    printf("the hashes agree on %d of %d frames\n", agreed, FRAMES);
    weft_world_destroy(near.world);
    weft_world_destroy(far.world);
    return agreed != FRAMES;
}

// Output:
// rollbacks: 34 and 48
// the hashes agree on 240 of 240 frames
