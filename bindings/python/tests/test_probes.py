"""Probes, singly and in batches."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy
import pandas
import pytest

import tablebase
from tablebase import Tablebase, Value

BOARDS = range(1 << 12)


def as_text(free_cells: int) -> str:
    cells = "".join("." if free_cells >> cell & 1 else "x" for cell in range(12))
    return "/".join([cells[:4], cells[4:8], cells[8:]])


def test_an_answer_has_the_value_the_moves_and_the_line(tables: Tablebase) -> None:
    with tables.open("Chomp 2x3", metric="distance") as chomp:
        answer = chomp.probe(line=True)
        assert (chomp.spec, chomp.metric, chomp.is_stored()) == ("chomp:2x3", "distance", True)
        assert chomp.probe([3, 2], moves=False).moves == []
    assert (answer.position, answer.outcome, answer.source) == ("3,3", "win", "table")
    best = answer.moves[0]
    assert (best.name, best.position, best.outcome, best.distance) == ("r2c3", "3,2", "win", 4)
    assert len(answer.line) == answer.distance == 5 and answer.line[-1].position == "1"
    assert best.to_dict() == answer.to_dict()["moves"][0]
    assert "* o o" in str(answer) and repr(answer) == "<Answer chomp:2x3 3,3: win, distance 5>"
    with pytest.raises(ValueError, match="closed"):
        chomp.outcome()


def test_moves_are_played_first_and_a_win_is_explained(tables: Tablebase) -> None:
    answer = tables.open("chomp:3x3").probe(after="r2c2 r1c3", why=True)
    assert answer.position == "2,1,1"
    assert answer.why is not None and answer.why["turn"][0]["move"] == "r3c1"


def test_games_say_what_is_their_own(empty: Tablebase) -> None:
    assert empty.open("domineering:2x2").probe(value=True).extra["value"] == "{1|-1}"
    finished = empty.open("tictactoe:3x3").probe("XXX/OO./...")
    assert (finished.finished, finished.winner, finished.to_move) == (True, "X", "O")


def test_every_kind_of_batch_agrees_with_single_probes(tables: Tablebase) -> None:
    cram = tables.open("cram:3x4", metric="nimber")
    texts = [as_text(board) for board in BOARDS]
    nimbers = [cram.nimber(text) for text in texts]
    assert set(nimbers) > {0, 1, 2}
    batches: list[Any] = [
        texts,
        BOARDS,
        iter(texts),
        numpy.array(texts),
        pandas.Series(texts),
        pandas.DataFrame({"free": BOARDS}),
        numpy.repeat(BOARDS, 2)[::2],
        *(numpy.array(BOARDS, dtype) for dtype in ["u8", "i8", "i4", "u2", ">u8", "O"]),
    ]
    for batch in batches:
        assert cram.nimbers(batch) == nimbers
    assert cram.outcomes(texts) == ["win" if nimber else "loss" for nimber in nimbers]
    assert cram.nimbers(texts[-3:]) == nimbers[-3:] and cram.outcomes([]) == []


def test_a_row_of_numbers_is_one_position(tables: Tablebase) -> None:
    chomp = tables.open("chomp:4x7")
    rows = numpy.array([[3, 2, 0], [3, 3, 0], [3, 1, 1]] * 100)
    batches: list[Any] = [rows, numpy.asfortranarray(rows), rows.tolist()]
    for batch in batches:
        assert chomp.outcomes(batch) == ["loss", "win", "loss"] * 100
    assert chomp.distances(rows[:2]) == [4, 5] and chomp.outcome(rows[0]) == "loss"


@pytest.mark.parametrize(
    ("batch", "exception", "words"),
    [
        (["start"] * 300 + ["?"], tablebase.BadInput, "at index 300: bad position"),
        (numpy.array([1, -1]), tablebase.BadInput, "not -1"),
        ([1 << 64], tablebase.BadInput, "2\\*\\*64"),
        (numpy.array([1.0]), TypeError, "not float64"),
        (numpy.array([[True]]), TypeError, "not bool"),
        (["start", None], TypeError, "at index 1"),
        ([b"..../..../...."], TypeError, "not bytes"),
        ([{1, 2}], TypeError, "not set"),
        ("start", TypeError, "put this in a list"),
    ],
)
def test_a_bad_batch_is_refused(
    tables: Tablebase, batch: Any, exception: type[Exception], words: str
) -> None:
    with pytest.raises(exception, match=words):
        tables.open("cram:3x4").outcomes(batch)


def test_threads_share_a_prober(tables: Tablebase) -> None:
    cram = tables.open("cram:3x4")
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(cram.outcome, BOARDS)) == cram.outcomes(BOARDS)


def test_overwriting_an_open_table_does_not_end_the_process(empty: Tablebase) -> None:
    file = Path(empty.generate("chomp:13x13").file)
    chomp = empty.open("chomp:13x13")
    assert chomp.outcome("2,1") == "loss"
    file.write_bytes(b"")
    with pytest.raises(tablebase.Damaged):
        chomp.outcome([13] * 12 + [5])


def test_values_add_and_compare() -> None:
    switch, star, zero = Value("{2|-1/2}"), Value("*"), Value("0")
    assert str(switch - Value("BRRB")) == "{13/8|-7/8}"
    assert (float(switch.temperature), float(switch.mean)) == (1.25, 0.75)
    assert "temperature 5/4" in switch.thermograph().svg()
    assert star != zero and not (star <= zero or star >= zero)
    assert {star + star} == {zero} and -Value("^") < zero
    with pytest.raises(tablebase.BadInput, match="no number"):
        float(star)
