"""What the reader needs to know about any game."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from .file import TableError, TableFile


class PositionError(Exception):
    """The text is no position of the table's game."""


class Outcome(IntEnum):
    WIN = 0
    LOSS = 1
    DRAW = 2


@dataclass(frozen=True)
class Value:
    outcome: Outcome
    # The distance, the nimber or the score, where there is one.
    measure: int | None = None

    @staticmethod
    def of_nimber(nimber: int) -> "Value":
        return Value(Outcome.WIN if nimber else Outcome.LOSS, nimber)

    @staticmethod
    def of_score(score: int) -> "Value":
        return Value(Outcome.WIN if score > 0 else Outcome.LOSS if score else Outcome.DRAW, score)


@dataclass(frozen=True)
class Computed:
    """A position whose value is a function, of the game's own, of the codes in some slots."""

    slots: Sequence[int]
    value_of: Callable[[list[int]], Value]


@dataclass(frozen=True)
class Derived:
    """A position without a slot: the positions it moves to, and its outcome if there are none."""

    children: Sequence[str]
    at_end: Outcome = Outcome.LOSS


class Numbering(ABC):
    """A game's slots. Positions are written as the program prints them."""

    players_alternate = True
    start: str

    def __init__(self, file: TableFile) -> None:
        self.size, *self.options = file.header.game.partition(":")[2].split(",")
        self.slots = file.header.slots

    @abstractmethod
    def locate(self, position: str) -> int | Computed | Derived:
        """The position's slot, if it has one."""

    def stored(self, slots: range) -> Sequence[int]:
        """Those of the slots that are stored, in order."""
        return slots

    def at_once(self, position: str) -> Outcome | None:
        """For a table with lookahead: the result of a finished game, or a win in one move."""
        raise TableError("this reader does not know the game's moves")


def number_in(text: str, least: int, most: int) -> int:
    if not re.fullmatch(r"[-+]?[0-9]{1,30}", text) or not least <= int(text) <= most:
        raise PositionError(f"expected a number from {least} to {most}, not {text!r}")
    return int(text)


def set_of(bits: Iterable[int]) -> int:
    return sum(1 << bit for bit in bits)


def cells_of(position: str, shape: str, marks: str) -> str:
    """The marks of a board in cell order. `shape` is the empty board, which shows the rows."""
    if re.sub(f"[{marks}]", ".", position) != shape:
        raise PositionError(f"expected a board like {shape} with cells from {marks!r}")
    return position.replace("/", "")


def with_each_free_cell(position: str, mark: str) -> list[str]:
    """Every board that has the mark on one more cell."""
    free = (index for index, cell in enumerate(position) if cell == ".")
    return [position[:index] + mark + position[index + 1 :] for index in free]
