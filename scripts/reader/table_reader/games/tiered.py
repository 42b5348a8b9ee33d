"""The games that are solved tier by tier: Quixo by its index, and the others by their keys."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, product
from math import comb

from ..file import TableError, TableFile, decompress
from ..numbering import Numbering, Outcome, PositionError, cells_of, number_in, set_of

PAGE_KEYS = 1024
RUN_ALIGNMENT = 128


class KeyPages:
    """The sorted keys that a table lists, tier by tier."""

    def __init__(self, file: TableFile) -> None:
        self.frames, heads = file.section(0), file.section(1)
        size = len(heads) // (file.header.slots // PAGE_KEYS)
        self.firsts: list[tuple[int, int]] = []
        self.ends = [0]
        for start in range(0, len(heads), size):
            head = heads[start : start + size]
            parts = (head[:4], head[4:-8], head[-8:])
            tier, key, end = (int.from_bytes(part, "little") for part in parts)
            self.firsts.append((tier, key))
            self.ends.append(end)
        self.page = cache(self._read_page)

    def slot(self, tier: int, key: int) -> int:
        page = bisect_right(self.firsts, (tier, key)) - 1
        if page < 0 or self.firsts[page][0] != tier or key not in self.page(page):
            raise PositionError("play cannot reach it")
        return page * PAGE_KEYS + self.page(page).index(key)

    def _read_page(self, page: int) -> list[int]:
        end = self.ends[page + 1]
        first = bisect_left(self.ends, end) - 1
        gaps, gap, shift = [], 0, 0
        for byte in decompress(self.frames[self.ends[first] : end]):
            gap, shift = gap | (byte & 0x7F) << shift, shift + 7
            if byte < 0x80:
                gaps.append(gap + 1)
                gap = shift = 0
        if shift:
            raise TableError(f"page {page} of the keys is malformed")
        own = gaps[(page - first) * (PAGE_KEYS - 1) :][: PAGE_KEYS - 1]
        return list(accumulate(own, initial=self.firsts[page][1]))


def lines_of(rows: int, columns: int, length: int) -> list[list[int]]:
    """The cells of every straight line of this length."""
    return [
        [(row + nth * down) * columns + column + nth * across for nth in range(length)]
        for row, column in product(range(rows), range(columns))
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
        if row + (length - 1) * down < rows and 0 <= column + (length - 1) * across < columns
    ]


def has_line(cells: Sequence[str], mark: str, lines: list[list[int]]) -> bool:
    return any(all(cells[cell] == mark for cell in line) for line in lines)


class ConnectFour(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.rows, self.columns = map(int, self.size.split("x"))
        self.start = "/".join(["." * self.columns] * self.rows)
        self.lines = lines_of(self.rows, self.columns, 4)
        self.pages = KeyPages(file)

    def locate(self, position: str) -> int:
        cells = cells_of(position, self.start, ".XO")
        columns = [cells[column :: self.columns].lstrip(".") for column in range(self.columns)]
        if "." in "".join(columns):
            raise PositionError("a disc has an empty cell below it")
        numbers = [int("1" + discs.replace("X", "1").replace("O", "0"), 2) for discs in columns]
        key = min(
            sum(number << column * (self.rows + 1) for column, number in enumerate(image))
            for image in (numbers, numbers[::-1])
        )
        return self.pages.slot(sum(map(len, columns)), key)

    def at_once(self, position: str) -> Outcome | None:
        cells = position.replace("/", "")
        mover, other = ("X", "O") if cells.count("X") == cells.count("O") else ("O", "X")
        if has_line(cells, other, self.lines):
            return Outcome.LOSS
        below = cells[self.columns :] + "#" * self.columns
        tops = (cell for cell, mark in enumerate(cells) if mark == "." and below[cell] != ".")
        if any(has_line(cells[:top] + mover + cells[top + 1 :], mover, self.lines) for top in tops):
            return Outcome.WIN
        return None if "." in cells else Outcome.DRAW


class SolidChomp(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.sides = [int(side) for side in self.size.split("x")]
        layers, rows, columns = self.sides
        self.start = "/".join([",".join([str(columns)] * rows)] * layers)
        self.pages = KeyPages(file)

    def locate(self, position: str) -> int:
        layers, rows, columns = self.sides
        cubes = {
            (layer, row, column)
            for layer, lengths in enumerate(position.split("/"))
            for row, length in enumerate(lengths.split(","))
            for column in range(number_in(length, 1, columns))
        }
        if any(
            layer >= layers
            or row >= rows
            or not {(max(layer - 1, 0), row, column), (layer, max(row - 1, 0), column)} <= cubes
            for layer, row, column in cubes
        ):
            raise PositionError("expected layers and rows that fit the block and never grow")
        along = max(range(3), key=lambda axis: (self.sides[axis], axis))
        first, second = (axis for axis in range(3) if axis != along)
        width = self.sides[along].bit_length()
        key = sum(1 << width * (cube[first] * self.sides[second] + cube[second]) for cube in cubes)
        return self.pages.slot(layers * rows * columns - len(cubes), key)

    def at_once(self, position: str) -> Outcome | None:
        layers = [[int(length) for length in layer.split(",")] for layer in position.split("/")]
        arms = sum(extent > 1 for extent in (len(layers), len(layers[0]), layers[0][0]))
        if "misere" in self.options:
            return Outcome.WIN if arms == 0 else None
        return {0: Outcome.LOSS, 1: Outcome.WIN}.get(arms)


class Quixo(Numbering):
    def __init__(self, file: TableFile) -> None:
        super().__init__(file)
        self.side = int(self.size.partition("x")[0])
        self.cells = self.side**2
        self.board = "/".join(["." * self.side] * self.side)
        self.start = self.board + ":x"
        self.lines = lines_of(self.side, self.side, self.side)
        self.least_sets: list[list[int]] = [[] for _ in range(self.cells + 1)]
        for tiles in range(1 << self.cells):
            if tiles == min(self._images(tiles)):
                self.least_sets[tiles.bit_count()].append(tiles)
        pairs = [(a, b) for a in range(self.cells + 1) for b in range(self.cells - a + 1)]
        self.run_starts: dict[tuple[int, int], int] = {}
        start = 0
        for a, b in sorted(pairs, key=lambda pair: (sum(pair), min(pair), pair[0])):
            self.run_starts[a, b] = start
            start += len(self.least_sets[a]) * comb(self.cells - a, b)
            start += -start % RUN_ALIGNMENT

    def _images(self, tiles: int) -> Iterator[int]:
        squares = [divmod(cell, self.side) for cell in range(self.cells) if tiles >> cell & 1]
        orders = (range(self.side), range(self.side)[::-1])
        for rows, columns, (down, across) in product(
            orders, orders, ((self.side, 1), (1, self.side))
        ):
            yield set_of(rows[row] * down + columns[column] * across for row, column in squares)

    def locate(self, position: str) -> int:
        board, _, side = position.partition(":")
        if side not in ("x", "o"):
            raise PositionError("expected :x or :o at the end")
        cells = cells_of(board, self.board, ".XO")
        sets = (
            set_of(cell for cell, mark in enumerate(cells) if mark == wanted)
            for wanted in ("XO" if side == "x" else "OX")
        )
        mine, theirs = min(zip(*map(self._images, sets), strict=True))
        a, b = mine.bit_count(), theirs.bit_count()
        free = [cell for cell in range(self.cells) if not mine >> cell & 1]
        places = [place for place, cell in enumerate(free) if theirs >> cell & 1]
        rank = sum(comb(place, nth) for nth, place in enumerate(places, 1))
        before = self.least_sets[a].index(mine) * comb(self.cells - a, b)
        return self.run_starts[a, b] + before + rank

    def at_once(self, position: str) -> Outcome | None:
        cells = position[:-2].replace("/", "")
        mover, other = ("X", "O") if position.endswith("x") else ("O", "X")
        if has_line(cells, mover, self.lines):
            return Outcome.WIN
        if has_line(cells, other, self.lines):
            return Outcome.LOSS
        wins = any(
            has_line(reached, mover, self.lines) and not has_line(reached, other, self.lines)
            for reached in self._pushes(cells, mover)
        )
        return Outcome.WIN if wins else None

    def _pushes(self, cells: str, mover: str) -> Iterator[list[str]]:
        for taken, mark in enumerate(cells):
            row, column = divmod(taken, self.side)
            if mark not in (".", mover) or not {row, column} & {0, self.side - 1}:
                continue
            across = range(row * self.side, (row + 1) * self.side)
            down = range(column, self.cells, self.side)
            for line in (across, across[::-1], down, down[::-1]):
                reached = list(cells)
                for nth in range(line.index(taken)):
                    reached[line[nth + 1]], reached[line[0]] = cells[line[nth]], mover
                if taken != line[0]:
                    yield reached
