/* Prints the value and the moves of some positions, each followed by the same as JSON.
 *
 *     probe FOLDER_OR_URL SPEC outcome|distance|nimber|score POSITION...
 *     probe tables chomp:4x7 distance start 7,7,3
 */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "tablebase.h"

static void print_value(const char *label, tablebase_value value, tablebase_metric metric) {
    static const char *const outcomes[] = {"loss", "draw", "win"};
    printf("%s %s", label, outcomes[value.outcome - TABLEBASE_LOSS]);
    if (value.distance >= 0)
        printf(" %" PRId64, value.distance);
    if (metric == TABLEBASE_SCORE)
        printf(" %" PRId64, value.score);
    if (metric == TABLEBASE_NIMBER)
        printf(" %" PRId64, value.nimber);
    printf("\n");
}

int main(int argc, char **argv) {
    static const char *const metrics[] = {"outcome", "distance", "nimber", "score"};
    tablebase_metric metric = TABLEBASE_OUTCOME;
    while (argc > 3 && metric <= TABLEBASE_SCORE && strcmp(argv[3], metrics[metric]) != 0)
        metric++;
    if (argc < 5 || metric > TABLEBASE_SCORE) {
        fprintf(stderr, "usage: probe FOLDER_OR_URL SPEC outcome|distance|nimber|score POSITION...\n");
        return 2;
    }

    tablebase_prober *prober;
    tablebase_error error;
    tablebase_status status = tablebase_open(argv[1], argv[2], metric, 0, &prober, &error);
    for (int word = 4; word < argc && status == TABLEBASE_OK; word++) {
        tablebase_answer *answer;
        status = tablebase_ask(prober, argv[word], &answer, &error);
        if (status != TABLEBASE_OK)
            break;
        print_value(answer->position, answer->value, metric);
        for (size_t move = 0; move < answer->move_count; move++)
            print_value(answer->moves[move].name, answer->moves[move].value, metric);
        printf("%s\n", answer->json);
        tablebase_free_answer(answer);
    }
    tablebase_close(prober);
    if (status != TABLEBASE_OK)
        fprintf(stderr, "error: %s\n", error.message);
    return status != TABLEBASE_OK;
}
