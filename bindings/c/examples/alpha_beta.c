/* Solves a board of Cram that has no table, by an alpha-beta search whose leaves are the positions
 * that fit the table of a smaller board.
 *
 *     alpha_beta FOLDER ROWS COLUMNS SMALLER_SPEC
 *     alpha_beta tables 4 6 cram:4x5
 *
 * A position is a bitboard of its free cells, row by row from bit 0.
 */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tablebase.h"

enum { MOST_CELLS = 64 };

struct search {
    tablebase_prober *prober;
    uint64_t dominoes[2 * MOST_CELLS];
    int domino_count;
    uint64_t nodes, probes;
    tablebase_error error;
};

static void check(tablebase_status status, const tablebase_error *error) {
    if (status != TABLEBASE_OK) {
        fprintf(stderr, "error: %s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static void list_dominoes(struct search *search, int rows, int columns) {
    for (int cell = 0; cell < rows * columns; cell++) {
        uint64_t bit = UINT64_C(1) << cell;
        if (cell % columns + 1 < columns)
            search->dominoes[search->domino_count++] = bit | bit << 1;
        if (cell / columns + 1 < rows)
            search->dominoes[search->domino_count++] = bit | bit << columns;
    }
}

/* The outcome for the player to move. */
static int alpha_beta(struct search *search, uint64_t free_cells, int alpha, int beta) {
    tablebase_error *error = &search->error;
    bool is_stored;
    search->nodes++;
    check(tablebase_is_stored_numbers(search->prober, &free_cells, 1, &is_stored, error), error);
    if (is_stored) {
        tablebase_value value;
        check(tablebase_probe_bitboard(search->prober, free_cells, &value, error), error);
        search->probes++;
        return value.outcome;
    }

    int best = TABLEBASE_LOSS; /* as it is for a player with no move */
    for (int move = 0; move < search->domino_count && best < beta; move++) {
        uint64_t domino = search->dominoes[move];
        if ((free_cells & domino) != domino)
            continue;
        int outcome = -alpha_beta(search, free_cells ^ domino, -beta, best > alpha ? -best : -alpha);
        if (outcome > best)
            best = outcome;
    }
    return best;
}

int main(int argc, char **argv) {
    long rows = argc == 5 ? strtol(argv[2], NULL, 10) : 0;
    long columns = argc == 5 ? strtol(argv[3], NULL, 10) : 0;
    if (rows < 1 || columns < 1 || rows > MOST_CELLS / columns) {
        fprintf(stderr, "usage: alpha_beta FOLDER ROWS COLUMNS SMALLER_SPEC, up to 64 cells\n");
        return 2;
    }
    const char *folder = argv[1], *smaller_spec = argv[4];
    char spec[64];
    snprintf(spec, sizeof spec, "cram:%ldx%ld", rows, columns);

    struct search search = {0};
    tablebase_error *error = &search.error;
    check(tablebase_generate(folder, smaller_spec, TABLEBASE_OUTCOME, 0, NULL, NULL, error), error);
    check(tablebase_open(folder, spec, TABLEBASE_OUTCOME, 0, &search.prober, error), error);
    list_dominoes(&search, (int)rows, (int)columns);

    uint64_t start = UINT64_MAX >> (MOST_CELLS - rows * columns);
    int outcome = alpha_beta(&search, start, TABLEBASE_LOSS, TABLEBASE_WIN);
    printf("%s is a %s: %" PRIu64 " nodes, %" PRIu64 " probes\n", spec,
           outcome == TABLEBASE_WIN ? "win" : "loss", search.nodes, search.probes);
    tablebase_close(search.prober);
    return EXIT_SUCCESS;
}
