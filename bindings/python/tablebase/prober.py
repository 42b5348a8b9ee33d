"""The probes of one game: singly, in lists, and in arrays of boards."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from .answers import Answer
from .records import Metric

if TYPE_CHECKING:
    from numpy.ma import MaskedArray
    from numpy.typing import ArrayLike, NDArray

    from ._native import _Position, _Side


class Prober(_native.Prober):
    """Answers probes of one game. Any number of threads may share it.

    A position is text, as on the command line; or numbers where the game takes those, as a bitboard
    in Cram; or a board, as an array or nested lists. `side` is for a board that does not tell who is
    to move: 0 or the name of the side that starts, and 1 or the name of the other.

    It comes from `Tablebase.open`, and closes its tables at the end of a `with` block. The methods
    that give arrays need NumPy.
    """

    _reopen: Callable[[], Prober]

    def probe(
        self,
        position: _Position = "start",
        *,
        after: str | Iterable[object] = "",
        moves: bool = True,
        line: bool = False,
        why: bool = False,
        count: bool = False,
        closed: bool = False,
        value: bool = False,
        side: _Side | None = None,
    ) -> Answer:
        """The value of a position and of each move.

        `after` plays moves first: their names in a list, or with spaces between. `line` adds best
        play to the end, and `why` the reply to each defence. The rest are as the command's flags.
        """
        played = after if isinstance(after, str) else " ".join(map(str, after))
        asked = self._ask(position, side, played, [moves, line, why, count, closed, value])
        return Answer(*asked, self._reopen)

    def outcome_array(self, boards: ArrayLike, *, side: ArrayLike | None = None) -> NDArray[Any]:
        """For the mover on each of N boards, as int8: 1 for a win, 0 for a draw, -1 for a loss."""
        return self._values(boards, side, "outcome", of_moves=False)

    def distance_array(self, boards: ArrayLike, *, side: ArrayLike | None = None) -> NDArray[Any]:
        """The same for distances, as int64, with -1 in a draw."""
        return self._values(boards, side, "distance", of_moves=False)

    def nimber_array(self, boards: ArrayLike, *, side: ArrayLike | None = None) -> NDArray[Any]:
        """The same for nimbers."""
        return self._values(boards, side, "nimber", of_moves=False)

    def score_array(self, boards: ArrayLike, *, side: ArrayLike | None = None) -> NDArray[Any]:
        """The same for scores. A board has no lead, so they are what is still to be gained."""
        return self._values(boards, side, "score", of_moves=False)

    def move_array(
        self, boards: ArrayLike, metric: Metric = "outcome", *, side: ArrayLike | None = None
    ) -> MaskedArray[Any, Any]:
        """The value of each action on each board, as a `Move` has it. Illegal ones are masked."""
        return self._values(boards, side, metric, of_moves=True)  # type: ignore[return-value]

    def actions(
        self, position: _Position = "start", *, side: _Side | None = None
    ) -> dict[int, str]:
        """The name of each legal move, by its column in `move_array`."""
        return dict(sorted(self._arrays().actions(position, side)))

    def board_array(self, positions: Iterable[_Position]) -> NDArray[Any]:
        """The board of each position, as int8."""
        from .arrays import boards_of

        return boards_of(self._arrays(), positions)[0]

    def _values(
        self, boards: ArrayLike, side: ArrayLike | None, metric: Metric, *, of_moves: bool
    ) -> NDArray[Any]:
        from .arrays import values_of

        return values_of(self._arrays(), boards, side, metric, of_moves)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reopen, ()
