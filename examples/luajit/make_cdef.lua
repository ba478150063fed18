-- Turns Weft's headers into declarations for LuaJIT's FFI, so that the two cannot drift apart:
--
--     cc -E -dD -Iinclude include/weft/weft.h | luajit make_cdef.lua >weft_cdef.lua
--
-- The result is a module that returns their text. A file may be named in the place of the standard input.

local constants, known = {}, {size_t = true}

-- Keeps a macro that is a whole number, or a handle such as WEFT_ON_UPDATE.
local function add_constant(name, value)
    value = value:match("^WEFT_LITERAL_%(weft_[%w_]+, (%d+)%)$") or value
    for word in value:gmatch("%f[%w_][%a_][%w_]*") do
        if not known[word] then
            return
        end
    end
    if not name:find("_$") and not value:find("[^%w_%s()<>+*/-]") then
        known[name] = true
        constants[#constants + 1] = ("static const int %s = %s;"):format(name, value)
    end
end

-- The preprocessor's line markers tell Weft's own lines from those of the C library.
local function read_own_code(lines)
    local code, own = {}, false
    for line in lines do
        local file = line:match('^# %d+ "(.*)"')
        local name, value = line:match("^#define (WEFT_[%w_]+) (%S.*)")
        if file then
            own = file:find("weft/[%w_]+%.h$") or file:find("weft/detail/[%w_]+%.h$")
        elseif own and name then
            add_constant(name, value)
        elseif own and not line:find("^%s*#") then
            code[#code + 1] = line
        end
    end
    return (table.concat(code, " "):gsub('\\.', ""):gsub('"[^"]*"', '""'):gsub("__attribute__%s*%b()", ""))
end

-- A statement ends at a semicolon outside all braces, and an inline function at its last brace.
local function split_statements(code)
    local statements, depth, start = {}, 0, 1
    for position, mark in code:gmatch("()([{};])") do
        depth = depth + (mark == "{" and 1 or mark == "}" and -1 or 0)
        if depth == 0 and (mark == ";" or code:find("^%s*static%s", start)) then
            statements[#statements + 1] = code:sub(start, position):gsub("%s+", " "):gsub("^ ", "")
            start = position + 1
        end
    end
    return statements
end

local declarations = {}
for _, statement in ipairs(split_statements(read_own_code(arg[1] and io.lines(arg[1]) or io.lines()))) do
    -- LuaJIT can neither compile a call that has a struct by value nor make such a callback. On 64-bit platforms a
    -- struct of one uint64_t is passed and returned just as that integer is, so the handles are declared as integers.
    local handle = statement:match("^typedef struct ([%w_]+) { uint64_t id; } %1;$")
    if handle then
        declarations[#declarations + 1] = ("typedef uint64_t %s;"):format(handle)
    elseif not (statement:find("^static ") or statement:find("^_Static_assert") or statement == ";") then
        declarations[#declarations + 1] = statement
    end
end
assert(known.WEFT_VERSION and #declarations > 0, "the input is not weft/weft.h as `cc -E -dD` prints it")

print("-- Made from Weft's headers by make_cdef.lua.")
print("return [[\n" .. table.concat(constants, "\n") .. "\n" .. table.concat(declarations, "\n") .. "\n]]")
