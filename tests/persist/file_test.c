// Saves in real files, as each operating system handles them.
#define _POSIX_C_SOURCE 200809L
#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>

// No code page of Windows has all of these characters, and the last takes two units of UTF-16.
#define NAME "sauvé 宇宙船 🚀.weft"

static char folder[512], path[1024];

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// The prefix lifts the limit on the length of a path. The result lasts until the next call.
static const wchar_t *wide(const char *name) {
    static wchar_t units[1024];
    wchar_t *at = wcscpy(units, L"\\\\?\\") + 4;
    at += MultiByteToWideChar(CP_UTF8, 0, folder, -1, at, 512) - 1;
    *at++ = L'\\';
    MultiByteToWideChar(CP_UTF8, 0, name, -1, at, 500);
    return units;
}

static void create_folder(void) {
    wchar_t units[MAX_PATH];
    ASSERT_TRUE(GetTempPathW(MAX_PATH, units));
    const int length = WideCharToMultiByte(CP_UTF8, 0, units, -1, folder, 480, NULL, NULL);
    sprintf(folder + length - 1, "weft-test-%lu-%lu", GetCurrentProcessId(), GetTickCount());
    ASSERT_TRUE(CreateDirectoryW(wide(""), NULL));
}

static bool has_file(const char *name) {
    return GetFileAttributesW(wide(name)) != INVALID_FILE_ATTRIBUTES;
}

static size_t count_files(bool removing) {
    size_t count = 0;
    WIN32_FIND_DATAW entry;
    const HANDLE listing = FindFirstFileW(wide("*"), &entry);
    do {
        char name[1024];
        WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL);
        count += name[0] != '.' && (!removing || DeleteFileW(wide(name)));
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
    ASSERT_TRUE(!removing || RemoveDirectoryW(wide("")));
    return count;
}

#else

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// The result lasts until the next call.
static const char *inside(const char *name) {
    static char joined[1024];
    snprintf(joined, sizeof joined, "%s/%s", folder, name);
    return joined;
}

static void create_folder(void) {
    ASSERT_TRUE(mkdtemp(strcpy(folder, "/tmp/weft-test-XXXXXX")));
}

static bool has_file(const char *name) {
    return access(inside(name), F_OK) == 0;
}

static size_t count_files(bool removing) {
    size_t count = 0;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        count += entry->d_name[0] != '.' && (!removing || unlink(inside(entry->d_name)) == 0);
    }
    closedir(listing);
    ASSERT_TRUE(!removing || rmdir(folder) == 0);
    return count;
}

#endif

static void make_folder(void) {
    create_folder();
    snprintf(path, sizeof path, "%s/" NAME, folder);
}

// Returns how many files it had.
static size_t remove_folder(void) {
    return count_files(true);
}

static weft_status save_file(weft_world *world, const char *to) {
    return weft_save(world, &(weft_save_desc){.to.path = to, .format = scene_format});
}

static size_t entities_in_file(void) {
    weft_world *world = twin_world();
    ASSERT_LOADED(world, weft_load(world, &(weft_load_desc){.from.path = path}, NULL));
    return weft_entity_count(world);
}

FORMAT_TEST(file, its_path_is_utf8_and_may_be_long) {
    char long_name[240] = "";
    memset(long_name, 'n', sizeof long_name - 1);
    const char *const names[] = {NAME, long_name};
    make_folder();
    for (size_t i = 0; i < 2 * COUNT_OF(names); i++) {
        snprintf(path, sizeof path, "%s/./%s", folder, names[i / 2]);
        spawn_numbered(world, NULL, 1);
        ASSERT_OK(save_file(world, path));
        ASSERT_TRUE(has_file(names[i / 2]));
        ASSERT_EQUAL(entities_in_file(), i + 1);
    }
    ASSERT_EQUAL(remove_folder(), COUNT_OF(names));
}

JSON_TEST(file, one_that_is_missing_or_a_folder_is_named) {
    make_folder();
    ASSERT_FAILS(weft_load(world, &(weft_load_desc){.from.path = path}, NULL), WEFT_ERROR_NOT_FOUND);
    assert_message_names(NAME);
    ASSERT_FAILS(weft_load(world, &(weft_load_desc){.from.path = folder}, NULL), WEFT_ERROR_IO);
    assert_message_names("it is a folder");
    ASSERT_FAILS(save_file(world, folder), WEFT_ERROR_IO);
    assert_message_names("it is a folder");
    ASSERT_EQUAL(remove_folder(), 0);
    ASSERT_FAILS(save_file(world, path), WEFT_ERROR_IO);
    assert_message_names("no such file or folder");
}

// Saving one of these looks at the disk, which shows what a kill at that moment would leave.
typedef struct Spy {
    int unused;
} Spy;
static size_t spied_files, spied_entities;

static void spy(const void *value, void *proxy, void *context) {
    (void)value;
    (void)context;
    *(int *)proxy = 0;
    spied_files = count_files(false);
    spied_entities = entities_in_file();
}

static bool ignore_proxy(void *value, const void *proxy, void *context) {
    (void)context;
    return value && proxy;
}
WEFT_REFLECT(Spy, WEFT_AS_PROXY(int, spy, ignore_proxy));

FORMAT_TEST(file, the_old_one_is_whole_until_a_save_has_succeeded) {
    make_folder();
    spawn_numbered(world, NULL, 10);
    ASSERT_OK(save_file(world, path));
    spawn_numbered(world, NULL, 10000);
    const weft_entity undescribed = weft_create(world);
    ASSERT_OK(weft_add(world, undescribed, register_numbered(world, 1, 8)));
    ASSERT_FAILS(weft_save(world, &(weft_save_desc){.to.path = path, .format = scene_format, .strict = true}),
                 WEFT_ERROR_DATA_LOSS);
    ASSERT_TRUE(entities_in_file() == 10 && count_files(false) == 1);

    ASSERT_OK(weft_destroy(world, undescribed));
    ASSERT_OK(WEFT_REGISTER(world, Spy));
    ASSERT_MADE(WEFT_SPAWN(world, Spy));
    spied_files = 0;
    ASSERT_OK(save_file(world, path));
    ASSERT_TRUE(spied_entities == 10 && spied_files == 2);
    ASSERT_TRUE(entities_in_file() == 10011 && remove_folder() == 1);
}

#ifdef _WIN32

JSON_TEST(file, one_that_is_held_open_or_read_only_stays_as_it_is) {
    make_folder();
    ASSERT_OK(save_file(world, path));
    spawn_numbered(world, NULL, 3);
    // The first of these refuses to be opened for writing, and the second only to be replaced.
    const DWORD shares[] = {FILE_SHARE_READ, FILE_SHARE_READ | FILE_SHARE_WRITE};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        const HANDLE held = CreateFileW(wide(NAME), GENERIC_READ, shares[i], NULL, OPEN_EXISTING, 0, NULL);
        ASSERT_FAILS(save_file(world, path), WEFT_ERROR_IO);
        ASSERT_TRUE(CloseHandle(held));
    }
    ASSERT_TRUE(SetFileAttributesW(wide(NAME), FILE_ATTRIBUTE_READONLY));
    ASSERT_FAILS(save_file(world, path), WEFT_ERROR_IO);
    assert_message_names("permission is denied");
    ASSERT_TRUE(SetFileAttributesW(wide(NAME), FILE_ATTRIBUTE_NORMAL));
    ASSERT_TRUE(entities_in_file() == 0 && remove_folder() == 1);
}

JSON_TEST(file, a_path_in_a_code_page_is_refused) {
    ASSERT_FAILS(save_file(world, "sauv\xe9.weft"), WEFT_ERROR_IO);
    assert_message_names("not UTF-8");
}

#else

JSON_TEST(file, a_save_keeps_links_and_permissions) {
    struct stat facts;
    make_folder();
    ASSERT_OK(save_file(world, path));
    ASSERT_TRUE(chmod(path, 0660) == 0 && symlink(NAME, inside("link")) == 0);
    spawn_numbered(world, NULL, 3);
    ASSERT_OK(save_file(world, inside("link")));
    ASSERT_TRUE(entities_in_file() == 3 && stat(path, &facts) == 0 && (facts.st_mode & 0777) == 0660);
    ASSERT_EQUAL(remove_folder(), 2);
}

#endif

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)

static void kill_self(int signal) {
    (void)signal;
    raise(SIGKILL);
}

// A limit on the size of files stands for a full disk, and also chooses the moment of the kill.
static int save_in_a_child(weft_world *world, bool killed) {
    const pid_t child = fork();
    if (!child) {
        signal(SIGXFSZ, killed ? kill_self : SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, 100000});
        _exit(save_file(world, path) == WEFT_ERROR_IO && strstr(weft_last_error_message(world), NAME) ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

FORMAT_TEST(file, a_killed_save_or_a_full_disk_leaves_the_old_file) {
    for (int killed = 0; killed < 2; killed++) {
        weft_world *growing = twin_world();
        make_folder();
        spawn_numbered(growing, NULL, 10);
        ASSERT_OK(save_file(growing, path));
        spawn_numbered(growing, NULL, 30000);
        ASSERT_EQUAL(save_in_a_child(growing, killed), killed ? -SIGKILL : 0);
        ASSERT_EQUAL(entities_in_file(), 10);
        ASSERT_OK(save_file(growing, path));
        ASSERT_EQUAL(entities_in_file(), 30010);
        ASSERT_EQUAL(remove_folder(), 1 + killed);
    }
}

#endif
