"""Labelled boards to train an agent on, and to judge it by."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .errors import BadInput
from .records import Metric

if TYPE_CHECKING:
    from numpy.ma import MaskedArray
    from numpy.typing import ArrayLike, NDArray

    from .prober import Prober


@dataclass(frozen=True)
class Blunder:
    """A move that loses value. An illegal `action` has no `value`."""

    index: int
    position: str
    action: int
    value: int | None
    best_actions: list[int]
    best_value: int


@dataclass(frozen=True)
class Judgement:
    """How many of an agent's moves keep the outcome, or in a game of points the score."""

    positions: int
    share: float
    random_share: float
    """What legal moves at random would keep. In a lost position, every move does."""
    illegal: int
    stages: list[dict[str, float]]
    """The same for each stage, as rows that `pandas.DataFrame` takes."""
    blunders: list[Blunder]
    """The worst first."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Positions with their labels, in a random order. It comes from `Tablebase.dataset`."""

    metric: Metric
    positions: list[str]
    boards: NDArray[Any]
    sides: NDArray[Any]
    """0 where the side that starts is to move, and otherwise 1."""
    stages: NDArray[Any]
    outcomes: NDArray[Any]
    values: NDArray[Any]
    """By the metric."""
    moves: MaskedArray[Any, Any] | None
    """As `move_array` gives them: scores under that metric, and otherwise outcomes."""
    _needs_side: bool = field(default=False)

    def judge(self, agent: Callable[..., ArrayLike], *, blunders: int = 10) -> Judgement:
        """Calls `agent(boards)` once, for an action on each board that has a move.

        Where a board does not tell who is to move, it calls `agent(boards, sides)`.
        """
        import numpy

        if self.moves is None:
            raise BadInput("judging needs the values of moves; make the data set with moves=True")
        is_legal = ~numpy.ma.getmaskarray(self.moves)  # type: ignore[no-untyped-call,unused-ignore]
        indices = numpy.flatnonzero(is_legal.any(axis=1))
        if not len(indices):
            raise BadInput("no position of the data set has a move; take another stage")
        given = [self.boards[indices], self.sides[indices]][: 1 + self._needs_side]
        actions = numpy.asarray(agent(*given))
        if actions.shape != indices.shape or actions.dtype.kind not in "iu":
            raise BadInput(
                f"the agent must give {len(indices)} whole numbers, an action for each board, not "
                f"{actions.dtype} of the shape {actions.shape}"
            )
        values = numpy.where(is_legal, self.moves.data, -numpy.inf)[indices]
        is_action = (actions >= 0) & (actions < values.shape[1])
        chosen = values[numpy.arange(len(values)), numpy.where(is_action, actions, 0)]
        best = values.max(axis=1)
        lost = best - numpy.where(is_action, chosen, -numpy.inf)
        is_best = values == best[:, None]
        by_chance = is_best.sum(axis=1) / is_legal[indices].sum(axis=1)

        def summary(among: NDArray[Any]) -> dict[str, Any]:
            return {
                "positions": int(among.sum()),
                "share": float((lost[among] == 0).mean()),
                "random_share": float(by_chance[among].mean()),
                "illegal": int(numpy.isinf(lost[among]).sum()),
            }

        def blunder(nth: int) -> Blunder:
            index, value = int(indices[nth]), None if numpy.isinf(lost[nth]) else int(chosen[nth])
            better = numpy.flatnonzero(is_best[nth]).tolist()
            position, action = self.positions[index], int(actions[nth])
            return Blunder(index, position, action, value, better, int(best[nth]))

        stages, worst = self.stages[indices], numpy.argsort(-lost, kind="stable")[:blunders]
        return Judgement(
            **summary(lost >= 0),
            stages=[{"stage": it, **summary(stages == it)} for it in numpy.unique(stages).tolist()],
            blunders=[blunder(nth) for nth in worst if lost[nth] > 0],
        )

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} boards by {self.metric}>"


def labelled(prober: Prober, positions: list[str], with_moves: bool) -> Dataset:
    from .arrays import boards_of, values_of

    arrays, metric = prober._arrays(), prober.metric
    boards, sides, stages = boards_of(arrays, positions)
    values = values_of(arrays, boards, sides, metric, False)
    outcomes = values if metric == "outcome" else prober.outcome_array(boards, side=sides)
    ranked_by: Metric = "score" if metric == "score" else "outcome"
    moves = prober.move_array(boards, ranked_by, side=sides) if with_moves else None
    needs_side = arrays.layout()[2]
    return Dataset(metric, positions, boards, sides, stages, outcomes, values, moves, needs_side)
