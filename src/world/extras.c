#include "world/extras.h"

#include "world/descent.h"
#include "world/mutate.h"
#include "world/pass.h"
#include "world/watch.h"

void weft_world_expect_extras(weft_world *world) {
    world->extras = (wf_extras){
        .ruled_put = weft_ruled_put,
        .ruled_erase = weft_ruled_erase,
        .ruled_clear = weft_ruled_clear,
        .ruled_spawn = weft_ruled_spawn,
        .slot_add_watched = weft_slot_add_watched,
        .slot_report_set = weft_slot_report_set,
        .slot_report_removal = weft_slot_report_removal,
        .notify_matchers = weft_notify_matchers,
        .observers_purge = weft_observers_purge,
        .observers_free = weft_observers_free,
        .query_subscribe = weft_query_subscribe,
        .query_unsubscribe = weft_query_unsubscribe,
        .queue_advance = weft_queue_advance,
        .watches_limit_queues = weft_watches_limit_queues,
        .watches_drain = weft_watches_drain,
        .watches_free = weft_watches_free,
        .query_target_pages = weft_query_target_pages,
        .query_match_rows = weft_query_match_rows,
        .batch_fill_stream = weft_batch_fill_stream,
        .batch_fill_lent = weft_batch_fill_lent,
        .lent_value = weft_lent_value,
        .borrowed_value = weft_borrowed_value,
        .column_follow = weft_column_follow,
        .pass_record_writes = weft_pass_record_writes,
        .pass_enter = weft_pass_enter,
        .pass_leave = weft_pass_leave,
        .descent_plan = weft_descent_plan,
    };
}
