// Frames of systems that write values and record commands on several threads, and what the reference expects of them.
#include "soak.h"

typedef struct Total {
    int sum, rows;
} Total;
WEFT_REFLECT(Total, sum, rows);

/// On ballast that a command has spawned in the place of another.
typedef struct Heir {
    uint64_t of;
} Heir;
WEFT_REFLECT(Heir, of);

enum { RENEWED_ONE_IN = 40 };

static soak *soak_of(void *context) {
    return *(soak **)context;
}

static int stirred(int a, int wide_b) {
    return (a + 1 + wide_b) % 3;
}

// The first few stay, for commands to leave ids in.
static bool is_renewed(const soak *s, weft_entity entity) {
    bool renewed = digest_add(entity.id, s->plan.renewal) % RENEWED_ONE_IN == 0;
    for (size_t i = 0; i < MAX_MADE; i++) {
        renewed &= entity.id != s->model.ballast[i].id;
    }
    return renewed;
}

static void stir(Pair *pair, const Wide *wide) {
    pair->a = stirred(pair->a, wide ? wide->b : 0);
}
WEFT_SYSTEM(stir, WEFT_WRITE(Pair), WEFT_READ_OPTIONAL(Wide));

static void inherit(Wide *wide, const Wide *above) {
    wide->a = above ? (above->a + 1) % 3 : wide->a;
}
WEFT_SYSTEM(inherit, WEFT_WRITE(Wide), WEFT_PARENT(Wide));

static void add_up(const Pair *pair, Total *total) {
    total->sum += pair->a;
    total->rows++;
}
WEFT_SYSTEM(add_up, WEFT_READ(Pair), WEFT_REDUCE(Total));

static void flip(const weft_step *step, weft_entity entity, const Pair *pair, bool tagged) {
    if (pair->a == 0) {
        (tagged ? weft_defer_remove : weft_defer_add)(step->commands, entity, WEFT_COMPONENT(Tag));
    }
}
WEFT_SYSTEM(flip, WEFT_READ(Pair), WEFT_MAYBE(Tag), WEFT_WITHOUT(Ballast));

static void renew(const weft_step *step, weft_entity entity, const Pair *pair) {
    if (is_renewed(soak_of(step->context), entity)) {
        const weft_entity heir = WEFT_DEFER_SPAWN(step->commands, Ballast, (Heir, entity.id));
        WEFT_DEFER_SET_FROM(step->commands, heir, Pair, pair);
        weft_defer_destroy(step->commands, entity);
    }
}
WEFT_SYSTEM(renew, WEFT_READ(Pair), WEFT_WITH(Ballast));

static void carry(const weft_step *step, weft_entity entity) {
    soak *s = soak_of(step->context);
    if (entity.id == s->plan.courier.id) {
        weft_commands *own = s->model.commands;
        s->model.commands = step->commands;
        s->plan.status = s->plan.op->record(&s->model, s->plan.call);
        s->model.commands = own;
    }
}
WEFT_SYSTEM(carry, WEFT_WITH(Ballast));

static void act(weft_world *world, weft_entity entity, void *context) {
    soak *s = soak_of(context);
    (void)world, (void)entity;
    if (s->plan.op && !s->plan.courier.id) {
        s->plan.status = perform_inside(&s->model, s->plan.op, s->plan.call);
    }
}

bool register_frame_types(weft_world *world) {
    return WEFT_REGISTER(world, Total, Heir) == WEFT_OK;
}

bool add_first_systems(soak *s) {
    return register_frame_types(s->model.world) && WEFT_ADD_SYSTEM(s->model.world, stir).id;
}

bool add_last_systems(soak *s) {
    weft_world *world = s->model.world;
    for (size_t i = 0; i < SYSTEM_COUNT; i++) {
        s->contexts[i] = s;
    }
    return WEFT_ADD_SYSTEM(world, inherit).id && WEFT_ADD_SYSTEM(world, add_up).id && WEFT_ADD_SYSTEM(world, flip).id &&
           WEFT_ADD_SYSTEM(world, renew, .context = &s->contexts[0]).id &&
           WEFT_ADD_SYSTEM(world, carry, .context = &s->contexts[1]).id &&
           weft_system_add(world, &(weft_system_desc){.name = "act", .each = act, .context = &s->contexts[2]}).id;
}

uint64_t digest_of_total(const weft_world *world) {
    const Total *total = WEFT_SINGLETON_GET(world, Total);
    return total ? digest_add((uint64_t)total->sum + 1, (uint64_t)total->rows) : 0;
}

// The reference's side

static bool is_active(reference *r, const node *n) {
    return !n->is_prefab && !tree_is_off(r, n);
}

// Zeros if it lacks the component.
static Pair numbers_of(reference *r, node *n, kind k) {
    const value v = offer_of(r, n, k).value;
    return (Pair){v.numbers[0], v.numbers[1]};
}

static void expect_of_node(soak *s, node *n, Total *total) {
    reference *r = &s->model.now;
    node *parent = node_at(r, n->parent);
    if (n->slots[KIND_PAIR].owns) {
        int *a = &n->slots[KIND_PAIR].value.numbers[0];
        *a = stirred(*a, numbers_of(r, n, KIND_WIDE).b);
    }
    if (n->slots[KIND_WIDE].owns && parent && node_has(parent, KIND_WIDE)) {
        n->slots[KIND_WIDE].value.numbers[0] = (numbers_of(r, parent, KIND_WIDE).a + 1) % 3;
    }
    if (!node_has(n, KIND_PAIR)) {
        return;
    }
    const Pair pair = numbers_of(r, n, KIND_PAIR);
    if (n->slots[KIND_NEEDY].owns) {
        int *b = &n->slots[KIND_NEEDY].value.numbers[1];
        *b = turned(*b, &pair, s->edition);
    }
    add_up(&pair, total);
    if (pair.a == 0) {
        slot_change(r, n, KIND_TAG, (slot){.owns = !node_has(n, KIND_TAG)});
    }
}

// Each ballast's `a` after the frame, or -1 if it has no pair.
static Total expect_of_frame(soak *s, int *ballast) {
    scene_model *m = &s->model;
    Total total = {0};
    EACH_LIVING_NODE (&m->now, top) {
        EACH_TREE_NODE (&m->now, top->parent ? NULL : top, n) {
            if (is_active(&m->now, n)) {
                expect_of_node(s, n, &total);
            }
        }
    }
    for (size_t i = 0; i < m->ballast_count; i++) {
        const Pair *pair = WEFT_GET(m->world, m->ballast[i], Pair);
        ballast[i] = pair ? stirred(pair->a, 0) : -1;
        if (pair) {
            add_up(&(Pair){.a = ballast[i]}, &total);
        }
    }
    return total;
}

static weft_entity heir_of(soak *s, weft_entity entity) {
    weft_entity heir = WEFT_NULL_ENTITY;
    WEFT_EACH_OF (s->model.world, it, WEFT_READ(Heir)) {
        heir = WEFT_ITER_GET(it, Heir)->of == entity.id ? it.entity : heir;
    }
    return heir;
}

static void verify_ballast(soak *s, const int *expected) {
    scene_model *m = &s->model;
    for (size_t i = 0; i < m->ballast_count; i++) {
        if (expected[i] >= 0 && is_renewed(s, m->ballast[i])) {
            EXPECT(s, !weft_alive(m->world, m->ballast[i]));
            m->ballast[i] = heir_of(s, m->ballast[i]);
        }
        const Pair *pair = WEFT_GET(m->world, m->ballast[i], Pair);
        EXPECT(s, weft_alive(m->world, m->ballast[i]) && (pair ? pair->a : -1) == expected[i]);
    }
}

// Running

// Undo does not turn the clock back.
static weft_status progress(soak *s) {
    return weft_progress(s->model.world, s->open ? 0 : 1.0f / 64);
}

static weft_status perform_in_frame(scene_model *m, const operation *op, call *c) {
    soak *s = (soak *)m;
    const bool recorded = can_record(op, c) && roll(m, 4);
    const uint64_t dropped = weft_commands_dropped(m->world);
    s->plan.op = op;
    s->plan.call = c;
    s->plan.courier = recorded ? m->ballast[roll(m, m->ballast_count)] : WEFT_NULL_ENTITY;
    const weft_status frame = progress(s);
    EXPECT(s, recorded || frame == WEFT_OK);
    const weft_status status = recorded ? outcome_of_command(m, c, dropped, s->plan.status, frame) : s->plan.status;
    s->tally->events[recorded ? EVENT_SYSTEM_COMMAND : EVENT_SYSTEM_CALL].done += status == WEFT_OK;
    return status;
}

static void run_modelled_frame(soak *s) {
    scene_model *m = &s->model;
    int ballast[MAX_BALLAST];
    const Total expected = expect_of_frame(s, ballast);
    operate(m, perform_in_frame);
    verify_ballast(s, ballast);
    const Total *total = WEFT_SINGLETON_GET(m->world, Total);
    EXPECT(s, total && total->sum == expected.sum && total->rows == expected.rows);
    note(s, weft_threads_count(m->world) > 1 ? EVENT_THREADED_FRAME : EVENT_FRAME);
    if (s->open) {
        note(s, EVENT_RECORDED_FRAME);
    }
}

// A frame goes on after a failure, so it is not all or nothing.
static void run_frame_adrift(soak *s) {
    scene_model *m = &s->model;
    const size_t refusals = m->heap.refusals;
    EXPECT(s, s->open || weft_trim(m->world) == WEFT_OK);
    starve(s, roll(m, 1 + roll(m, 60)));
    const weft_status status = progress(s);
    const bool failed = relent(s, refusals);
    EXPECT(s, status == WEFT_OK || (failed && status == WEFT_ERROR_OUT_OF_MEMORY));
    s->tally->events[EVENT_ADRIFT_FRAME].starved += status != WEFT_OK;
    s->tally->events[EVENT_ADRIFT_FRAME].done += status == WEFT_OK;
}

void run_frame(soak *s) {
    scene_model *m = &s->model;
    s->plan = (frame_plan){.renewal = (uint32_t)roll(m, UINT32_MAX)};
    m->in_frame = true;
    if (s->adrift) {
        run_frame_adrift(s);
    } else {
        run_modelled_frame(s);
    }
    m->in_frame = false;
    for (kind k = KIND_PAIR; k <= KIND_NEEDY; k++) {
        excuse_observers(m, k);
    }
    note_change(s);
}

static weft_status try_threads(soak *s, void *desc) {
    return weft_threads_set(s->model.world, desc);
}

void replace_threads(soak *s) {
    weft_threads_desc desc = {.count = 1 + (uint32_t)roll(&s->model, 4), .eager = true};
    EXPECT(s, persist(s, (attempt){.event = EVENT_THREADS, .make = try_threads, .argument = &desc}) == WEFT_OK);
}
