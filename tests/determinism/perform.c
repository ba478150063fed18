// Plays a script. All that a row reads is stirred into its noise, which decides all that it writes and records, so any
// difference in what a system sees reaches the hash.
#include "simulation.h"

typedef struct turn {
    const script *script;
    simulation *simulation;
    weft_commands *commands;
    weft_world *world; ///< In a world system.
    weft_entity entity;
    weft_entity other;
    weft_entity *link; ///< In a column that the row may write, or NULL.
    uint64_t noise;
} turn;

cell cell_from(uint64_t noise, weft_entity link) {
    return (cell){noise, (float)(noise % 100003) / (float)(1 + (noise >> 32) % 997), link};
}

static size_t pick(turn *t, size_t bound) {
    return random_below(&t->noise, bound);
}

static bool is_provisional(weft_entity entity) {
    return entity.id >> 63;
}

static void stir(turn *t, const cell *value) {
    uint32_t amount = 0;
    memcpy(&amount, &value->amount, sizeof amount);
    // Only the real id is promised to be the same on any number of threads.
    t->noise = digest_add(digest_add(t->noise, value->bits ^ amount), is_provisional(value->link) ? 1 : value->link.id);
}

// A command may be aimed at the dead.
static void require_accepted(const turn *t, weft_status status) {
    simulation_require(t->simulation, is_expected(status) || status == WEFT_ERROR_STALE_HANDLE, "a change was refused");
}

static weft_entity pick_victim(turn *t) {
    return t->entity.id && pick(t, 4) ? t->entity : t->other;
}

static void emit(turn *t, weft_entity link) {
    weft_component type = t->simulation->events[pick(t, EVENT_TYPES)];
    const cell value = cell_from(t->noise, link);
    require_accepted(t, t->world ? weft_emit(t->world, type, &value) : weft_defer_emit(t->commands, type, &value));
}

static void send_event(turn *t) {
    emit(t, WEFT_NULL_ENTITY);
}

static void set_on(turn *t, weft_entity entity, weft_entity link) {
    weft_component type = t->simulation->cells[pick(t, CELL_TYPES)];
    const cell value = cell_from(t->noise, link);
    require_accepted(t, t->world ? weft_set(t->world, entity, type, &value)
                                 : weft_defer_set(t->commands, entity, type, &value));
}

static void spawn(turn *t) {
    simulation *s = t->simulation;
    const cell value = cell_from(t->noise, t->entity);
    const weft_value values[] = {{.component = s->cells[0], .data = &value},
                                 {.component = s->cells[1 + pick(t, CELL_TYPES - 1)]}};
    weft_entity child = t->world ? weft_spawn(t->world, values, 2) : weft_defer_spawn(t->commands, values, 2);
    simulation_require(s, child.id != 0, "a spawn failed");
    simulation_reach(s, FEATURE_SPAWN);
    if (t->link) {
        *t->link = child;
        simulation_reach(s, FEATURE_STORED_ID);
    }
    set_on(t, child, child);
    set_on(t, pick_victim(t), child);
    emit(t, child);
}

static void destroy(turn *t) {
    weft_entity victim = pick_victim(t);
    require_accepted(t, t->world ? weft_destroy(t->world, victim) : weft_defer_destroy(t->commands, victim));
    simulation_reach(t->simulation, FEATURE_DESTROY);
}

static void set_value(turn *t) {
    set_on(t, pick_victim(t), t->entity);
}

static void add_or_remove(turn *t) {
    const simulation *s = t->simulation;
    weft_component type = pick(t, 2) ? s->tags[pick(t, TAG_TYPES)] : s->cells[pick(t, CELL_TYPES)];
    weft_entity victim = pick_victim(t);
    if (pick(t, 2)) {
        require_accepted(t, t->world ? weft_add(t->world, victim, type) : weft_defer_add(t->commands, victim, type));
    } else {
        require_accepted(t,
                         t->world ? weft_remove(t->world, victim, type) : weft_defer_remove(t->commands, victim, type));
    }
}

static void speak(turn *t) {
    if (pick(t, 2)) {
        require_accepted(t, WEFT_DEFER_LOG(t->commands, WEFT_LOG_INFO, "ordered %x", (unsigned)t->noise));
    } else {
        WEFT_LOG(t->simulation->world, WEFT_LOG_INFO, "unordered %x", (unsigned)t->noise);
    }
}

static void instantiate(turn *t) {
    simulation *s = t->simulation;
    const weft_entity prefab = s->prefabs[pick(t, PREFABS)];
    const weft_parent parent = {pick(t, 2) ? t->entity : WEFT_NULL_ENTITY};
    const weft_value value = {.component = WEFT_COMPONENT(weft_parent), .data = &parent};
    weft_entity roots[2] = {{0}};
    require_accepted(t, t->world ? weft_instantiate_many(t->world, prefab, 2, &value, 1, roots)
                                 : weft_defer_instantiate_many(t->commands, prefab, 2, &value, 1, roots));
    require_accepted(t, t->world ? WEFT_LINK(t->world, roots[0], Leash, roots[1])
                                 : WEFT_DEFER_LINK(t->commands, roots[0], Leash, roots[1]));
    if (t->link) {
        *t->link = roots[1];
    }
    simulation_reach(s, FEATURE_INSTANTIATE);
}

static void reparent(turn *t) {
    const weft_entity parent = pick(t, 4) ? t->other : WEFT_NULL_ENTITY;
    require_accepted(t, t->world ? weft_set_parent(t->world, t->entity, parent)
                                 : weft_defer_set_parent(t->commands, t->entity, parent));
    simulation_reach(t->simulation, FEATURE_REPARENT);
}

static void link_or_unlink(turn *t) {
    const weft_component relation = pick(t, 8) ? WEFT_COMPONENT(Bonds) : WEFT_COMPONENT(Leash);
    const Bond bond = {.bits = t->noise};
    if (pick(t, 3)) {
        require_accepted(t, t->world ? weft_link(t->world, t->entity, relation, t->other, &bond)
                                     : weft_defer_link(t->commands, t->entity, relation, t->other, &bond));
    } else {
        const weft_entity target = weft_get_target(t->simulation->world, t->entity, relation);
        require_accepted(t, t->world ? weft_unlink(t->world, t->entity, relation, target)
                                     : weft_defer_unlink(t->commands, t->entity, relation, target));
    }
    simulation_reach(t->simulation, FEATURE_LINK);
}

static void rename_or_switch(turn *t) {
    const weft_entity victim = pick_victim(t);
    const char name[] = {(char)('a' + pick(t, 26)), '\0'};
    if (pick(t, 2)) {
        require_accepted(t, t->world ? weft_set_name(t->world, victim, name)
                                     : weft_defer_set_name(t->commands, victim, name));
    } else {
        const bool on = pick(t, 4);
        require_accepted(t, t->world ? weft_enable(t->world, victim, on) : weft_defer_enable(t->commands, victim, on));
    }
}

// An instance departs from its prefab or returns to it. Any other entity now and then edits a prefab.
static void use_prefab(turn *t) {
    simulation *s = t->simulation;
    const weft_component type = s->cells[pick(t, 3)];
    if (weft_get_prefab(s->world, t->entity).id) {
        const bool reverts = pick(t, 2);
        require_accepted(t, t->world
                                ? (reverts ? weft_revert : weft_override)(t->world, t->entity, type)
                                : (reverts ? weft_defer_revert : weft_defer_override)(t->commands, t->entity, type));
        simulation_reach(s, FEATURE_OVERRIDE);
    } else if (pick(t, 16) == 0) {
        set_on(t, s->prefabs[pick(t, PREFABS)], WEFT_NULL_ENTITY);
        simulation_reach(s, FEATURE_PREFAB_EDIT);
    }
}

static void (*const effects[])(turn *t) = {spawn, destroy,     set_value, add_or_remove,  add_or_remove,    send_event,
                                           speak, instantiate, reparent,  link_or_unlink, rename_or_switch, use_prefab};

static void read_term(turn *t, const weft_step *step, const weft_term *term, const cell *value) {
    static const feature features[] = {
        [WEFT_MATCH_ADDED] = FEATURE_ADDED,         [WEFT_MATCH_CHANGED] = FEATURE_CHANGED,
        [WEFT_MATCH_REMOVED] = FEATURE_REMOVED,     [WEFT_MATCH_EVENT] = FEATURE_EVENT,
        [WEFT_MATCH_SINGLETON] = FEATURE_SINGLETON, [WEFT_MATCH_REDUCE] = FEATURE_REDUCTION,
        [WEFT_MATCH_PARENT] = FEATURE_PARENT};
    simulation *s = t->simulation;
    if (term->match >= WEFT_MATCH_ADDED) {
        simulation_reach(s, features[term->match]);
    }
    if (term->match == WEFT_MATCH_LOOKUP && (value = weft_get(step->world, t->other, term->component))) {
        simulation_reach(s, FEATURE_LOOKUP);
    }
    if (!value) {
        return;
    }
    stir(t, value);
    if (term->match == WEFT_MATCH_ALL && weft_is_shared(step->world, t->entity, term->component)) {
        simulation_reach(s, FEATURE_SHARED);
    }
    if (term->match == WEFT_MATCH_EVENT && value->link.id) {
        simulation_require(s, !is_provisional(value->link), "an event held a provisional id");
        simulation_reach(s, FEATURE_EVENT_WITH_ID);
    }
    if (value->link.id && pick(t, 2)) {
        t->other = value->link;
    }
}

static void write_term(turn *t, const weft_term *term, const weft_column *column, cell *value, uint32_t row) {
    const cell fresh = cell_from(t->noise, WEFT_NULL_ENTITY);
    if (term->match == WEFT_MATCH_REDUCE || term->match == WEFT_MATCH_SINGLETON) {
        value->bits += (uint32_t)fresh.bits;
        value->amount += fresh.amount;
    } else if (pick(t, 3) == 0) {
        // Most rows stay as they are, or a reader of changes would have nothing to tell apart.
        value->bits = fresh.bits;
        value->amount = fresh.amount;
        t->link = &value->link;
        bool marked = term->access == WEFT_ACCESS_WRITE_MARKED;
        if (marked) {
            weft_column_mark_(column, row);
        }
        simulation_reach(t->simulation, marked ? FEATURE_MARKED_WRITE : FEATURE_WRITE);
    }
}

static void perform_row(turn *t, const weft_step *step, const weft_batch *batch, uint32_t row) {
    const script *part = t->script;
    t->other = t->simulation->landmarks[pick(t, LANDMARKS)];
    for (size_t i = 0; i < part->term_count; i++) {
        read_term(t, step, &part->terms[i], weft_batch_value(batch, i, row));
    }
    for (size_t i = 0; i < part->term_count; i++) {
        cell *value = weft_batch_value(batch, i, row);
        if (value && batch->columns[i].writable) {
            write_term(t, &part->terms[i], &batch->columns[i], value, row);
        }
    }
    if (part->effect_odds && pick(t, part->effect_odds) == 0) {
        // An observer may have removed the component by the time that a spawn in a world system returns.
        t->link = t->world ? NULL : t->link;
        effects[pick(t, COUNT_OF(effects))](t);
    }
}

static void perform(weft_world *world, const weft_step *step, const weft_batch *batch) {
    const script *part = step->context;
    simulation *s = part->simulation;
    bool in_order = world || part->pinned;
    simulation_require(s, step->worker < weft_threads_count(step->world), "a worker's number is out of range");
    simulation_require(s, !in_order || thread_identity() == s->caller, "a system left the calling thread");
    atomic_fetch_or_explicit(&s->features, part->features, memory_order_relaxed);
    uint64_t *noises = weft_scratch(step, WEFT_PAGE_ROWS * sizeof *noises, _Alignof(uint64_t));
    simulation_require(s, noises != NULL, "there was no scratch memory");
    if (!noises) {
        return;
    }
    uint64_t moment = digest_add(digest_add(part->seed, step->frame), (uint64_t)((step->time + step->dt) * 1e6));
    WEFT_EACH_ROW (batch, row) {
        noises[row] = digest_add(moment, batch->entities[row].id);
    }
    WEFT_EACH_ROW (batch, row) {
        turn t = {part, s, step->commands, world, batch->entities[row], .noise = noises[row]};
        perform_row(&t, step, batch, row);
        if (in_order) {
            s->story = digest_add(s->story, t.noise);
            simulation_reach(s, world ? FEATURE_WORLD_SYSTEM : FEATURE_PINNED);
        }
    }
}

void perform_declared(const weft_step *step, const weft_batch *batch) {
    const script *part = step->context;
    if (part->meets) {
        rendezvous_join(&part->simulation->workers, step->worker);
    }
    // With few cores, one worker would otherwise do all the work before the others wake.
    if (part->simulation->options.threads > 1 && digest_add(part->seed, step->frame) % 16 == 0) {
        thread_yield();
    }
    perform(NULL, step, batch);
}

void perform_in_world(weft_world *world, const weft_batch *batch, void *context) {
    (void)context;
    perform(world, weft_current_step(world), batch);
}

bool perform_condition(const weft_world *world, void *context) {
    const script *part = context;
    const simulation *s = part->simulation;
    turn t = {.noise = digest_add(part->seed, weft_entity_count(world))};
    for (size_t i = 0; i < LANDMARKS; i++) {
        const cell *value = weft_get(world, s->landmarks[i], s->cells[i % CELL_TYPES]);
        if (value) {
            stir(&t, value);
        }
    }
    return pick(&t, 3) != 0;
}

// It does not commute, so the order of the partial results shows.
void perform_combine(weft_component component, void *total, const void *partial, void *context) {
    (void)component;
    (void)context;
    cell *sum = total;
    sum->bits = digest_add(sum->bits, ((const cell *)partial)->bits);
    sum->amount += ((const cell *)partial)->amount;
}

void perform_observer(weft_world *world, const weft_notice *notice) {
    simulation *s = notice->context;
    const cell *value = notice->value;
    simulation_require(s, thread_identity() == s->caller, "an observer left the calling thread");
    simulation_reach(s, FEATURE_OBSERVER);
    s->story = digest_add(digest_add(s->story, notice->entity.id + notice->change), value ? value->bits : 0);
    if (notice->change == WEFT_ON_SET && s->story % 4 == 0 && !WEFT_HAS(world, notice->entity, weft_prefab)) {
        const cell event = cell_from(s->story, notice->entity);
        simulation_require(s, weft_emit(world, s->events[0], &event) == WEFT_OK, "an observer could not send");
    }
}
