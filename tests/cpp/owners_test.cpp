// The classes that own something of a world's: snapshots, transactions, and outliving the world.
#include <optional>

#include "fixture.hpp"

namespace {

struct Keeper {
    weft::snapshot saved;
    weft::query<const Position> query;
};
WEFT_REFLECT_AS("Keeper", Keeper, WEFT_OPTIONS(.transient = true));

uint32_t open_in(weft::world_view world) {
    weft_history_info info;
    ASSERT_OK(weft_history_get_info(world, &info));
    return info.open;
}

} // namespace

VIEW_TEST(cpp_owners, are_null_once_their_world_has_ended) {
    const weft::entity entity = world.spawn<Position>();
    std::vector<weft::query<const Position>> queries;
    for (int i = 0; i < 9; i++) {
        queries.push_back(world.query<const Position>()); // NOLINT(performance-inefficient-vector-operation): moves.
    }
    queries.erase(queries.begin() + 3);
    const weft::command_buffer buffer(world);
    const weft::commands view = buffer;
    const weft::snapshot saved(world);
    weft::transaction edit(world);
    ASSERT_TRUE(view.entity(entity).destroy() && saved && edit && queries[3].count() == 1);
    fixture_close();

    for (const auto &query : queries) {
        ASSERT_TRUE(!query && !query.count() && !query.matches(entity) && !weft_query(query).id);
        ASSERT_TRUE(query.each([](const Position &) {}) == WEFT_ERROR_INVALID_ARGUMENT);
        ASSERT_TRUE(query.begin() == query.end() && !query.read_only().each([](const Position &) {}));
    }
    ASSERT_TRUE(!buffer && !buffer.spawn<Position>() && !buffer.entity(entity).add<Frozen>() && !buffer.send<Frozen>());
    ASSERT_TRUE(!buffer.flush() && !saved && !saved.update() && !saved.restore() && !edit && !edit.commit());
}

VIEW_TEST(cpp_owners, may_be_held_by_the_world_that_is_ending) {
    world.spawn<Position>();
    world.spawn<Position>();
    ASSERT_DONE(world.set(Keeper{weft::snapshot(world), world.query<const Position>()}));
    const weft::snapshot saved(world);
    world.observe<WEFT_ON_REMOVE, weft::with<Position>>([&saved, query = world.query<const Position>()] {
        tell("%d,%d ", static_cast<bool>(query), static_cast<bool>(saved));
    });
    fixture_close();
    ASSERT_STORY("1,0 1,0 ");
}

VIEW_TEST(cpp_owners, give_back_what_they_own) {
    const weft::entity entity = world.spawn<Position>();
    const auto use = [world, entity] {
        weft::snapshot saved(world);
        saved = weft::snapshot(world);
        weft::command_buffer buffer(world);
        buffer = weft::command_buffer(world);
        ASSERT_TRUE(saved && buffer.entity(entity).destroy() && world.query<Position>());
    };
    use();
    const size_t bytes = fixture.heap.bytes;
    use();
    ASSERT_TRUE(fixture.heap.bytes == bytes && entity.is_alive());
}

VIEW_TEST(cpp_snapshot, restores_what_it_last_took) {
    const weft::entity entity = world.spawn(Position{1, 0});
    const weft::snapshot saved(world);
    ASSERT_TRUE(entity.destroy() && saved.restore() && entity.get<Position>()->x == 1);
    ASSERT_TRUE(entity.set(Position{2, 0}) && saved.update() && entity.remove<Position>() && saved.restore());
    ASSERT_TRUE(entity.get<Position>()->x == 2 && weft_snapshot_bytes(saved) > 0);

    const weft::transaction edit(world);
    ASSERT_TRUE(!weft::snapshot(world).restore() && world.last_error() == WEFT_ERROR_BUSY);
}

VIEW_TEST(cpp_transaction, is_cancelled_unless_it_is_committed) {
    const weft::entity entity = world.create();
    try {
        const weft::transaction edit(world);
        entity.add<Frozen>();
        throw 1;
    } catch (int) {
        ASSERT_TRUE(!entity.has<Frozen>() && !open_in(world) && !world.undo());
    }

    weft::transaction outer(world, "outer");
    {
        weft::transaction kept(world);
        ASSERT_TRUE(entity.add<Enemy>() && kept.commit() && !kept);
        weft::transaction dropped(world);
        ASSERT_TRUE(!kept.cancel() && entity.add<Frozen>() && dropped.cancel() && !entity.has<Frozen>());
    }
    ASSERT_TRUE(open_in(world) == 1 && outer.commit() && std::string(weft_undo_name(world, 0)) == "outer");
    ASSERT_TRUE(world.undo() && !entity.has<Enemy>() && world.redo() && entity.has<Enemy>());
}

VIEW_TEST(cpp_transaction, stays_open_if_refused_and_ends_those_inside_it) {
    const weft::entity entity = world.spawn<Position>();
    std::optional<weft::transaction> outer(std::in_place, world);
    world.each([&](const Position &) {
        ASSERT_TRUE(!weft::transaction(world) && outer->commit() == WEFT_ERROR_BUSY && *outer);
    });
    weft::transaction inner(world);
    entity.add<Frozen>();
    outer.reset();
    ASSERT_TRUE(!open_in(world) && !entity.has<Frozen>() && !inner.commit() && !inner);
}

VIEW_TEST(cpp_transaction, leaves_a_later_one_alone_once_it_has_been_ended_for_it) {
    const weft::entity entity = world.create();
    weft::transaction outer(world);
    std::optional<weft::transaction> inner(std::in_place, world), drag;
    ASSERT_TRUE(outer.commit() && !*inner);
    drag.emplace(world);
    ASSERT_OK(weft_transaction_commit(world));
    ASSERT_TRUE(!*drag);

    weft::transaction later(world), later_inside(world);
    ASSERT_TRUE(entity.add<Frozen>() && !drag->commit());
    inner.reset();
    drag.reset();
    ASSERT_TRUE(open_in(world) == 2 && entity.has<Frozen>() && later_inside.commit() && later.commit());
}

VIEW_TEST(cpp_owners, a_query_is_null_once_it_has_gone_with_its_module) {
    weft_module_desc desc = {};
    desc.name = "keeping";
    desc.setup = [](weft_world *host, void *) -> weft_status {
        const weft::world_view view(host);
        return view.set(Keeper{{}, view.query<const Position>()}) ? WEFT_OK : weft_last_error(host);
    };
    const weft_module module = weft_module_import(world, &desc, nullptr);
    ASSERT_TRUE(module.id && world.get<Keeper>()->query);
    ASSERT_OK(weft_module_remove(world, module));
    ASSERT_TRUE(!world.get<Keeper>()->query);

    // This destroys the old owner, as a reload would.
    ASSERT_TRUE(weft_module_import(world, &desc, nullptr).id && world.get<Keeper>()->query);
    ASSERT_OK(weft_last_error(world));
}
