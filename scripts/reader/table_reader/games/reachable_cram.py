"""The slots of `cram:RxC,reachable`."""

from itertools import accumulate
from math import comb

from ..file import TableFile
from ..numbering import Numbering, PositionError, cells_of, set_of
from .boards import SetMap, orbits_of, symmetries_of

MOST_LOCAL_CELLS = 28
ROW_MULTIPLE = 512


def rank(bits: int) -> int:
    members = (bit for bit in range(bits.bit_length()) if bits >> bit & 1)
    return sum(comb(bit, so_far) for so_far, bit in enumerate(members, 1))


class ReachableCram(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        rows, columns = map(int, self.size.split("x"))
        self.start = "/".join(["." * columns] * rows)
        cells = range(rows * columns)
        black = {cell for cell in cells if sum(divmod(cell, columns)) % 2 == 0}
        slab: set[int] = set()
        while len(cells) - len(slab) > min(MOST_LOCAL_CELLS, len(cells) - len(cells) // 3):
            wanted = max(black - slab, set(cells) - black - slab, key=len)
            slab |= next(orbit for orbit in orbits_of(rows, columns) if orbit & wanted)
        odd, even = sorted(set(cells) - black - slab), sorted(black - slab)
        cell_at_bit = [*odd, *even, *sorted(slab)]
        self.odds, self.evens = len(odd), len(even)
        self.bit_of = [cell_at_bit.index(cell) for cell in cells]
        self.black = set_of(self.bit_of[cell] for cell in black)
        self.movers = [
            SetMap([1 << self.bit_of[symmetry.images[cell]] for cell in cell_at_bit])
            for symmetry in symmetries_of(rows, columns)
        ]
        patterns = range(0, 1 << len(cells), 1 << self.odds + self.evens)
        classes = [bits for bits in patterns if all(move(bits) >= bits for move in self.movers)]
        sizes = (self._slots_below(pattern, self.odds + 1) for pattern in classes)
        self.first_slot = dict(zip(classes, accumulate(sizes, initial=0), strict=False))

    def locate(self, position: str) -> int:
        marks = cells_of(position, self.start, ".x")
        typed = set_of(self.bit_of[cell] for cell, mark in enumerate(marks) if mark == ".")
        free = min(move(typed) for move in self.movers)
        if self._shortfall(free):
            raise PositionError("expected as many black cells covered as white")
        local = free % (1 << self.odds + self.evens)
        even, odd = divmod(local, 1 << self.odds)
        tier = self.first_slot[free - local] + self._slots_below(free - local, odd.bit_count())
        return tier + rank(even) * self._row_slots(odd.bit_count()) + rank(odd)

    def _shortfall(self, bits: int) -> int:
        """How many more even cells than odd ones the set needs, to be balanced."""
        return (
            len(self.bit_of) % 2
            - (bits & self.black).bit_count()
            + (bits & ~self.black).bit_count()
        )

    def _row_slots(self, odds: int) -> int:
        return -(-comb(self.odds, odds) // ROW_MULTIPLE) * ROW_MULTIPLE

    def _slots_below(self, pattern: int, odds: int) -> int:
        """The slots of the pattern's tiers that have fewer odd cells."""
        excess = self._shortfall(pattern)
        tiers = range(max(0, -excess), odds)
        return sum(comb(self.evens, tier + excess) * self._row_slots(tier) for tier in tiers)
