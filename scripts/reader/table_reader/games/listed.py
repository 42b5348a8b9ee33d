"""The games whose table lists its positions: Triangle and Ukodus."""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import product

from ..file import TableError, TableFile, decompress
from ..numbering import Numbering, PositionError, cells_of, number_in

FRAME_POSITIONS = 512

Numbers = tuple[int, ...]


class Listed(Numbering):
    """A position's slot is the place of its least image in a sorted list."""

    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.frames = file.section(0)
        self.frame_offsets = file.keys(1)
        self.frame = cache(self._read_frame)

    @abstractmethod
    def parse(self, position: str) -> Numbers:
        """The position as the numbers that order the list."""

    @abstractmethod
    def images(self, numbers: Numbers) -> Iterator[Numbers]:
        """Symmetric copies of the position, the least among them."""

    def locate(self, position: str) -> int:
        least = min(self.images(self.parse(position)))
        slot = bisect_left(range(self.slots), least, key=self._listed_at)
        if slot == self.slots or self._listed_at(slot) != least:
            raise PositionError("play cannot reach it")
        return slot

    def _listed_at(self, slot: int) -> Numbers:
        frame, place = divmod(slot, FRAME_POSITIONS)
        return self.frame(frame)[place]

    def _read_frame(self, frame: int) -> list[Numbers]:
        start, end = self.frame_offsets[frame : frame + 2]
        texts = decompress(self.frames[start:end]).decode().split("\0")
        if len(texts) != min(FRAME_POSITIONS, self.slots - frame * FRAME_POSITIONS):
            raise TableError(f"frame {frame} of the list has {len(texts)} positions")
        return [self.parse(text) for text in texts]


class Triangle(Listed):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.start = self.size

    def parse(self, position: str) -> Numbers:
        sides = tuple(number_in(side, 0, int(self.size)) for side in position.split(","))
        if len(sides) not in (1, 6):
            raise PositionError("expected six sides, or the one side of a triangle")
        return sides if len(sides) == 6 else (*sides, 0) * 3

    def images(self, numbers: Numbers) -> Iterator[Numbers]:
        for sides, turn in product((numbers, numbers[::-1]), range(6)):
            yield sides[turn:] + sides[:turn]


class Ukodus(Listed):
    start = "..../..../..../...."
    # The orders of rows, or of columns, that keep each band together.
    ORDERS = [
        upper + lower
        for bands in (((0, 1), (2, 3)), ((2, 3), (0, 1)))
        for upper, lower in product(*((band, band[::-1]) for band in bands))
    ]

    def parse(self, position: str) -> Numbers:
        return tuple(map(".1234".index, cells_of(position, self.start, ".1234")))

    def images(self, numbers: Numbers) -> Iterator[Numbers]:
        for rows, columns, (down, across) in product(self.ORDERS, self.ORDERS, ((4, 1), (1, 4))):
            cells = [numbers[row * down + column * across] for row in rows for column in columns]
            # Of all renamings, the least names the numbers in order of appearance.
            by_appearance = list(dict.fromkeys([0, *cells]))
            yield tuple(map(by_appearance.index, cells))
