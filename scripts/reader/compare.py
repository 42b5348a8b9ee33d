#!/usr/bin/env python3
"""Compare the Python reader with the program, on small tables of every game and metric."""

import argparse
import csv
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from table_reader import PositionError, Table, TableError
from table_reader.file import BLOCKS_PER_PAGE, HEADER_BYTES, Coding
from table_reader.table import METRICS, STRIPE_SLOTS

OUTCOME = ("outcome",)
IMPARTIAL = ("outcome", "distance", "nimber")
SCORED = ("outcome", "score")
NO_DISTANCE = ("outcome", "nimber")
NO_NIMBER = ("outcome", "distance")
# Their specs pass 100 bytes, so their tables are named by a digest.
LONG_ROW = "row:" + ",".join(str(coin**5 % 9973) for coin in range(40))
LONG_SUBTRACTION = "subtraction:300,take=" + "+".join(map(str, range(2, 150, 3)))
LONG_SHAPE = "cram:10x10,shape=" + "/".join(["x" * 10] * 7 + ["x" * 6 + "." * 4] * 3)

# Each spec with the metrics that apply. The program must refuse the others.
CASES: dict[str, tuple[str, ...]] = {
    "blackboard:20,13": NO_NIMBER,
    "chomp:7x3": IMPARTIAL,
    "chomp:6x9": IMPARTIAL,
    "chomp:5x4,misere": IMPARTIAL,
    "chomp:3x3x3": IMPARTIAL,
    "chomp:2x5x3,misere": IMPARTIAL,
    "coins:50": IMPARTIAL,
    "connect4:4x4": NO_NIMBER,
    "cram:1x3": IMPARTIAL,
    "cram:4x4": IMPARTIAL,
    "cram:5x3": IMPARTIAL,
    "cram:3x6,misere": IMPARTIAL,
    "cram:3x4,torus": IMPARTIAL,
    LONG_SHAPE: IMPARTIAL,
    "cram:3x5,reachable": IMPARTIAL,
    "cram:4x4,misere,reachable": IMPARTIAL,
    "divisor:2": IMPARTIAL,
    "divisor:20000": IMPARTIAL,
    "domineering:3x3": NO_NIMBER,
    "domineering:4x3": NO_NIMBER,
    "domineering:4x4": NO_NIMBER,
    "domineering:3x3,misere": NO_NIMBER,
    "domineering:4x4,cylinder,shape=x..x/..../..../x..x": NO_NIMBER,
    "graph:cyclic.txt": NO_NIMBER,
    "graph:acyclic.txt": IMPARTIAL,
    "hackenbush:BRR+GB+RBGRB": NO_NIMBER,
    "hackenbush:GGG+GGGGG": IMPARTIAL,
    "hackenbush:drawing.txt": NO_NIMBER,
    "knight:3x3": IMPARTIAL,
    "knight:3x4": IMPARTIAL,
    "knight:3x4,misere": IMPARTIAL,
    "knight-tour:3x4": OUTCOME,
    "knight-tour:4x4": OUTCOME,
    "misere-graph:acyclic.txt": IMPARTIAL,
    "misere-packing:pieces.txt": IMPARTIAL,
    "multiply:1000": IMPARTIAL,
    "nim:3,4,5": IMPARTIAL,
    "nim:3,4,5,misere": IMPARTIAL,
    "octal:14,code=4.77,misere": IMPARTIAL,
    "octal:200,code=0.77": NO_DISTANCE,
    "kayles:30": NO_DISTANCE,
    "dawson:30": NO_DISTANCE,
    "packing:pieces.txt": IMPARTIAL,
    "packing:sides.txt": NO_NIMBER,
    "kalah:1x40": SCORED,
    "kalah:6x1,empty-capture,endgame=6": SCORED,
    "quixo:3x3": NO_NIMBER,
    "row:3,1,2,2,0,4,100000000000000,4": (*SCORED, "distance"),
    LONG_ROW: (*SCORED, "distance"),
    "subtraction:100,take=1+3+4": IMPARTIAL,
    LONG_SUBTRACTION: IMPARTIAL,
    "tictactoe:3x3": NO_NIMBER,
    "tictactoe:3x3,misere": NO_NIMBER,
    "tictactoe:2x4,line=3": NO_NIMBER,
    "tictactoe:2x2x2,misere": NO_NIMBER,
    "triangle:20": IMPARTIAL,
    "ukodus:4": IMPARTIAL,
}
INPUT_FILES = {
    "pieces.txt": "a b c\nc d e\ne f g\ng h a\nb\nf\nd i\nh j\ni k\nj l\n",
    "sides.txt": "left: a b\nleft: c d\nright: a c\nright: b d\nd e\ne\n",
    "drawing.txt": "G hip blue\nG hip red\nhip neck green\nneck neck blue\nneck arm red\n",
    "cyclic.txt": "won = win\ngate fork\nfork gate\nfork tie\ntie = draw\nb won\nc b\nc pit\n",
    "acyclic.txt": "e d\ne c\nd c\nc b\ne a\nd a\nb a\nf e\n",
}
# Play reaches what export leaves out: finished games, leads, several heaps, and the symmetric
# copies in tables too large to export in full.
CASES_TO_PLAY = {
    "kalah:3x3": "score",
    "multiply:1000": "distance",
    "octal:30,code=0.77": "nimber",
    "row:3,1,2,2,0,2": "distance",
    "tictactoe:3x3": "distance",
    "tictactoe:3x3,misere": "distance",
    "tictactoe:4x3,line=3,misere": "distance",
    "tictactoe:4x4": "outcome",
    "ukodus:4": "nimber",
}
# Of format 1, where new ones have format 2.
OLDER_TABLES = {
    "format-1/cram_4x4.nimber.tb": "cram:4x4",
    "second-release/connect4_4x3.outcome.tb": "connect4:4x3",
    "second-release/quixo_3x3.outcome.tb": "quixo:3x3",
}
GAMES_PLAYED = 3
# Its file has every kind of part, so each kind can be damaged.
SPEC_TO_DAMAGE = "tictactoe:3x3"
SAMPLE_SIZE = 1500
# A table of more positions is exported by symmetry class, and its look-ups are slower.
MOST_EXPORTED = 1_000_000
CLASS_SAMPLE_SIZE = 300
SEED = 1
BAD_USAGE = 2


class Mismatch(Exception):
    pass


def expect_equal(what: str, reader: object, program: object) -> None:
    if reader != program:
        raise Mismatch(f"{what}: the reader has {reader}, the program {program}")


def renamer(spec: str) -> Callable[[str], str]:
    """Takes a position to the reader's, which has numbers for the names in a game's file."""
    game, _, file = spec.partition(":")
    lines = INPUT_FILES[file].splitlines() if game.endswith(("graph", "packing")) else []
    words = (word for line in lines for word in line.partition("=")[0].split())
    names = dict.fromkeys(word for word in words if not word.endswith(":"))
    numbers = {name: str(number) for number, name in enumerate(names)}
    return partial(re.sub, r"\w+", lambda word: numbers.get(word[0], word[0]))


class Comparison:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.covered: set[str] = set()
        for name, content in INPUT_FILES.items():
            (folder / name).write_text(content)

    def checks(self) -> Iterator[tuple[str, Callable[[], None]]]:
        yield "every game has a case", self.check_games
        for spec, metrics in CASES.items():
            for metric in metrics:
                yield f"{spec:.40} {metric}", partial(self.check_table, spec, metric)
        for spec, metric in CASES_TO_PLAY.items():
            yield f"{spec} in random play", partial(self.check_play, spec, metric)
        for name, spec in OLDER_TABLES.items():
            yield name, partial(self.check_older, name, spec)
        yield "no case leaves out a metric", self.check_metrics
        yield "the cases cover the format", self.check_coverage
        yield "damage is noticed", self.check_damage

    def run(self, *arguments: str) -> str:
        command = [str(self.program), *arguments, "--dir", str(self.folder), "--quiet"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=True)
        return done.stdout

    def generate(self, spec: str, metric: str) -> Path:
        report = json.loads(self.run("generate", spec, "--metric", metric, "--json"))
        return Path(report["file"])

    def check_games(self) -> None:
        listed = {game["name"] for game in json.loads(self.run("games", "--json"))}
        if missing := listed - {spec.partition(":")[0] for spec in CASES}:
            raise Mismatch(f"no case for {', '.join(sorted(missing))}")

    def check_table(self, spec: str, metric: str) -> None:
        table = Table(self.generate(spec, metric))
        expect_equal("the values digest", table.values_digest(), table.header.values_digest)

        header = table.header
        positions = header.wins + header.losses + header.draws
        export = partial(self.run, "export", spec, "--metric", metric)
        if positions <= MOST_EXPORTED:
            columns, *lines = export("--all").splitlines()
            expect_equal("the positions", positions, len(lines))
            sample_size = SAMPLE_SIZE
        else:
            columns, *lines = export().splitlines()
            sample_size = CLASS_SAMPLE_SIZE
        renamed = renamer(spec)
        sample = random.Random(SEED).sample(lines, min(len(lines), sample_size))
        for row in csv.DictReader([columns, *sample]):
            position = row.pop("position").removeprefix("'")
            value = table.describe(renamed(position)).items()
            cells = {name: "" if field is None else str(field) for name, field in value}
            expect_equal(position, cells, row)

        if "endgame" not in spec:
            self.compare_probe(table, spec, "start")

        self.covered |= {coding.name for coding in table.file.codings_met}
        if header.lookahead is not None:
            self.covered.add(f"lookahead in {spec.partition(':')[0]}")
        if header.slots > STRIPE_SLOTS:
            self.covered.add("several stripes")
        if table.file.blocks > BLOCKS_PER_PAGE:
            self.covered.add("several directory pages")

    def check_play(self, spec: str, metric: str) -> None:
        table = Table(self.generate(spec, metric))
        chance = random.Random(SEED)
        for _ in range(GAMES_PLAYED):
            position = "start"
            while children := self.compare_probe(table, spec, position):
                position = chance.choice(children)

    def check_older(self, name: str, spec: str) -> None:
        table = Table(Path(__file__).parents[2] / "tests" / "data" / name)
        expect_equal("the values digest", table.values_digest(), table.header.values_digest)
        for child in self.compare_probe(table, spec, "start"):
            self.compare_probe(table, spec, child)

    def compare_probe(self, table: Table, spec: str, position: str) -> list[str]:
        """Compares one position's value, and returns the positions that it moves to."""
        metric = table.header.metric
        probe = json.loads(self.run("probe", spec, position, "--metric", metric, "--json"))
        value = {field: probe[field] for field in ("outcome", metric)}
        expect_equal(position, table.describe(position), value)
        return [move["position"] for move in probe["moves"]]

    def check_metrics(self) -> None:
        for spec, metrics in CASES.items():
            for metric in set(METRICS) - set(metrics):
                try:
                    self.generate(spec, metric)
                except subprocess.CalledProcessError as refusal:
                    if refusal.returncode != BAD_USAGE:
                        raise
                else:
                    raise Mismatch(f"{spec} also has the metric {metric}")

    def check_coverage(self) -> None:
        wanted = {*Coding.__members__, "several stripes", "several directory pages"}
        wanted |= {"lookahead in connect4", "lookahead in quixo"}
        if missing := wanted - self.covered:
            raise Mismatch(f"never met: {', '.join(sorted(missing))}")

    def check_damage(self) -> None:
        sound = self.generate(SPEC_TO_DAMAGE, "outcome")
        copy = self.folder / "damaged" / sound.name
        copy.parent.mkdir()
        section_starts = Table(sound).file.section_starts
        # The last byte of each part is in its checksum, where nothing else could notice a change.
        for end in (HEADER_BYTES, *section_starts, sound.stat().st_size):
            content = bytearray(sound.read_bytes())
            content[end - 1] ^= 1
            copy.write_bytes(content)
            try:
                Table(copy).values_digest()
            except TableError:
                continue
            raise Mismatch(f"the reader took a file with byte {end - 1} changed")


def failure_of(check: Callable[[], None]) -> str | None:
    try:
        check()
    except subprocess.CalledProcessError as error:
        return f"the program exited with {error.returncode}: {error.stderr.strip()}"
    except (Mismatch, OSError, PositionError, TableError) as error:
        return str(error)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the path of the tablebase executable")
    program = parser.parse_args().program.resolve()
    if not program.is_file():
        parser.error(f"there is no program at {program}")
    passed = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, check in Comparison(program, Path(folder)).checks():
            if (failure := failure_of(check)) is None:
                passed += 1
                print(f"ok    {name}", flush=True)
            else:
                failed += 1
                print(f"FAIL  {name}: {failure}", flush=True)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
