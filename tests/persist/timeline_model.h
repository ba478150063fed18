// Seeded tests of snapshots, undo and deltas on worlds in chaos. Each gives NULL, or what went wrong.
// With `failing`, every allocation of the call under test fails in turn first, and must leave the world as it was.
#ifndef TESTS_PERSIST_TIMELINE_MODEL_H
#define TESTS_PERSIST_TIMELINE_MODEL_H

#include <weft/base.h>

const char *model_replays(uint64_t seed, bool failing);
const char *model_undoes(uint64_t seed, bool failing);

/// With changes outside the transactions, which undo cannot take back but must survive.
const char *model_undoes_amid_other_changes(uint64_t seed);
const char *model_mirrors(uint64_t seed, bool failing);
const char *model_replicates_beside_own_entities(uint64_t seed);

#endif
