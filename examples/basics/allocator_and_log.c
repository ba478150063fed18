// The host supplies the memory and receives the messages. Running out of memory is an error like any other.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

typedef struct {
    float x, y;
} Position;
WEFT_REFLECT(Position, x, y);

typedef struct {
    size_t used, limit;
} Budget;

// Not every C library has aligned_alloc, so this aligns by hand and keeps malloc's pointer just before the block.
static void *allocate(size_t size, size_t alignment, void *context) {
    Budget *budget = context;
    char *start = size <= budget->limit - budget->used ? malloc(sizeof start + alignment + size) : NULL;
    if (!start) {
        return NULL;
    }
    char *block = start + sizeof start;
    block += (alignment - (uintptr_t)block % alignment) % alignment;
    memcpy(block - sizeof start, &start, sizeof start);
    budget->used += size;
    return block;
}

static void deallocate(void *block, size_t size, size_t alignment, void *context) {
    (void)alignment;
    Budget *budget = context;
    char *start;
    memcpy(&start, (char *)block - sizeof start, sizeof start);
    budget->used -= size;
    free(start);
}

static void log_message(weft_log_level level, const char *file, int line, const char *message, void *context) {
    (void)context;
    if (level == WEFT_LOG_ERROR) {
        fprintf(stderr, "%s:%d: %s\n", file, line, message);
    } else {
        printf("log: %s\n", message);
    }
}

int main(void) {
    Budget budget = {.limit = 1 << 20};
    weft_world *world =
        weft_world_create(&(weft_world_desc){.allocator = {allocate, deallocate, &budget}, .log = log_message});
    if (!world) {
        return 1;
    }
    WEFT_REGISTER(world, Position);
    WEFT_LOG(world, WEFT_LOG_INFO, "the budget is %zu KiB", budget.limit / 1024);

    weft_status status = WEFT_SPAWN_MANY(world, 1000000, NULL, Position);
    printf("a million: %s, %zu entities\n", weft_status_text(status), weft_entity_count(world));

    // The failed call may have left memory in reserve.
    weft_trim(world);
    status = WEFT_SPAWN_MANY(world, 1000, NULL, Position);
    printf("a thousand: %s, %zu entities\n", weft_status_text(status), weft_entity_count(world));

    weft_world_destroy(world);
    printf("%zu bytes are left in use\n", budget.used);
}

// Output:
// log: the budget is 1024 KiB
// a million: out of memory, 0 entities
// a thousand: no error, 1000 entities
// 0 bytes are left in use
