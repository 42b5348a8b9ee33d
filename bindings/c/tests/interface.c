/* Calls every function of the header, rightly and wrongly. Its argument is an empty folder. */

#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tablebase.h"

#define CHECK(claim)                                                                               \
    do {                                                                                           \
        if (!(claim)) {                                                                            \
            fprintf(stderr, "line %d: %s\nlast error: %s\n", __LINE__, #claim, error.message);     \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(error.message, words))

enum { BOARDS = 1 << 12, THREADS = 4 };

static _Thread_local tablebase_error error;
static const char *folder;
static tablebase_value expected[BOARDS];

static tablebase_prober *open_game(const char *spec, tablebase_metric metric, uint32_t flags) {
    tablebase_prober *prober;
    CHECK(!tablebase_open(folder, spec, metric, flags, &prober, &error));
    return prober;
}

static bool count_calls(void *calls, const char *stage, uint64_t done, uint64_t total) {
    CHECK(*stage && done <= total);
    return ++*(int *)calls;
}

static bool stop(void *context, const char *stage, uint64_t done, uint64_t total) {
    (void)context, (void)stage, (void)done, (void)total;
    return false;
}

static void generating(void) {
    int calls = 0;
    CHECK(!tablebase_generate(folder, "cram:3x4", TABLEBASE_NIMBER, 2, count_calls, &calls, &error));
    CHECK(calls > 0);
    FAILS(tablebase_generate(folder, "chomp:17x17", TABLEBASE_OUTCOME, 1, stop, NULL, &error),
          TABLEBASE_CANCELLED, "cancelled");
    FAILS(tablebase_generate(folder, "tictactoe:3x3", TABLEBASE_NIMBER, 0, NULL, NULL, &error),
          TABLEBASE_BAD_INPUT, "use TABLEBASE_OUTCOME");
    FAILS(tablebase_generate("/dev/null/tables", "cram:2x2", 0, 0, NULL, NULL, &error),
          TABLEBASE_IO, "/dev/null");
}

/* The nimbers of Cram 3x4, from its rules. A move only clears bits, so children come first. */
static void solve_cram(void) {
    for (int board = 0; board < BOARDS; board++) {
        uint64_t seen = 0;
        for (int cell = 0; cell < 12; cell++) {
            int across = 0x3 << cell, down = 0x11 << cell;
            if (cell % 4 < 3 && (board & across) == across)
                seen |= UINT64_C(1) << expected[board ^ across].nimber;
            if ((board & down) == down)
                seen |= UINT64_C(1) << expected[board ^ down].nimber;
        }
        int nimber = __builtin_ctzll(~seen);
        expected[board] =
            (tablebase_value){TABLEBASE_OK, nimber ? TABLEBASE_WIN : TABLEBASE_LOSS, -1, {nimber}};
    }
}

static void *probe_every_board(void *cram) {
    uint64_t boards[BOARDS];
    tablebase_value values[BOARDS];
    for (uint64_t board = 0; board < BOARDS; board++) {
        boards[board] = board;
        CHECK(!tablebase_probe_bitboard(cram, board, &values[board], &error));
    }
    CHECK(!memcmp(values, expected, sizeof values));
    memset(values, 0xff, sizeof values);
    CHECK(!tablebase_probe_numbers_batch(cram, boards, 1, BOARDS, values, &error));
    CHECK(!memcmp(values, expected, sizeof values));
    return NULL;
}

static void threads_share_a_prober(uint32_t flags) {
    tablebase_prober *cram = open_game("cram:3x4", TABLEBASE_NIMBER, flags);
    pthread_t threads[THREADS];
    for (int thread = 0; thread < THREADS; thread++)
        CHECK(!pthread_create(&threads[thread], NULL, probe_every_board, cram));
    for (int thread = 0; thread < THREADS; thread++)
        CHECK(!pthread_join(threads[thread], NULL));
    bool is_stored = false;
    CHECK(!tablebase_is_stored(cram, "start", &is_stored, &error) && is_stored);
    tablebase_close(cram);
}

static void a_forked_process_probes_batches(void) {
    tablebase_prober *cram = open_game("cram:3x4", TABLEBASE_NIMBER, 0);
    int status;
    probe_every_board(cram);
    pid_t child = fork();
    if (!child) {
        alarm(60);
        probe_every_board(cram);
        _exit(EXIT_SUCCESS);
    }
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    tablebase_close(cram);
}

static void scores_and_budgets(void) {
    tablebase_budget budget = {.seconds = 0};
    tablebase_prober *kalah;
    tablebase_value value;
    const char *spec = "kalah:6x2,empty-capture";
    CHECK(!tablebase_open_within(folder, spec, TABLEBASE_SCORE, 0, &budget, &kalah, &error));
    CHECK(tablebase_probe(kalah, "start", &value, &error) == TABLEBASE_NO_TABLE);
    tablebase_close(kalah);
    budget = (tablebase_budget){.seconds = INFINITY, .memory_bytes = 64 << 20, .threads = 1};
    CHECK(!tablebase_open_within(folder, spec, TABLEBASE_SCORE, 0, &budget, &kalah, &error));
    CHECK(!tablebase_probe(kalah, "start", &value, &error) && value.score == 10);
    tablebase_close(kalah);
    budget.seconds = -1;
    FAILS(tablebase_open_within(folder, spec, 0, 0, &budget, &kalah, &error), TABLEBASE_BAD_INPUT,
          "`seconds`");
}

static void text_numbers_and_moves(void) {
    tablebase_prober *chomp = open_game("chomp:2x3", TABLEBASE_DISTANCE, 0);
    tablebase_value value, values[4];
    const uint64_t rows[] = {3, 2, 2, 0, 1, 3};
    bool is_stored = true;
    CHECK(!tablebase_probe(chomp, "2", &value, &error));
    CHECK(value.outcome == TABLEBASE_WIN && value.distance == 1 && value.nimber == -1);
    CHECK(!tablebase_probe_numbers(chomp, rows, 2, &value, NULL) && value.outcome == TABLEBASE_LOSS);
    CHECK(!tablebase_is_stored_numbers(chomp, rows, 2, &is_stored, &error) && !is_stored);

    FAILS(tablebase_probe_numbers_batch(chomp, rows, 2, 3, values, &error), TABLEBASE_BAD_INPUT,
          "at index 2");
    CHECK(values[1].distance == 1 && values[2].status == TABLEBASE_BAD_INPUT);
    const char *positions[] = {"3,2", NULL, "9", "start"};
    FAILS(tablebase_probe_batch(chomp, positions, 4, values, &error), TABLEBASE_BAD_INPUT,
          "at index 1");
    CHECK(values[0].outcome == TABLEBASE_LOSS && values[1].status && values[2].status);
    CHECK(values[3].status == TABLEBASE_OK && values[3].outcome == TABLEBASE_WIN);
    CHECK(!tablebase_probe_batch(chomp, NULL, 0, NULL, &error));

    tablebase_answer *answer;
    CHECK(!tablebase_ask(chomp, "start", &answer, &error));
    tablebase_close(chomp);
    CHECK(!strcmp(answer->position, "3,3") && answer->move_count == 5);
    CHECK(!strcmp(answer->moves[0].name, "r2c3") && !strcmp(answer->moves[0].position, "3,2"));
    CHECK(answer->moves[4].value.outcome == TABLEBASE_LOSS && !answer->moves[4].keeps_turn);
    tablebase_free_answer(answer);
}

static void bad_arguments(void) {
    tablebase_prober *chomp = open_game("chomp:20x20", TABLEBASE_OUTCOME, 0), *other = chomp;
    tablebase_answer *answer;
    tablebase_value value;
    const uint64_t number = 1;
    const tablebase_status bad = TABLEBASE_BAD_INPUT;
    FAILS(tablebase_open(folder, "chimp:3x3", 0, 0, &other, &error), bad, "did you mean `chomp`");
    CHECK(other == NULL);
    FAILS(tablebase_open(folder, "chomp:3x3", 9, 0, &other, &error), bad, "no metric 9");
    FAILS(tablebase_open(folder, "chomp:3x3", 0, 3, &other, &error), bad, "`flags`");
    FAILS(tablebase_open(NULL, "chomp:3x3", 0, 0, &other, &error), bad, "`folder_or_url` is null");
    FAILS(tablebase_open(folder, "chomp:3x3", 0, 0, NULL, &error), bad, "`prober` is null");
    FAILS(tablebase_probe(NULL, "1", &value, &error), bad, "`prober` is null");
    FAILS(tablebase_probe(chomp, "1", NULL, &error), bad, "`value` is null");
    FAILS(tablebase_probe(chomp, "\xff", &value, &error), bad, "UTF-8");
    FAILS(tablebase_probe_numbers(chomp, NULL, 1, &value, &error), bad, "`numbers` is null");
    FAILS(tablebase_probe_numbers_batch(chomp, &number, 0, 1, &value, &error), bad, "`width`");
    FAILS(tablebase_probe_numbers_batch(chomp, &number, 2, SIZE_MAX, &value, &error), bad, "count");
    FAILS(tablebase_ask(chomp, "21", &answer, &error), bad, "bad position");
    CHECK(answer == NULL);
    FAILS(tablebase_probe(chomp, "20,20,20,20,20,20,20,20,20,20,20,20,20,20,20,20,20,20,3", &value,
                          &error),
          TABLEBASE_NO_TABLE, "tablebase_generate");
    CHECK(value.status == TABLEBASE_NO_TABLE);
    tablebase_close(chomp);
    tablebase_close(NULL);
    tablebase_free_answer(NULL);
}

static void an_open_table_may_be_overwritten(void) {
    tablebase_prober *cram = open_game("cram:3x4", TABLEBASE_NIMBER, 0);
    tablebase_value value;
    char path[4096];
    /* This opens the table, but reads none of its values. */
    CHECK(!tablebase_probe_batch(cram, NULL, 0, NULL, &error));
    snprintf(path, sizeof path, "%s/cram_3x4.nimber.tb", folder);
    CHECK(!truncate(path, 0));
    FAILS(tablebase_probe_bitboard(cram, 0xffe, &value, &error), TABLEBASE_DAMAGED, "cram_3x4");
    tablebase_close(cram);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    folder = argv[1];
    generating();
    solve_cram();
    threads_share_a_prober(TABLEBASE_MEMORY_MAP);
    threads_share_a_prober(TABLEBASE_NO_MEMORY_MAP);
    a_forked_process_probes_batches();
    scores_and_budgets();
    text_numbers_and_moves();
    bad_arguments();
    an_open_table_may_be_overwritten();
    puts(tablebase_version());
    return EXIT_SUCCESS;
}
