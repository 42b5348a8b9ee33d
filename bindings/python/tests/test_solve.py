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


@pytest.mark.parametrize("misere", [False, True])
def test_a_game_with_sides_has_no_nimbers(misere: bool, tmp_path: Path) -> None:
    def moves(position: tuple[int, int]) -> list[tuple[int, int]]:
        """One player takes one counter, and the other two."""
        heap, take = position
        return [(heap - take, 3 - take)] if heap >= take else []

    game = solve((4, 1), moves, player=lambda it: it[1], misere=misere)
    game.save(tmp_path / "game")
    for solved in game, load(tmp_path / "game"):
        assert solved.outcome((4, 1)) == ("loss" if misere else "win")
        with pytest.raises(BadInput, match="its sides differ.*without `player`"):
            solved.nimber((4, 1))


@pytest.mark.parametrize("culprit", ["moves", "ending", "player", "encode", "decode"])
@pytest.mark.parametrize("kind", [ZeroDivisionError, StopIteration, SystemExit])
def test_an_exception_arrives_as_itself_and_names_the_position(
    culprit: str, kind: type[BaseException], tmp_path: Path
) -> None:
    raised = kind()
    sound: dict[str, Any] = {"moves": take_a_square, "ending": lambda _: "loss", "player": bool}
    sound |= {"encode": int, "decode": int}

    def fail(heap: int) -> Any:
        if heap == 0:
            raise raised
        return sound[culprit](heap)

    functions = sound | {culprit: fail}
    encode, decode = functions.pop("encode"), functions.pop("decode")
    with pytest.raises(kind) as caught:
        solve(3, **functions).save(tmp_path / "game", encode=encode)
        load(tmp_path / "game", decode=decode)
    assert caught.value is raised
    assert raised.__notes__ == [f"In `{culprit}` of the position 0"]


class Board:
    """Can be changed in place, and is equal only to itself."""

    def __init__(self, heap: int) -> None:
        self.heap = heap

    def made_and_taken_back(self) -> Iterator["Board"]:
        before = self.heap
        for heap in take_a_square(before):
            self.heap = heap
            yield self
        self.heap = before


class ComparedBoard(Board):
    def __eq__(self, other: Any) -> Any:
        return self.heap == other.heap

    def __hash__(self) -> int:
        return self.heap

    def never_taken_back(self) -> Iterator["ComparedBoard"]:
        for heap in take_a_square(self.heap):
            self.heap = heap
            yield ComparedBoard(heap)


@pytest.mark.parametrize(
    ("kind", "moves"),
    [
        (Board, Board.made_and_taken_back),
        (ComparedBoard, Board.made_and_taken_back),
        (ComparedBoard, lambda board: list(board.made_and_taken_back())),
        (ComparedBoard, ComparedBoard.never_taken_back),
    ],
)
def test_a_position_that_is_changed_in_place_is_refused(kind: type[Board], moves: Any) -> None:
    with pytest.raises(BadInput, match="a new object for each position"):
        solve(kind(5), moves)
    copied = solve(kind(5), lambda board: map(kind, take_a_square(board.heap)))
    assert copied.outcome(copied.start) == "loss"
    assert solve(5, lambda heap: [heap]).outcome(5) == "draw"


@pytest.mark.parametrize(
    ("arguments", "exception", "words"),
    [
        ({"moves": lambda n: [n + 1], "limit": 100}, BadInput, "more than 100 positions"),
        ({"moves": lambda n: [[n]]}, TypeError, "use tuples"),
        (
            {"moves": lambda n: (1 // n for _ in "a")},
            ZeroDivisionError,
            "`moves` of the position 0",
        ),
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


def test_saving_replaces_only_a_saved_game_unless_it_is_forced(tmp_path: Path) -> None:
    game, path = solve(5, take_a_square), tmp_path / "game.py"
    path.write_text("the rules")
    with pytest.raises(OSError, match="no saved game.*force"):
        game.save(path)
    assert path.read_text() == "the rules"
    solve(4, take_a_square).save(path, force=True)
    path.write_bytes(path.read_bytes()[:60])
    game.save(path)
    assert load(path).start == 5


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


def test_a_game_of_points_has_scores() -> None:
    """Coins are taken from either end of a row."""
    game: tablebase.SolvedGame[tuple[int, ...]] = tablebase.solve(
        (3, 9, 1, 2),
        lambda row: [row[1:], row[:-1]] if row else [],
        points=lambda row, left: sum(row) - sum(left),
    )
    best = game.moves(game.start)[0]
    assert (game.score(game.start), best.position, best.score) == (7, (3, 9, 1), 7)
    with pytest.raises(tablebase.BadInput, match="gains points"):
        tablebase.solve(0, lambda place: [1 - place], points=lambda _, __: 1)
