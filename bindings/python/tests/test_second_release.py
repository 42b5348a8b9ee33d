"""The Python of the manual of the release 380e42e, and the games that were saved with it.

This file stands for a user's program. If it fails, mend the package and leave the file as it is. It
uses no helper of the other tests, and does not rely on the wording of messages.
"""

from pathlib import Path

import numpy
import pandas
import pytest

import tablebase

STORED = Path(__file__).parents[3] / "tests/data/second-release"


def squares(heap: int) -> list[int]:
    return [heap - root * root for root in range(1, 6) if root * root <= heap]


def test_saved_games_open() -> None:
    game = tablebase.load(STORED / "squares.game")
    assert (game.start, len(game), game.wins, game.losses, game.draws) == (30, 31, 21, 10, 0)
    assert game.export() == tablebase.solve(30, squares).export()
    assert [game.nimber(heap) for heap in range(10)] == [0, 1, 0, 1, 2, 0, 1, 0, 1, 2]

    # A heap of Nim in misère play, whose sizes have names of every kind that can be saved.
    names = [None, 1 << 70, -0.5, "é", b"\0", (1, frozenset({(2, "")}))]
    heap = tablebase.load(STORED / "misere.game", decode=names.index)
    assert [heap.nimber(size) for size in range(6)] == [1, 0, 2, 3, 4, 5]

    # The players move in the order of the letters, and the last finds no move.
    turns = tablebase.load(STORED / "turns.game")
    assert [turns.outcome(left) for left in ["abba", "bba", "ba", "a"]] == [
        "loss",
        "win",
        "win",
        "loss",
    ]
    with pytest.raises(tablebase.BadInput):
        turns.nimber("abba")


def test_your_own_game(tmp_path: Path) -> None:
    game = tablebase.solve(30, squares, limit=31, progress=False)
    assert (len(game), game.outcome(20), game.nimber(21)) == (31, "loss", 1)
    best = game.moves(4)[0]
    assert (best.position, best.outcome, best.distance, game.line(4)) == (0, "win", 0, [0])
    assert game.distance(4) == 1
    game.save(tmp_path / "squares.game", encode=str)
    assert tablebase.load(tmp_path / "squares.game", decode=int).outcome(20) == "loss"
    with pytest.raises(tablebase.Unreachable):
        game.outcome(31)

    assert tablebase.solve(1, squares, misere=True).outcome(1) == "loss"
    assert tablebase.solve(1, squares, ending="draw").outcome(1) == "draw"
    assert tablebase.solve(1, squares, ending=lambda _: "win", player=bool).outcome(1) == "loss"
    with pytest.raises(ZeroDivisionError):
        tablebase.solve(0, lambda heap: [1 // heap])


def test_probing(tmp_path: Path) -> None:
    tables = tablebase.Tablebase(tmp_path, threads=1, memory=1 << 30, memory_map=True)
    info = tables.generate("cram:2x3", metric="nimber", progress=lambda stage, done, total: None)
    assert (info.game, info.positions) == ("cram:2x3", 64)
    with tables.open("cram:2x3", metric="nimber") as cram:
        answer = cram.probe("..x/xxx", after="", moves=True, line=True, why=True)
        assert (answer.outcome, answer.nimber, answer.moves[0].name) == ("win", 1, "r1c1-r1c2")
        assert answer.to_dict()["line"][0]["position"] == answer.line[0].position
        assert cram.outcomes(["start", "..x/..x"]) == ["win", "loss"]
        assert cram.nimbers(range(4)) == cram.nimbers(pandas.Series(range(4))) == [0, 0, 0, 1]
        assert (cram.outcome(), cram.nimber(0b11), cram.is_stored("start")) == ("win", 1, True)
        picture = cram.draw("start", marks=True)
        assert "<svg" in picture.svg() and "tikzpicture" in picture.tikz()
    assert tables.open("domineering:2x2").outcome((0b11, 1)) == "win"
    chomp = tables.open("chomp:2x2", metric="distance")
    assert chomp.distances(numpy.array([[2, 2], [1, 0]])) == [chomp.distance([2, 2]), 0]


def test_tables(tmp_path: Path) -> None:
    tables = tablebase.Tablebase(tmp_path / "tables")
    assert tables.plan("chomp:2x2").positions == 5
    info = tables.generate("chomp:2x2", force=True, progress=False)
    assert tables.tables() == [tables.info("chomp:2x2")]
    assert tables.verify("chomp:2x2", sample=5, seed=1).values_digest == info.values_digest
    assert len(pandas.DataFrame(tables.export("chomp:2x2", only="loss"))) == 2
    rows = tables.rows("chomp:2x2", winning_moves=1, stage=(3, 4), sample=5, columns=["best-move"])
    assert list(rows) == [{"position": "2,2", "outcome": "win", "best-move": "r2c2"}]
    stages = pandas.DataFrame(tables.stats("chomp:2x2", metric="nimber").stages)
    assert list(stages["wins"]) == [0, 2, 0, 1]
    assert tables.openings("chomp:2x2")[-1]["bites"] and tables.counts("chomp:2x2")[-1]["losses"]
    assert tables.prove("in-a-row-pairing:9", seconds=60).shown
    assert tables.publish(tmp_path / "site", part_size=25 << 20)["written"] > 0
    with pytest.raises(tablebase.Error):
        tables.fetch("no URL", "chomp:2x2", force=True)
    assert "chomp" in [game.name for game in tablebase.games()]
    assert tablebase.Value("{2|-1/2}").mean == tablebase.Value("3/4")


def test_exceptions_keep_their_bases() -> None:
    for exception, base in [
        (tablebase.BadInput, ValueError),
        (tablebase.NoTable, LookupError),
        (tablebase.Damaged, OSError),
        (tablebase.Inaccessible, OSError),
        (tablebase.TooLarge, MemoryError),
        (tablebase.NotShown, RuntimeError),
        (tablebase.Unreachable, KeyError),
        (tablebase.Unreachable, tablebase.BadInput),
    ]:
        assert issubclass(exception, base) and issubclass(exception, tablebase.Error)
