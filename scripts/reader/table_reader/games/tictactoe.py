"""The slots of tic-tac-toe."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise, permutations, product
from math import prod

from ..file import TableError, TableFile
from ..numbering import (
    Derived,
    Numbering,
    Outcome,
    PositionError,
    cells_of,
    set_of,
    with_each_free_cell,
)

LEAST_CLASS_BITS = 9
SET_BITS = 32


def lines_of(sides: list[int], length: int) -> set[int]:
    """Along a line, each coordinate rises, falls or stays, and not all stay."""
    cells = {point: cell for cell, point in enumerate(product(*map(range, sides)))}
    directions = filter(any, product((-1, 0, 1), repeat=len(sides)))
    traced = (
        [
            tuple(place + steps * step for place, step in zip(first, direction, strict=True))
            for steps in range(length)
        ]
        for first, direction in product(cells, directions)
    )
    return {set_of(cells[point] for point in line) for line in traced if line[-1] in cells}


def symmetries_of(sides: list[int]) -> Iterator[list[int]]:
    """Each cell's image, for every way to mirror the axes and to reorder those of equal length."""
    cells = {point: cell for cell, point in enumerate(product(*map(range, sides)))}
    for order in permutations(range(len(sides))):
        if [sides[axis] for axis in order] == sides:
            for axes in product(*((range(side), range(side)[::-1]) for side in sides)):
                yield [cells[tuple(point[axis] for axis in order)] for point in product(*axes)]


class TicTacToe(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        sides = [int(side) for side in self.size.split("x")]
        *layers, rows, columns = sides
        lengths = (int(it.removeprefix("line=")) for it in self.options if it.startswith("line="))
        self.cells = prod(sides)
        self.start = "//".join(["/".join(["." * columns] * rows)] * prod(layers))
        self.lines = lines_of(sides, next(lengths, columns))
        self.symmetries = list(symmetries_of(sides))
        self.keys = file.keys(0)
        self.first_classes = [0, *file.keys(1)]
        slots_by_size = (
            end - first << self._class_bits(size)
            for size, (first, end) in enumerate(pairwise(self.first_classes))
        )
        self.first_slots = list(accumulate(slots_by_size, initial=0))

    def locate(self, position: str) -> int | Derived:
        marks = cells_of(position, self.start, ".XO")
        crosses, noughts = ([c for c, mark in enumerate(marks) if mark == side] for side in "XO")
        lead = len(crosses) - len(noughts)
        if lead not in (0, 1):
            raise PositionError("expected as many X as O, or one more")
        moved, to_move = (crosses, noughts) if lead else (noughts, crosses)
        if self._has_line(set_of(to_move)):
            raise PositionError("the side to move already has a line")
        if self._has_line(set_of(moved)):
            return Derived([], Outcome.WIN if "misere" in self.options else Outcome.LOSS)
        if lead:
            return Derived(with_each_free_cell(position, "O"), Outcome.DRAW)
        images = (
            (set_of(image[cell] for cell in crosses), set_of(image[cell] for cell in noughts))
            for image in self.symmetries
        )
        return self._slot(*min(images))

    def stored(self, slots: range) -> list[int]:
        return [slot for slot in slots if self._is_stored(slot)]

    def _slot(self, crosses: int, noughts: int) -> int:
        size = crosses.bit_count()
        key = size << SET_BITS | crosses
        number = bisect_left(self.keys, key)
        if key not in self.keys[number : number + 1]:
            raise TableError("section 0 lacks the position's class")
        packed = set_of(bit for bit, cell in enumerate(self._open(crosses)) if noughts >> cell & 1)
        earlier_of_size = number - self.first_classes[size]
        return self.first_slots[size] + (earlier_of_size << self._class_bits(size)) + packed

    def _is_stored(self, slot: int) -> bool:
        size = bisect_right(self.first_slots, slot) - 1
        earlier_of_size, packed = divmod(slot - self.first_slots[size], 1 << self._class_bits(size))
        if packed.bit_count() != size or packed >> self.cells - size:
            return False
        crosses = self.keys[self.first_classes[size] + earlier_of_size] % (1 << SET_BITS)
        noughts = set_of(cell for bit, cell in enumerate(self._open(crosses)) if packed >> bit & 1)
        return not self._has_line(noughts)

    def _class_bits(self, size: int) -> int:
        return max(self.cells - size, LEAST_CLASS_BITS)

    def _open(self, crosses: int) -> list[int]:
        return [cell for cell in range(self.cells) if not crosses >> cell & 1]

    def _has_line(self, marks: int) -> bool:
        return any(marks & line == line for line in self.lines)
