"""Solves bounded games exhaustively, and answers lookups from compressed tables.

`Tablebase` generates and probes the built-in games, and `solve` takes a game of your own.
"""

from ._native import VERSION, Answer, Move, Picture, Prober, Step, Value
from .errors import (
    BadInput,
    Damaged,
    Error,
    Inaccessible,
    NoTable,
    NotShown,
    TooLarge,
    Unreachable,
)
from .filters import Filters
from .own_games import Choice, SolvedGame, load, solve
from .records import Game, Info, Metric, Outcome, Plan, Receipt, Stats, Verdict
from .tables import Tablebase, games

__version__ = VERSION

__all__ = [
    "Answer",
    "BadInput",
    "Choice",
    "Damaged",
    "Error",
    "Filters",
    "Game",
    "Inaccessible",
    "Info",
    "Metric",
    "Move",
    "NoTable",
    "NotShown",
    "Outcome",
    "Picture",
    "Plan",
    "Prober",
    "Receipt",
    "SolvedGame",
    "Stats",
    "Step",
    "Tablebase",
    "TooLarge",
    "Unreachable",
    "Value",
    "Verdict",
    "games",
    "load",
    "solve",
]
