"""Games that are written in Python."""

import pickle
import signal
import zipfile
from collections.abc import Hashable, Iterator
from dataclasses import astuple, dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

import pandas
import pytest

import tablebase
from tablebase import BadInput, load, solve


def take_a_square(heap: int) -> list[int]:
    return [heap - root * root for root in range(1, 6) if root * root <= heap]


def test_subtract_a_square() -> None:
    asked: list[int] = []

    def moves(heap: int) -> Iterator[int]:
        asked.append(heap)
        yield from take_a_square(heap)

    game = solve(30, moves)
    assert sorted(asked) == sorted(game) == list(range(31)) and len(game) == 31
    losses = [heap for heap in range(31) if game.outcome(heap) == "loss"]
    assert losses == [0, 2, 5, 7, 10, 12, 15, 17, 20, 22] and game.losses == 10
    assert [game.nimber(heap) for heap in range(10)] == [0, 1, 0, 1, 2, 0, 1, 0, 1, 2]
    assert game.moves(4) == [(0, "win", 0), (3, "loss", 3)]
    assert len(game.line(20)) == game.distance(20)
    assert pandas.DataFrame(game.export()).set_index("position").loc[4, "distance"] == 1
    assert 31 not in game
    with pytest.raises(KeyError, match="^31 cannot be reached from 30"):
        game.outcome(31)


def test_cycles_and_endings() -> None:
    moves = {"fork": ["ring", "mine"], "ring": ["fork"], "mine": []}
    assert solve("fork", moves.__getitem__).outcome("ring") == "loss"
    game = solve("fork", moves.__getitem__, ending="win")
    assert (game.outcome("fork"), game.distance("fork")) == ("draw", None)
    assert game.line("fork") == ["ring"]
    with pytest.raises(BadInput, match="no nimbers"):
        game.nimber("fork")
    assert solve(1, take_a_square, ending=lambda _: "draw").outcome(1) == "draw"


def test_misere_play(tmp_path: Path) -> None:
    solve(4, range, misere=True).save(tmp_path / "game")
    nim_heap = load(tmp_path / "game")
    assert [nim_heap.nimber(heap) for heap in range(5)] == [1, 0, 2, 3, 4]
    assert [heap for heap in nim_heap if nim_heap.outcome(heap) == "loss"] == [1]


def test_turns_need_not_alternate() -> None:
    def winner(turns: str) -> str:
        """The players move in the given order, and the last finds no move."""
        game = solve(turns, lambda left: [left[1:]] if left[1:] else [], player=lambda it: it[0])
        return game.outcome(turns)

    assert [winner(turns) for turns in ["ab", "aa", "aab", "abba"]] == ["win", "loss"] * 2
    with pytest.raises(BadInput, match="one of two players"):
        winner("abc")


@pytest.mark.parametrize("culprit", ["moves", "ending", "player"])
@pytest.mark.parametrize("raised", [ZeroDivisionError("mine"), StopIteration(), SystemExit(3)])
def test_an_exception_arrives_as_itself(culprit: str, raised: BaseException) -> None:
    def fail(_position: int) -> Any:
        raise raised

    functions: dict[str, Any] = {"moves": take_a_square, culprit: fail}
    with pytest.raises(type(raised)) as caught:
        solve(3, **functions)
    assert caught.value is raised


@pytest.mark.parametrize(
    ("arguments", "exception", "words"),
    [
        ({"moves": lambda n: [n + 1], "limit": 100}, BadInput, "more than 100 positions"),
        ({"moves": lambda n: [[n]]}, TypeError, "use tuples"),
        ({"moves": lambda n: None}, TypeError, "may be empty"),
        ({"moves": lambda n: "ab"}, TypeError, "not str"),
        ({"moves": lambda n: {"take": 0}}, TypeError, "not dict"),
        ({"moves": lambda n: [], "ending": lambda n: -1}, BadInput, "not -1"),
        ({"moves": lambda n: [], "ending": "won"}, BadInput, "not 'won'"),
        ({"moves": lambda n: [], "ending": "loss", "misere": True}, BadInput, "only one"),
    ],
)
def test_a_bad_game_is_refused(arguments: Any, exception: type[Exception], words: str) -> None:
    with pytest.raises(exception, match=words):
        solve(0, **arguments)


def test_ctrl_c_stops_endless_moves() -> None:
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        solve(0, repeat, progress=False)
    signal.signal(signal.SIGALRM, earlier)


def test_a_saved_game_opens_as_it_was(tmp_path: Path) -> None:
    chain: list[Hashable] = [None, 1 << 70, -0.5, "é\ud800", b"\0", (), (1, frozenset({(2, "")}))]
    game = solve(chain[0], lambda position: chain[chain.index(position) + 1 :][:2])
    game.save(tmp_path / "game")
    opened = load(tmp_path / "game")
    assert opened.export() == game.export() and list(opened) == chain
    assert (opened.moves(None), opened.nimber(None)) == (game.moves(None), game.nimber(None))


@dataclass(frozen=True)
class Heap:
    size: int


def test_other_positions_are_saved_through_encode(tmp_path: Path) -> None:
    game, path = solve(Heap(9), lambda it: map(Heap, take_a_square(it.size))), tmp_path / "game"
    game.save(path, encode=astuple)
    with pytest.raises(BadInput, match="hold a Heap.*`encode`"):
        game.save(path)
    with pytest.raises(BadInput, match="two positions equal"):
        game.save(path, encode=lambda heap: heap.size // 2)
    assert load(path, decode=lambda fields: Heap(*fields)).export() == game.export()
    assert list(tmp_path.iterdir()) == [path]


def test_a_damaged_file_never_gives_other_answers(tmp_path: Path) -> None:
    game, path = solve(5, take_a_square), tmp_path / "game"
    game.save(path)
    whole, refused = path.read_bytes(), 0
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert load(path).export() == game.export()
        except tablebase.Damaged:
            refused += 1
    assert refused > len(whole) / 2


def test_a_pickle_is_not_run(tmp_path: Path) -> None:
    class Trap:
        def __reduce__(self) -> tuple[Any, ...]:
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "plain").write_bytes(pickle.dumps(Trap()))
    with zipfile.ZipFile(tmp_path / "inside", "w") as archive:
        archive.writestr("positions.json", pickle.dumps(Trap()))
    for name in "plain", "inside":
        with pytest.raises(tablebase.Damaged):
            load(tmp_path / name)
    assert not (tmp_path / "ran").exists()
