#!/usr/bin/env python3
"""Measures the rules-only solver on one and two threads, and `graph:` files at two sizes.

Usage: measure_own_games.py [rules|graph]
Build first, with `cargo build --release --bins --examples`.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from timing import RELEASE, run


def generate(program: Path, spec: str, threads: int) -> tuple[int, float, int]:
    """The positions, the seconds and the peak resident bytes of one run."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--threads", str(threads), "--dir", folder, "--json", "--quiet"]
        made = run([str(program), "generate", spec, *options])
        return json.loads(made.output)["positions"], made.seconds, made.memory_bytes


def rules() -> None:
    spec, times = "pursuit:57,0,0,56,55,hunter", []
    for threads in (1, 2):
        positions, seconds, peak = generate(RELEASE / "examples" / "pursuit", spec, threads)
        times.append(seconds)
        print(
            f"{positions:,} positions, {threads} threads: {seconds:.2f} s, "
            f"{peak / positions:.1f} bytes a position"
        )
    print(f"two threads are {times[0] / times[1]:.2f} times as fast")


def graph() -> None:
    """Random moves, five to a position, so that the game has cycles and no locality."""
    choose = random.Random(1).randrange
    for moves in (1_000_000, 10_000_000):
        with tempfile.NamedTemporaryFile("w") as file:
            names = moves // 5
            file.writelines(f"p{choose(names)} p{choose(names)}\n" for _ in range(moves))
            file.flush()
            _, seconds, peak = generate(RELEASE / "tablebase", f"graph:{file.name}", 2)
        print(f"{moves:,} moves: {seconds:.2f} s, {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    for measure in (rules, graph):
        if sys.argv[1:] in ([], [measure.__name__]):
            measure()
