/* Times the single probes of baseline.rs from C. It takes and prints the same. */

#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <time.h>

#include "tablebase.h"

enum { BOARDS = 1000000, SINGLE_PROBES = 100000, CACHED = 16 };

static uint64_t boards[BOARDS];
static tablebase_value values[BOARDS];
static char texts[CACHED][42];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

#define TIME(name, calls, probe)                                                                   \
    do {                                                                                           \
        double started = now();                                                                    \
        for (int call = 0; call < (calls); call++)                                                 \
            if (probe)                                                                             \
                return 1;                                                                          \
        printf("%s %g\n", name, (now() - started) / (calls));                                      \
    } while (0)

int main(int argc, char **argv) {
    tablebase_prober *cram;
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    if (!file || fread(boards, sizeof *boards, BOARDS, file) != BOARDS ||
        tablebase_open(argv[1], "cram:6x6", TABLEBASE_OUTCOME, 0, &cram, NULL) ||
        tablebase_probe_numbers_batch(cram, boards, 1, BOARDS, values, NULL))
        return 1;
    for (int board = 0; board < CACHED; board++)
        for (int at = 0; at < 41; at++)
            texts[board][at] = at % 7 == 6 ? '/' : "x."[boards[board] >> (at - at / 7) & 1];

    TIME("batch", 1, tablebase_probe_numbers_batch(cram, boards, 1, BOARDS, values, NULL));
    TIME("random", SINGLE_PROBES, tablebase_probe_bitboard(cram, boards[call], values, NULL));
    TIME("cached", SINGLE_PROBES, tablebase_probe_bitboard(cram, boards[call % CACHED], values, NULL));
    TIME("cached-text", SINGLE_PROBES, tablebase_probe(cram, texts[call % CACHED], values, NULL));
    tablebase_close(cram);
    return fclose(file);
}
