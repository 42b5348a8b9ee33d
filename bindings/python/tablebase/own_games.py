"""Games that are written in Python alone."""

import os
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from . import _native, _saved
from ._progress import Progress, reporting
from .errors import BadInput, Unreachable
from .records import Outcome

P = TypeVar("P", bound=Hashable)

_UNCHANGEABLE = int, float, str, bytes, tuple, frozenset


class _Choice(NamedTuple, Generic[P]):
    position: P
    outcome: Outcome
    distance: int | None


class Choice(_Choice[P]):
    """A move: the position reached, the outcome for the mover, and the distance from there.

    In a game with points it also has the `score`: all that it gains the mover, from here on.
    """

    score: int | None = None


class SolvedGame(Collection[P]):
    """The positions that play can reach, with their values. It comes from `solve` or `load`."""

    def __init__(self, numbers: dict[P, int], graph: _native.SolvedGraph) -> None:
        self._numbers, self._graph = numbers, graph
        self.start = next(iter(numbers))
        self.wins, self.losses, self.draws = graph.counts()
        self._is_scored = graph.score(0) is not None

    def outcome(self, position: P) -> Outcome:
        """How the game ends with best play, for the player to move."""
        return self._graph.outcome(self._number(position))

    def distance(self, position: P) -> int | None:
        """The moves until the end, when the winner hurries and the loser delays. None in a draw."""
        if self._is_scored:
            raise BadInput("a game with points has no distances; ask for its `score`")
        return self._graph.distance(self._number(position))

    def score(self, position: P) -> int:
        """What the player to move can still gain over the other, in a game with points."""
        score = self._graph.score(self._number(position))
        if score is None:
            raise BadInput("this game has no scores; solve it with `points` or `ending_points`")
        return score

    def nimber(self, position: P) -> int:
        """The Sprague-Grundy value or misère nimber. The first call finds all.

        A game with `player`, points, a cycle or an `ending` of its own has none.
        """
        return self._by_nimber.nimber(self._number(position))

    def moves(self, position: P) -> list[Choice[P]]:
        """Every move, best first."""
        choices = []
        for to, outcome, distance, score in self._graph.moves(self._number(position)):
            choices.append(Choice(self._positions[to], outcome, distance))
            choices[-1].score = score
        return choices

    def line(self, position: P) -> list[P]:
        """The positions that best play goes through, until it ends or is about to repeat."""
        passed = {position: None}
        while (moves := self.moves(position)) and (position := moves[0].position) not in passed:
            passed[position] = None
        return list(passed)[1:]

    def export(self) -> list[dict[str, Any]]:
        """A row for each position, as `pandas.DataFrame` takes them."""
        graph = self._graph
        name, measure = ("score", graph.score) if self._is_scored else ("distance", graph.distance)
        return [
            {"position": position, "outcome": graph.outcome(number), name: measure(number)}
            for position, number in self._numbers.items()
        ]

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        encode: Callable[[P], Hashable] | None = None,
        force: bool = False,
    ) -> None:
        """Writes a file for `load`. It replaces a saved game, and any other file only by `force`.

        Positions may be built of None, numbers, str, bytes, tuples and frozensets. For any other
        kind, `encode` must turn each into such a value, as `dataclasses.astuple` does.
        """
        _saved.write(path, _saved.converted(self, encode, "encode"), self._graph.to_bytes(), force)

    @cached_property
    def _positions(self) -> list[P]:
        return list(self._numbers)

    @cached_property
    def _by_nimber(self) -> _native.SolvedGraph:
        return self._graph.by_nimber()

    def _number(self, position: P) -> int:
        number = self._numbers.get(position)
        if number is None:
            raise Unreachable(
                f"{position!r} cannot be reached from {self.start!r}; solve from a start that "
                "leads to it"
            )
        return number

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._numbers, self._graph)

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[P]:
        return iter(self._numbers)

    def __contains__(self, position: object) -> bool:
        return position in self._numbers

    def __repr__(self) -> str:
        return f"<SolvedGame of {len(self):,} positions, a {self.outcome(self.start)} at the start>"


def solve(
    start: P,
    moves: Callable[[P], Iterable[P]],
    *,
    ending: Outcome | Callable[[P], Outcome] | None = None,
    misere: bool = False,
    player: Callable[[P], object] | None = None,
    points: Callable[[P, P], int] | None = None,
    ending_points: Callable[[P], int] | None = None,
    limit: int = 50_000_000,
    progress: Progress = True,
) -> SolvedGame[P]:
    """Solves every position that play can reach from `start`. Endless play is a draw.

    `moves` gives the positions one move away, and is called once for each. A player with no move
    loses, or with `misere` wins. For any other rule, `ending` is that player's outcome, or a
    function of the position that gives it. Turns alternate, unless `player` says whose turn it is
    in each position. More than `limit` positions are refused.

    A game that is won on points gives either or both of `points(position, reached)`, which a move
    gains its maker, and `ending_points(position)`, which a player with no move gains. Leave the
    lead out of its positions: a score is what is still to be gained, and its sign is the outcome.

    Equal positions are taken for one, so `==` must compare all that decides how play goes on.
    """
    end: Outcome | Callable[[P], Outcome] | Callable[[P], int]
    if points or ending_points:
        if misere or ending:
            raise BadInput("the points decide who wins; leave out `misere` and `ending`")
        points, end = points or (lambda _, __: 0), ending_points or (lambda _: 0)
    elif ending is None:
        end = "win" if misere else "loss"
    elif misere:
        raise BadInput("`misere` and `ending` both say how the game ends; give only one")
    else:
        end = ending
    with reporting("solve", progress) as report:
        game = SolvedGame(*_native.solve(start, moves, end, misere, points, player, limit, report))
    # A board on which each move is made and taken back looks like one that moves to itself.
    if len(game) == 1 and game.moves(start) and not isinstance(start, _UNCHANGEABLE):
        raise BadInput(
            f"every move from {start!r} leads back to it; `moves` must return a new object for "
            "each position, and `==` must tell them apart"
        )
    return game


def load(
    path: str | os.PathLike[str], *, decode: Callable[[Any], Hashable] | None = None
) -> SolvedGame[Any]:
    """Opens a saved game, without solving it or running any code from the file.

    `decode` undoes the `encode` that it was saved with.
    """
    positions, graph = _saved.read(path)
    return SolvedGame(_saved.numbered(_saved.converted(positions, decode, "decode")), graph)
