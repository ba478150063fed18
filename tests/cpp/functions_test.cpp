// Queries, systems and observers from lambdas.
#include "fixture.hpp"

namespace {

struct Sum {
    int value;
};
WEFT_REFLECT_AS("Sum", Sum, value);

struct Said {
    std::string text;
};
WEFT_REFLECT_AS("Said", Said, text);

WEFT_TAG_AS("Bell", Bell);

void drift(Position &position, const Velocity &velocity, const weft_step &step) noexcept {
    position.x += velocity.x * step.dt;
}

void spawn_movers(weft::world_view world, size_t count) {
    for (size_t i = 0; i < count; i++) {
        world.spawn(Position{static_cast<float>(i), 0}, Velocity{1, 2});
    }
}

weft_system_info info_of(weft_system system) {
    weft_system_info info;
    ASSERT_OK(weft_system_get_info(fixture.world, system, &info));
    return info;
}

// Lets a test count the lambdas that are alive.
const auto token = std::make_shared<int>();
long holders() {
    return token.use_count() - 1;
}

} // namespace

VIEW_TEST(cpp_query, range_for_binds_the_entity_and_each_value) {
    spawn_movers(world, 700);
    world.spawn<Frozen, Position, Velocity>();
    world.spawn<Enemy>(Position{700, 0}, Velocity{1, 2}, Rare{5});
    size_t visited = 0;
    for (auto [entity, position, velocity, rare, hostile] :
         world.query<Position, weft::without<Frozen>, const Velocity, const Rare *, weft::maybe<Enemy>>()) {
        static_assert(std::is_same_v<decltype(velocity), const Velocity &>);
        ASSERT_TRUE(&position == entity.get<Position>() && rare == entity.get<Rare>() && hostile == (rare != nullptr));
        position.y += velocity.y;
        visited++;
    }
    ASSERT_EQUAL(visited, 701);

    float sum = 0;
    const auto query = world.query<const Position, weft::any_of<Frozen, Enemy>, weft::any_of<Rare, Big>>();
    ASSERT_DONE(query.each([&](const auto &position) { sum += position.x; }));
    ASSERT_DONE(query.each([&](weft::entity entity, const Position &) { sum += entity.has<Enemy>() ? 1.0f : 0.0f; }));
    ASSERT_DONE(world.each<weft::with<Velocity>>([&](const Position &position) { sum += position.y; }));
    ASSERT_EXACTLY(sum, 700 + 1 + 2 * 701);
    ASSERT_TRUE(query.count() == 1 && world.query<>().count() == 702);
}

VIEW_TEST(cpp_query, leaving_a_loop_closes_it_and_keeps_the_changes_not_seen) {
    spawn_movers(world, 300);
    auto changes = world.query<weft::changed<Position>, const Position>();
    for (auto [entity, position] : changes) {
        ASSERT_TRUE(weft_compact(world) == WEFT_ERROR_BUSY && changes.each([](const Position &) {}) == WEFT_ERROR_BUSY);
        if (position.x == 9) {
            break;
        }
    }
    ASSERT_EQUAL(changes.count(), 290);
    try {
        changes.each([](const Position &) { throw 1; });
    } catch (int) {
        ASSERT_EQUAL(changes.count(), 289);
    }
    ASSERT_OK(weft_compact(world));

    const weft_query handle = changes;
    changes = {};
    ASSERT_FAILS(weft_query_destroy(world, handle), WEFT_ERROR_STALE_HANDLE);
    ASSERT_TRUE(changes.begin() == changes.end() && !changes.each([](const Position &) {}));
}

VIEW_TEST(cpp_query, the_world_may_change_inside_a_loop) {
    std::vector<weft_entity> entities(600);
    spawn_numbered(world, entities.data(), entities.size());
    size_t visited = 0;
    for (auto [entity, position, rare] : world.query<const Position, Rare *>()) {
        const auto number = static_cast<size_t>(position.x);
        ASSERT_TRUE(number == 2 * visited++ && (number ? rare->number == 1 : !rare));
        world.entity(entities[number + 1]).destroy();
        world.entity(entities[(number + 2) % 600]).set(Rare{1});
        world.spawn<Position>();
    }
    ASSERT_EQUAL(visited, 300);
}

VIEW_TEST(cpp_system, takes_its_terms_from_its_parameters) {
    const weft::system system = world.system<weft::without<Frozen>, weft::lookup<Target>>("all").each(
        [](Position &, weft_entity, const Velocity &, Health *, const Rare *, const weft::maybe<Enemy> &) {});
    const weft_term expected[] = {{WEFT_COMPONENT(Frozen), WEFT_MATCH_NONE, WEFT_ACCESS_NONE, 0, nullptr, {}, {}},
                                  {WEFT_COMPONENT(Target), WEFT_MATCH_LOOKUP, WEFT_ACCESS_NONE, 0, nullptr, {}, {}},
                                  {WEFT_COMPONENT(Position), WEFT_MATCH_ALL, WEFT_ACCESS_WRITE, 0, nullptr, {}, {}},
                                  {WEFT_COMPONENT(Velocity), WEFT_MATCH_ALL, WEFT_ACCESS_READ, 0, nullptr, {}, {}},
                                  {WEFT_COMPONENT(Health), WEFT_MATCH_OPTIONAL, WEFT_ACCESS_WRITE, 0, nullptr, {}, {}},
                                  {WEFT_COMPONENT(Rare), WEFT_MATCH_OPTIONAL, WEFT_ACCESS_READ, 0, nullptr, {}, {}},
                                  {WEFT_COMPONENT(Enemy), WEFT_MATCH_OPTIONAL, WEFT_ACCESS_NONE, 0, nullptr, {}, {}}};
    const weft_system_info info = info_of(system);
    ASSERT_TRUE(info.declared && info.term_count == std::size(expected));
    for (size_t i = 0; i < info.term_count; i++) {
        ASSERT_TRUE(info.terms[i].component.id == expected[i].component.id &&
                    info.terms[i].match == expected[i].match && info.terms[i].access == expected[i].access);
    }
}

// Full and broken words of arrays, pooled values, and values shared with a prefab as the last term and as another.
Test(cpp_system, gives_each_entity_its_own_values_in_every_layout) {
    for (const bool baseline : {false, true}) {
        weft_world_desc desc = {};
        desc.no_avx2 = baseline;
        const weft::world world(desc);
        use_threads(world, 3);
        spawn_movers(world, 700);
        const weft::entity first =
            world.create_prefab<Position>("first", Velocity{3, 4}, Health{1, 1}).share<Velocity>();
        const weft::entity second =
            world.create_prefab<Position>("second", Velocity{5, 6}, Health{2, 2}).share<Health>();
        for (int i = 0; i < 600; i++) {
            first.instantiate(Health{i, i});
            second.instantiate(Velocity{static_cast<float>(i), 1});
            world.spawn<Position>(Velocity{7, static_cast<float>(i)}, Rare{i});
        }
        world.set(Sum{10});
        world.system("step").each([scale = 2.0f](Position &position, const Health *health, const Rare *rare,
                                                 weft::singleton<const Sum> base, const Velocity &velocity) {
            const int extra = base->value + (health ? health->max : 0) + (rare ? rare->number : 0);
            position.y = scale * (velocity.x + velocity.y) + static_cast<float>(extra);
        });
        ASSERT_DONE(world.progress(1));
        size_t visited = 0;
        for (auto [entity, position] : world.query<const Position>()) {
            const Velocity *velocity = entity.get<Velocity>();
            const int extra = 10 + (entity.has<Health>() ? entity.get<Health>()->max : 0) +
                              (entity.has<Rare>() ? entity.get<Rare>()->number : 0);
            ASSERT_EXACTLY(position.y, 2 * (velocity->x + velocity->y) + static_cast<float>(extra));
            visited++;
        }
        ASSERT_EQUAL(visited, 2500);
    }
}

VIEW_TEST(cpp_system, parents_marks_sums_and_events_are_parameters_too) {
    weft::entity node;
    for (int depth = 0; depth < 4; depth++) {
        const weft::entity above = world.spawn(Position{1, 0}, Health{depth, 0});
        node.set_parent(above);
        node = above;
    }
    const auto changes = world.query<weft::changed<Health>>();
    changes.each([] {});
    world.system("nest").each(
        [](Position &position, weft::parent<Position> above) { position.y = position.x + (above ? above->y : 0); });
    world.system("count").each(
        [](const Position &position, weft::marked<Health> health, weft::reduce<Sum> sum, weft::commands commands) {
            sum->value += static_cast<int>(position.y);
            if (health->current == 0) {
                health.mark();
                commands.send(Said{"leaf"});
                commands.send<Bell>();
            }
        });
    world.system("hear").pinned().each([](weft::event<Said> said) { tell("%s ", said->text.c_str()); });
    world.system("ring").pinned().each([](weft::event<Bell>) { tell("ring "); });
    ASSERT_TRUE(world.send(Said{"host"}) && world.send<Bell>());
    ASSERT_FRAME(1, "host leaf ring ring ");
    ASSERT_TRUE(world.get<Sum>()->value == 1 + 2 + 3 + 4 && changes.count() == 1);
}

VIEW_TEST(cpp_system, one_kind_records_changes_and_the_other_makes_them) {
    const weft::entity prey = world.spawn(Health{0, 1}), hunter = world.spawn(Target{prey});
    world.system<weft::lookup<Health>>("aim").each([sick = world.query<const Health>()](weft::deferred_entity self,
                                                                                        weft::const_world_view seen,
                                                                                        const Target &target) {
        for (auto [other, health] : sick.read_only()) {
            if (other == target.entity && seen.entity(other).get<Health>() == &health) {
                self.add<Enemy>();
            }
        }
    });
    world.world_system<weft::with<Enemy>>("eat").each(
        [](weft::entity self, weft::world_view all, const weft_step &step, const Target &target) {
            all.entity(target.entity).destroy();
            self.remove<Target>().set<Position>({step.dt, 0});
        });
    ASSERT_OK(weft_checking_enable(world, true));
    ASSERT_DONE(world.progress(0.25f));
    ASSERT_TRUE(!prey.is_alive() && hunter.get<Position>()->x == 0.25f);
}

VIEW_TEST(cpp_system, the_builder_passes_each_option_on) {
    const auto teller = [](const char *word) { return [word] { tell("%s ", word); }; };
    bool open = false;
    world.world_system("draw").phase(WEFT_ON_RENDER).each(teller("draw"));
    world.world_system("slow").interval(2).each(teller("slow"));
    world.world_system("odd").every(2).before("slow").each(teller("odd"));
    world.world_system("gated").when([&] { return open; }).after("slow").each(teller("gated"));
    const weft::system off = world.world_system("off").disabled().each(teller("off"));
    world.system("count").when([](weft::const_world_view seen) { return seen.has<Sum>(); }).each([runs = 0]() mutable {
        tell("run%d ", ++runs);
    });
    ASSERT_FRAME(1, "odd draw ");
    open = world.add<Sum>() && off.enable();
    ASSERT_FRAME(1, "slow gated off run1 draw ");
    ASSERT_TRUE(off.remove() && !off.run() && off.restore() && world.find_system("count").run());
    ASSERT_STORY("run2 ");

    const weft::entity mover = world.spawn<Frozen, Position>(Velocity{2, 0}),
                       other = world.spawn<Position>(Velocity{2, 0});
    const weft_term frozen = {WEFT_COMPONENT(Frozen), WEFT_MATCH_ALL, WEFT_ACCESS_NONE, 0, nullptr, {}, {}};
    ASSERT_DONE(world.system("drift").where(frozen).each(drift).run(3));
    ASSERT_TRUE(mover.get<Position>()->x == 6 && other.get<Position>()->x == 0);
}

VIEW_TEST(cpp_system, a_mutable_lambda_is_never_shared_out) {
    weft_threads_desc threads = {};
    threads.count = 2;
    threads.eager = true;
    threads.submit = [](weft_job_fn job, void *data, uint32_t jobs, void *) -> void * {
        tell("shared ");
        for (uint32_t i = 0; i < jobs; i++) {
            job(data, i);
        }
        return nullptr;
    };
    threads.wait = [](void *, void *) {};
    ASSERT_OK(weft_threads_set(world, &threads));
    spawn_movers(world, 1000);
    ASSERT_DONE(world.system("number").each([next = 0.0f](Position &position) mutable { position.y = next++; }).run());
    ASSERT_STORY("");
    ASSERT_DONE(
        world.system("check").each([](const Position &position) { ASSERT_EXACTLY(position.y, position.x); }).run());
    ASSERT_STORY("shared ");
}

VIEW_TEST(cpp_system, its_lambda_is_released_when_nothing_can_call_it_again) {
    const auto holder = [held = token] {};
    const weft::system system = world.system("held").each(holder);
    ASSERT_TRUE(!world.system("held").each(holder) && world.last_error() == WEFT_ERROR_CONFLICT && holders() == 2);
    ASSERT_TRUE(system.remove() && holders() == 2 && world.system("held").each([] {}) && holders() == 1);

    weft_module_desc module = {};
    module.name = "holders";
    module.setup = [](weft_world *importer, void *) {
        const weft::world_view view = importer;
        view.system("in module").each([held = token, query = view.query<Position>()] {});
        view.observe<WEFT_ON_RESTORE>([held = token, query = view.query<Position>()] {});
        return WEFT_OK;
    };
    const weft_module imported = weft_module_import(world, &module, nullptr);
    ASSERT_TRUE(holders() == 3);
    weft_clear_error(world);
    ASSERT_OK(weft_module_remove(world, imported));
    ASSERT_TRUE(holders() == 1 && world.last_error());

    module.setup(world, nullptr);
    ASSERT_TRUE(holders() == 3);
    fixture_close();
    ASSERT_TRUE(holders() == 1);
}

VIEW_TEST(cpp_observer, is_given_the_value_that_came_changed_or_went) {
    const weft::entity early = world.spawn(Said{"early"});
    world.observe<WEFT_ON_ADD | WEFT_ON_REMOVE>(
        [](weft_change change, const Said &said) {
            tell("%c%s ", change == WEFT_ON_ADD ? '+' : '-', said.text.c_str());
        },
        weft::catch_up::yes);
    world.observe<WEFT_ON_ADD, weft::with<Frozen>>([](weft::entity entity) { entity.remove<Said>(); });
    const weft::observer clamp =
        world.observe<WEFT_ON_SET>([most = 50](Health &health) { health.current = std::min(health.current, most); });
    ASSERT_TRUE(early.add<Frozen>().set(Health{70, 100}).get<Health>()->current == 50);
    ASSERT_TRUE(world.set(Said{"single"}) && world.set(Health{70, 100}) && world.get<Health>()->current == 50);
    ASSERT_STORY("+early -early +single ");

    const weft::entity prefab = world.create_prefab("strong", Health{1, 100}).share<Health>();
    ASSERT_TRUE(clamp.enable(false) && prefab.set(Health{90, 100}) && clamp.enable());
    ASSERT_TRUE(prefab.instantiate().get<Health>()->current == 90 && world.last_error());
}

VIEW_TEST(cpp_observer, sees_entities_enter_and_leave_with_their_values) {
    world.observe<WEFT_ON_ENTER, weft::without<Frozen>>(
        [](Position &position, const Health &health, const Rare *rare, weft::maybe<Enemy> hostile) {
            position.y++;
            tell("in:%d,%d,%d ", health.max, rare ? rare->number : 0, hostile.present);
        });
    world.observe<WEFT_ON_LEAVE, weft::with<Position, Health>>(
        [](const Health *health) { tell("out:%d ", health->max); });
    const weft::entity entity = world.spawn<Position>().set(Health{1, 2});
    entity.add<Frozen>().add<Enemy>().set(Rare{3}).remove<Frozen>().remove<Health>();
    ASSERT_STORY("in:2,0,0 in:2,3,1 out:2 ");
    ASSERT_EXACTLY(entity.get<Position>()->y, 2);
}

VIEW_TEST(cpp_observer, its_lambda_may_remove_it_and_is_released_afterwards) {
    weft::observer once, other = world.observe<WEFT_ON_RESTORE>([held = token] {});
    // Releasing the first removes the second.
    std::shared_ptr<void> guard(nullptr, [&](void *) { other.remove(); });
    once = world.observe<WEFT_ON_ADD>([&once, held = token, last = std::move(guard)](const Position &) {
        once.remove();
        tell("%ld ", held.use_count() - 1);
    });
    spawn_movers(world, 2);
    ASSERT_STORY("2 ");
    ASSERT_TRUE(holders() == 0 && once.remove() == WEFT_ERROR_STALE_HANDLE);
    ASSERT_TRUE((!world.observe<WEFT_ON_ENTER, weft::without<Frozen>>([held = token] {}) && holders() == 0));
}

Test(cpp_system, passes_over_the_holes_between_long_runs) {
    const weft::world world;
    std::vector<weft::entity> entities;
    entities.reserve(700);
    for (int i = 0; i < 700; i++) {
        entities.push_back(world.spawn(Position{0, 0}, Velocity{1, 0}));
    }
    for (size_t i = 0; i < entities.size(); i += 29) {
        entities[i].remove<Velocity>();
    }
    world.system("step").each([](Position &position, const Velocity &velocity) { position.x += velocity.x; });
    ASSERT_DONE(world.progress(1));
    for (size_t i = 0; i < entities.size(); i++) {
        ASSERT_EXACTLY(entities[i].get<Position>()->x, i % 29 ? 1 : 0);
    }
}
