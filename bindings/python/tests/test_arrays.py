"""Boards as arrays, data sets, and judging an agent."""

import subprocess
import sys
from typing import Any

import numpy
import pandas
import pytest

from tablebase import BadInput, Dataset, Tablebase

SIGNS = {"win": 1, "draw": 0, "loss": -1}
EMPTY = numpy.zeros((2, 3, 4), int)


@pytest.fixture(scope="module")
def data() -> Dataset:
    return Tablebase("no-such-folder").dataset("tictactoe:3x3", 400, seed=3)


def test_any_integer_type_and_order_will_do(empty: Tablebase, data: Dataset) -> None:
    game, boards = empty.open("tictactoe:3x3"), data.boards
    expected = [SIGNS[outcome] for outcome in game.outcomes(data.positions)]
    assert set(expected) == {-1, 0, 1}
    for given in [
        *(boards.astype(kind) for kind in ["i1", "u1", ">i2", "u8", "f4"]),
        numpy.asfortranarray(boards),
        boards.repeat(2, axis=0)[::2],
        numpy.where(boards == 2, -1, boards),
        boards.tolist(),
    ]:
        outcomes = game.outcome_array(given)
        assert (outcomes.dtype.name, outcomes.tolist()) == ("int8", expected)
    assert [SIGNS[game.outcome(board)] for board in boards] == expected
    assert game.outcome_array(boards[:0]).shape == (0,) and game.move_array([]).shape == (0, 9)


def test_columns_have_their_values_and_full_ones_are_masked(empty: Tablebase) -> None:
    four = empty.open("connect4:4x4", "distance")
    answer = four.probe(after=[1, 1, 1, 1, 2, 3, 2])
    boards = four.board_array([answer.position])
    assert boards[0, :, 0].tolist() == [2, 1, 2, 1] and four.actions(boards[0])[1] == "2"
    moves = sorted(answer.moves, key=lambda move: move.name)
    assert four.move_array(boards).tolist() == [[None, *(SIGNS[it.outcome] for it in moves)]]
    distances = [-1 if it.distance is None else it.distance for it in [answer, *moves]]
    assert four.distance_array(boards).tolist() == distances[:1]
    assert four.move_array(boards, "distance").tolist() == [[None, *distances[1:]]]


def test_scores_and_sides(empty: Tablebase) -> None:
    kalah, start = empty.open("kalah:3x3", "score"), numpy.full((1, 2, 3), 3)
    assert kalah.score_array(start).tolist() == [kalah.score()] == [kalah.probe().score] == [2]
    assert kalah.move_array(start, "score").max() == 2
    game, strips = empty.open("domineering:1x2"), numpy.zeros((2, 1, 2), bool)
    assert game.outcome_array(strips, side=[0, 1]).tolist() == [-1, 1]
    assert game.outcome_array(strips, side="Horizontal").tolist() == [1, 1]
    assert game.outcome([[0, 0]], side="vertical") == "loss"
    for side, words in [(None, "who is to move"), (2, "`side` must be 0"), ([0], "or 2")]:
        with pytest.raises(BadInput, match=words):
            game.outcome_array(strips, side=side)


@pytest.mark.parametrize(
    ("boards", "words"),
    [
        (EMPTY.transpose(0, 2, 1), r"\(N, 3, 4\), not \(2, 4, 3\)"),
        (EMPTY[0], r"pass \[board\]"),
        (EMPTY + [[[0]], [[7]]], r"index 1.*\[0, 0\] has 7; write 0 for `.`, 1 for `X`, 2 or -1"),
        (EMPTY + [[[0]], [[257]]], "index 1.*has 257"),
        (EMPTY + 0.5, "index 0.*has 0.5"),
        (EMPTY.astype(str), "whole numbers"),
        ([[[0], [0, 0]]], "different lengths"),
    ],
)
def test_a_bad_array_is_refused(empty: Tablebase, boards: Any, words: str) -> None:
    with pytest.raises(BadInput, match=words):
        empty.open("connect4:3x4").outcome_array(boards)


@pytest.mark.parametrize("board", [EMPTY[0].T, EMPTY, EMPTY[0] + 256, [[0], [0, 0]], [["x"]]])
def test_a_bad_board_is_refused(empty: Tablebase, board: Any) -> None:
    with pytest.raises(BadInput, match="bad board"):
        empty.open("connect4:3x4").outcome(board)


def test_numpy_is_optional() -> None:
    code = "import sys, tablebase; sys.modules['numpy'] = None; "
    code += "print(tablebase.Tablebase().open('cram:1x2').outcome([[0, 0]]))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "win\n"


@pytest.mark.parametrize("uniform", [False, True])
def test_a_data_set_follows_its_seed(empty: Tablebase, uniform: bool) -> None:
    one, same, other = (
        empty.dataset("connect4:3x4", 50, "distance", stage=(3, 5), seed=seed, uniform=uniform)
        for seed in [1, 1, 2]
    )
    assert one.positions == same.positions != other.positions and len(set(one.positions)) == 50
    assert set(one.stages) == {3, 4, 5} and (one.stages == (one.boards == 0).sum((1, 2))).all()
    assert len(empty.dataset("connect4:3x4", 50, stage=11, uniform=uniform)) == 4


def test_an_agent_is_judged(data: Dataset) -> None:
    assert data.moves is not None
    best, worst = data.moves.argmax(axis=1), data.moves.argmin(axis=1)
    perfect, poor = data.judge(lambda _: best), data.judge(lambda _: worst)
    assert (perfect.share, perfect.blunders, perfect.positions) == (1, [], 400)
    assert poor.share == (data.moves.min(axis=1) == data.outcomes).mean() < poor.random_share < 1
    assert sum(row["positions"] for row in poor.stages) == 400
    blunder = poor.blunders[0]
    assert (blunder.value, blunder.best_value, blunder.action) == (-1, 1, worst[blunder.index])
    assert data.judge(lambda boards: numpy.full(len(boards), -1)).illegal == 400
    with pytest.raises(BadInput, match="400 whole numbers"):
        data.judge(lambda boards: boards)


def test_columns_make_the_frame_that_rows_do(tables: Tablebase) -> None:
    columns = tables.columns("chomp:4x7", "distance", columns=["stage"])
    rows = list(tables.rows("chomp:4x7", "distance", columns=["stage"]))
    assert len(rows) > 200 and pandas.DataFrame(columns).equals(pandas.DataFrame(rows))
    assert tables.columns("chomp:4x7", only="draw") == {"position": [], "outcome": []}
