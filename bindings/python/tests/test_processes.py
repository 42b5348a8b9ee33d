"""Workers, forked and spawned."""

import multiprocessing
import os
import pickle
import threading
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest
from RangeHTTPServer import RangeRequestHandler

import tablebase
from tablebase import Prober, Tablebase, Value


def ask_for_everything(tables: Tablebase, cram: Prober) -> list[Any]:
    """Each of these starts threads, or makes an object that must be sent back."""
    answer = tables.open("chomp:3x4", "distance").probe(line=True)
    return [
        Tablebase("no-such-folder").open("connect4:3x4").outcome("start"),
        Tablebase("no-such-folder").open("tictactoe:3x3").outcome(),
        Tablebase("no-such-folder", time=60).open("connect4:4x6").outcome(),
        cram.nimbers(range(1 << 12)),
        tables.counts("chomp:4x7"),
        tables.verify("chomp:4x7").values_digest,
        tables.dataset("cram:3x4", 300).outcomes.tolist(),
        *(answer, answer.moves, answer.line, cram.draw(), Value("{2|-1/2}")),
    ]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_worker_gives_what_its_parent_does(tables: Tablebase, method: str) -> None:
    cram = tables.open("cram:3x4", "nimber")
    expected = ask_for_everything(tables, cram)
    with multiprocessing.get_context(method).Pool(1) as workers:
        given = workers.apply_async(ask_for_everything, [tables, cram]).get(timeout=120)
    assert given == expected
    assert (str(given[7]), given[7]._repr_svg_()) == (str(expected[7]), expected[7]._repr_svg_())


def test_a_solved_game_pickles() -> None:
    game = tablebase.solve(9, lambda heap: range(max(heap - 2, 0), heap))
    assert game.nimber(8) == 2
    copy = pickle.loads(pickle.dumps(game))
    assert (copy.export(), copy.nimber(8), copy.moves(8)) == (game.export(), 2, game.moves(8))


def test_a_forked_prober_makes_its_own_connections(empty: Tablebase, tmp_path: Path) -> None:
    ports = []

    class Handler(RangeRequestHandler):  # type: ignore[misc]
        protocol_version = "HTTP/1.1"

        def log_message(self, *_: object) -> None:
            ports.append(self.client_address[1])

    empty.generate("chomp:15x15")
    empty.publish(tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        chomp = Tablebase(f"http://127.0.0.1:{server.server_port}/site").open("chomp:15x15")
        assert chomp.outcome() == "win"
        of_parent = set(ports)
        assert len(of_parent) < len(ports)
        ports.clear()
        if not (child := os.fork()):
            try:
                os._exit(chomp.outcome([14] + [1] * 13) != "loss")
            finally:
                os._exit(2)
        assert os.waitpid(child, 0)[1] == 0
        assert ports and not of_parent & set(ports)
        server.shutdown()
