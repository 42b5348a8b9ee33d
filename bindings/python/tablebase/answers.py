"""What a probe gives. All of it can be pickled, and so leave a worker process."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from . import _native
from .records import Outcome

T = TypeVar("T")


@dataclass(frozen=True)
class Picture:
    """A drawing of a position. Jupyter shows it."""

    _svg: str = field(repr=False)
    _tikz: str = field(repr=False)

    def svg(self) -> str:
        """A whole SVG file."""
        return self._svg

    def tikz(self) -> str:
        """A `tikzpicture` for LaTeX."""
        return self._tikz

    _repr_svg_ = svg


class _Field(Generic[T]):
    """An attribute that is a field of the JSON, which leaves some out."""

    def __init__(self, name: str, otherwise: object = None) -> None:
        self.name, self.otherwise = name, otherwise

    def __get__(self, record: _Json | None, _owner: type) -> T:
        found: Any = self if record is None else record._fields.get(self.name, self.otherwise)
        return found  # type: ignore[no-any-return]


class _Json:
    position = _Field[str]("position")

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def to_dict(self) -> dict[str, Any]:
        """As `tablebase probe --json` prints it."""
        return deepcopy(self._fields)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._fields == other._fields

    def __hash__(self) -> int:
        return hash(self.position)


class _Valued(_Json):
    outcome = _Field[Outcome]("outcome")
    distance = _Field[int | None]("distance")
    nimber = _Field[int | None]("nimber")
    score = _Field[int | None]("score")

    def _worth(self) -> str:
        numbers = [(name, getattr(self, name)) for name in ("distance", "nimber", "score")]
        return self.outcome + "".join(f", {name} {it}" for name, it in numbers if it is not None)


class Step(_Json):
    """One move of a line of play: its `name`, the `position` reached, and `keeps_turn`."""

    name = _Field[str]("move")
    keeps_turn = _Field[bool]("keeps_turn", False)

    def __repr__(self) -> str:
        return f"<Step {self.name} to {self.position}>"


class Move(Step, _Valued):
    """A move with the `outcome` and `score` of the player who makes it, and the `distance` and
    `nimber` of the position reached."""

    def __repr__(self) -> str:
        return f"<Move {self.name} to {self.position}: {self._worth()}>"


class Answer(_Valued):
    """What a probe says of a position, for the player to move. In Jupyter it draws its board.

    It has the `distance`, `nimber` or `score` if the prober has that metric. `to_move` and `winner`
    are set where the sides differ. `extra` has the fields of one game's own, such as "tours".
    """

    game = _Field[str]("game")
    finished = _Field[bool]("finished")
    to_move = _Field[str | None]("to_move")
    winner = _Field[str | None]("winner")
    source = _Field[Literal["table", "solved", "theory"]]("source")
    why = _Field[dict[str, Any] | None]("why")

    def __init__(
        self,
        fields: dict[str, Any],
        extra: list[str],
        prober: _native.Prober | None,
        reopen: Callable[[], _native.Prober],
    ) -> None:
        self._fields, self._prober, self._reopen = fields, prober, reopen
        self.extra: dict[str, Any] = {name: fields[name] for name in extra}

    @property
    def moves(self) -> list[Move]:
        """Every move, best first."""
        return list(map(Move, self._fields.get("moves", [])))

    @property
    def line(self) -> list[Step]:
        """Best play to the end, if it was asked for."""
        return list(map(Step, self._fields.get("line", [])))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_prober": None}

    def _repr_svg_(self) -> str:
        prober = self._prober or self._reopen()
        return prober.draw(self.position, marks="moves" in self._fields).svg()

    def __str__(self) -> str:
        drawing = (self._prober or self._reopen())._drawing(self.position)
        return f"{drawing}{self.game} {self.position}: {self._worth()}"

    def __repr__(self) -> str:
        return f"<Answer {self.game} {self.position}: {self._worth()}>"
