/* tablebase: generate the table of a solved game, and look positions up in it.
 *
 *     tablebase_prober *cram;
 *     tablebase_value value;
 *     tablebase_error error;
 *     if (tablebase_open("tables", "cram:4x4", TABLEBASE_OUTCOME, 0, &cram, &error) ||
 *         tablebase_probe(cram, "xx../..../..../....", &value, &error))
 *         fprintf(stderr, "%s\n", error.message);
 *     tablebase_close(cram);
 *
 * There is nothing to initialise. Any number of threads may call any function at once, on the same
 * prober too, except that nothing may be in use while it is closed or freed. A forked
 * process may go on using the library and its probers, unless a call was under way at the fork.
 *
 * Text is UTF-8 that ends in a zero byte. Specs and positions are written as on the command line.
 * No pointer is kept after a call returns. A null pointer is TABLEBASE_BAD_INPUT, except where it
 * is said to be allowed.
 */

#ifndef TABLEBASE_H
#define TABLEBASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Failures ---- */

/* What a function that can fail returns. Later releases may add more. */
typedef int32_t tablebase_status;
enum {
    TABLEBASE_OK = 0,
    TABLEBASE_BAD_INPUT = 1, /* an argument is malformed, or past a stated limit */
    TABLEBASE_NO_TABLE = 2,  /* no table holds the position, and a search ran out of time */
    TABLEBASE_DAMAGED = 3,   /* a table fails its checks */
    TABLEBASE_TOO_LARGE = 4, /* the machine has too little memory or disk */
    TABLEBASE_IO = 5,        /* a file or a site could not be read or written */
    TABLEBASE_NOT_SHOWN = 6, /* a search gave up */
    TABLEBASE_CANCELLED = 7, /* the progress function asked to stop */
    TABLEBASE_INTERNAL = 8   /* a fault in this library */
};

/* The last argument of such a function, which may be null. It is written only on failure, with the
 * cause and the remedy in words fit to show a user. */
typedef struct tablebase_error {
    char message[1024];
} tablebase_error;

/* The release, such as "0.2.0". */
const char *tablebase_version(void);

/* ---- Tables ---- */

/* What a table says of each position. Each metric has a file of its own. */
typedef int32_t tablebase_metric;
enum {
    TABLEBASE_OUTCOME = 0,  /* win, loss or draw */
    TABLEBASE_DISTANCE = 1, /* also the moves to the end; the winner hurries and the loser delays */
    TABLEBASE_NIMBER = 2,   /* also the Sprague-Grundy value */
    TABLEBASE_SCORE = 3     /* also the final margin, in a game that is won on points */
};

/* Called several times a second, on the calling thread, with a stage such as "solving". Return
 * false to stop. It must not throw or jump out. */
typedef bool (*tablebase_progress)(void *context, const char *stage, uint64_t done, uint64_t total);

/* Solves a game and stores its table in `folder`, unless it is there already. A run that was
 * stopped goes on from where it was. `threads` may be 0 for all cores. `progress` and `context` may
 * be null. */
tablebase_status tablebase_generate(const char *folder, const char *spec, tablebase_metric metric,
                                    uint32_t threads, tablebase_progress progress, void *context,
                                    tablebase_error *error);

/* Answers probes of one game, from any table at hand that holds the position. Without one, it
 * solves a small game on the spot, or else searches. */
typedef struct tablebase_prober tablebase_prober;

/* Flags for tablebase_open. With 0, tables are mapped into memory only on Windows, which lets no
 * program copy over a mapped file. */
enum {
    /* Read tables with system calls. One that is overwritten while in use, as by `cp`, gives
     * TABLEBASE_DAMAGED. */
    TABLEBASE_NO_MEMORY_MAP = 1,
    /* Map them, which saves a probe two system calls. Unix then ends the process if a table in use
     * is overwritten. */
    TABLEBASE_MEMORY_MAP = 2
};

/* Readies a game for probing from a folder, or from the URL of a published site. Tables are opened
 * as they are needed. On failure `*prober` is null. */
tablebase_status tablebase_open(const char *folder_or_url, const char *spec,
                                tablebase_metric metric, uint32_t flags, tablebase_prober **prober,
                                tablebase_error *error);

/* What a probe may use to search for the value of a position that no table holds. */
typedef struct tablebase_budget {
    double seconds;        /* for each position: 0 for no search, or INFINITY to go on to the end */
    uint64_t memory_bytes; /* 0 for about 100 MB a second, within half of what is free */
    uint32_t threads;      /* 0 for all cores */
} tablebase_budget;

/* The same with a budget. If that is null, a probe searches for one second. Given longer, a search
 * keeps its costly results in the folder, and the next goes on from those. */
tablebase_status tablebase_open_within(const char *folder_or_url, const char *spec,
                                       tablebase_metric metric, uint32_t flags,
                                       const tablebase_budget *budget, tablebase_prober **prober,
                                       tablebase_error *error);

/* Closes its tables. `prober` may be null. */
void tablebase_close(tablebase_prober *prober);

/* ---- Values ---- */

/* Negating an outcome gives the other player's. */
enum { TABLEBASE_LOSS = -1, TABLEBASE_DRAW = 0, TABLEBASE_WIN = 1 };

/* What a position is worth to the player to move. */
typedef struct tablebase_value {
    tablebase_status status; /* the rest means nothing unless this is TABLEBASE_OK */
    int32_t outcome;
    int64_t distance; /* -1 in a draw, and under any metric but TABLEBASE_DISTANCE */
    union {
        int64_t nimber; /* -1 under TABLEBASE_OUTCOME and TABLEBASE_DISTANCE */
        int64_t score;  /* in its place under TABLEBASE_SCORE */
    };
} tablebase_value;

/* By text. "start" is the start of any game. */
tablebase_status tablebase_probe(const tablebase_prober *prober, const char *position,
                                 tablebase_value *value, tablebase_error *error);

/* By bitboard, which is quickest. Cram takes its free cells, row by row from bit 0. */
tablebase_status tablebase_probe_bitboard(const tablebase_prober *prober, uint64_t bitboard,
                                          tablebase_value *value, tablebase_error *error);

/* By `width` numbers. Chomp takes its row lengths, which may end in zeros. Domineering takes a
 * bitboard, and then 0 or 1 for Vertical or Horizontal to move. Kalah takes the mover's pits, the
 * other's, and perhaps the two stores. */
tablebase_status tablebase_probe_numbers(const tablebase_prober *prober, const uint64_t *numbers,
                                         size_t width, tablebase_value *value,
                                         tablebase_error *error);

/* Batches of `count` positions. A large one is read in the table's order and on all cores, which is
 * many times quicker than one by one. A position that fails does not stop the rest: each value has
 * its own status, and the first failure is returned. The arrays may be null if `count` is 0. */
tablebase_status tablebase_probe_batch(const tablebase_prober *prober,
                                       const char *const *positions, size_t count,
                                       tablebase_value *values, tablebase_error *error);

/* `numbers` holds `count` rows of `width` numbers. For bitboards, `width` is 1. */
tablebase_status tablebase_probe_numbers_batch(const tablebase_prober *prober,
                                               const uint64_t *numbers, size_t width, size_t count,
                                               tablebase_value *values, tablebase_error *error);

/* Whether a table at hand holds the position, so that a probe of it will solve nothing. It looks
 * at the folder for new tables, which takes a system call. */
tablebase_status tablebase_is_stored(const tablebase_prober *prober, const char *position,
                                     bool *is_stored, tablebase_error *error);
tablebase_status tablebase_is_stored_numbers(const tablebase_prober *prober,
                                             const uint64_t *numbers, size_t width, bool *is_stored,
                                             tablebase_error *error);

/* ---- Moves ---- */

typedef struct tablebase_move {
    const char *name;      /* in the game's notation */
    const char *position;  /* the one that it leads to */
    tablebase_value value; /* the mover's outcome and score; that position's distance or nimber */
    bool keeps_turn;       /* whether the same player moves again */
} tablebase_move;

/* Only the library makes one, and later releases may add fields at its end. All that it points to
 * lasts until it is freed, even if the prober is closed first. */
typedef struct tablebase_answer {
    const char *position; /* in its standard spelling */
    tablebase_value value;
    const tablebase_move *moves; /* best first */
    size_t move_count;
    const char *json; /* as `tablebase probe --json` prints it */
} tablebase_answer;

/* The value of a position and of each move. On failure `*answer` is null. */
tablebase_status tablebase_ask(const tablebase_prober *prober, const char *position,
                               tablebase_answer **answer, tablebase_error *error);

/* `answer` may be null. */
void tablebase_free_answer(tablebase_answer *answer);

#ifdef __cplusplus
}
#endif

#endif
