-- Weft for LuaJIT, through the FFI alone. It wraps the everyday calls; `weft.C` has all the others and the constants.
-- The library is WEFT_LIBRARY, or else the libweft that the system finds.
local ffi = require("ffi")
local jit = require("jit")

assert(ffi.abi("64bit"), "weft_cdef declares handles as integers, which needs a 64-bit platform")
ffi.cdef(require("weft_cdef"))
local C = ffi.load(os.getenv("WEFT_LIBRARY") or "weft")
assert(C.weft_version() == C.WEFT_VERSION, "weft_cdef was made from the headers of another version of the library")

local weft = {C = C}

-- Components

local field_types = {}
for code = C.WEFT_TYPE_BOOL, C.WEFT_TYPE_STRING do
    field_types[ffi.string(C.weft_field_type_name(code))] = code
end

-- Calling a component makes a value for `spawn` or `set`. It keeps the fields, whose strings the value only borrows.
local Component = {}
function Component.__call(component, fields)
    local kept = {}
    for key, field in pairs(type(fields) == "table" and fields or {}) do
        -- The FFI would pass over a name that it does not know.
        if not component.ctype or type(key) == "string" and not ffi.offsetof(component.ctype, key) then
            error(("%s has no field %s"):format(component.name, key), 2)
        end
        kept[key] = field
    end
    return {component = component, data = fields and component.ctype and component.ctype(fields), fields = kept}
end

-- A component by itself stands for its default value.
local function as_value(item)
    return getmetatable(item) == Component and item() or item
end

-- Initialises a weft_string field.
function weft.string(text)
    return {text, #text, 0}
end

-- From "float x, y; uint8_t flags[4];".
local function parse_fields(declaration)
    local fields = {}
    for member in declaration:gmatch("[^;%s][^;]*") do
        local type_name, names = member:match("^(%S+)%s*(.*)")
        if not field_types[type_name] then
            error(('"%s" is not a type of field (use float, int32_t, weft_entity and the like)'):format(type_name), 3)
        end
        for item in names:gmatch("[^,]+") do
            local name, count = item:match("^%s*([%w_]+)%s*$"), 0
            if not name then
                name, count = item:match("^%s*([%w_]+)%[(%d+)%]%s*$")
            end
            if not name then
                error(('"%s" is neither a name nor an array of one dimension'):format(item), 3)
            end
            fields[#fields + 1] = {name = name, type = field_types[type_name], count = tonumber(count)}
        end
    end
    return fields
end

-- Terms. Those that read or write a value pass its pointer to a system or loop.

local function term_maker(match, access)
    return function(component)
        return {component = component, match = match, access = access}
    end
end
weft.read = term_maker(C.WEFT_MATCH_ALL, C.WEFT_ACCESS_READ)
weft.write = term_maker(C.WEFT_MATCH_ALL, C.WEFT_ACCESS_WRITE)
weft.with = term_maker(C.WEFT_MATCH_ALL, C.WEFT_ACCESS_NONE)
weft.without = term_maker(C.WEFT_MATCH_NONE, C.WEFT_ACCESS_NONE)
weft.changed = term_maker(C.WEFT_MATCH_CHANGED, C.WEFT_ACCESS_NONE)

local function term_array(terms)
    local array = ffi.new("weft_term[?]", #terms)
    for i, term in ipairs(terms) do
        array[i - 1] = {component = term.component.id, match = term.match, access = term.access}
    end
    return array
end

-- Gives `source` the locals `C`, `cast`, `visit` and `types`, and puts the row's pointers in the place of VALUES.
-- LuaJIT does not compile `unpack`, and keeps its traces by function, so each system is best as a function of its own.
local function specialise(source, terms, visit)
    local values, types = {}, {}
    for i, term in ipairs(terms) do
        if term.access ~= C.WEFT_ACCESS_NONE and term.component.ctype then
            types[i] = term.access == C.WEFT_ACCESS_READ and term.component.const_pointer or term.component.pointer
            values[#values + 1] = (", cast(types[%d], C.weft_batch_value(batch, %d, row))"):format(i, i - 1)
        end
    end
    local chunk = "local C, cast, visit, types = ...\n" .. source:gsub(", VALUES", table.concat(values))
    return assert(load(chunk, "=weft loop"))(C, ffi.cast, visit, types)
end

local SYSTEM_LOOP = [[return function(step, batch, rows)
    for i = 0, tonumber(C.weft_batch_rows(batch, rows)) - 1 do
        local row = rows[i]
        visit(step, batch.entities[row], VALUES)
    end
end]]

local QUERY_LOOP = [[return function(iter)
    while C.weft_iter_next(iter) do
        local batch, row = iter.batch, iter.row
        visit(iter.entity, VALUES)
    end
end]]

-- Worlds

local World = {}
World.__index = World

-- The garbage collector does not end a world: call `destroy`.
function weft.world()
    local pointer = C.weft_world_create(nil)
    assert(pointer ~= nil, "out of memory")
    return setmetatable({pointer = pointer, callbacks = {}, loops = 0}, World)
end

-- An error must not unwind through Weft, so the first one in a callback waits for `check`.
local function callback(world, ctype, body)
    local function keep(problem)
        world.problem = world.problem or debug.traceback(problem, 2)
    end
    local pointer = ffi.cast(ctype, function(first, second)
        xpcall(body, keep, first, second)
    end)
    table.insert(world.callbacks, pointer)
    return pointer
end

local function check(world, succeeded)
    local problem = world.problem
    world.problem = nil
    if problem then
        error(problem, 0)
    elseif not succeeded then
        error(world.pointer and ffi.string(C.weft_last_error_message(world.pointer)) or "the world is destroyed", 3)
    end
end

-- `declaration` lists the members as in a C struct. Without one, the component is a tag.
function World:component(name, declaration)
    local component = setmetatable({name = name}, Component)
    local desc = ffi.new("weft_component_desc", {name = name})
    local fields = parse_fields(declaration or "")
    local array = ffi.new("weft_field_desc[?]", #fields)
    if #fields > 0 then
        local ctype = ffi.typeof("struct {" .. declaration:gsub("[;%s]*$", ";", 1) .. "}")
        for i, field in ipairs(fields) do
            field.offset = ffi.offsetof(ctype, field.name)
            array[i - 1] = field
        end
        desc.size, desc.alignment, desc.fields, desc.field_count = ffi.sizeof(ctype), ffi.alignof(ctype), array, #fields
        component.ctype = ctype
        component.pointer, component.const_pointer = ffi.typeof("$ *", ctype), ffi.typeof("const $ *", ctype)
    end
    component.id = C.weft_component_register(self.pointer, desc)
    check(self, component.id ~= 0)
    return component
end

-- `world:spawn(Position{1, 2}, Frozen)`
function World:spawn(...)
    local values = {...}
    local array = ffi.new("weft_value[?]", #values)
    for i, item in ipairs(values) do
        local value = as_value(item)
        array[i - 1].component, array[i - 1].data = value.component.id, value.data
    end
    local entity = C.weft_spawn(self.pointer, array, #values)
    check(self, entity ~= 0)
    return entity
end

function World:set(entity, item)
    local value = as_value(item)
    local data = value.data or value.component.ctype and value.component.ctype()
    check(self, C.weft_set(self.pointer, entity, value.component.id, data) == C.WEFT_OK)
end

function World:remove(entity, component)
    check(self, C.weft_remove(self.pointer, entity, component.id) == C.WEFT_OK)
end

function World:despawn(entity)
    check(self, C.weft_destroy(self.pointer, entity) == C.WEFT_OK)
end

-- Calls `visit(step, entity, pointers...)` for each match, in `phase` or else in WEFT_ON_UPDATE. It is pinned, because
-- no other thread may enter Lua. Structural changes go through `step.commands`.
function World:system(name, terms, visit, phase)
    local loop, rows = specialise(SYSTEM_LOOP, terms, visit), ffi.new("uint32_t[?]", C.WEFT_PAGE_ROWS)
    local array = term_array(terms)
    local desc = ffi.new("weft_system_desc", {name = name, phase = phase, terms = array, term_count = #terms})
    desc.pinned = true
    desc.batch = callback(self, "weft_batch_fn", function(step, batch)
        loop(step, batch, rows)
    end)
    local system = C.weft_system_add(self.pointer, desc)
    check(self, system ~= 0)
    return system
end

-- Calls `visit(entity, pointer)` for the changes in `on`, such as `weft.C.WEFT_ON_REMOVE`.
function World:observe(on, component, visit)
    local desc = ffi.new("weft_observer_desc", {on = on, component = component.id})
    desc.callback = callback(self, "weft_observer_fn", function(_, notice)
        visit(notice.entity, component.ctype and ffi.cast(component.const_pointer, notice.value))
    end)
    local observer = C.weft_observer_add(self.pointer, desc)
    check(self, observer ~= 0)
    return observer
end

-- Calls `visit(entity, pointers...)` for each match. It may change the world.
function World:each(terms, visit)
    local loop = specialise(QUERY_LOOP, terms, visit)
    local query = C.weft_query_create(self.pointer, term_array(terms), #terms)
    check(self, query ~= 0)
    local iter = C.weft_iter_begin(self.pointer, query)
    self.loops = self.loops + 1
    local finished, problem = xpcall(loop, debug.traceback, iter)
    self.loops = self.loops - 1
    C.weft_iter_end(iter)
    C.weft_query_destroy(self.pointer, query)
    self.problem = self.problem or not finished and problem or nil
    check(self, iter.status == C.WEFT_OK)
end

function World:progress(dt)
    check(self, C.weft_progress(self.pointer, dt) == C.WEFT_OK)
end

-- As JSON if the name ends in .json, and otherwise in binary.
function World:save(path)
    local format = path:find("%.json$") and C.WEFT_FORMAT_JSON or C.WEFT_FORMAT_BINARY
    local desc = ffi.new("weft_save_desc", {to = {path = path}, format = format})
    check(self, C.weft_save(self.pointer, desc) == C.WEFT_OK)
end

function World:load(path)
    check(self, C.weft_load(self.pointer, ffi.new("weft_load_desc", {from = {path = path}}), nil) == C.WEFT_OK)
end

function World:destroy()
    -- The library ends a world under an open iterator, whose next step would read freed memory.
    if self.loops > 0 then
        error("a world cannot be destroyed inside its own loop", 2)
    end
    local ended = C.weft_world_destroy(self.pointer) == C.WEFT_OK
    if ended then
        for _, pointer in ipairs(self.callbacks) do
            pointer:free()
        end
        self.pointer, self.callbacks = nil, {}
    end
    check(self, ended)
end

-- Any call that changes a world may reach an observer, and LuaJIT aborts if compiled code does that. So the methods
-- above stay interpreted, and only those below, which never call back, may be compiled.
for _, method in pairs(World) do
    if type(method) == "function" then
        jit.off(method)
    end
end

-- A read-only pointer, or nil.
function World:get(entity, component)
    local value = C.weft_get(self.pointer, entity, component.id)
    return value ~= nil and ffi.cast(component.const_pointer, value) or nil
end

function World:has(entity, component)
    return C.weft_has(self.pointer, entity, component.id)
end

function World:count()
    return tonumber(C.weft_entity_count(self.pointer))
end

function World:hash()
    return require("bit").tohex(C.weft_world_hash(self.pointer))
end

return weft
