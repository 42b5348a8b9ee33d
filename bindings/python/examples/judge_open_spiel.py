"""Judges OpenSpiel's tree search on the standard Connect Four board (`pip install open_spiel`).

python judge_open_spiel.py [POSITIONS [SIMULATIONS]]
"""

import sys
from typing import Any

import numpy
import pyspiel
from numpy.typing import NDArray

import tablebase

GAME = pyspiel.load_game("connect_four")


def columns_to(board: NDArray[Any], dead_ends: set[bytes]) -> list[int] | None:
    """Some order of moves that leads to a board, found by taking the discs back out."""
    last_mover = 2 - numpy.count_nonzero(board) % 2
    if not board.any():
        return []
    for column, top in enumerate((board != 0).argmax(axis=0)):
        before = board.copy()
        before[top, column] = 0
        if board[top, column] == last_mover and before.tobytes() not in dead_ends:
            dead_ends.add(before.tobytes())
            if (earlier := columns_to(before, dead_ends)) is not None:
                return [*earlier, column]
    return None


def state_of(board: NDArray[Any]) -> pyspiel.State:
    state = GAME.new_initial_state()
    for column in columns_to(board, set()) or []:
        state.apply_action(column)
    return state


def judge(positions: int = 200, simulations: int = 100) -> tablebase.Judgement:
    rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
    bot = pyspiel.MCTSBot(GAME, rollouts, 2, simulations, 100, True, 0, False)
    # With 18 to 22 free cells, a search labels a board in moments.
    data = tablebase.Tablebase(time=60).dataset("connect4:6x7", positions, stage=(18, 22))
    return data.judge(lambda boards: [bot.step(state_of(board)) for board in boards])


if __name__ == "__main__":
    judged = judge(*map(int, sys.argv[1:]))
    print(
        f"{judged.share:.1%} of its moves keep the value, and {judged.random_share:.1%} by chance"
    )
    for blunder in judged.blunders[:3]:
        print(f"{blunder.position}: it takes action {blunder.action}, not {blunder.best_actions}")
