// The steps of the scenario that use phases, observers, readers, events, modules and the profiler.
#include "scenario.h"

#include "support/components.h"

static void ignore_notice(weft_world *world, const weft_notice *notice) {
    (void)world;
    (void)notice;
}

static bool discard(const void *bytes, size_t size, void *context) {
    (void)bytes;
    (void)size;
    (void)context;
    return true;
}

weft_status add_phase(scenario *s) {
    const char name[] = {'P', (char)('a' + s->round), '\0'};
    return outcome(s, weft_phase_add(s->world, &(weft_phase_desc){.name = name, .after = WEFT_ON_UPDATE}).id != 0);
}

weft_status add_observer(scenario *s) {
    const weft_observer_desc descs[] = {
        {.on = WEFT_ON_ADD | WEFT_ON_REMOVE, .component = WEFT_COMPONENT(Velocity)},
        {.on = WEFT_ON_ENTER | WEFT_ON_LEAVE, .terms = WEFT_TERMS(WEFT_WITH(Position), WEFT_WITHOUT(Frozen))}};
    weft_observer_desc desc = descs[s->round % 2];
    desc.callback = ignore_notice;
    desc.catch_up = s->round < 2;
    s->observer = weft_observer_add(s->world, &desc);
    return outcome(s, s->observer.id != 0);
}

weft_status remove_observer(scenario *s) {
    return weft_observer_remove(s->world, s->observer);
}

weft_status create_reader(scenario *s) {
    const weft_term terms[] = {
        {.component = WEFT_COMPONENT(Position), .match = WEFT_MATCH_CHANGED},
        {.component = WEFT_COMPONENT(Rare), .match = WEFT_MATCH_ADDED},
        {.component = WEFT_COMPONENT(Health), .match = WEFT_MATCH_REMOVED, .access = WEFT_ACCESS_NONE},
        {.component = WEFT_COMPONENT(Owned), .match = WEFT_MATCH_EVENT}};
    s->readers[s->round] = weft_query_create(s->world, &terms[s->round], 1);
    return outcome(s, s->readers[s->round].id != 0);
}

weft_status read_all(scenario *s) {
    weft_iter it = weft_iter_begin(s->world, s->readers[s->round]);
    while (weft_iter_next_batch(&it)) {
    }
    return it.status;
}

weft_status limit_events(scenario *s) {
    return weft_events_set_limit(s->world, WEFT_COMPONENT(Big), 10);
}

weft_status emit(scenario *s) {
    return weft_emit(s->world, WEFT_COMPONENT(Owned), NULL);
}

weft_status defer_emit(scenario *s) {
    return weft_defer_emit(s->commands, WEFT_COMPONENT(Owned), WEFT_GET(s->world, s->hero, Owned));
}

weft_status defer_log(scenario *s) {
    return WEFT_DEFER_LOG(s->commands, WEFT_LOG_INFO, "%900d", 1);
}

// It ignores scratch memory and an event that it cannot have, which the frame must report all the same.
static void survey(const weft_step *step, const Position *position, Velocity *total) {
    total->x += position->x;
    if (position->x == 3) {
        (void)weft_scratch(step, 100, 8);
        (void)WEFT_DEFER_EMIT(step->commands, Rare, 1);
    }
}
WEFT_SYSTEM(survey, WEFT_READ(Position), WEFT_CHANGED(Position), WEFT_REDUCE(Velocity));

static void tally(const Rare *event, Health *total) {
    total->current += event->number;
}
WEFT_SYSTEM(tally, WEFT_EVENT(Rare), WEFT_REDUCE(Health));

weft_status add_reacting_system(scenario *s) {
    weft_system system = s->round == 0 ? WEFT_ADD_SYSTEM(s->world, tally, .after = "shoot")
                                       : WEFT_ADD_SYSTEM(s->world, survey, .before = "shoot,tally");
    return outcome(s, system.id != 0);
}

weft_status order_systems(scenario *s) {
    const char name[] = {'S', (char)('a' + s->round), '\0'};
    return weft_system_order(s->world, weft_system_find(s->world, "Sj"), weft_system_find(s->world, name));
}

static weft_status set_up(weft_world *world, void *config) {
    bool made = WEFT_OBSERVE(world, WEFT_ON_SET, ignore_notice, config, Big).id &&
                WEFT_ADD_SYSTEM(world, tally, .name = config, .phase = WEFT_ON_FIXED_UPDATE).id;
    return made ? WEFT_OK : weft_last_error(world);
}

weft_status import_module(scenario *s) {
    static const weft_module_desc inner = {.name = "inner", .setup = set_up, .config_size = 2, .default_config = "i"};
    static const weft_module_desc *const dependencies[] = {&inner};
    static const weft_module_desc outer = {
        .name = "outer", .setup = set_up, .config_size = 2, .dependencies = dependencies, .dependency_count = 1};
    return outcome(s, weft_module_import(s->world, &outer, "o").id != 0);
}

weft_status remove_module(scenario *s) {
    return weft_module_remove(s->world, weft_module_find(s->world, "outer"));
}

weft_status start_profile(scenario *s) {
    return weft_profile_start(s->world, NULL);
}

weft_status begin_trace(scenario *s) {
    return weft_trace_begin(s->world);
}

weft_status end_trace(scenario *s) {
    return weft_trace_end(s->world, (weft_destination){.writer = {discard, NULL}});
}

weft_status write_graph(scenario *s) {
    return weft_schedule_write_dot(s->world, (weft_destination){.writer = {discard, NULL}});
}

weft_status enable_checking(scenario *s) {
    return weft_checking_enable(s->world, true);
}
