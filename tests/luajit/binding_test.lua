-- Run in a folder that it may write in. An argument names the only test to run.
local ffi = require("ffi")
local jit = require("jit")
local weft = require("weft")
local C = weft.C

local function equal(actual, expected)
    if actual ~= expected then
        error(("expected %s, found %s"):format(tostring(expected), tostring(actual)), 2)
    end
end

local function fails(text, ...)
    local succeeded, problem = pcall(...)
    if succeeded or not problem:find(text, 1, true) then
        error(('expected the error "%s", found: %s'):format(text, tostring(problem)), 2)
    end
end

local tests = {}

function tests.every_kind_of_field_is_where_weft_looks_for_it(world)
    local Mixed = world:component("Mixed", [[
        bool on; double mass; uint8_t flags[3], last; weft_entity friend; int16_t depth; weft_string label; char code[4]
    ]])
    local friend = world:spawn()
    local entity = world:spawn(Mixed{true, 2.5, {1, 2, 3}, 4, friend, -7, weft.string("Argo"), "ab"})
    local text = ffi.gc(ffi.new("weft_buffer"), C.weft_buffer_free)
    equal(C.weft_path_get_text(world.pointer, entity, "Mixed", text), C.WEFT_OK)
    equal(ffi.string(text.data), ('{"on": true, "mass": 2.5, "flags": [1, 2, 3], "last": 4, "friend": "#%d", '
        .. '"depth": -7, "label": "Argo", "code": "ab"}'):format(tonumber(friend % 2 ^ 32)))
end

function tests.a_system_visits_just_the_matches_across_pages_and_holes(world, Count)
    local Frozen, Step = world:component("Frozen"), world:component("Step", "int32_t by")
    local entities = {}
    for i = 1, 700 do
        entities[i] = world:spawn(Count{i})
        world:set(entities[i], i % 3 == 0 and Step{i} or Frozen())
    end
    world:set(entities[3], Frozen())
    world:system("add", {weft.without(Frozen), weft.write(Count), weft.read(Step)}, function(_, entity, count, step)
        equal(entity, entities[step.by])
        count.n = count.n + step.by
    end)
    world:progress(1)
    for i, entity in ipairs(entities) do
        equal(world:get(entity, Count).n, i % 3 == 0 and i > 3 and 2 * i or i)
    end
    world:remove(entities[3], Frozen)
    equal(world:has(entities[3], Frozen), false)
    equal(world:get(entities[1], Step), nil)
end

function tests.a_changed_term_sees_only_what_was_set(world, Count)
    local seen = 0
    world:system("watch", {weft.changed(Count), weft.read(Count)}, function(_, _, count)
        seen = seen + count.n
    end, C.WEFT_ON_RENDER)
    local entity = world:spawn(Count{1})
    world:spawn(Count{10})
    world:progress(1)
    world:set(entity, Count{100})
    world:progress(1)
    equal(seen, 111)
end

function tests.systems_stay_on_the_calling_thread_and_are_compiled(world, Count)
    equal(C.weft_threads_set(world.pointer, ffi.new("weft_threads_desc", {count = 4, eager = true})), C.WEFT_OK)
    equal(C.weft_spawn_many(world.pointer, 20000, ffi.new("weft_value", Count.id), 1, nil), C.WEFT_OK)
    local visits, loops_compiled = 0, 0
    world:system("count", {weft.write(Count)}, function(step, _, count)
        visits = visits + (step.worker == 0 and 1 or 0)
        count.n = count.n + 1
    end)
    local function watch(event, _, func)
        if event == "stop" and require("jit.util").funcinfo(func).source == "=weft loop" then
            loops_compiled = loops_compiled + 1
        end
    end
    jit.attach(watch, "trace")
    for _ = 1, 5 do
        world:progress(1)
    end
    jit.attach(watch)
    equal(visits, 100000)
    assert(loops_compiled > 0)
end

-- LuaJIT would compile the call while it reaches no callback, and abort when it first does.
function tests.a_call_that_has_grown_hot_may_still_reach_an_observer(world, Count)
    local entity, sum = world:spawn(), 0
    local function set_many()
        for i = 1, 1000 do
            world:set(entity, Count{i})
        end
    end
    set_many()
    world:observe(C.WEFT_ON_SET, Count, function(_, count)
        sum = sum + count.n
    end)
    set_many()
    equal(sum, 500500)
end

function tests.callbacks_may_take_and_return_handles(world)
    local Link = world:component("Link", "weft_entity to")
    world:despawn(world:spawn())
    local a, b = world:spawn(), world:spawn() -- One has a generation, so both halves of the id count.
    local link = Link.ctype(a)
    local remap = ffi.cast("weft_entity (*)(weft_entity, void *)", function(entity)
        return entity == a and b + 2 ^ 40 or 0
    end)
    equal(C.weft_value_remap_entities(world.pointer, Link.id, link, remap, nil), C.WEFT_OK)
    remap:free()
    equal(link.to, b + 2 ^ 40)
end

function tests.hooks_loads_and_systems_may_call_back_with_handles(world, Count)
    local heard = {}
    local function hear(signature, position)
        return ffi.cast(signature, function(...)
            heard[#heard + 1] = select(position, ...)
        end)
    end
    world:despawn(world:spawn(Count{1}))
    local entity = world:spawn(Count{1}) -- It has a generation, so both halves of the id count.

    local each = hear("weft_entity_fn", 2)
    local terms = ffi.new("weft_term[2]", {{component = Count.id}, {component = Count.id, match = C.WEFT_MATCH_REDUCE}})
    local desc = ffi.new("weft_system_desc", {name = "each", terms = terms, term_count = 1, each = each})
    equal(C.weft_run_system(world.pointer, C.weft_system_add(world.pointer, desc), 1), C.WEFT_OK)
    equal(table.remove(heard), entity)

    local Total = world:component("Total", "int32_t n")
    local batch = hear("weft_batch_fn", 1)
    local combine = hear("void (*)(weft_component, void *, const void *, void *)", 1)
    terms[1].component = Total.id
    desc = ffi.new("weft_system_desc", {name = "sum", terms = terms, term_count = 2, batch = batch, combine = combine})
    equal(C.weft_run_system(world.pointer, C.weft_system_add(world.pointer, desc), 1), C.WEFT_OK)
    equal(table.remove(heard), Total.id)

    world:save("handles.json")
    local loaded = hear("void (*)(weft_world *, weft_entity, weft_entity, void *)", 3)
    desc = ffi.new("weft_load_desc", {from = {path = "handles.json"}, loaded = loaded})
    equal(C.weft_load(world.pointer, desc, nil), C.WEFT_OK)
    equal(table.remove(heard), entity)

    local destroy = hear("void (*)(void *, weft_world *, weft_entity, void *)", 3)
    desc = ffi.new("weft_component_desc", {name = "Socket", size = 4, hooks = {destroy = destroy}})
    equal(C.weft_add(world.pointer, entity, C.weft_component_register(world.pointer, desc)), C.WEFT_OK)
    world:despawn(entity)
    equal(table.remove(heard), entity)
    for _, callback in ipairs({each, batch, combine, loaded, destroy}) do
        callback:free()
    end
end

function tests.a_loop_may_destroy_what_it_has_yet_to_visit(world, Count)
    local entities, sum = {}, 0
    for i = 1, 600 do
        entities[i] = world:spawn(Count{i})
    end
    world:each({weft.read(Count)}, function(_, count)
        sum = sum + count.n
        world:despawn(entities[count.n + 1])
    end)
    equal(sum, 300 * 300)
end

function tests.an_error_in_a_callback_reaches_the_caller_and_leaves_the_world_usable(world, Count)
    local entity = world:spawn(Count{1})
    local system = world:system("scribble", {weft.read(Count)}, function(_, _, count)
        count.n = 2
    end)
    fails("constant", world.progress, world, 1)
    C.weft_system_remove(world.pointer, system)
    world:progress(1)
    fails("halt", world.each, world, {weft.with(Count)}, function()
        error("halt")
    end)
    equal(C.weft_compact(world.pointer), C.WEFT_OK) -- Refused if the loop were still open.
    equal(world:get(entity, Count).n, 1)
end

function tests.mistakes_are_errors_with_a_cause(world, Count)
    fails("is not a type of field", world.component, world, "Bad", "long size")
    fails("neither a name nor an array", world.component, world, "Bad", "float *pointer")
    fails("Count", world.component, world, "Count", "float other")
    fails("weft_set", world.set, world, 12345, Count{1})
    fails("absent.json", world.load, world, "absent.json")
    fails("Count has no field m", Count, {m = 1})
    fails("Frozen has no field 1", world:component("Frozen"), {1})
    equal(world:get(world:spawn(Count), Count).n, 0)
    fails("inside its own loop", world.each, world, {weft.with(Count)}, function()
        world:destroy()
    end)
    world:destroy()
    fails("the world is destroyed", world.spawn, world)
end

function tests.a_value_keeps_its_strings_when_its_table_is_used_again(world)
    local Label = world:component("Label", "weft_string text")
    local fields = {text = weft.string("Argo")}
    local watched = setmetatable({fields.text}, {__mode = "v"})
    local value = Label(fields)
    fields.text = nil
    collectgarbage()
    assert(watched[1])
    equal(ffi.string(world:get(world:spawn(value), Label).text.text), "Argo")
end

function tests.a_scene_comes_back_in_either_format(world, Count)
    local entity = world:spawn(Count{42})
    for _, path in ipairs({"scene.json", "scene.weft"}) do
        world:save(path)
        local other = weft.world()
        local OtherCount = other:component("Count", "int32_t n")
        other:load(path)
        equal(other:get(entity, OtherCount).n, 42)
        equal(other:hash(), world:hash())
        other:destroy()
    end
end

local passed, failed = 0, 0
for name, test in pairs(tests) do
    if not arg[1] or arg[1] == name then
        local world = weft.world()
        local succeeded, problem = pcall(test, world, world:component("Count", "int32_t n"))
        world:destroy()
        print(name .. ": " .. (succeeded and "ok" or tostring(problem)))
        passed, failed = passed + (succeeded and 1 or 0), failed + (succeeded and 0 or 1)
    end
end
os.exit(failed == 0 and passed > 0)
