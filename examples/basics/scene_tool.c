// Converts, validates and compares scene files without the game's code: a file describes its own components, and a
// world that does not know them registers them from that description.
#include <weft/weft.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIFFERENT = 1, TROUBLE = 2 };

static const char usage[] =
    "Usage: scene-tool convert FROM TO   write TO as JSON if its name ends in .json, and otherwise in binary\n"
    "       scene-tool validate FILE...  load each file, and say what it holds or what is wrong with it\n"
    "       scene-tool diff A B          list the entities, components and fields that differ\n"
    "Files that prefabs come from are looked for in the scene's directory and below it.\n"
    "The exit status is 1 if a file fails to validate or the files differ, and 2 for any other failure.\n";

typedef struct scene {
    const char *path;
    weft_world *world;
    weft_load_result loaded;
    char prefab_path[4096];
} scene;

static void print_error(weft_log_level level, const char *file, int line, const char *message, void *context) {
    (void)level, (void)file, (void)line, (void)context;
    fprintf(stderr, "scene-tool: %s\n", message);
}

// Here every component is one that was kept, so only the other notes are news.
static void print_note(const weft_note *note, void *context) {
    if (note->kind != WEFT_NOTE_KEPT) {
        fprintf(stderr, "%s: %s\n", note->file ? note->file : ((const scene *)context)->path, note->message);
    }
}

// The name comes from the scene, so it must not lead out of the scene's directory.
static bool open_prefabs(const char *file, weft_source *source, void *context) {
    scene *from = context;
    if (file[0] == '/' || strstr(file, "..") || strpbrk(file, "\\:")) {
        fprintf(stderr, "scene-tool: %s is not below the directory of %s\n", file, from->path);
        return false;
    }
    const char *slash = strrchr(from->path, '/');
    const int length = snprintf(from->prefab_path, sizeof from->prefab_path, "%.*s%s",
                                slash ? (int)(slash + 1 - from->path) : 0, from->path, file);
    source->path = from->prefab_path;
    return length > 0 && (size_t)length < sizeof from->prefab_path;
}

// The caller destroys the world in any case.
static weft_status load(scene *into, const char *path) {
    *into = (scene){.path = path, .world = weft_world_create(&(weft_world_desc){.log = print_error})};
    const weft_load_desc desc = {.from.path = path, .open = open_prefabs, .report = print_note, .context = into};
    return into->world ? weft_load(into->world, &desc, &into->loaded) : WEFT_ERROR_OUT_OF_MEMORY;
}

static weft_format format_of(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && (strcmp(dot, ".json") == 0 || strcmp(dot, ".JSON") == 0) ? WEFT_FORMAT_JSON : WEFT_FORMAT_BINARY;
}

static int convert(const char *from_path, const char *to_path) {
    scene from;
    weft_status status = load(&from, from_path);
    if (status == WEFT_OK) {
        status = weft_save(from.world, &(weft_save_desc){.to.path = to_path,
                                                         .format = format_of(to_path),
                                                         .version = from.loaded.version,
                                                         .report = print_note,
                                                         .context = &from});
    }
    weft_world_destroy(from.world);
    return status == WEFT_OK ? EXIT_SUCCESS : TROUBLE;
}

static int validate(char **paths, int count) {
    int verdict = EXIT_SUCCESS;
    for (int i = 0; i < count; i++) {
        scene file;
        if (load(&file, paths[i]) == WEFT_OK) {
            printf("%s: valid %s, %zu %s, hash %016llx\n", paths[i],
                   file.loaded.format == WEFT_FORMAT_JSON ? "JSON" : "binary", file.loaded.entity_count,
                   file.loaded.entity_count == 1 ? "entity" : "entities",
                   (unsigned long long)weft_world_hash(file.world));
        } else {
            verdict = DIFFERENT;
        }
        weft_world_destroy(file.world);
    }
    return verdict;
}

static bool print_bytes(const void *bytes, size_t size, void *file) {
    return fwrite(bytes, 1, size, file) == size;
}

static int diff(const char *a_path, const char *b_path) {
    scene a, b = {0};
    size_t count = 0;
    const weft_diff_desc desc = {.writer = {print_bytes, stdout}, .a_name = a_path, .b_name = b_path};
    const bool compared = load(&a, a_path) == WEFT_OK && load(&b, b_path) == WEFT_OK &&
                          weft_world_diff(a.world, b.world, &desc, &count) == WEFT_OK;
    weft_world_destroy(a.world);
    weft_world_destroy(b.world);
    return !compared ? TROUBLE : count ? DIFFERENT : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    const char *command = argc > 1 ? argv[1] : "";
    if (strcmp(command, "convert") == 0 && argc == 4) {
        return convert(argv[2], argv[3]);
    }
    if (strcmp(command, "validate") == 0 && argc > 2) {
        return validate(argv + 2, argc - 2);
    }
    if (strcmp(command, "diff") == 0 && argc == 4) {
        return diff(argv[2], argv[3]);
    }
    const bool asked = strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0;
    fputs(usage, asked ? stdout : stderr);
    return asked ? EXIT_SUCCESS : TROUBLE;
}
