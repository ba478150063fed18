-- Prints a C program that fails unless the compiler agrees with LuaJIT on each size, offset and constant.
local ffi = require("ffi")
local C = require("weft").C
local cdef = require("weft_cdef")

print([[
#include <stdio.h>
#include <weft/weft.h>
static uint64_t of_phase(weft_phase phase) { return phase.id; }
static uint64_t of_entity(weft_entity entity) { return entity.id; }
static uint64_t of_number(uint64_t number) { return number; }
#define NUMBER(x) _Generic((x), weft_phase: of_phase, weft_entity: of_entity, default: of_number)(x)
int main(void) {
int wrong = 0;]])
local facts = 0
local function agree(expression, value)
    facts = facts + 1
    print(('if ((long long)(%s) != %d) wrong = puts("LuaJIT has %s as %d") + 1;')
        :format(expression, value, expression, value))
end

for body, name in cdef:gmatch("typedef ([^\n]*) (weft_[%w_]+);\n") do
    if ffi.sizeof(name) then
        agree(("sizeof(%s)"):format(name), ffi.sizeof(name))
        agree(("_Alignof(%s)"):format(name), ffi.alignof(name))
    end
    for word in (body:match("^struct.-{(.*)") or ""):gmatch("[%a_][%w_]*") do
        if ffi.offsetof(name, word) then
            agree(("offsetof(%s, %s)"):format(name, word), ffi.offsetof(name, word))
        end
    end
end
for name in cdef:gmatch("WEFT_[%u%d_]+") do
    agree(("NUMBER(%s)"):format(name), C[name])
end
print("return wrong != 0;\n}")
assert(facts > 500, "too few declarations were found")
