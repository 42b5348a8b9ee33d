"""The notebook, the examples and the manual's Python all run."""

import re
import runpy
from pathlib import Path
from typing import Any

import nbformat
import pytest
from nbclient import NotebookClient
from pettingzoo.classic.connect_four import connect_four

import tablebase

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "bindings/python/examples"


def test_the_notebook_draws_a_board_and_a_plot(tmp_path: Path) -> None:
    notebook = nbformat.read(EXAMPLES / "tour.ipynb", 4)
    # The package is installed already.
    NotebookClient(notebook, skip_cells_with_tag="install").execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {kind for it in outputs for kind in it.get("data", {})} > {"image/svg+xml", "image/png"}
    printed = "".join(output.get("text", "") for output in outputs)
    trained, by_chance = map(int, re.findall(r"(\d+)% (?:of its moves|by chance)", printed))
    assert trained > by_chance + 5


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/agents.md"])
def test_the_manual_runs(page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    names: dict[str, Any] = {}
    exec("".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)), names)
    assert names["answer"].outcome == "win"


OPEN_SPIEL = runpy.run_path(str(EXAMPLES / "solve_open_spiel.py"))
load_game = OPEN_SPIEL["pyspiel"].load_game

# A small size of each game that is known by its text, and the actions to skip to keep its tree small.
BY_TEXT = [
    ("breakthrough(rows=4,columns=2)", 0),
    ("clobber(rows=2,columns=4)", 0),
    ("connect_four(rows=3,columns=3,x_in_row=3)", 0),
    ("dots_and_boxes(num_rows=1,num_cols=3)", 4),
    ("gomoku(size=3,connect=3)", 3),
    ("hex(num_rows=2,num_cols=3)", 0),
    ("hex(num_rows=2,num_cols=2,swap=True)", 0),
    ("mnk(m=2,n=3,k=2)", 0),
    ("nim(pile_sizes=1;2;3,is_misere=False)", 0),
    ("tic_tac_toe", 3),
    ("y(board_size=3)", 0),
]
# Superko with a limit of moves, and an end at the first repetition.
BY_HISTORY = [
    ("go(board_size=2,komi=0.5)", 0),
    ("oware(num_houses_per_player=2,num_seeds_per_house=1)", 0),
]


def minimax(state: Any, visited: list[tuple[Any, float]]) -> float:
    """What the first player gets. It searches every history, and takes no two for the same."""
    results = [minimax(state.child(action), visited) for action in state.legal_actions()]
    if not results:
        return float(state.returns()[0])
    visited.append((state, max(results) if state.current_player() == 0 else min(results)))
    return visited[-1][1]


@pytest.mark.parametrize(("name", "skipped"), BY_TEXT + BY_HISTORY)
def test_open_spiel_games_agree_with_minimax(name: str, skipped: int) -> None:
    game, first = OPEN_SPIEL["solve"](name), load_game(name).new_initial_state()
    for _ in range(skipped):
        first.apply_action(first.legal_actions()[0])
    visited: list[tuple[Any, float]] = []
    minimax(first, visited)
    assert len(visited) > 10
    for state, result in visited:
        for_mover = -result if state.current_player() else result
        expected = {1.0: "win", 0.0: "draw", -1.0: "loss"}[for_mover]
        assert game.outcome(OPEN_SPIEL["position_of"](state)) == expected, state.history()

    texts = [(str(state), state.current_player(), result) for state, result in visited]
    text_misleads = len(set(texts)) > len({text[:2] for text in texts})
    assert text_misleads == ((name, skipped) in BY_HISTORY)


def test_every_game_that_is_known_by_its_text_is_checked() -> None:
    assert {name.split("(")[0] for name, _ in BY_TEXT} == OPEN_SPIEL["KNOWN_BY_TEXT"]


@pytest.mark.parametrize(
    ("name", "words"), [("kuhn_poker", "no chance"), ("oware", "over 1,000 histories")]
)
def test_other_open_spiel_games_are_refused(name: str, words: str) -> None:
    with pytest.raises(ValueError, match=words):
        OPEN_SPIEL["solve"](name, most_histories=1000)


def test_open_spiel_is_judged_on_the_boards_that_it_is_given(empty: tablebase.Tablebase) -> None:
    example = runpy.run_path(str(EXAMPLES / "judge_open_spiel.py"))
    data = tablebase.Tablebase(empty.place, time=60).dataset("connect4:6x7", 5, stage=15)
    for board, position in zip(data.boards, data.positions, strict=True):
        assert str(example["state_of"](board)).split() == position.lower().split("/")
    judged = example["judge"](30, 200)
    assert judged.illegal == 0 and judged.share > judged.random_share + 0.2


def test_pettingzoo_sees_the_boards_that_are_judged(empty: tablebase.Tablebase) -> None:
    example = runpy.run_path(str(EXAMPLES / "judge_pettingzoo.py"))
    four, game, columns = empty.open("connect4:6x7"), connect_four.env(), "4444443"
    game.reset()
    for played, column in enumerate(columns, 1):
        game.step(int(column) - 1)
        seen, board = game.last()[0], four.board_array([columns[:played]])[0]
        assert (example["board_of"](seen) == board).all()
        assert all(
            (it == seen[name]).all() for name, it in example["observation_of"](board).items()
        )
    judged = example["judge"](example["nearest_the_middle"], 30)
    assert (judged.positions, judged.illegal) == (30, 0) and judged.blunders
