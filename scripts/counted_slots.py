"""The games whose slot is a short formula: divisor, Chomp and Hackenbush."""

from math import comb

from numbering import Numbering, PositionError, number_in, set_of
from table_file import TableFile


class Divisor(Numbering):
    start = "2"

    def locate(self, position: str) -> int:
        return number_in(position, 2, int(self.size)) - 2


class Chomp(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.rows, self.columns = map(int, self.size.split("x"))
        self.start = ",".join([str(self.columns)] * self.rows)

    def locate(self, position: str) -> int:
        lengths = [number_in(length, 1, self.columns) for length in position.split(",")]
        if len(lengths) > self.rows or lengths != sorted(lengths, reverse=True):
            raise PositionError(f"expected at most {self.rows} row lengths that never grow")
        if self.rows > self.columns:
            lengths = [sum(length > column for length in lengths) for column in range(lengths[0])]
        rows = min(self.rows, self.columns)
        return sum(comb(rows - row + length - 1, rows - row) for row, length in enumerate(lengths))


class Hackenbush(Numbering):
    start = "start"

    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        # A drawing from a file is named only by its digest, but has 2^(edges + 1) slots.
        self.edges = file.header.slots.bit_length() - 2

    def locate(self, position: str) -> int:
        edges, _, side = position.partition(":")
        if side not in ("", "blue", "red"):
            raise PositionError(f"expected the side blue or red, not {side!r}")
        return 2 * self._edge_set(edges) + (side == "red")

    def _edge_set(self, text: str) -> int:
        if text == "start":
            return set_of(range(self.edges))
        if text == "empty":
            return 0
        edges = 0
        for run in text.split(","):
            first, dash, last = run.partition("-")
            low = number_in(first, 1, self.edges)
            high = number_in(last, low, self.edges) if dash else low
            edges |= set_of(range(low - 1, high))
        return edges
