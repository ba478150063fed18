#define _XOPEN_SOURCE 700
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include "tty.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

// The other screen, with no cursor and no wrapping, and reports of the mouse while a button is down.
static const char enter_codes[] = "\033[?1049h\033[?25l\033[?7l\033[?1002h\033[?1006h";
static const char leave_codes[] = "\033[?1006l\033[?1002l\033[?7h\033[0m\033[?25h\033[?1049l";

static const int signals[] = {SIGINT,  SIGTERM, SIGHUP, SIGTSTP, SIGWINCH, SIGQUIT,
                              SIGABRT, SIGSEGV, SIGBUS, SIGFPE,  SIGILL};
enum { SIGNAL_COUNT = sizeof signals / sizeof signals[0] };

static struct {
    atomic_bool entered, resized, quit, quit_before;
    bool reads, has_exit_handler;
    struct termios saved;
    struct sigaction previous[SIGNAL_COUNT];
    char input[256];
    size_t input_size;
    float mouse_x, mouse_y;
    double shown_at;
} tty;

static bool write_all(const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(STDOUT_FILENO, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){STDOUT_FILENO, POLLOUT, 0}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

// These two are safe in a signal handler.

static void enter(void) {
    struct termios raw = tty.saved;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    raw.c_iflag &= ~(tcflag_t)ICRNL;
    raw.c_cc[VMIN] = raw.c_cc[VTIME] = 0;
    tty.entered = tty.resized = true;
    tcsetattr(STDOUT_FILENO, TCSANOW, &raw);
    write_all(enter_codes, sizeof enter_codes - 1);
}

static void leave(void) {
    if (atomic_exchange(&tty.entered, false)) {
        write_all(leave_codes, sizeof leave_codes - 1);
        tcsetattr(STDOUT_FILENO, TCSAFLUSH, &tty.saved);
    }
}

static void restore_handlers(void) {
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(signals[i], &tty.previous[i], NULL);
    }
}

static void on_signal(int number) {
    int saved_errno = errno;
    bool asks_to_quit = number == SIGINT || number == SIGTERM || number == SIGHUP;
    if (number == SIGWINCH) {
        tty.resized = true;
    } else if (number == SIGTSTP) {
        leave();
        raise(SIGSTOP);
        enter();
    } else if (asks_to_quit && !atomic_exchange(&tty.quit_before, true)) {
        tty.quit = true;
    } else {
        // A crash, or a second Ctrl-C for a host that is stuck.
        leave();
        restore_handlers();
        raise(number);
    }
    errno = saved_errno;
}

bool tty_open(void) {
    const char *kind = getenv("TERM");
    if (tty.entered || (kind && strcmp(kind, "dumb") == 0) || tcgetattr(STDOUT_FILENO, &tty.saved) != 0) {
        return false;
    }
    tty.reads = isatty(STDIN_FILENO);
    tty.quit = tty.quit_before = false;
    tty.input_size = 0;
    tty.has_exit_handler = tty.has_exit_handler || atexit(leave) == 0;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (int i = 0; i < SIGNAL_COUNT; i++) {
        sigaction(signals[i], &action, &tty.previous[i]);
    }
    fflush(stdout);
    enter();
    return true;
}

void tty_close(void) {
    leave();
    restore_handlers();
}

render_size tty_size(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) {
        return (render_size){80, 24};
    }
    return (render_size){size.ws_col < 1000 ? size.ws_col : 1000, size.ws_row < 1000 ? size.ws_row : 1000};
}

bool tty_show(const char *bytes, size_t size) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;
    double wait = tty.shown_at + 1.0 / 30 - now;
    if (wait > 0) {
        nanosleep(&(struct timespec){0, (long)(wait * 1e9)}, NULL);
    }
    tty.shown_at = wait > 0 ? now + wait : now;
    return write_all(bytes, size);
}

// Input

static void read_input(int milliseconds) {
    if (tty.reads && poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, milliseconds) > 0) {
        ssize_t count = read(STDIN_FILENO, tty.input + tty.input_size, sizeof tty.input - 1 - tty.input_size);
        tty.input_size += count > 0 ? (size_t)count : 0;
    }
    tty.input[tty.input_size] = '\0';
}

// The length of the first key or report, or 0 if it has not all come.
static size_t sequence_length(void) {
    if (tty.input[0] != '\033' || (tty.input_size > 1 && tty.input[1] != '[' && tty.input[1] != 'O')) {
        return 1;
    }
    for (size_t i = 2; i < tty.input_size; i++) {
        if (tty.input[i] >= '@') {
            return i + 1;
        }
    }
    return 0;
}

// "code;column;row", where the code is a button plus these flags.
static render_event parse_mouse(char *text) {
    enum { BUTTON = 3, MOVED = 32, WHEEL = 64 };
    long code = strtol(text, &text, 10);
    long column = *text == ';' ? strtol(text + 1, &text, 10) : 0;
    long row = *text == ';' ? strtol(text + 1, &text, 10) : 0;
    if (column < 1 || row < 1) {
        return (render_event){0};
    }
    float x = ((float)column - 0.5F) * RENDER_CELL_WIDTH;
    float y = ((float)row - 0.5F) * RENDER_CELL_HEIGHT;
    render_event event = {.button = (render_button)(code & BUTTON), .x = x, .y = y};
    if (code & WHEEL) {
        event = (render_event){(code & BUTTON) < 2 ? RENDER_EVENT_WHEEL : 0, .dy = code & BUTTON ? -1 : 1};
    } else if (code & MOVED) {
        event = (render_event){RENDER_EVENT_DRAG, 0, event.button, x, y, x - tty.mouse_x, y - tty.mouse_y};
    } else {
        event.type = RENDER_EVENT_PRESS;
    }
    tty.mouse_x = x;
    tty.mouse_y = y;
    return event;
}

// The type is 0 for a sequence that means nothing here.
static render_event parse(size_t length) {
    static const int arrows[] = {RENDER_KEY_UP, RENDER_KEY_DOWN, RENDER_KEY_RIGHT, RENDER_KEY_LEFT};
    unsigned char last = (unsigned char)tty.input[length - 1];
    if (length == 1 && last < 128) {
        return (render_event){RENDER_EVENT_KEY, .key = last == 127 ? '\b' : last};
    }
    if (length > 2 && last >= 'A' && last <= 'D') {
        return (render_event){RENDER_EVENT_KEY, .key = arrows[last - 'A']};
    }
    return length > 3 && tty.input[2] == '<' && last == 'M' ? parse_mouse(tty.input + 3) : (render_event){0};
}

bool tty_poll(render_event *event) {
    event->type = atomic_exchange(&tty.quit, false)      ? RENDER_EVENT_QUIT
                  : atomic_exchange(&tty.resized, false) ? RENDER_EVENT_RESIZE
                                                         : 0;
    while (!event->type) {
        read_input(0);
        if (tty.input_size == 0) {
            return false;
        }
        if (!sequence_length()) {
            read_input(25); // Only time tells the Esc key from the start of a sequence.
        }
        size_t length = sequence_length() ? sequence_length() : tty.input_size;
        *event = parse(length);
        tty.input_size -= length;
        memmove(tty.input, tty.input + length, tty.input_size);
    }
    return true;
}
