// Observers and readers of changes. Each keeps a mirror of what it has been told, which must equal the world.
#include <stdlib.h>

#include "state.h"

// A callback may reuse an index while removals from its last entity have yet to be told.
static mirror *mirror_of(scene_model *m, weft_entity entity) {
    const size_t index = (size_t)(uint32_t)entity.id * 4 + (size_t)(entity.id >> 32) % 4;
    if (index >= m->mirror_count) {
        m->mirrors = realloc(m->mirrors, 2 * index * sizeof *m->mirrors);
        if (!m->mirrors) {
            abort();
        }
        memset(m->mirrors + m->mirror_count, 0, (2 * index - m->mirror_count) * sizeof *m->mirrors);
        m->mirror_count = 2 * index;
    }
    return &m->mirrors[index];
}

uint64_t digest_at(const scene_model *m, weft_entity entity, kind k) {
    const weft_component component = m->components[k];
    return weft_has(m->world, entity, component) ? digest_of_value(m, k, weft_get(m->world, entity, component)) : 0;
}

static void observe(weft_world *world, const weft_notice *notice) {
    const watcher *w = notice->context;
    scene_model *m = w->model;
    if (!notice->entity.id) {
        return;
    }
    mirror *known = mirror_of(m, notice->entity);
    uint64_t *observed = &known->observed[w->kind];
    m->notices++;
    if (notice->change >= WEFT_ON_ENTER) {
        (void)CHECK(m, known->entered[w->kind] == (notice->change == WEFT_ON_LEAVE));
        known->entered[w->kind] = notice->change == WEFT_ON_ENTER;
    } else if (notice->change == WEFT_ON_REMOVE) {
        // A callback or a system may have changed the value just before it went.
        const uint64_t last = digest_of_value(m, w->kind, notice->value);
        (void)CHECK(m, *observed && (*observed == last || m->mode == SCENE_MEDDLING || m->in_frame));
        *observed = 0;
    } else {
        (void)CHECK(m, (notice->change == WEFT_ON_ADD) == !*observed);
        (void)CHECK(m, notice->value == weft_get(world, notice->entity, notice->component));
        *observed = digest_of_value(m, w->kind, notice->value);
    }
    meddle(m);
}

void start_watching(scene_model *m, kind k) {
    watcher *w = &m->watchers[k];
    if (w->active) {
        return;
    }
    const weft_component component = m->components[k];
    const weft_term changed[] = {{.component = component, .match = WEFT_MATCH_CHANGED},
                                 {.component = WEFT_COMPONENT(weft_disabled), .match = WEFT_MATCH_OPTIONAL},
                                 {.component = WEFT_COMPONENT(weft_prefab), .match = WEFT_MATCH_OPTIONAL}};
    const weft_term matching[] = {{.component = component},
                                  {.component = m->components[(k + 1) % KIND_COUNT], .match = WEFT_MATCH_NONE}};
    const weft_observer_desc descs[] = {{.on = WEFT_ON_ADD | WEFT_ON_SET | WEFT_ON_REMOVE, .component = component},
                                        {.on = WEFT_ON_ENTER | WEFT_ON_LEAVE, .terms = matching, .term_count = 2}};
    *w = (watcher){m,
                   k,
                   true,
                   weft_query_create(m->world, changed, COUNT_OF(changed)),
                   weft_query_create(m->world, &(weft_term){.component = component, .match = WEFT_MATCH_REMOVED}, 1),
                   weft_query_create(m->world, matching, COUNT_OF(matching))};
    (void)CHECK(m, w->changed.id && w->removed.id && w->matching.id);
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        weft_observer_desc desc = descs[i];
        desc.callback = observe;
        desc.context = w;
        desc.catch_up = true;
        (void)CHECK(m, weft_observer_add(m->world, &desc).id != 0);
    }
}

static void each_entity(scene_model *m, const watcher *w, void (*visit)(scene_model *, const watcher *, weft_entity)) {
    const size_t count = weft_entity_count(m->world);
    weft_entity *entities = calloc(count + 1, sizeof *entities);
    weft_list_entities(m->world, entities, count);
    for (size_t i = 0; entities && i < count; i++) {
        visit(m, w, entities[i]);
    }
    free(entities);
}

static void excuse(scene_model *m, const watcher *w, weft_entity entity) {
    uint64_t *observed = &mirror_of(m, entity)->observed[w->kind];
    *observed = *observed && digest_at(m, entity, w->kind) ? digest_at(m, entity, w->kind) : *observed;
}

void excuse_observers(scene_model *m, kind k) {
    if (m->watchers[k].active) {
        each_entity(m, &m->watchers[k], excuse);
    }
}

static void copy_to_mirror(scene_model *m, const watcher *all, weft_entity entity) {
    mirror *known = mirror_of(m, entity);
    for (const watcher *w = all; w < all + KIND_COUNT; w++) {
        if (w->active) {
            known->observed[w->kind] = known->tracked[w->kind] = digest_at(m, entity, w->kind);
            known->entered[w->kind] = weft_query_matches(m->world, w->matching, entity);
        }
    }
}

void remake_mirrors(scene_model *m) {
    for (size_t i = 0; i < m->mirror_count; i++) {
        m->mirrors[i] = (mirror){0};
    }
    each_entity(m, m->watchers, copy_to_mirror);
}

static void compare_mirror(scene_model *m, const watcher *all, weft_entity entity) {
    if (weft_has(m->world, entity, m->ballast_tag)) {
        return;
    }
    const mirror *known = mirror_of(m, entity);
    for (const watcher *w = all; w < all + KIND_COUNT; w++) {
        const uint64_t digest = w->active ? digest_at(m, entity, w->kind) : 0;
        (void)CHECK(m, !w->active || known->observed[w->kind] == digest);
        (void)CHECK(m, !w->active || known->tracked[w->kind] == digest);
        (void)CHECK(m, !w->active || known->entered[w->kind] == weft_query_matches(m->world, w->matching, entity));
    }
}

void verify_watchers(scene_model *m) {
    for (const watcher *w = m->watchers; w < m->watchers + KIND_COUNT; w++) {
        if (!w->active) {
            continue;
        }
        WEFT_EACH (m->world, w->removed, it) {
            mirror_of(m, it.entity)->tracked[w->kind] = 0;
        }
        WEFT_EACH (m->world, w->changed, it) {
            mirror_of(m, it.entity)->tracked[w->kind] = digest_at(m, it.entity, w->kind);
        }
    }
    each_entity(m, m->watchers, compare_mirror);
}

void finish_watching(scene_model *m) {
    for (size_t i = 0; i < m->mirror_count; i++) {
        for (kind k = 0; k < KIND_COUNT; k++) {
            (void)CHECK(m, !m->mirrors[i].observed[k] && !m->mirrors[i].entered[k]);
        }
    }
    free(m->mirrors);
}
