#include "build.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

// Hidden symbols keep a function of the game from being taken for one of the host's with the same name. Without
// sibling calls, a backtrace has every caller. The host supplies Weft, so the library links none.
#define COMPILE_FLAGS                                                                                                  \
    "-std=gnu11 -O2 -g -fPIC -fvisibility=hidden -ffp-contract=off -fno-optimize-sibling-calls -Wall -Wextra "         \
    "-Wno-unused-parameter -Wno-missing-field-initializers -Werror=implicit-function-declaration"

const char *build_compiler(void) {
    return GAME_COMPILER;
}

// A `$` is Ninja's before it is the shell's.
static void put_text(FILE *file, const char *text, bool quoted) {
    fputs(quoted ? " '" : " ", file);
    for (; *text; text++) {
        if (*text == '$') {
            fputs("$$", file);
        } else if (*text == '\'' && quoted) {
            fputs("'\\''", file);
        } else {
            fputc(*text == '\n' ? ' ' : *text, file);
        }
    }
    fputs(quoted ? "'" : "", file);
}

// Ninja goes by times of modification, and would miss a file that is saved while it is being compiled, or replaced by
// an older one. It also builds again when a command changes, so the stamps are in the command.
static void put_compile(FILE *file, const char *source, uint64_t stamp) {
    fprintf(file, "build %016" PRIx64 ".o: compile\n  stamp = %016" PRIx64 "\n  source =", hash_text(0, source), stamp);
    put_text(file, source, true);
    fputs("\n", file);
}

static void put_rules(FILE *file, const build_desc *desc) {
    const char *const includes[] = {desc->include, WEFT_ROOT "/include", WEFT_ROOT "/examples"};
    fputs("rule compile\n  deps = gcc\n  depfile = $out.d\n  command = LC_ALL=C", file);
    put_text(file, GAME_COMPILER " " COMPILE_FLAGS, false);
    for (size_t i = 0; i < sizeof includes / sizeof includes[0]; i++) {
        put_text(file, path_of("-I%s", includes[i]).text, true);
    }
    put_text(file, desc->compile_flags, false);
    fputs(" -MMD -MF $out.d -c $source -o $out # $stamp\n  description = compile\n", file);
    // Another host may be about to load the last library, so the new one appears whole.
    fputs("rule link\n  description = link\n  command = LC_ALL=C", file);
    put_text(file, GAME_COMPILER " -shared", false);
    fputs(" $in -o $out.new", file);
    put_text(file, desc->link_flags, false);
    fputs(" -lm && mv $out.new $out\n", file);
}

static bool write_manifest(const build_desc *desc) {
    FILE *file = fopen(path_in(desc->folder, "build.ninja").text, "we");
    if (!file) {
        return false;
    }
    const char *entry = WEFT_ROOT "/examples/project/game.c";
    const sources *all = desc->files;
    put_rules(file, desc);
    put_compile(file, entry, 0);
    for (size_t i = 0; i < all->files.count; i++) {
        put_compile(file, all->files.items[i].path, all->files.items[i].stamp + all->headers);
    }
    fprintf(file, "build " BUILD_LIBRARY ": link %016" PRIx64 ".o", hash_text(0, entry));
    for (size_t i = 0; i < all->files.count; i++) {
        fprintf(file, " %016" PRIx64 ".o", hash_text(0, all->files.items[i].path));
    }
    fputs("\n", file);
    const bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

// Ninja inherits the folder's lock, and so has it for as long as it runs, even if the host crashes.
static pid_t run_ninja(const char *folder, int lock) {
    const path output = path_in(folder, BUILD_OUTPUT);
    char *const arguments[] = {"ninja", "-C", (char *)folder, "-k", "0", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, lock, lock);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.text, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t process;
    const int error = posix_spawnp(&process, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return error ? 0 : process;
}

pid_t build_start(const build_desc *desc) {
    const int lock = make_folder(desc->folder) ? lock_folder(desc->folder) : -1;
    if (lock < 0) {
        return 0;
    }
    if (desc->from_scratch) {
        unlink(path_in(desc->folder, ".ninja_log").text);
    }
    const pid_t process = write_manifest(desc) ? run_ninja(desc->folder, lock) : 0;
    const int cause = errno;
    close(lock);
    errno = cause;
    return process;
}

bool build_has_ended(pid_t process, bool *succeeded) {
    int status = 0;
    const pid_t ended = waitpid(process, &status, WNOHANG);
    *succeeded = ended == process && WIFEXITED(status) && WEXITSTATUS(status) == 0;
    return ended != 0;
}

// Ninja ends its compilers.
void build_cancel(pid_t process) {
    kill(process, SIGTERM);
    while (waitpid(process, NULL, 0) < 0 && errno == EINTR) {
    }
}
