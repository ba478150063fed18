// Writing the source file of a new component.
#include "state.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_NAME = 48 };

// `@` stands for the component's name, and `$` for the same in snake case.
static const char pattern[] =
    "// Save this file, and the editor builds and reloads it. Values live on, even if the struct changes.\n"
    "#include \"project/game.h\"\n"
    "\n"
    "typedef struct @ {\n"
    "    float speed;\n"
    "    float elapsed;\n"
    "} @;\n"
    "// The fields that are listed here are edited, saved and carried over a reload.\n"
    "WEFT_REFLECT(@, speed, elapsed, WEFT_DEFAULT(.speed = 1), WEFT_REQUIRES(Transform));\n"
    "\n"
    "// Once a frame, for each entity that has the component.\n"
    "static void $_update(const weft_step *step, @ *self, Transform *transform) {\n"
    "    self->elapsed += step->dt;\n"
    "}\n"
    "WEFT_SYSTEM($_update, WEFT_WRITE(@), WEFT_WRITE(Transform));\n"
    "\n"
    "// Once for each fixed step, after physics.\n"
    "static void $_fixed_update(const weft_step *step, @ *self, Transform *transform) {\n"
    "    // transform->position[0] += self->speed * step->dt;\n"
    "}\n"
    "WEFT_SYSTEM($_fixed_update, WEFT_WRITE(@), WEFT_WRITE(Transform));\n"
    "\n"
    "static weft_status set_up(weft_world *world, void *config) {\n"
    "    bool ready = WEFT_REGISTER(world, @) == WEFT_OK &&\n"
    "                 WEFT_ADD_SYSTEM(world, $_update, .phase = WEFT_ON_UPDATE).id &&\n"
    "                 WEFT_ADD_SYSTEM(world, $_fixed_update, .phase = WEFT_ON_FIXED_UPDATE).id;\n"
    "    return ready ? WEFT_OK : weft_last_error(world);\n"
    "}\n"
    "\n"
    "static const weft_module_desc module = {.name = \"@\", .setup = set_up};\n"
    "GAME_MODULE(module);\n";

typedef struct snake {
    char text[2 * MAX_NAME];
} snake;

// "EnemyAIState" is "enemy_ai_state".
static snake snake_of(const char *name) {
    snake made = {{0}};
    char *end = made.text;
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (end > made.text && isupper(*at) && (!isupper(at[-1]) || islower(at[1]))) {
            *end++ = '_';
        }
        *end++ = (char)tolower(*at);
    }
    return made;
}

static path file_of(const project *self, const char *name) {
    return path_of("%s/%s.c", self->sources.text, snake_of(name).text);
}

static const char *check_spelling(const char *name) {
    static const char *const of_c[] = {"BUFSIZ", "DIR", "EOF", "FILE", "INFINITY", "NAN", "NULL"};
    if (!name[0]) {
        return "A component needs a name, such as Spin";
    }
    if (name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789")]) {
        return "A name has only the letters A to Z and digits, as in HitPoints";
    }
    if (!isupper((unsigned char)name[0])) {
        return "A name begins with a capital letter, as in HitPoints";
    }
    if (strlen(name) > MAX_NAME) {
        return "A name has at most 48 letters";
    }
    for (size_t i = 0; i < sizeof of_c / sizeof of_c[0]; i++) {
        if (strcmp(name, of_c[i]) == 0) {
            return "That name is taken by the C library";
        }
    }
    return strncmp(snake_of(name).text, "weft_", 5) == 0 || strcasecmp(name, "weft") == 0
               ? "Names that begin with Weft are taken by the library"
               : NULL;
}

// Empty if the name is free.
static path find_owner(const project *self, const char *name) {
    const weft_world *world = self->stage.world;
    // A scene's reader ignores the case of a name where it can.
    for (size_t i = 0; i < weft_component_count(world); i++) {
        const char *other = weft_component_describe(world, weft_component_at(world, i))->name;
        if (strcasecmp(name, other) == 0) {
            return path_of("the type %s", other);
        }
    }
    if (access(file_of(self, name).text, F_OK) == 0) {
        return path_of("the file %s/%s.c", self->settings.sources, snake_of(name).text);
    }
    for (int fixed = 0; fixed < 2; fixed++) {
        const path system = path_of("%s%s_update", snake_of(name).text, fixed ? "_fixed" : "");
        if (weft_system_find(world, system.text).id) {
            return path_of("the system %s", system.text);
        }
    }
    return path_of("%s", weft_module_find(world, name).id ? "a module" : "");
}

const char *project_check_component_name(project *self, const char *name) {
    const char *fault = check_spelling(name ? name : "");
    if (fault) {
        return fault;
    }
    const path owner = find_owner(self, name);
    self->answer = path_of("The name %s is taken by %s", name, owner.text);
    return owner.text[0] ? self->answer.text : NULL;
}

const char *project_new_component(project *self, const char *name) {
    const char *fault = project_check_component_name(self, name);
    if (fault) {
        project_fail(self, "%s", fault);
        return NULL;
    }
    const snake lower = snake_of(name);
    char text[sizeof pattern + 32 * sizeof lower];
    char *end = text;
    for (const char *at = pattern; *at; at++) {
        end = stpcpy(end, *at == '@' ? name : *at == '$' ? lower.text : (char[]){*at, 0});
    }
    self->answer = file_of(self, name);
    if (!make_folder(self->sources.text) || !write_file(self->answer.text, text, (size_t)(end - text))) {
        project_fail(self, "Cannot write %s: %s", self->answer.text, strerror(errno));
        return NULL;
    }
    self->code.state = PROJECT_BUILDING;
    return self->answer.text;
}
