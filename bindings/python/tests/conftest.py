"""Folders and sites of tables for the tests, which run against the installed package."""

import subprocess
import sysconfig
import threading
from collections.abc import Iterator
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
from RangeHTTPServer import RangeRequestHandler

import tablebase

COMMAND = str(Path(sysconfig.get_path("scripts"), "tablebase"))


def command(*words: str | Path) -> str:
    """What the installed `tablebase` command prints."""
    return subprocess.run([COMMAND, *words], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def empty(tmp_path: Path) -> tablebase.Tablebase:
    return tablebase.Tablebase(tmp_path / "tables")


@pytest.fixture(scope="session")
def tables(tmp_path_factory: pytest.TempPathFactory) -> tablebase.Tablebase:
    """Shared, so no test may change it."""
    tables = tablebase.Tablebase(tmp_path_factory.mktemp("tables"))
    tables.generate("chomp:4x7")
    tables.generate("chomp:4x7", metric="distance")
    tables.generate("cram:3x4", metric="nimber")
    return tables


@pytest.fixture(scope="session")
def site(tables: tablebase.Tablebase, tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """The URL of the same tables, served by a thread that needs the GIL to answer."""
    folder = tmp_path_factory.mktemp("site")
    tables.publish(folder, author="A. Tester")
    assert any("A. Tester" in page.read_text() for page in folder.glob("*.html"))
    handler = partial(RangeRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
