#include "fixture.h"
#include "seeds.h"
#include "timeline_model.h"

#define FOR_SEEDS(count, call)                                                                                         \
    for (uint64_t seed = 0; seed < seed_count(count); seed++) {                                                        \
        const char *problem = call;                                                                                    \
        cr_assert_null(problem, "seed %u: %s", (unsigned)seed, problem);                                               \
    }

Test(timeline_model,
     a_replay_after_churn_has_the_same_ids_order_and_hash_at_every_step){FOR_SEEDS(12, model_replays(seed, false))}

Test(timeline_model,
     undo_and_redo_pass_through_the_states_of_random_transactions){FOR_SEEDS(12, model_undoes(seed, false))}

Test(timeline_model,
     undo_keeps_the_world_sound_amid_changes_that_it_never_saw){FOR_SEEDS(12, model_undoes_amid_other_changes(seed))}

Test(timeline_model, deltas_give_a_mirror_the_hash_of_its_source){FOR_SEEDS(12, model_mirrors(seed, false))}

Test(timeline_model,
     deltas_keep_a_replica_in_step_beside_its_own_entities){FOR_SEEDS(12, model_replicates_beside_own_entities(seed))}

Test(timeline_model, a_snapshot_or_restore_without_memory_changes_nothing){FOR_SEEDS(4, model_replays(seed, true))}

Test(timeline_model, an_undo_without_memory_changes_nothing){FOR_SEEDS(4, model_undoes(seed, true))}

Test(timeline_model, a_delta_without_memory_changes_nothing) {
    FOR_SEEDS(3, model_mirrors(seed, true))
}
