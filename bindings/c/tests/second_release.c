/* A program written against the release 380e42e. Its arguments are an empty folder, and
 * tests/data/second-release. If it fails or does not compile, mend the library and leave this file
 * as it is. */

#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "tablebase.h"

#define CHECK(claim)                                                                               \
    if (!(claim))                                                                                  \
    return fprintf(stderr, "line %d: %s\n", __LINE__, #claim), 1

/* A program that was compiled then holds these numbers. */
_Static_assert(TABLEBASE_OK == 0 && TABLEBASE_BAD_INPUT == 1 && TABLEBASE_NO_TABLE == 2 &&
                   TABLEBASE_DAMAGED == 3 && TABLEBASE_TOO_LARGE == 4 && TABLEBASE_IO == 5 &&
                   TABLEBASE_NOT_SHOWN == 6 && TABLEBASE_CANCELLED == 7 && TABLEBASE_INTERNAL == 8,
               "statuses");
_Static_assert(TABLEBASE_OUTCOME == 0 && TABLEBASE_DISTANCE == 1 && TABLEBASE_NIMBER == 2,
               "metrics");
_Static_assert(TABLEBASE_LOSS == -1 && TABLEBASE_DRAW == 0 && TABLEBASE_WIN == 1, "outcomes");
_Static_assert(TABLEBASE_NO_MEMORY_MAP == 1, "flags");
_Static_assert(sizeof(tablebase_error) == 1024 && sizeof(tablebase_value) == 24 &&
                   offsetof(tablebase_value, outcome) == 4 &&
                   offsetof(tablebase_value, distance) == 8 &&
                   offsetof(tablebase_value, nimber) == 16,
               "what the caller allocates");

static bool go_on(void *calls, const char *stage, uint64_t done, uint64_t total) {
    *(int *)calls += stage && done <= total;
    return true;
}

int main(int argc, char **argv) {
    tablebase_prober *cram, *chomp;
    tablebase_value value, values[2];
    tablebase_error error;
    tablebase_answer *answer;
    int calls = 0;
    bool is_stored = false;
    CHECK(argc == 3 && *tablebase_version());

    CHECK(!tablebase_generate(argv[1], "cram:4x4", TABLEBASE_OUTCOME, 0, go_on, &calls, &error));
    CHECK(!tablebase_open(argv[1], "cram:4x4", TABLEBASE_OUTCOME, 0, &cram, &error) && calls > 0);
    CHECK(!tablebase_probe_bitboard(cram, 0xfffc, &value, &error));
    CHECK(value.outcome == TABLEBASE_WIN && value.distance == -1 && value.nimber == -1);
    CHECK(!tablebase_probe(cram, "start", &value, NULL) && value.outcome == TABLEBASE_LOSS);
    CHECK(!tablebase_is_stored(cram, "start", &is_stored, &error) && is_stored);
    const char *const positions[] = {"start", "?"};
    CHECK(tablebase_probe_batch(cram, positions, 2, values, &error) == TABLEBASE_BAD_INPUT);
    CHECK(*error.message && !values[0].status && values[1].status == TABLEBASE_BAD_INPUT);
    tablebase_close(cram);

    CHECK(!tablebase_open(argv[2], "chomp:4x5,misere", TABLEBASE_DISTANCE, TABLEBASE_NO_MEMORY_MAP,
                          &chomp, &error));
    const uint64_t rows[] = {2, 0, 3, 0};
    CHECK(!tablebase_is_stored_numbers(chomp, rows, 2, &is_stored, &error) && is_stored);
    CHECK(!tablebase_probe_numbers(chomp, rows, 2, &value, &error) && value.distance == 1);
    CHECK(!tablebase_probe_numbers_batch(chomp, rows, 2, 2, values, &error));
    CHECK(values[0].outcome == TABLEBASE_LOSS && values[1].outcome == TABLEBASE_WIN);
    CHECK(!tablebase_ask(chomp, "3", &answer, &error));
    tablebase_close(chomp);
    CHECK(!strcmp(answer->position, "3") && answer->value.distance == 2 && *answer->json == '{');
    const tablebase_move best = answer->moves[0];
    CHECK(answer->move_count == 2 && !strcmp(best.name, "r1c3") && !strcmp(best.position, "2"));
    CHECK(best.value.outcome == TABLEBASE_WIN && !best.keeps_turn);
    tablebase_free_answer(answer);
    return 0;
}
