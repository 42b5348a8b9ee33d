"""Generating, checking and asking about tables, in folders and at URLs."""

import json
import os
import signal
import subprocess
import threading
from pathlib import Path
from typing import Any

import pandas
import pytest

import tablebase
from conftest import COMMAND, command
from tablebase import Tablebase, _progress

LONG_RUN = "chomp:17x17"


def test_records_are_what_the_commands_print(tables: Tablebase) -> None:
    def printed(*words: str) -> object:
        return json.loads(command(*words, "--json", "--dir", tables.place))

    assert [info.to_dict() for info in tables.tables()] == printed("info")
    assert [game.to_dict() for game in tablebase.games()] == printed("games")
    receipt = tables.verify("chomp:4x7", sample=50, seed=7)
    assert receipt.to_dict() == printed("verify", "chomp:4x7", "--sample", "50", "--seed", "7")
    assert tables.info("chomp:4x7").positions == tables.plan("chomp:4x7").positions == 329
    assert tables.stats("chomp:4x7").to_dict() == printed("stats", "chomp:4x7")
    assert tables.counts("chomp:4x7")[-1]["losses"] == receipt.losses
    assert tables.openings("chomp:2x3")[-1]["bites"] == ["r2c3"]
    assert tables.prove("cards-end:3,2").shown


@pytest.mark.parametrize(
    ("spec", "filters", "flags"),
    [
        ("chomp:4x7", {"only": "loss"}, "--only loss"),
        ("chomp:4x7", {"distance": range(3, 6), "all": True}, "--distance 3..5 --all"),
        ("cram:3x4", {"nimber": (2, None), "reachable": True}, "--nimber 2.. --reachable"),
        ("cram:3x4", {"stage": 8, "sample": 5, "seed": 1}, "--stage 8 --sample 5 --seed 1"),
        (
            "cram:3x4",
            {"winning_moves": 1, "limit": 9, "columns": ["stage", "winning_moves", "best-move"]},
            "--winning-moves 1 --limit 9 --with stage,winning-moves,best-move",
        ),
        ("domineering:2x3", {"hottest": True, "columns": "value"}, "--hottest"),
    ],
)
def test_rows_are_those_of_the_command(
    tables: Tablebase, spec: str, filters: Any, flags: str
) -> None:
    exported = pandas.DataFrame(tables.export(spec, **filters))
    printed = command("export", spec, *flags.split(), "--dir", tables.place)
    assert len(exported) > 0 and exported.to_csv(index=False) == printed


def test_bad_filters_and_long_lists_are_refused(
    tables: Tablebase, monkeypatch: pytest.MonkeyPatch
) -> None:
    bad: list[Any] = [{"stage": (5, 2)}, {"stage": "3"}, {"only": "won"}, {"columns": ["x"]}]
    for filters in bad:
        with pytest.raises(tablebase.BadInput):
            tables.rows("chomp:4x7", **filters)
    with pytest.raises(TypeError, match="no filter `stages`"):
        tables.rows("chomp:4x7", stages=3)  # type: ignore[call-arg]
    monkeypatch.setattr("tablebase.tables.MOST_ROWS_IN_A_LIST", 100)
    with pytest.raises(tablebase.TooLarge, match=r"rows\(\)"):
        tables.export("chomp:4x7")
    assert sum(1 for _ in tables.rows("chomp:4x7", all=True)) == 329


def test_pictures_are_those_of_the_command(tables: Tablebase) -> None:
    with tables.open("chomp:4x7") as chomp:
        answer = chomp.probe("7,7,3")
        assert chomp.draw([3, 2]).tikz() == command("draw", "chomp:4x7", "3,2", "--format", "tikz")
        marked = chomp.draw("7,7,3", marks=True).svg()
    assert answer._repr_svg_() == marked == command("draw", "chomp:4x7", "7,7,3", "--marks")


def test_a_site_is_read_in_place_or_fetched(site: str, empty: Tablebase) -> None:
    remote = Tablebase(site)
    assert remote.open("chomp:4x7").probe("7,7,3").source == "table"
    fetched = empty.fetch(site, "cram:3x4", "nimber")
    assert fetched.values_digest == remote.info("cram:3x4", "nimber").values_digest
    with pytest.raises(tablebase.BadInput, match="needs a folder"):
        remote.generate("chomp:2x2")


def test_exceptions_are_the_usual_ones_with_remedies_in_python(empty: Tablebase) -> None:
    with pytest.raises(ValueError, match=r"did you mean `chomp`.*tablebase\.games\(\)"):
        empty.open("chimp:3x3")
    with pytest.raises(ValueError, match="'score', not 'dtm'"):
        empty.open("chomp:3x3", "dtm")  # type: ignore[arg-type]
    with pytest.raises(LookupError, match=r'generate\("chomp:3x3", metric="nimber"\)'):
        empty.info("chomp:3x3", "nimber")
    with pytest.raises(MemoryError, match="memory="):
        Tablebase(empty.place, memory=1000).generate(LONG_RUN)
    with pytest.raises(tablebase.Inaccessible):
        Tablebase(Path(os.devnull, "tables")).generate("chomp:3x3")

    file = Path(empty.generate("chomp:3x3").file)
    file.write_bytes(file.read_bytes()[:-1])
    with pytest.raises(OSError, match="force=True") as caught:
        empty.verify("chomp:3x3")
    assert caught.type is tablebase.Damaged
    empty.generate("chomp:3x3", force=True)
    assert "all_values" in empty.verify("chomp:3x3").checked


def test_a_doubt_about_a_file_is_a_warning(empty: Tablebase, tmp_path: Path) -> None:
    (tmp_path / "moves.csv").write_text("left,right\n1,2\n2,3\n3,4\n")
    with pytest.warns(UserWarning, match="left") as caught:
        empty.open(f"graph:{tmp_path / 'moves.csv'}")
    assert caught[0].filename == __file__


def test_ctrl_c_stops_generating_and_the_work_resumes(empty: Tablebase) -> None:
    has_begun = threading.Event()

    def interrupt() -> None:
        if has_begun.wait(timeout=120):
            os.kill(os.getpid(), signal.SIGINT)

    def watch(_stage: str, done: int, _total: int) -> None:
        if done:
            has_begun.set()

    def stop(_stage: str, done: int, _total: int) -> None:
        raise InterruptedError(done)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        Tablebase(empty.place, threads=1).generate(LONG_RUN, progress=watch)
    assert empty.tables() == []
    with pytest.raises(InterruptedError) as resumed:
        empty.generate(LONG_RUN, progress=stop)
    assert resumed.value.args[0] > 0


def test_progress_is_a_line_that_is_wiped_at_the_end(
    empty: Tablebase, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setattr(_progress, "SECONDS_BETWEEN_UPDATES", 0)
    empty.generate("chomp:5x5", progress=False)
    assert capsys.readouterr().err == ""
    empty.generate("chomp:6x6")
    shown = capsys.readouterr().err
    assert shown.startswith("\rchomp:6x6: solving 0%") and shown.endswith(" \r")


def test_the_command_has_the_programs_exit_status() -> None:
    assert command("--version") == f"tablebase {tablebase.__version__}\n"
    for words in ["probe", "chimp:3x3"], ["--no-such-flag"]:
        ended = subprocess.run([COMMAND, *words], capture_output=True, text=True)
        assert ended.returncode == 2 and ended.stderr.startswith("error:")


def test_a_site_keeps_its_tables_unless_it_is_pruned(tmp_path: Path) -> None:
    site = tmp_path / "site"
    for name in "chomp", "cram":
        tables = Tablebase(tmp_path / name)
        tables.generate(f"{name}:2x2")
        assert tables.publish(site)["removed"] == 0
    assert (site / "chomp_2x2.outcome.tb").exists()
    tables.publish(site, prune=True)
    assert not (site / "chomp_2x2.outcome.tb").exists()
