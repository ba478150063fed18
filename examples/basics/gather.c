// A parallel system gathers a list by emitting events, which arrive in the order of the entities on any number of
// threads. For working space it has scratch memory, which needs no lock and no free.
#include <stdio.h>
#include <weft/weft.h>

typedef struct {
    int limit;
} Puzzle;
typedef struct {
    int limit, primes;
} Answer;
WEFT_REFLECT(Puzzle, limit);
WEFT_REFLECT(Answer, limit, primes);

static void solve(const weft_step *step, const Puzzle *puzzle) {
    bool *is_prime = weft_scratch(step, (size_t)puzzle->limit * sizeof(bool), _Alignof(bool));
    if (!is_prime) {
        return;
    }
    for (int n = 0; n < puzzle->limit; n++) {
        is_prime[n] = true;
    }
    int primes = 0;
    for (int n = 2; n < puzzle->limit; n++) {
        primes += is_prime[n];
        for (int multiple = 2 * n; is_prime[n] && multiple < puzzle->limit; multiple += n) {
            is_prime[multiple] = false;
        }
    }
    if (puzzle->limit % 250 == 0) {
        WEFT_DEFER_EMIT(step->commands, Answer, puzzle->limit, primes);
    }
}
WEFT_SYSTEM(solve, WEFT_READ(Puzzle));

static void print_answer(const Answer *answer) {
    printf("%d primes below %d\n", answer->primes, answer->limit);
}
WEFT_SYSTEM(print_answer, WEFT_EVENT(Answer));

int main(void) {
    weft_world *world = weft_world_create(NULL);
    weft_threads_set(world, &(weft_threads_desc){.count = 4});
    WEFT_REGISTER(world, Puzzle, Answer);
    WEFT_ADD_SYSTEM(world, solve);
    WEFT_ADD_SYSTEM(world, print_answer, .pinned = true);
    for (int limit = 1; limit <= 1000; limit++) {
        WEFT_SPAWN(world, (Puzzle, limit));
    }
    weft_progress(world, 1);
    weft_world_destroy(world);
}

// Output:
// 53 primes below 250
// 95 primes below 500
// 132 primes below 750
// 168 primes below 1000
