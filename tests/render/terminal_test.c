// The term backend on a pseudo-terminal.
#define _XOPEN_SOURCE 700
#define _DEFAULT_SOURCE
#include "stage.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

static int user; // The end that a user would see and type into.

static void resize_terminal(unsigned short columns, unsigned short rows) {
    ASSERT_EQUAL(ioctl(user, TIOCSWINSZ, &(struct winsize){.ws_col = columns, .ws_row = rows}), 0);
}

static void attach_terminal(void) {
    user = posix_openpt(O_RDWR | O_NOCTTY);
    ASSERT_TRUE(user >= 0 && grantpt(user) == 0 && unlockpt(user) == 0);
    int own = open(ptsname(user), O_RDWR | O_NOCTTY);
    ASSERT_TRUE(dup2(own, STDIN_FILENO) >= 0 && dup2(own, STDOUT_FILENO) >= 0);
    resize_terminal(20, 10);
    setenv("TERM", "xterm", 1);
    setenv("COLORTERM", "truecolor", 1);
}

static render_device *open_terminal(void) {
    return render_open(&(render_desc){.backend = "term", .output = RENDER_ON_SCREEN});
}

// Reads until the text has come, and returns all that did.
static const char *expect_output(const char *part) {
    static char seen[1 << 14];
    size_t size = 0;
    seen[0] = '\0';
    while (!strstr(seen, part) && poll(&(struct pollfd){user, POLLIN, 0}, 1, 5000) > 0) {
        ssize_t count = read(user, seen + size, sizeof seen - 1 - size);
        ASSERT_TRUE(count > 0);
        seen[size += (size_t)count] = '\0';
    }
    ASSERT_CONTAINS(seen, part);
    return seen;
}

static bool echoes(void) {
    struct termios modes;
    return tcgetattr(STDIN_FILENO, &modes) == 0 && (modes.c_lflag & ECHO) && (modes.c_lflag & ICANON);
}

static render_event next_event(render_device *device) {
    render_event event;
    if (!render_poll(device, &event)) {
        poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 5000);
        render_poll(device, &event);
    }
    return event;
}

static void type(const char *text) {
    ASSERT_EQUAL(write(user, text, strlen(text)), strlen(text));
}

Test(terminal, shows_a_ship_as_a_coloured_arrow_and_sends_only_what_changed) {
    attach_terminal();
    render_device *device = open_terminal();
    weft_world *world = weft_world_create(NULL);
    ASSERT_TRUE(renderer_import(world, device, NULL) != NULL);
    WEFT_SPAWN(world, (Camera, 0, 10, -1, 1));
    weft_entity ship = WEFT_SPAWN(world, (Transform, {0.25F, 0.5F, 0}, {0, 0, 0, 1}, {0.5F, 0.5F, 0.5F}),
                                  (Mesh, WEFT_STRING("builtin:cube")), (Tint, {1, 0, 0}, 0));
    transform_face(WEFT_MODIFY(world, ship, Transform), (float[]){1, 0, 0});
    weft_progress(world, 0);
    render_print(device, -3, -1, (render_color){0, 255, 0, 255}, "end");
    render_present(device);
    ASSERT_CONTAINS(expect_output("\033[38;2;0;255;0mend"), "\033[38;2;255;0;0m>");

    transform_face(WEFT_MODIFY(world, ship, Transform), (float[]){0, 1, 0});
    weft_progress(world, 0);
    render_print(device, -3, -1, (render_color){0, 255, 0, 255}, "end");
    render_present(device);
    cr_assert_str_eq(expect_output("^"), "\033[5;11H\033[48;2;0;0;0m\033[38;2;255;0;0m^");
    weft_world_destroy(world);
    render_close(device);
}

Test(terminal, uses_256_colours_unless_told_of_more) {
    attach_terminal();
    unsetenv("COLORTERM");
    render_device *device = open_terminal();
    render_begin(device, &(render_view){.background = {0.11F, 0.11F, 0.11F}});
    render_print(device, 1, 0, (render_color){255, 135, 0, 255}, "x");
    render_present(device);
    ASSERT_CONTAINS(expect_output("\033[38;5;208mx"), "\033[48;5;234m ");
    render_close(device);
}

Test(terminal, reads_keys_the_mouse_and_a_new_size) {
    attach_terminal();
    render_device *device = open_terminal();
    ASSERT_EQUAL(next_event(device).type, RENDER_EVENT_RESIZE);
    type("p\033[A\033OD\033[15~\033[<0;3;2M\033[<32;5;2M\033[<0;5;2m\033[<65;1;1M\033[<M\033");
    ASSERT_EQUAL(next_event(device).key, 'p');
    ASSERT_EQUAL(next_event(device).key, RENDER_KEY_UP);
    ASSERT_EQUAL(next_event(device).key, RENDER_KEY_LEFT);
    render_event press = next_event(device);
    ASSERT_TRUE(press.type == RENDER_EVENT_PRESS && press.x == 20 && press.y == 24);
    render_event drag = next_event(device);
    ASSERT_TRUE(drag.type == RENDER_EVENT_DRAG && drag.dx == 16 && drag.dy == 0);
    render_event wheel = next_event(device);
    ASSERT_TRUE(wheel.type == RENDER_EVENT_WHEEL && wheel.dy == -1);
    ASSERT_EQUAL(next_event(device).key, RENDER_KEY_ESCAPE);

    resize_terminal(30, 5);
    raise(SIGWINCH);
    ASSERT_EQUAL(next_event(device).type, RENDER_EVENT_RESIZE);
    ASSERT_EQUAL(render_get_info(device).size.width, 30 * RENDER_CELL_WIDTH);
    render_close(device);
}

Test(terminal, turns_ctrl_c_into_an_event_and_is_given_back_on_closing) {
    attach_terminal();
    render_device *device = open_terminal();
    expect_output("\033[?1049h");
    ASSERT_TRUE(!echoes());
    raise(SIGINT);
    ASSERT_EQUAL(next_event(device).type, RENDER_EVENT_QUIT);
    render_close(device);
    expect_output("\033[?25h\033[?1049l");
    ASSERT_TRUE(echoes());
}

Test(terminal, is_given_back_when_the_program_exits_aborts_or_ignores_ctrl_c) {
    attach_terminal();
    for (int way = 0; way < 3; way++) {
        pid_t child = fork();
        if (child == 0) {
            signal(SIGINT, SIG_DFL);
            stage.device = open_terminal();
            if (way == 1) {
                abort();
            }
            for (int i = 0; i < way; i++) {
                raise(SIGINT);
            }
            exit(0);
        }
        int status;
        expect_output("\033[?25h\033[?1049l");
        ASSERT_EQUAL(waitpid(child, &status, 0), child);
        ASSERT_TRUE(echoes());
        ASSERT_TRUE(way == 0 || WTERMSIG(status) == (way == 1 ? SIGABRT : SIGINT));
    }
}
