// What the host and the plugins of these tests both know.
#ifndef TESTS_PLUGIN_SHARED_H
#define TESTS_PLUGIN_SHARED_H

#include <weft/weft.h>

#define EDITIONS 3

typedef enum sabotage {
    SABOTAGE_NONE,
    SABOTAGE_SETUP,     ///< The last setup spawns, destroys and overwrites, and then fails.
    SABOTAGE_HOST_TYPE, ///< It registers one of the host's types with another layout.
    SABOTAGE_COPY_HOOK
} sabotage;

/// The host's record of what the plugins' code has done, and its orders to them. Arrays go by edition.
typedef struct ledger {
    int made[EDITIONS + 1], destroyed[EDITIONS + 1]; ///< Values with a copy hook.
    int destroyed_by_another;                        ///< Of those, the ones that another edition had made.
    int handles;                                     ///< Open ones, which cannot be copied.
    int setups, teardowns, releases, unmapped;
    int starts, arrivals, ticks, observed;
    double damage;
    const char *motto; ///< From the configuration, at the last setup.
    int speed;

    sabotage sabotage[EDITIONS + 1];
    weft_entity victim;
    bool strays;    ///< The OnStart system adds a system, an observer and a view.
    bool callbacks; ///< It gives the host's Button one of its functions.
    weft_sorted view;
    uint64_t random_edition;
} ledger;

typedef struct {
    ledger *ledger;
} Wire;
WEFT_REFLECT(Wire, WEFT_OPTIONS(.transient = true));

typedef struct {
    int points;
} Score;
WEFT_REFLECT(Score, points, WEFT_DEFAULT(.points = 7));

typedef struct {
    int (*press)(void);
} Button;
WEFT_REFLECT(Button);

typedef struct game_config {
    const char *motto;
    int speed;
} game_config;

#define RANDOM_SEED 77

#endif
