// Reading the configuration. Weft checks the syntax, names, types and ranges; this checks that the parts fit together.
#include "config.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct checker {
    weft_world *world;
    const battle_desc *desc;
    battle_result *result;
    const Battle *config;
    char path[96]; // Of the value that is being checked.
} checker;

#define AT(self, ...) (snprintf((self)->path, sizeof(self)->path, __VA_ARGS__), self)

static bool refuse(const checker *self, const char *format, ...) {
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    size_t line = 1, column = 1;
    weft_locate_value(self->world, &(weft_source){.path = self->desc->config}, self->path, &line, &column);
    snprintf(self->result->error, sizeof self->result->error, "%s:%zu:%zu: %s %s", self->desc->config, line, column,
             self->path, reason);
    return false;
}

// Weapons, ships and teams each begin with their name.
typedef struct named_list {
    const char *items;
    size_t count, stride;
} named_list;

#define NAMES(vector) ((named_list){(const char *)(vector).items, (vector).count, sizeof *(vector).items})

static const char *name_at(named_list list, size_t index) {
    return ((const weft_string *)(list.items + index * list.stride))->text;
}

static size_t find_name(named_list list, weft_string name) {
    size_t index = 0;
    while (index < list.count && strcmp(name_at(list, index), name.text) != 0) {
        index++;
    }
    return index;
}

static bool check_name(const checker *self, weft_string name, bool taken) {
    return name.length == 0         ? refuse(self, "is missing or empty (give it a name)")
           : name.length > MAX_NAME ? refuse(self, "is too long (a name has up to %d bytes)", MAX_NAME)
           : taken                  ? refuse(self, "is \"%s\", which is taken (choose another name)", name.text)
                                    : true;
}

static bool check_reference(const checker *self, weft_string name, named_list list, const char *what) {
    if (find_name(list, name) < list.count) {
        return true;
    }
    char known[256] = "none";
    for (size_t i = 0, used = 0; i < list.count && used < sizeof known; i++) {
        used += (size_t)snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", name_at(list, i));
    }
    return refuse(self, "is \"%s\", but there is no such %s (there are: %s)", name.text, what, known);
}

static bool has_material(FILE *library, const char *name) {
    char line[512], found[256];
    while (fgets(line, sizeof line, library)) {
        if (sscanf(line, " newmtl %255[^\r\n]", found) == 1 && strcmp(found, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_file(const checker *self, weft_string name) {
    if (!self->desc->assets || name.length == 0) {
        return true;
    }
    char path[4096];
    snprintf(path, sizeof path, "%s/%.*s", name.text[0] == '/' ? "" : self->desc->assets, (int)strcspn(name.text, "#"),
             name.text);
    FILE *file = fopen(path, "rb");
    if (!file) {
        return refuse(self, "is \"%s\", but there is no such file in %s (the folder of assets)", name.text,
                      self->desc->assets);
    }
    const char *material = strstr(name.text, ".mtl#");
    const bool found = !material || has_material(file, material + strlen(".mtl#"));
    fclose(file);
    return found || refuse(self, "is \"%s\", but that file has no such material", name.text);
}

static bool check_mesh(const checker *self, weft_string name) {
    static const char *const shapes[] = {"builtin:cube", "builtin:sphere", "builtin:cylinder", "builtin:quad"};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        if (strcmp(name.text, shapes[i]) == 0) {
            return true;
        }
    }
    return !self->desc->assets || (name.length && strncmp(name.text, "builtin:", strlen("builtin:")) != 0)
               ? check_file(self, name)
               : refuse(self, "is \"%s\" (name a model, or builtin:cube, :sphere, :cylinder or :quad)", name.text);
}

static bool check_scenery(checker *self, const Scenery *scenery) {
    return check_file(AT(self, "scenery.sky"), scenery->sky) && check_file(AT(self, "scenery.glow"), scenery->glow) &&
           check_file(AT(self, "scenery.fireball"), scenery->fireball) &&
           check_file(AT(self, "scenery.shock_wave"), scenery->shock_wave);
}

static bool check_weapon(checker *self, unsigned i, const WeaponType *type) {
    bool taken = find_name(NAMES(self->config->weapons), type->name) < i;
    return check_name(AT(self, "weapons[%u].name", i), type->name, taken) &&
           check_mesh(AT(self, "weapons[%u].look.mesh", i), type->look.mesh) &&
           check_file(AT(self, "weapons[%u].look.material", i), type->look.material);
}

static bool check_ship(checker *self, unsigned i, const ShipType *type) {
    const named_list weapons = NAMES(self->config->weapons);
    bool taken =
        find_name(NAMES(self->config->ships), type->name) < i || find_name(weapons, type->name) < weapons.count;
    return check_name(AT(self, "ships[%u].name", i), type->name, taken) &&
           (!type->weapon.length ||
            check_reference(AT(self, "ships[%u].weapon", i), type->weapon, weapons, "weapon")) &&
           check_mesh(AT(self, "ships[%u].look.mesh", i), type->look.mesh) &&
           check_file(AT(self, "ships[%u].look.material", i), type->look.material);
}

static bool check_team(checker *self, unsigned i, const TeamPlan *team) {
    if (i == MAX_TEAMS) {
        return refuse(AT(self, "teams[%u]", i), "is one too many (a battle has up to %d teams)", MAX_TEAMS);
    }
    bool good =
        check_name(AT(self, "teams[%u].name", i), team->name, find_name(NAMES(self->config->teams), team->name) < i);
    for (unsigned k = 0; good && k < team->fleets.count; k++) {
        good = check_reference(AT(self, "teams[%u].fleets[%u].ship", i, k), team->fleets.items[k].ship,
                               NAMES(self->config->ships), "ship");
    }
    return good;
}

static bool check(checker *self, const Battle *config) {
    bool good = check_scenery(self, &config->scenery);
    for (unsigned i = 0; good && i < config->weapons.count; i++) {
        good = check_weapon(self, i, &config->weapons.items[i]);
    }
    for (unsigned i = 0; good && i < config->ships.count; i++) {
        good = check_ship(self, i, &config->ships.items[i]);
    }
    for (unsigned i = 0; good && i < config->teams.count; i++) {
        good = check_team(self, i, &config->teams.items[i]);
    }
    unsigned long long ships = config_count_ships(config);
    if (good && (ships == 0 || ships > MAX_SHIPS)) {
        return refuse(AT(self, "teams"), "have %llu ships in all (give their fleets from 1 to %d)", ships, MAX_SHIPS);
    }
    return good;
}

uint64_t config_count_ships(const Battle *config) {
    uint64_t ships = 0;
    for (uint32_t i = 0; i < config->teams.count; i++) {
        for (uint32_t k = 0; k < config->teams.items[i].fleets.count; k++) {
            ships += config->teams.items[i].fleets.items[k].size;
        }
    }
    return ships;
}

Battle *config_read(weft_world *world, const battle_desc *desc, battle_result *result) {
    const weft_load_desc load = {.from.path = desc->config, .strict = true};
    Battle *config = WEFT_REGISTER(world, Battle) == WEFT_OK ? weft_value_create(world, WEFT_COMPONENT(Battle)) : NULL;
    if (!config || weft_load_value(world, WEFT_COMPONENT(Battle), config, &load) != WEFT_OK) {
        snprintf(result->error, sizeof result->error, "%s", weft_last_error_message(world));
    } else if (check(&(checker){world, desc, result, config, ""}, config)) {
        return config;
    }
    weft_value_destroy(world, WEFT_COMPONENT(Battle), config);
    return NULL;
}
