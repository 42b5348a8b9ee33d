"""Solves a small game of perfect information from OpenSpiel (`pip install open_spiel`).

    python solve_open_spiel.py "dots_and_boxes(num_rows=2,num_cols=2)"

A state's text may leave out what decides how play goes on: the earlier boards in Go and Oware, or
the count towards a limit of moves. So a state is known by the actions that led to it, which is right
in any game, but solves a position once for each way to it. Only the games of `KNOWN_BY_TEXT` are
spared that.
"""

import sys
from dataclasses import dataclass, field

import pyspiel

import tablebase

KNOWN_BY_TEXT = {
    "breakthrough",
    "clobber",
    "connect_four",
    "dots_and_boxes",
    "gomoku",
    "hex",
    "mnk",
    "nim",
    "tic_tac_toe",
    "y",
}
"""In these, the text and the player to move show all that decides how play goes on."""

MOST_HISTORIES = 1_000_000
"""Any other game is refused if it has more histories than this."""


@dataclass(frozen=True, slots=True)
class Position:
    text: str
    """The board in a game that is known by it, and otherwise the history."""
    player: int
    result: tablebase.Outcome | None
    """For that player, once the game is over. The text need not show who won."""
    actions: tuple[int, ...] = field(compare=False)
    """One way to the position from the start."""


def position_of(state: pyspiel.State) -> Position:
    by_text = state.get_game().get_type().short_name in KNOWN_BY_TEXT
    text = str(state) if by_text else state.history_str()
    actions = tuple(state.history())
    if not state.is_terminal():
        return Position(text, state.current_player(), None, actions)
    # Nobody is to move, so take the first player's view.
    first, second = state.returns()
    result: tablebase.Outcome = "win" if first > second else "loss" if first < second else "draw"
    return Position(text, 0, result, actions)


def solve(name: str, most_histories: int = MOST_HISTORIES) -> tablebase.SolvedGame[Position]:
    game = pyspiel.load_game(name)
    kind, kinds = game.get_type(), pyspiel.GameType
    if (
        game.num_players() != 2
        or kind.utility not in (kinds.Utility.ZERO_SUM, kinds.Utility.CONSTANT_SUM)
        or kind.dynamics != kinds.Dynamics.SEQUENTIAL
        or kind.chance_mode != kinds.ChanceMode.DETERMINISTIC
        or kind.information != kinds.Information.PERFECT_INFORMATION
    ):
        raise ValueError(f"{name} needs two opponents who take turns, and no chance or secrets")
    histories = 0

    def moves(position: Position) -> list[Position]:
        nonlocal histories
        state = game.new_initial_state()
        for action in position.actions:
            state.apply_action(action)
        reached = [position_of(state.child(action)) for action in state.legal_actions()]
        histories += len(reached)
        if histories > most_histories and kind.short_name not in KNOWN_BY_TEXT:
            raise ValueError(
                f"{name} has over {most_histories:,} histories, and its text may not tell them "
                "apart; take a smaller size, or add it to KNOWN_BY_TEXT if its past cannot count"
            )
        return reached

    # Turns need not alternate: in Dots and Boxes, closing a box earns another move.
    return tablebase.solve(
        position_of(game.new_initial_state()),
        moves,
        ending=lambda end: end.result or "draw",
        player=lambda it: it.player,
    )


if __name__ == "__main__":
    try:
        solved = solve(sys.argv[1] if len(sys.argv) > 1 else "tic_tac_toe")
    except ValueError as refusal:
        sys.exit(f"error: {refusal}")
    print(f"{len(solved):,} positions: a {solved.outcome(solved.start)} for the player who starts")
