// The handler trusts as little of the process as it can: it has a stack of its own, allocates nothing, and leaves the
// reading of debug information to addr2line, which comes with the linker.
#include "crash.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { MAX_FRAMES = 48, SECONDS_TO_REPORT = 60 };

static const struct {
    int number;
    const char *cause;
} fatal[] = {{SIGSEGV, "a bad address (SIGSEGV)"},
             {SIGBUS, "a bad address (SIGBUS)"},
             {SIGFPE, "an arithmetic fault (SIGFPE)"},
             {SIGILL, "an illegal instruction (SIGILL)"},
             {SIGTRAP, "a trap (SIGTRAP)"},
             {SIGABRT, "an abort or a failed assertion (SIGABRT)"}};
enum { FATAL_COUNT = sizeof fatal / sizeof fatal[0] };

static struct {
    const char *program;
    char executable[PATH_MAX];
    char advice[256];
    char stack[1 << 18];
} crash;

static void say(const char *text) {
    const ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written;
}

// Frames that follow one another in one file, as the arguments of addr2line.
typedef struct run {
    const char *file;
    void *frames[MAX_FRAMES];
    char offsets[MAX_FRAMES][24];
    int count;
} run;

static void print_run(run *frames) {
    enum { OPTIONS = 3 };
    char *arguments[OPTIONS + MAX_FRAMES + 1] = {"addr2line", "-Cfipe", (char *)frames->file};
    for (int i = 0; i < frames->count; i++) {
        arguments[OPTIONS + i] = frames->offsets[i];
    }
    // Unlike fork, it takes none of the locks that the crash may hold.
    const pid_t child = frames->count ? _Fork() : -1;
    if (child == 0) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        execvp(arguments[0], arguments);
        _exit(127);
    }
    int status = 1;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
        backtrace_symbols_fd(frames->frames, frames->count, STDERR_FILENO);
    }
    frames->count = 0;
}

static void print_frames(void *const *frames, int count) {
    static run pending;
    for (int i = 0; i < count; i++) {
        if (i > 0 && frames[i] == frames[i - 1]) {
            print_run(&pending);
            say(" (called by itself)\n");
            while (i + 1 < count && frames[i + 1] == frames[i]) {
                i++;
            }
            continue;
        }
        // But for the first, each is where a call would return to, which may be in the next line or function.
        char *address = (char *)frames[i] - (i > 0);
        Dl_info symbol;
        struct link_map *object = NULL;
        if (!dladdr1(address, &symbol, (void **)&object, RTLD_DL_LINKMAP) || !object) {
            continue;
        }
        const char *file = object->l_name[0] ? object->l_name : crash.executable;
        if (file != pending.file) {
            print_run(&pending);
        }
        pending.file = file;
        pending.frames[pending.count] = address;
        snprintf(pending.offsets[pending.count++], sizeof pending.offsets[0], "%zx", (size_t)address - object->l_addr);
    }
    print_run(&pending);
}

// Returns what the registers say of the cause, or NULL.
static const char *examine(const siginfo_t *info, ucontext_t *context) {
#if defined(__x86_64__) && defined(__linux__)
    greg_t *registers = context->uc_mcontext.gregs;
    const greg_t address = (greg_t)info->si_addr;
    if (info->si_signo != SIGSEGV || info->si_code <= 0) {
        return NULL;
    }
    // The unwinder cannot leave a function that is not there, so this returns from it.
    if (address == registers[REG_RIP]) {
        const greg_t *top;
        memcpy(&top, &registers[REG_RSP], sizeof top);
        registers[REG_RIP] = *top - 1;
        registers[REG_RSP] += sizeof *top;
        return "a call through a bad pointer (SIGSEGV)";
    }
    if (address > registers[REG_RSP] - 4096 && address < registers[REG_RSP] + 65536) {
        return "a stack overflow (SIGSEGV)";
    }
#endif
    (void)info, (void)context;
    return NULL;
}

static void on_fatal(int number, siginfo_t *info, void *context) {
    // A second fault, or a report that hangs, ends the process too.
    const char *cause = "";
    for (int i = 0; i < FATAL_COUNT; i++) {
        sigaction(fatal[i].number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        cause = fatal[i].number == number ? fatal[i].cause : cause;
    }
    alarm(SECONDS_TO_REPORT);
    const char *detail = examine(info, context);
    say("\n");
    say(crash.program);
    say(" crashed on ");
    say(detail ? detail : cause);
    say(". Backtrace, from the latest call:\n");

    // This function and the kernel's way back from it come first, after any wrapper of a sanitizer's.
    void *frames[MAX_FRAMES];
    const int count = backtrace(frames, MAX_FRAMES);
    int first = 0;
    for (int i = 0; i < count && !first; i++) {
        first = frames[i] == __builtin_return_address(0) ? i + 1 : 0;
    }
    print_frames(frames + first, count - first);
    say(count == MAX_FRAMES ? "...\n" : "");
    say(crash.advice);
    raise(number);
}

void crash_handler_install(const char *program) {
    crash.program = program;
    if (readlink("/proc/self/exe", crash.executable, sizeof crash.executable - 1) < 0) {
        snprintf(crash.executable, sizeof crash.executable, "%s", program);
    }
    // The first backtrace loads the unwinder, which allocates.
    backtrace((void *[1]){NULL}, 1);
    sigaltstack(&(stack_t){.ss_sp = crash.stack, .ss_size = sizeof crash.stack}, NULL);
    const struct sigaction action = {.sa_sigaction = on_fatal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (int i = 0; i < FATAL_COUNT; i++) {
        sigaction(fatal[i].number, &action, NULL);
    }
}

void crash_set_advice(const char *advice) {
    snprintf(crash.advice, sizeof crash.advice, "%.250s%s", advice ? advice : "", advice ? "\n" : "");
}
