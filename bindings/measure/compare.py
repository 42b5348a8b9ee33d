"""Times the bindings against Rust, and `solve` against the user's own code. `run` calls it."""

import random
import subprocess
import sys
import time
from array import array
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy

import tablebase

ROUNDS, BOARDS, SINGLE_PROBES = 5, 1_000_000, 100_000

Times = dict[str, float]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    _result = work()
    return time.perf_counter() - started


def seconds_each(probe: Callable[[Any], object], positions: list[Any]) -> float:
    started = time.perf_counter()
    for position in positions:
        probe(position)
    return (time.perf_counter() - started) / len(positions)


def as_text(board: int) -> str:
    cells = f"{board:036b}"[::-1].translate(str.maketrans("01", "x."))
    return "/".join(cells[first : first + 6] for first in range(0, 36, 6))


def time_program(*words: str | Path) -> Times:
    lines = subprocess.check_output(words, text=True).splitlines()
    return {name: float(figure) for name, figure in map(str.split, lines)}


def time_python(
    tables: tablebase.Tablebase, boards: "array[int]", texts: list[str], arrays: Path
) -> Times:
    cram, first = tables.open("cram:6x6"), boards[:SINGLE_PROBES].tolist()
    connect4, cells = tables.open("connect4:5x5"), numpy.fromfile(arrays, "i1").reshape(-1, 5, 5)
    connect4.outcome_array(cells)
    return {
        "losses": cram.outcomes(boards).count("loss"),
        "batch": seconds(lambda: cram.outcomes(boards)),
        "text-batch": seconds(lambda: cram.outcomes(texts)),
        "random": seconds_each(cram.outcome, first),
        "cached": seconds_each(cram.outcome, first[:16] * (SINGLE_PROBES // 16)),
        "cached-text": seconds_each(cram.outcome, texts[:16] * (SINGLE_PROBES // 16)),
        "cached-moves": seconds_each(cram.probe, texts[:4] * (SINGLE_PROBES // 4)),
        "array-batch": seconds(lambda: connect4.outcome_array(cells)),
        "moves-batch": seconds(lambda: connect4.move_array(cells)),
    }


def compare_probes(folder: Path, rust: str, c: str) -> None:
    tables, arrays = tablebase.Tablebase(folder), folder / "boards"
    tables.generate("cram:6x6")
    tables.generate("connect4:5x5")
    tables.dataset("connect4:5x5", BOARDS, moves=False, uniform=True).boards.tofile(arrays)
    generator = random.Random(0)
    boards = array("Q", (generator.getrandbits(36) for _ in range(BOARDS)))
    texts, file = list(map(as_text, boards)), folder / "bitboards"
    file.write_bytes(boards)
    mapped = tablebase.Tablebase(folder, memory_map=True)
    callers = {
        "Rust": partial(time_program, rust, folder, file, arrays),
        "C": partial(time_program, c, folder, file),
        "Python": partial(time_python, tables, boards, texts, arrays),
        "mapped": partial(time_python, mapped, boards, texts, arrays),
    }
    # The callers take turns, so that a slow spell of the machine falls on all.
    rounds = [{name: caller() for name, caller in callers.items()} for _ in range(ROUNDS)]
    assert rounds[0]["Rust"].pop("losses") == rounds[0]["Python"]["losses"]
    print(f"{'':16}", *(f"{name:>8}" for name in callers))
    for call in [*rounds[0]["Rust"], "moves-batch"]:
        unit, scale = ("ms", 1e3) if "batch" in call else ("µs", 1e6)
        best = (min(times[name].get(call, float("nan")) for times in rounds) for name in callers)
        print(f"{call + ', ' + unit:16}", *(f"{figure * scale:8.2f}" for figure in best))


def squares(heap: int) -> list[int]:
    return [heap - root * root for root in range(1, 6) if root * root <= heap]


def chomp(rows: tuple[int, ...]) -> list[tuple[int, ...]]:
    return [
        rows[:row] + tuple(min(left, column) for left in rows[row:])
        for row, length in enumerate(rows)
        for column in range(row == 0, length)
    ]


def ring(place: int) -> list[int]:
    return [place * 2 % 500_009, (place + 1) % 500_009] if place % 97 else []


def explore(start: Hashable, moves: Callable[[Any], Iterable[Hashable]]) -> dict[Hashable, int]:
    """The least that any solver must do: call `moves` once a position, and fill one dict."""
    numbers, positions = {start: 0}, [start]
    for position in positions:
        for reached in moves(position):
            if reached not in numbers:
                numbers[reached] = len(positions)
                positions.append(reached)
    return numbers


def compare_solving() -> None:
    games: list[tuple[Any, Any]] = [(500_000, squares), ((8,) * 8, chomp), (1, ring)]
    for start, moves in games:
        exploring = partial(explore, start, moves)
        solve = partial(tablebase.solve, start, moves, progress=False)
        rounds = [(seconds(exploring), seconds(solve)) for _ in range(ROUNDS)]
        own, solving = map(min, zip(*rounds, strict=True))
        print(
            f"{moves.__name__}, {len(exploring()):,} positions: {own:.3f} s to explore, "
            f"{solving:.3f} s to solve, a ratio of {solving / own:.2f}"
        )


if __name__ == "__main__":
    compare_probes(Path(sys.argv[1]), sys.argv[2], sys.argv[3])
    compare_solving()
