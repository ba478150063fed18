#include "base/nearest.h"

#define LONGEST_COMPARED 128

// Insertions, deletions, replacements and swaps of neighbours, whatever the letter case.
static size_t edit_distance(wf_span a, wf_span b) {
    uint8_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t j = 0; j <= b.size; j++) {
        rows[0][j] = (uint8_t)j;
    }
    for (size_t i = 1; i <= a.size; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        const char letter = ascii_lower(a.text[i - 1]);
        row[0] = (uint8_t)i;
        for (size_t j = 1; j <= b.size; j++) {
            const char other = ascii_lower(b.text[j - 1]);
            int cost = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + (letter != other));
            if (i > 1 && j > 1 && letter == ascii_lower(b.text[j - 2]) && other == ascii_lower(a.text[i - 2])) {
                cost = MIN(cost, two_above[j - 2] + 1);
            }
            row[j] = (uint8_t)cost;
        }
    }
    return rows[a.size % 3][b.size];
}

void weft_nearest_offer(wf_nearest *nearest, const char *name) {
    const wf_span offered = span_of(name), wanted = nearest->wanted;
    const size_t longer = MAX(offered.size, wanted.size), shorter = MIN(offered.size, wanted.size);
    if (longer > LONGEST_COMPARED || !shorter) {
        return;
    }
    const size_t distance = edit_distance(wanted, offered);
    // A name that only lacks letters, such as "pos" for "position", is near however many it lacks.
    const bool near =
        (distance <= (longer + 2) / 3 && distance < longer) || (shorter >= 3 && distance == longer - shorter);
    if (near && (!nearest->name || distance < nearest->distance)) {
        nearest->name = name;
        nearest->distance = distance;
    }
}
