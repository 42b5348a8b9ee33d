"""Kalah, whose slots go by the seeds in the two rows and then by the rows' ranks."""

from math import comb

from ..file import TableFile
from ..numbering import Computed, Numbering, PositionError, Value, number_in

MOST_SEEDS = 10_000


class Kalah(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.pits, each = map(int, self.size.split("x"))
        self.start = "/".join([",".join([str(each)] * self.pits)] * 2)
        endgames = [it.removeprefix("endgame=") for it in self.options if "endgame" in it]
        self.seeds = int(endgames[0]) if endgames else 2 * self.pits * each
        self.first_slots: dict[tuple[int, int], int] = {}
        slot = 0
        for seeds in range(self.seeds + 1):
            for fewer in range(seeds // 2, -1, -1):
                for grid in dict.fromkeys([(fewer, seeds - fewer), (seeds - fewer, fewer)]):
                    self.first_slots[grid] = slot
                    slot += rows(self.pits, grid[0]) * rows(self.pits, grid[1])

    def locate(self, position: str) -> Computed:
        board, _, stores = position.partition(":")
        parts = [*board.split("/"), stores or "0,0"]
        lists = [[number_in(it, 0, MOST_SEEDS) for it in part.split(",")] for part in parts]
        if list(map(len, lists)) != [self.pits, self.pits, 2]:
            raise PositionError(f"expected a position like {self.start}:1,0")
        own, other, (own_store, other_store) = lists
        first = self.first_slots.get((sum(own), sum(other)))
        if first is None:
            raise PositionError(f"the table holds up to {self.seeds} seeds in the pits")
        slot = first + rank(own) * rows(self.pits, sum(other)) + rank(other)
        rest = sum(own + other) % 2 + own_store - other_store
        return Computed([slot], lambda codes: Value.of_score(2 * half_score(codes[0]) + rest))


def rows(pits: int, seeds: int) -> int:
    return comb(seeds + pits - 1, pits - 1)


def rank(row: list[int]) -> int:
    return sum(
        rows(len(row) - pit, sum(row[pit:])) - rows(len(row) - pit, sum(row[pit + 1 :]))
        for pit in range(len(row))
    )


def half_score(code: int) -> int:
    for shift in (1, 2, 4):
        code ^= code >> shift
    return (code - 7 + 128) % 256 - 128
