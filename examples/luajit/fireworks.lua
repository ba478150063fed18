-- A burst of sparks that fall and burn out, saved as a scene that a C program can open.
local weft = require("weft")

local path = arg[1] or "fireworks.json"
if path:find("^%-") or arg[2] then
    print("Usage: fireworks.lua [SCENE]\nWrites SCENE (default: fireworks.json), in binary unless it ends in .json.")
    os.exit((path == "--help" or path == "-h") and 0 or 2)
end

local world = weft.world()
local Position = world:component("Position", "float x, y;")
local Velocity = world:component("Velocity", "float x, y;")
local Spark = world:component("Spark", "float seconds_left; weft_string color;")

world:system("fall", {weft.write(Position), weft.write(Velocity)}, function(step, _, position, velocity)
    velocity.y = velocity.y - 8 * step.dt
    position.x = position.x + velocity.x * step.dt
    position.y = position.y + velocity.y * step.dt
end)

world:system("burn", {weft.write(Spark)}, function(step, entity, spark)
    spark.seconds_left = spark.seconds_left - step.dt
    if spark.seconds_left <= 0 then
        weft.C.weft_defer_destroy(step.commands, entity)
    end
end)

local burnt_out = 0
world:observe(weft.C.WEFT_ON_REMOVE, Spark, function()
    burnt_out = burnt_out + 1
end)

local first = world:spawn(Position{0, 100}, Velocity{3, 4}, Spark{5, weft.string("white")})
for i = 1, 1000 do
    local color = weft.string(i % 2 == 0 and "gold" or "green")
    world:spawn(Position{0, 100}, Velocity{5 * math.cos(i), 5 * math.sin(i)}, Spark{0.5 + i % 4 / 4, color})
end

for _ = 1, 64 do
    world:progress(1 / 64)
end

local position = world:get(first, Position)
print(("%d sparks have burnt out and %d are left"):format(burnt_out, world:count()))
print(("the first is at %g, %g"):format(position.x, position.y))
world:save(path)
print(("saved %s, hash %s"):format(path, world:hash()))
world:destroy()
