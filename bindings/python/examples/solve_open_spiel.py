"""Solves a small game of perfect information from OpenSpiel (`pip install open_spiel`).

    python solve_open_spiel.py "dots_and_boxes(num_rows=2,num_cols=2)"

A state is known by its text and its player, since `serialize()` is the whole history, and would
keep apart two ways to the same position. So the text must show all that decides how play goes on.
"""

import sys
from typing import NamedTuple

import pyspiel

import tablebase


class Position(NamedTuple):
    text: str
    player: int
    result: tablebase.Outcome | None
    """For that player, once the game is over. The text need not show who won."""


def position_of(state: pyspiel.State) -> Position:
    if not state.is_terminal():
        return Position(str(state), state.current_player(), None)
    # Nobody is to move, so take the first player's view.
    first, second = state.returns()
    return Position(
        str(state), 0, "win" if first > second else "loss" if first < second else "draw"
    )


def solve(name: str) -> tablebase.SolvedGame[Position]:
    game = pyspiel.load_game(name)
    kind, kinds = game.get_type(), pyspiel.GameType
    if (
        game.num_players() != 2
        or kind.dynamics != kinds.Dynamics.SEQUENTIAL
        or kind.chance_mode != kinds.ChanceMode.DETERMINISTIC
        or kind.information != kinds.Information.PERFECT_INFORMATION
    ):
        raise ValueError(f"{name} needs two players who take turns, and no chance or secrets")

    first_state = game.new_initial_state()
    start = position_of(first_state)
    # `moves` is called once for each position, so its state can then be let go.
    states = {start: first_state}

    def moves(position: Position) -> list[Position]:
        state, states[position] = states[position], None
        children = {position_of(child): child for child in map(state.child, state.legal_actions())}
        for reached, child in children.items():
            states.setdefault(reached, child)
        return list(children)

    # Turns need not alternate: in Dots and Boxes, closing a box earns another move.
    return tablebase.solve(
        start, moves, ending=lambda end: end.result or "draw", player=lambda it: it.player
    )


if __name__ == "__main__":
    solved = solve(sys.argv[1] if len(sys.argv) > 1 else "tic_tac_toe")
    print(f"{len(solved):,} positions: a {solved.outcome(solved.start)} for the player who starts")
