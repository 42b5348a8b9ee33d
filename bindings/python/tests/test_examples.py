"""The notebook, the OpenSpiel example and the manual's Python all run."""

import re
import runpy
from pathlib import Path
from typing import Any

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "bindings/python/examples"


def test_the_notebook_draws_a_board_and_a_plot(tmp_path: Path) -> None:
    notebook = nbformat.read(EXAMPLES / "tour.ipynb", 4)
    # The package is installed already.
    NotebookClient(notebook, skip_cells_with_tag="install").execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {kind for it in outputs for kind in it.get("data", {})} > {"image/svg+xml", "image/png"}


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual_runs(page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    names: dict[str, Any] = {}
    exec("".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)), names)
    assert names["answer"].outcome == "win"


def searched(state: Any, known: dict[tuple[str, int], float]) -> float:
    """What the first player gets, by plain minimax."""
    if state.is_terminal():
        return float(state.returns()[0])
    key = str(state), state.current_player()
    if key not in known:
        results = [searched(state.child(action), known) for action in state.legal_actions()]
        known[key] = max(results) if state.current_player() == 0 else min(results)
    return known[key]


@pytest.mark.parametrize(
    "name",
    [
        "tic_tac_toe",
        "nim(pile_sizes=1;2;3,is_misere=False)",
        "dots_and_boxes(num_rows=1,num_cols=3)",
        "dots_and_boxes(num_rows=2,num_cols=2)",
    ],
)
def test_open_spiel_games_agree_with_minimax(name: str) -> None:
    example = runpy.run_path(str(EXAMPLES / "solve_open_spiel.py"))
    game = example["solve"](name)
    known: dict[tuple[str, int], float] = {}
    searched(example["pyspiel"].load_game(name).new_initial_state(), known)
    assert len(known) > 10
    for (text, player), result in known.items():
        expected = {1.0: "win", 0.0: "draw", -1.0: "loss"}[-result if player else result]
        assert game.outcome((text, player, None)) == expected
    with pytest.raises(ValueError, match="no chance"):
        example["solve"]("kuhn_poker")
