// The last few seconds of a world, as snapshots.
#ifndef BATTLE_HISTORY_H
#define BATTLE_HISTORY_H

#include <weft/weft.h>

enum { HISTORY_SECONDS = 10 };

/// Start with a zeroed one. The world destroys the snapshots.
typedef struct history {
    struct moment {
        weft_snapshot *snapshot;
        double time;
    } moments[HISTORY_SECONDS]; ///< From the oldest. Those past `count` wait to be reused.
    size_t count;
} history;

/// Call it before each frame. It takes a snapshot once a second.
weft_status history_record(history *self, weft_world *world);

/// Goes back about a second, or to the oldest snapshot. A pause stays as it is.
weft_status history_rewind(history *self, weft_world *world);

#endif
