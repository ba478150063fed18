// An engine that has a job system lends it through two callbacks, and Weft then starts no thread of its own.
#include <pthread.h>
#include <stdio.h>
#include <weft/weft.h>

enum { THREADS = 4 };

// This stands in for the engine's: it starts a helper for each spare thread, and each takes jobs until none is left.
typedef struct {
    pthread_mutex_t lock;
    pthread_t helpers[THREADS - 1];
    int helper_count;
    weft_job_fn job;
    void *data;
    uint32_t next, count;
} job_queue;

static void *take_jobs(void *context) {
    job_queue *queue = context;
    for (;;) {
        pthread_mutex_lock(&queue->lock);
        uint32_t index = queue->next++;
        pthread_mutex_unlock(&queue->lock);
        if (index >= queue->count) {
            return NULL;
        }
        queue->job(queue->data, index);
    }
}

static void *submit_jobs(weft_job_fn job, void *data, uint32_t jobs, void *context) {
    job_queue *queue = context;
    queue->job = job;
    queue->data = data;
    queue->next = 0;
    queue->count = jobs;
    while (queue->helper_count < THREADS - 1 &&
           pthread_create(&queue->helpers[queue->helper_count], NULL, take_jobs, queue) == 0) {
        queue->helper_count++;
    }
    return queue;
}

// Jobs never wait for one another, so it is safe to run the rest here, even if no helper could be started.
static void wait_for_jobs(void *ticket, void *context) {
    (void)context;
    job_queue *queue = ticket;
    take_jobs(queue);
    while (queue->helper_count > 0) {
        pthread_join(queue->helpers[--queue->helper_count], NULL);
    }
}

typedef struct {
    int years;
} Age;
WEFT_REFLECT(Age, years);

static void grow(Age *age) {
    age->years++;
}
WEFT_SYSTEM(grow, WEFT_WRITE(Age));

int main(void) {
    static job_queue queue = {.lock = PTHREAD_MUTEX_INITIALIZER};
    weft_world *world = weft_world_create(NULL);
    // `eager` shares out even work as small as this, which Weft would otherwise keep on the calling thread.
    weft_threads_desc threads = {
        .count = THREADS, .submit = submit_jobs, .wait = wait_for_jobs, .context = &queue, .eager = true};
    weft_threads_set(world, &threads);

    WEFT_REGISTER(world, Age);
    WEFT_ADD_SYSTEM(world, grow);
    WEFT_SPAWN_MANY(world, 10000, NULL, Age);
    weft_entity oak = WEFT_SPAWN(world, (Age, 200));
    for (int year = 0; year < 3; year++) {
        weft_progress(world, 1);
    }
    printf("the oak is %d, and the job system was %s\n", WEFT_GET(world, oak, Age)->years,
           queue.count > 0 ? "used" : "idle");
    weft_world_destroy(world);
}

// Output:
// the oak is 203, and the job system was used
