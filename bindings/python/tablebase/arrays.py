"""NumPy's arrays to and from the bytes that the native part takes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from .errors import BadInput
from .records import Metric

try:
    import numpy
except ImportError as cause:
    raise ImportError("arrays need NumPy; `pip install numpy` installs it") from cause

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from ._native import Arrays, _Position

_NO_MOVE = -128


def _as_array(given: ArrayLike, name: str) -> NDArray[Any]:
    try:
        array = numpy.asarray(given)
    except ValueError as cause:
        raise BadInput(f"`{name}` has rows of different lengths; make them alike") from cause
    if array.dtype.kind not in "biuf":
        raise BadInput(f"`{name}` must hold whole numbers, not {array.dtype}")
    return array


def _cells(given: ArrayLike, shape: tuple[int, ...]) -> NDArray[numpy.int8]:
    boards = _as_array(given, "boards")
    if boards.shape[1:] != shape and boards.shape != (0,):
        wanted = ", ".join(map(str, shape))
        remedy = "for one board, pass [board]" if boards.shape == shape else "rows come first"
        raise BadInput(f"`boards` must have the shape (N, {wanted}), not {boards.shape}; {remedy}")
    with numpy.errstate(invalid="ignore"):
        cells = boards.astype(numpy.int8, copy=False)
    if cells is not boards and (changed := cells != boards).any():
        index, *cell = map(int, numpy.unravel_index(changed.argmax(), changed.shape))
        raise BadInput(
            f"at index {index}: bad board: the cell {cell} has {boards[index, *cell]}; write a "
            "whole number, such as 0 for an empty cell"
        )
    return cells


def _sides(arrays: Arrays, given: ArrayLike | None, count: int) -> bytes:
    if given is None:
        return b""
    kinds, places = numpy.unique(numpy.asarray(given), return_inverse=True)
    if numpy.shape(given) not in [(), (count,)]:
        raise BadInput(f"`side` must be one for all boards, or {count}, not {numpy.shape(given)}")
    numbers = numpy.array([arrays.side_number(kind) for kind in kinds.tolist()], numpy.uint8)
    return numpy.broadcast_to(numbers[places], count).tobytes()


def values_of(
    arrays: Arrays, boards: ArrayLike, side: ArrayLike | None, metric: Metric, of_moves: bool
) -> NDArray[Any]:
    shape, action_count, _ = arrays.layout()
    cells = _cells(boards, tuple(shape))
    batch = cells.tobytes(), _sides(arrays, side, len(cells))
    signs, numbers = arrays.values(batch, metric, of_moves)
    outcomes = numpy.frombuffer(signs, numpy.int8)
    values: NDArray[Any] = numpy.frombuffer(numbers, numpy.int64) if numbers else outcomes
    if of_moves:
        return numpy.ma.MaskedArray(values, outcomes == _NO_MOVE, fill_value=_NO_MOVE).reshape(  # type: ignore[no-untyped-call,no-any-return,unused-ignore]
            -1, action_count
        )
    return values


def boards_of(arrays: Arrays, positions: Iterable[_Position]) -> list[NDArray[Any]]:
    """The boards, the sides to move and the stages."""
    if isinstance(positions, str):
        raise TypeError("a batch is a list of positions; put this in a list")
    cells, sides, stages = arrays.cells(list(positions))
    boards = numpy.frombuffer(bytearray(cells), numpy.int8).reshape(-1, *arrays.layout()[0])
    return [
        boards,
        numpy.frombuffer(bytearray(sides), numpy.int8),
        numpy.array(stages, numpy.int64),
    ]
