"""Solves bounded games exhaustively, and answers lookups from compressed tables.

`Tablebase` generates and probes the built-in games, and `solve` takes a game of your own.
"""

from ._native import VERSION, Value
from .agents import Blunder, Dataset, Judgement
from .answers import Answer, Move, Picture, Step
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
from .prober import Prober
from .records import Game, Info, Metric, Outcome, Plan, Receipt, Stats, Verdict
from .tables import Tablebase, games

__version__ = VERSION

__all__ = [
    "Answer",
    "BadInput",
    "Blunder",
    "Choice",
    "Damaged",
    "Dataset",
    "Error",
    "Filters",
    "Game",
    "Inaccessible",
    "Info",
    "Judgement",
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
