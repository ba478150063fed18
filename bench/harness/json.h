#ifndef BENCH_JSON_H
#define BENCH_JSON_H

#include "harness/measure.h"

#include <stdio.h>

/// Writes a measured line as one object, in which null stands for what the table shows as a dash.
void bench_json_write_line(FILE *file, const bench_line *line);

#endif
