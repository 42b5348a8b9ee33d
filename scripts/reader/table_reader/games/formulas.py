"""The games whose slot is a short formula."""

from functools import cache, reduce
from itertools import accumulate
from math import comb, isqrt
from operator import xor

from ..file import TableFile
from ..numbering import (
    Computed,
    Derived,
    Numbering,
    Outcome,
    PositionError,
    Value,
    number_in,
    set_of,
)

GREATEST_FACTOR = 9
GREATEST_LEAD = 5000 * 10**14


def triangular(n: int) -> int:
    return n * (n + 1) // 2


def triangular_root(number: int) -> int:
    """The n whose triangular number this is."""
    return isqrt(2 * number)


def pair_in(position: str, most: int) -> tuple[int, int]:
    first, comma, second = position.partition(",")
    if not comma:
        raise PositionError("expected two numbers with a comma between them")
    return number_in(first, 0, most), number_in(second, 0, most)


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
        self.edges = self.slots.bit_length() - 2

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


class Multiply(Numbering):
    start = "1"

    def locate(self, position: str) -> int | Derived:
        number = number_in(position, 1, GREATEST_FACTOR * self.slots)
        return number - 1 if number <= self.slots else Derived([])


class Coins(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.coins = int(self.size)
        self.start = f"{self.coins},{self.coins - 1}"

    def locate(self, position: str) -> int:
        left, most = pair_in(position, self.coins)
        return triangular(left) + min(most, left)


class Blackboard(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.start = ",".join([self.size, *self.options])
        self.numbers = triangular_root(self.slots) - 1

    def locate(self, position: str) -> int:
        ones, twos = pair_in(position, self.numbers)
        if not 1 <= ones + twos <= self.numbers:
            raise PositionError(f"expected 1 to {self.numbers} numbers in all")
        return triangular(ones + twos) + ones


class Row(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        # A long row is named only by its digest.
        self.coins = triangular_root(self.slots)
        self.start = f"1..{self.coins}"
        self.metric = file.header.metric

    def locate(self, position: str) -> Computed:
        places, comma, lead_text = position.partition(",")
        lead = number_in(lead_text, -GREATEST_LEAD, GREATEST_LEAD) if comma else 0
        if places == "empty":
            return Computed([], lambda _: self._value(lead, 0, 0))
        first_text, _, last_text = places.partition("..")
        first = number_in(first_text, 1, self.coins)
        length = number_in(last_text, first, self.coins) - first + 1
        slot = triangular(self.coins - length) + first - 1
        return Computed([slot], lambda codes: self._value(lead, codes[0], length))

    def _value(self, lead: int, code: int, coins_left: int) -> Value:
        value = Value.of_score(lead + (-(code + 1) // 2 if code % 2 else code // 2))
        if self.metric == "score":
            return value
        return Value(value.outcome, None if value.outcome == Outcome.DRAW else coins_left)


class Nim(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.start = file.header.game.removeprefix("nim:").removesuffix(",misere")

    def locate(self, position: str) -> int:
        heaps, limits = position.split(","), self.start.split(",")
        if len(limits) == 1 and limits[0] != str(self.slots - 1):
            raise PositionError("the table is named by a digest, which does not give its heaps")
        if len(heaps) != len(limits):
            raise PositionError(f"a position has {len(limits)} heaps, such as {self.start}")
        slot = 0
        for heap, limit in zip(heaps, map(int, limits), strict=True):
            slot = slot * (limit + 1) + number_in(heap, 0, limit)
        return slot


class Subtraction(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.start = str(self.slots - 1)

    def locate(self, position: str) -> int | Computed:
        return number_in(position, 0, self.slots - 1)


class Octal(Subtraction):
    def locate(self, position: str) -> Computed:
        heaps = [number_in(heap, 0, self.slots - 1) for heap in position.split(",")]
        return Computed(heaps, lambda nimbers: Value.of_nimber(reduce(xor, nimbers)))


@cache
def partitions(total: int, largest: int) -> int:
    """How many lists of heaps have this total, and no heap above the largest."""
    if total == 0:
        return 1
    return sum(partitions(total - heap, heap) for heap in range(1, min(total, largest) + 1))


class MisereOctal(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.start = self.size

    def locate(self, position: str) -> int:
        heaps = sorted(number_in(heap, 0, int(self.size)) for heap in position.split(","))
        if sum(heaps) > int(self.size):
            raise PositionError(f"expected at most {self.size} counters in all")
        slot = sum(partitions(total, total) for total in range(sum(heaps)))
        totals = zip(accumulate(heaps), heaps, strict=True)
        return slot + sum(partitions(total, heap - 1) for total, heap in totals if heap)


class Graph(Numbering):
    """The table holds no names, so a position is given as its place among them, from 0."""

    start = "0"

    def locate(self, position: str) -> int:
        try:
            return number_in(position, 0, self.slots - 1)
        except PositionError as error:
            raise PositionError(f"a graph's table has slots but no names: {error}") from error
