#include <stdio.h>

#include "support/fixture.h"

typedef struct journal {
    weft_world *world;
    size_t count;
    weft_log_level level;
    int line;
    char file[512];
    char message[2048];
    bool meddle;
    weft_status meddled;
} journal;

static void write_down(weft_log_level level, const char *file, int line, const char *message, void *context) {
    journal *j = context;
    cr_assert(file && message);
    j->count++;
    j->level = level;
    j->line = line;
    (void)snprintf(j->file, sizeof j->file, "%s", file);
    (void)snprintf(j->message, sizeof j->message, "%s", message);
    if (j->meddle) {
        WEFT_LOG(j->world, WEFT_LOG_INFO, "from inside the log");
        j->meddled = WEFT_SINGLETON_ADD(j->world, weft_disabled);
        ASSERT_STATUS(weft_world_destroy(j->world), WEFT_ERROR_BUSY);
    }
}

static journal logged;

static void open_world(void) {
    logged.world = weft_world_create(&(weft_world_desc){.log = write_down, .log_context = &logged});
}

static void close_world(void) {
    (void)weft_world_destroy(logged.world);
}

TestSuite(log, .init = open_world, .fini = close_world);

Test(log, receives_the_level_place_and_formatted_text) {
    const int line = __LINE__;
    WEFT_LOG(logged.world, WEFT_LOG_INFO, "%d %s", 3, "ships");
    cr_assert_eq(logged.level, WEFT_LOG_INFO);
    cr_assert_eq(logged.line, line + 1);
    cr_assert_str_eq(logged.file, __FILE__);
    cr_assert_str_eq(logged.message, "3 ships");
    WEFT_LOG(logged.world, WEFT_LOG_WARNING, "warning");
    cr_assert_eq(logged.level, WEFT_LOG_WARNING);
    WEFT_LOG(logged.world, WEFT_LOG_ERROR, "error");
    cr_assert_eq(logged.level, WEFT_LOG_ERROR);
    cr_assert_eq(logged.count, 3);
}

Test(log, cuts_a_message_longer_than_1023_bytes) {
    WEFT_LOG(logged.world, WEFT_LOG_INFO, "%01023d", 7);
    cr_assert_eq(strlen(logged.message), 1023);
    cr_assert_eq(logged.message[1022], '7');
    WEFT_LOG(logged.world, WEFT_LOG_INFO, "%01024d", 7);
    cr_assert_eq(strlen(logged.message), 1023);
    cr_assert_str_eq(logged.message + 1020, "...");
}

Test(log, receives_each_recorded_error_once) {
    ASSERT_STATUS(weft_destroy(logged.world, WEFT_NULL_ENTITY), WEFT_ERROR_STALE_HANDLE);
    cr_assert_eq(logged.count, 1);
    cr_assert_eq(logged.level, WEFT_LOG_ERROR);
    cr_assert_str_eq(logged.message, weft_last_error_message(logged.world));
}

Test(log, hears_nothing_of_successes_and_const_calls) {
    ASSERT_OK(weft_destroy(logged.world, weft_create(logged.world)));
    cr_assert_null(WEFT_GET(logged.world, WEFT_NULL_ENTITY, Position));
    cr_assert_eq(logged.count, 0);
}

Test(log, cannot_change_the_world_or_log_again) {
    logged.meddle = true;
    WEFT_LOG(logged.world, WEFT_LOG_INFO, "outer");
    cr_assert_eq(logged.count, 1);
    ASSERT_STATUS(logged.meddled, WEFT_ERROR_BUSY);
    cr_assert_not(WEFT_SINGLETON_HAS(logged.world, weft_disabled));
}

Test(log, a_call_refused_inside_it_does_not_replace_the_error_being_logged) {
    logged.meddle = true;
    ASSERT_STATUS(weft_destroy(logged.world, WEFT_NULL_ENTITY), WEFT_ERROR_STALE_HANDLE);
    ASSERT_STATUS(weft_last_error(logged.world), WEFT_ERROR_STALE_HANDLE);
}

Test(log, says_why_a_world_could_not_be_created) {
    test_heap heap = {0};
    weft_world_desc desc = {.allocator = heap_allocator(&heap), .log = write_down, .log_context = &logged};
    heap_fail(&heap, 0, 1);
    cr_assert_null(weft_world_create(&desc));
    cr_assert_not_null(strstr(logged.message, "memory"), "%s", logged.message);
    desc.reserved[7] = &desc;
    cr_assert_null(weft_world_create(&desc));
    cr_assert_not_null(strstr(logged.message, "reserved"), "%s", logged.message);
}

Test(log, never_receives_a_null_file_or_message) {
    // Through a pointer, which drops the attribute that makes compilers check the format.
    void (*const volatile unchecked)(weft_world *, weft_log_level, const char *, int, const char *, ...) = weft_log;
    unchecked(logged.world, WEFT_LOG_INFO, __FILE__, 1, NULL);
    unchecked(logged.world, WEFT_LOG_INFO, NULL, 1, "no file");
    cr_assert_str_eq(logged.message, "no file");
}
