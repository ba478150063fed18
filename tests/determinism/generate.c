// Makes the types, entities, systems and observers of a seed.
#include <stdio.h>

#include "simulation.h"

static size_t pick(simulation *s, size_t bound) {
    return random_below(&s->random, bound);
}

static bool one_in(simulation *s, size_t odds) {
    return pick(s, odds) == 0;
}

static bool copy_cell(void *to, const void *from, void *context) {
    (void)context;
    *(cell *)to = *(const cell *)from;
    return true;
}

static void register_types(simulation *s, const char *prefix, weft_component *types, size_t count, size_t size) {
    static const weft_field_desc fields[] = {
        {.name = "bits", .type = WEFT_TYPE_U64, .offset = offsetof(cell, bits)},
        {.name = "amount", .type = WEFT_TYPE_F32, .offset = offsetof(cell, amount)},
        {.name = "link", .type = WEFT_TYPE_ENTITY, .offset = offsetof(cell, link)}};
    for (size_t i = 0; i < count; i++) {
        char name[40];
        (void)snprintf(name, sizeof name, "%s%zu", prefix, i);
        weft_component_desc desc = {.name = name, .size = size, .fields = fields};
        desc.field_count = size ? COUNT_OF(fields) : 0;
        desc.storage = types == s->cells && i == 4 ? WEFT_STORAGE_POOLED : WEFT_STORAGE_AUTO;
        desc.hooks.copy = types == s->cells && i == 5 ? copy_cell : NULL;
        types[i] = weft_component_register(s->world, &desc);
        simulation_require(s, types[i].id != 0, "a type was refused");
    }
}

static void populate(simulation *s) {
    uint64_t recipes[5];
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        uint64_t noise = random_next(&s->random);
        recipes[i] = noise | noise >> 32 | 1;
    }
    for (size_t i = 0; i < POPULATION; i++) {
        uint64_t recipe = recipes[pick(s, COUNT_OF(recipes))];
        cell data[CELL_TYPES];
        weft_value values[CELL_TYPES + 1];
        size_t count = 0;
        for (size_t k = 0; k < CELL_TYPES; k++) {
            weft_entity link = s->landmarks[pick(s, LANDMARKS)];
            data[k] = cell_from(random_next(&s->random), link);
            if ((recipe >> k) & 1) {
                values[count++] = (weft_value){.component = s->cells[k], .data = &data[k]};
            }
        }
        if (one_in(s, 4)) {
            values[count++] = (weft_value){.component = s->tags[pick(s, TAG_TYPES)]};
        }
        weft_entity entity = weft_spawn(s->world, values, count);
        simulation_require(s, entity.id != 0, "a spawn failed");
        s->landmarks[i * LANDMARKS / POPULATION] = entity;
    }
    for (size_t i = 0; i < SINGLETON_TYPES; i++) {
        simulation_require(s, weft_singleton_add(s->world, s->singletons[i]) == WEFT_OK, "a singleton was refused");
    }
}

typedef enum source { FROM_CELLS, FROM_TAGS, FROM_SINGLETONS, FROM_TOTALS } source;

typedef struct term_sort {
    weft_match match;
    weft_access access;
    source source;
    size_t odds;
    bool per_entity; ///< It cannot stand beside an event or removal term.
} term_sort;

// Most systems stay plain, so that there are neighbours to fuse and strangers to overlap.
static const term_sort term_sorts[] = {
    {WEFT_MATCH_ALL, WEFT_ACCESS_WRITE, FROM_CELLS, 2, true},
    {WEFT_MATCH_ALL, WEFT_ACCESS_WRITE_MARKED, FROM_CELLS, 4, true},
    {WEFT_MATCH_ALL, WEFT_ACCESS_READ, FROM_CELLS, 1, true},
    {WEFT_MATCH_OPTIONAL, WEFT_ACCESS_READ, FROM_CELLS, 4, true},
    {WEFT_MATCH_OPTIONAL, WEFT_ACCESS_WRITE, FROM_CELLS, 6, true},
    {WEFT_MATCH_NONE, WEFT_ACCESS_NONE, FROM_TAGS, 4, true},
    {WEFT_MATCH_CHANGED, WEFT_ACCESS_NONE, FROM_CELLS, 4, true},
    {WEFT_MATCH_ADDED, WEFT_ACCESS_NONE, FROM_CELLS, 8, true},
    {WEFT_MATCH_PARENT, WEFT_ACCESS_READ, FROM_CELLS, 10, true},
    {WEFT_MATCH_LOOKUP, WEFT_ACCESS_NONE, FROM_CELLS, 5, false},
    {WEFT_MATCH_SINGLETON, WEFT_ACCESS_WRITE, FROM_SINGLETONS, 12, false},
    {WEFT_MATCH_SINGLETON, WEFT_ACCESS_READ, FROM_SINGLETONS, 5, false},
    {WEFT_MATCH_SINGLETON, WEFT_ACCESS_READ, FROM_TOTALS, 6, false},
};

static weft_component pick_type(simulation *s, source from) {
    switch (from) {
    case FROM_CELLS:
        return s->cells[pick(s, CELL_TYPES)];
    case FROM_TAGS:
        return s->tags[pick(s, TAG_TYPES)];
    case FROM_SINGLETONS:
        return s->singletons[pick(s, SINGLETON_TYPES)];
    default:
        return s->totals[pick(s, SYSTEM_COUNT)];
    }
}

static void add_term(script *part, weft_component component, weft_match match, weft_access access) {
    for (size_t i = 0; i < part->term_count; i++) {
        const weft_term *term = &part->terms[i];
        if (term->component.id == component.id && term->access != WEFT_ACCESS_NONE && access != WEFT_ACCESS_NONE &&
            (term->match == WEFT_MATCH_PARENT) == (match == WEFT_MATCH_PARENT)) {
            return;
        }
    }
    if (part->term_count < MAX_SCRIPT_TERMS) {
        part->terms[part->term_count++] = (weft_term){.component = component, .match = match, .access = access};
    }
}

static void pick_terms(simulation *s, size_t index, bool declared) {
    script *part = &s->scripts[index];
    bool reads_queue = one_in(s, 5);
    if (reads_queue && one_in(s, 3)) {
        add_term(part, s->cells[pick(s, CELL_TYPES)], WEFT_MATCH_REMOVED, WEFT_ACCESS_NONE);
    } else if (reads_queue) {
        add_term(part, s->events[pick(s, EVENT_TYPES)], WEFT_MATCH_EVENT, WEFT_ACCESS_READ);
    }
    // A reader of a queue has no column in which to show what it saw.
    if (declared && (reads_queue || one_in(s, 3))) {
        add_term(part, s->totals[index], WEFT_MATCH_REDUCE, WEFT_ACCESS_WRITE);
    }
    for (size_t i = 0; i < COUNT_OF(term_sorts); i++) {
        const term_sort *sort = &term_sorts[i];
        if (one_in(s, sort->odds) && !(reads_queue && sort->per_entity)) {
            add_term(part, pick_type(s, sort->source), sort->match, sort->access);
        }
    }
}

static void pick_options(simulation *s, script *part, weft_system_desc *desc) {
    if (one_in(s, 8)) {
        desc->interval = 0.02F * (float)(1 + pick(s, 3));
        part->features |= 1U << FEATURE_INTERVAL;
    } else if (one_in(s, 8)) {
        desc->every = 2 + (uint32_t)pick(s, 2);
    }
    if (one_in(s, 10)) {
        desc->condition = perform_condition;
        part->features |= 1U << FEATURE_CONDITION;
    }
    part->pinned = desc->pinned = desc->batch && one_in(s, 10);
    desc->sees_commands = desc->batch && one_in(s, 12);
    desc->combine = desc->batch && one_in(s, 3) ? perform_combine : NULL;
    part->effect_odds = one_in(s, 2) ? 16 + pick(s, 48) : 0;
}

static void add_system(simulation *s, weft_system_desc desc, script *part) {
    char name[40];
    (void)snprintf(name, sizeof name, "system%td", part - s->scripts);
    part->simulation = s;
    part->seed = random_next(&s->random);
    desc.name = name;
    desc.context = part;
    desc.terms = part->terms;
    desc.term_count = part->term_count;
    simulation_require(s, weft_system_add(s->world, &desc).id != 0, "a system was refused");
}

static void add_systems(simulation *s) {
    const weft_phase_desc late = {.name = "LateFixed", .after = WEFT_ON_FIXED_UPDATE, .fixed = true};
    const weft_phase phases[] = {WEFT_ON_FIXED_UPDATE, weft_phase_add(s->world, &late),
                                 WEFT_PRE_UPDATE,      WEFT_ON_UPDATE,
                                 WEFT_ON_UPDATE,       WEFT_ON_UPDATE,
                                 WEFT_ON_UPDATE,       WEFT_POST_UPDATE};
    simulation_require(s, phases[1].id != 0, "a phase was refused");

    // Every entity has the first type, so this system spans pages and is sure to be split, in the very first frame.
    script *first = &s->scripts[0];
    *first = (script){.effect_odds = 16, .meets = runs_on_several_threads(&s->options)};
    add_term(first, s->cells[0], WEFT_MATCH_ALL, WEFT_ACCESS_WRITE);
    add_system(s, (weft_system_desc){.phase = WEFT_PRE_UPDATE, .batch = perform_declared}, first);

    // It reads in the parent what it has just written there, as the propagation of transforms does.
    script *second = &s->scripts[1];
    *second = (script){.effect_odds = 32};
    add_term(second, s->cells[0], WEFT_MATCH_ALL, WEFT_ACCESS_WRITE);
    add_term(second, s->cells[0], WEFT_MATCH_PARENT, WEFT_ACCESS_READ);
    add_system(s, (weft_system_desc){.phase = WEFT_POST_UPDATE, .batch = perform_declared}, second);

    for (size_t i = 2; i < SYSTEM_COUNT; i++) {
        size_t phase = pick(s, COUNT_OF(phases));
        bool declared = !one_in(s, 12);
        weft_system_desc desc = {.phase = phases[phase],
                                 .batch = declared ? perform_declared : NULL,
                                 .world_batch = declared ? NULL : perform_in_world};
        s->scripts[i].features = phase < 2 ? 1U << FEATURE_FIXED_STEP : 0;
        pick_terms(s, i, declared);
        pick_options(s, &s->scripts[i], &desc);
        add_system(s, desc, &s->scripts[i]);
    }
}

static void add_observers(simulation *s) {
    const weft_term terms[] = {{.component = pick_type(s, FROM_CELLS)},
                               {.component = pick_type(s, FROM_TAGS), .match = WEFT_MATCH_NONE}};
    const weft_observer_desc descs[] = {
        {.on = WEFT_ON_ADD | WEFT_ON_SET | WEFT_ON_REMOVE, .component = s->cells[pick(s, CELL_TYPES)]},
        {.on = WEFT_ON_ENTER | WEFT_ON_LEAVE, .terms = terms, .term_count = COUNT_OF(terms)}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        weft_observer_desc desc = descs[i];
        desc.callback = perform_observer;
        desc.context = s;
        simulation_require(s, weft_observer_add(s->world, &desc).id != 0, "an observer was refused");
    }
}

void generate_world(simulation *s) {
    register_types(s, "Cell", s->cells, CELL_TYPES, sizeof(cell));
    register_types(s, "Tag", s->tags, TAG_TYPES, 0);
    register_types(s, "Event", s->events, EVENT_TYPES, sizeof(cell));
    register_types(s, "Singleton", s->singletons, SINGLETON_TYPES, sizeof(cell));
    register_types(s, "Total", s->totals, SYSTEM_COUNT, sizeof(cell));
    populate(s);
    generate_scenery(s);
    add_systems(s);
    add_observers(s);
}
