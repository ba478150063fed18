#include "art.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "Usage: weft-battle-art FOLDER\n");
        return EXIT_FAILURE;
    }
    if (chdir(argv[1]) != 0 || !write_models() || !write_images()) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
