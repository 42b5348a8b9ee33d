"""The slots of Cram, Domineering, packing games and the knight games."""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations, islice, permutations, product
from operator import xor

from ..file import TableFile
from ..numbering import (
    Computed,
    Derived,
    Numbering,
    Outcome,
    PositionError,
    Value,
    cells_of,
    number_in,
    set_of,
    with_each_free_cell,
)

LEAST_EVEN_BITS = 9
LEAST_LOCAL_BITS = 10
NO_CELL = 2**64 - 1


class SetMap:
    """Takes a set to the union of its bits' targets, a byte at a time for speed."""

    def __init__(self, targets: Sequence[int]) -> None:
        self.unions: list[list[int]] = []
        for first in range(0, len(targets), 8):
            unions = [0]
            for target in targets[first : first + 8]:
                unions += [union | target for union in unions]
            self.unions.append(unions)

    def __call__(self, bits: int) -> int:
        union = 0
        for unions in self.unions:
            union |= unions[bits & 0xFF]
            bits >>= 8
        return union


@dataclass(frozen=True)
class Symmetry:
    images: list[int]
    transposes: bool


def symmetries_of(rows: int, columns: int) -> list[Symmetry]:
    orders = product((range(rows), range(rows)[::-1]), (range(columns), range(columns)[::-1]))
    mirrors = [list(product(*order)) for order in orders]
    found = [Symmetry([r * columns + c for r, c in cells], False) for cells in mirrors]
    if rows == columns:
        found += [Symmetry([c * columns + r for r, c in cells], True) for cells in mirrors]
    return found


def orbits_of(rows: int, columns: int) -> list[set[int]]:
    """Each cell's orbit, from the centre outward."""

    def remoteness(cell: int) -> int:
        row, column = divmod(cell, columns)
        return (2 * row + 1 - rows) ** 2 + (2 * column + 1 - columns) ** 2

    symmetries, cells = symmetries_of(rows, columns), sorted(range(rows * columns), key=remoteness)
    return [{symmetry.images[cell] for symmetry in symmetries} for cell in cells]


class Sets(Numbering):
    """A position is a set of free cells and a plane."""

    planes: int
    local_bits: int
    # Each bit's cell, or None for padding.
    cell_at_bit: list[int | None]
    # The bits that are idle when they touch no free one.
    idlers: int
    neighbours: SetMap
    # For each symmetry, where it takes a set, and where it takes each plane.
    movers: list[tuple[SetMap, list[int]]]

    @cached_property
    def bit_of(self) -> dict[int, int]:
        return {cell: bit for bit, cell in enumerate(self.cell_at_bit) if cell is not None}

    @cached_property
    def padding(self) -> int:
        return ~set_of(self.bit_of.values())

    @cached_property
    def classes(self) -> list[int]:
        patterns = range(0, 1 << len(self.cell_at_bit), 1 << self.local_bits)
        return [bits for bits in patterns if all(move(bits) >= bits for move, _ in self.movers)]

    def required(self, plane: int) -> int:
        """The cells that every set of the plane has, and that are never idle in it."""
        return 0

    def set_of_cells(self, cells: Iterable[int]) -> int:
        try:
            return set_of(self.bit_of[cell] for cell in cells)
        except KeyError as error:
            raise PositionError(f"there is no cell {error}") from error

    def slot(self, cells: Iterable[int], plane: int) -> int:
        free = self.set_of_cells(cells)
        return self._slot_of(free & ~self._needless(free, plane), plane)

    def _slot_of(self, free: int, plane: int) -> int:
        free, plane = min((move(free), planes[plane]) for move, planes in self.movers)
        local = free % (1 << self.local_bits)
        number = bisect_left(self.classes, free - local)
        return (number * self.planes + plane << self.local_bits) + local

    def stored(self, slots: range) -> list[int]:
        return [slot for slot in slots if self._is_stored(slot)]

    def _is_stored(self, slot: int) -> bool:
        run, local = divmod(slot, 1 << self.local_bits)
        number, plane = divmod(run, self.planes)
        free = self.classes[number] + local
        lacks = self.required(plane) & ~free
        return not (free & self.padding or lacks or self._needless(free, plane))

    def _needless(self, free: int, plane: int) -> int:
        """The cells without which the set is worth the same."""
        return free & self.idlers & ~self.neighbours(free) & ~self.required(plane)


class Described(Sets):
    """A packing game, or dominoes on a shape, cylinder or torus: section 0 describes the bits."""

    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        words = iter(file.keys(0))
        self.planes, self.local_bits, bits, symmetries, self.idlers = islice(words, 5)
        self.cell_at_bit = [None if cell == NO_CELL else cell for cell in islice(words, bits)]
        self.neighbours = SetMap(list(islice(words, bits)))
        self.movers = []
        for _ in range(symmetries):
            swap, *images = islice(words, 1 + bits)
            self.movers.append((SetMap(images), [plane ^ swap for plane in range(self.planes)]))

    def plane_of(self, side: str, names: tuple[str, str]) -> int:
        if side and (self.planes == 1 or side not in names):
            raise PositionError(f"the game has no side {side!r}")
        return int(side == names[1])


class Packing(Described):
    """The table holds no names, so a cell is given as its place among them, from 0."""

    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.start = ",".join(map(str, self.bit_of))

    def locate(self, position: str) -> int:
        free, _, side = position.partition(":")
        numbers = [] if free == "empty" else free.split(",")
        cells = {number_in(number, 0, len(self.bit_of) - 1) for number in numbers}
        return self.slot(cells, self.plane_of(side, ("left", "right")))


class DominoVariant(Described):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        cells = range(max(self.bit_of) + 1)
        self.start = "".join("." if cell in self.bit_of else "x" for cell in cells)

    def locate(self, position: str) -> int:
        """A long spec is stored as a digest, so the board's size may not be known."""
        board, _, side = position.partition(":")
        if not set(board) <= set(".x/") or len(board.replace("/", "")) < len(self.start):
            raise PositionError("expected the whole board, with cells from '.x'")
        return self.slot(free_in(board.replace("/", "")), self.plane_of(side, ("v", "h")))


def free_in(marks: str) -> list[int]:
    return [cell for cell, mark in enumerate(marks) if mark != "x"]


class Board(Sets):
    """A game on a whole rectangle, whose bits follow from its size."""

    # The rows and columns between cells that touch, the lesser first.
    step: tuple[int, int]
    # With so many slab cells, an orbit that does not fit ends them.
    enough_slab_cells = 64

    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.rows, self.columns = map(int, self.size.split("x"))
        self.start = self.shape = "/".join(["." * self.columns] * self.rows)
        self.cells = range(self.rows * self.columns)
        self.slab = self._slab_cells()
        self.local = [cell for cell in self.cells if cell not in self.slab]
        self.cell_at_bit = self._cells_by_bit()
        self.local_bits = len(self.cell_at_bit) - len(self.slab)
        self.neighbours = self._set_map([self.touching(cell) for cell in self.cells])
        self.movers = [
            (self._set_map([[image] for image in symmetry.images]), self.plane_images(symmetry))
            for symmetry in symmetries_of(self.rows, self.columns)
        ]
        self.planes = len(self.movers[0][1])
        self.idlers = self.set_of_cells(cell for cell in self.cells if self.may_idle(cell))

    @abstractmethod
    def may_idle(self, cell: int) -> bool:
        """Whether the cell is idle when it is free and touches no free cell."""

    @abstractmethod
    def plane_images(self, symmetry: Symmetry) -> list[int]:
        """Where the symmetry takes each plane."""

    def touching(self, cell: int) -> list[int]:
        def step_to(other: int) -> tuple[int, ...]:
            ends = zip(divmod(cell, self.columns), divmod(other, self.columns), strict=True)
            return tuple(sorted(abs(here - there) for here, there in ends))

        return [other for other in self.cells if step_to(other) == self.step]

    def _slab_cells(self) -> set[int]:
        slab: set[int] = set()
        for orbit in orbits_of(self.rows, self.columns):
            grown = slab | orbit
            if len(grown) <= len(self.cells) // 3:
                slab = grown
            elif len(slab) >= self.enough_slab_cells:
                break
        return slab

    def _cells_by_bit(self) -> list[int | None]:
        even = [cell for cell in self.local if sum(divmod(cell, self.columns)) % 2 == 0]
        odd = [cell for cell in self.local if cell not in even]
        padding = max(0, LEAST_EVEN_BITS - len(even), LEAST_LOCAL_BITS - len(self.local))
        return [*even, *[None] * padding, *odd, *sorted(self.slab)]

    def _set_map(self, targets: Sequence[Iterable[int]]) -> SetMap:
        return SetMap(
            [0 if cell is None else self.set_of_cells(targets[cell]) for cell in self.cell_at_bit]
        )


class Cram(Board):
    step = (0, 1)

    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.has_twins = file.header.format_version > 1

    @cached_property
    def twins(self) -> list[tuple[int, int, int]]:
        """A cell that may be dropped, the cells that tell whether it is, and the free among them."""
        found = []
        for stem in self.cells if self.has_twins else ():
            for cell, twin in permutations(self.touching(stem), 2):
                is_dropped = twin in self.slab or self.bit_of[twin] < self.bit_of[cell]
                # In Domineering only those on opposite sides are covered by the same player.
                are_alike = self.planes == 1 or cell + twin == 2 * stem
                if cell in self.local and is_dropped and are_alike:
                    pair = self.set_of_cells((cell, twin))
                    free = pair | 1 << self.bit_of[stem]
                    found.append((1 << self.bit_of[cell], pair | self.neighbours(pair), free))
        return found

    def _needless(self, free: int, plane: int) -> int:
        twins = {cell for cell, named, wanted in self.twins if free & named == wanted}
        return super()._needless(free, plane) | sum(twins)

    def plane_images(self, symmetry: Symmetry) -> list[int]:
        return [0]

    def may_idle(self, cell: int) -> bool:
        return cell in self.local or self.slab.issuperset(self.touching(cell))

    def locate(self, position: str) -> int | Computed:
        return self.slot(free_in(cells_of(position, self.shape, ".x")), 0)


class CramSums(Cram):
    """Nimbers under normal play, from version 2: a position is the sum of its regions."""

    enough_slab_cells = 8

    def locate(self, position: str) -> Computed:
        free = self.set_of_cells(free_in(cells_of(position, self.shape, ".x")))
        slots = [self._slot_of(self._simplest(region), 0) for region in self._regions(free)]
        return Computed(slots, lambda codes: Value.of_nimber(reduce(xor, codes, 0)))

    def _is_stored(self, slot: int) -> bool:
        number, local = divmod(slot, 1 << self.local_bits)
        free = self.classes[number] + local
        return (
            super()._is_stored(slot)
            and sum(region & local > 0 for region in self._regions(free)) < 2
            and self._smaller(free) is None
        )

    def _regions(self, free: int) -> Iterator[int]:
        while free:
            region = free & -free
            while more := self.neighbours(region) & free & ~region:
                region |= more
            free ^= region
            yield region

    def _simplest(self, region: int) -> int:
        region = 0 if region.bit_count() == 1 else region & ~self._needless(region, 0)
        while (smaller := self._smaller(region)) is not None:
            region = smaller
        return region

    @cached_property
    def slides(self) -> list[tuple[int, int, int]]:
        """A local cell, a higher one that shares a neighbour, and what just one of them touches."""
        pairs = combinations((1 << bit for bit in range(self.local_bits)), 2)
        return [
            (low, high, self.neighbours(low) ^ self.neighbours(high))
            for low, high in pairs
            if self.neighbours(low) & self.neighbours(high)
        ]

    def _smaller(self, free: int) -> int | None:
        """A smaller image, or the set after a slide. It must have no idle cell."""
        images = (move(free) for move, _ in self.movers)
        slid = (
            free ^ low ^ high
            for low, high, apart in self.slides
            if free & (low | high | apart) == high
        )
        return next((other for other in (*images, *slid) if other < free), None)


class Domineering(Cram):
    def plane_images(self, symmetry: Symmetry) -> list[int]:
        return [1, 0] if symmetry.transposes else [0, 1]

    def locate(self, position: str) -> int:
        board, _, side = position.partition(":")
        if side not in ("", "v", "h"):
            raise PositionError(f"expected the side v or h, not {side!r}")
        return self.slot(free_in(cells_of(board, self.shape, ".x")), int(side == "h"))


class Knight(Board):
    step = (1, 2)

    def may_idle(self, cell: int) -> bool:
        return cell in self.local

    def plane_images(self, symmetry: Symmetry) -> list[int]:
        return symmetry.images

    def required(self, plane: int) -> int:
        return 1 << self.bit_of[plane]

    def locate(self, position: str) -> int | Derived:
        marks = cells_of(position, self.shape, ".xN")
        if marks.count("N") > 1:
            raise PositionError("expected at most one knight")
        if "N" not in marks:
            is_won = "misere" in self.options or not self.players_alternate
            at_end = Outcome.WIN if is_won else Outcome.LOSS
            return Derived(with_each_free_cell(position, "N"), at_end)
        return self.slot(free_in(marks), marks.index("N"))


class KnightTour(Knight):
    players_alternate = False

    def may_idle(self, cell: int) -> bool:
        return False
