"""The terminal, HTTP, Python and C give the same answers."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from conftest import COMMAND, command
from tablebase import Metric, Tablebase

C_PROBE = os.environ.get("TABLEBASE_C_PROBE", "")

PROBES: list[tuple[str, Metric, str]] = [
    ("chomp:4x7", "distance", "7,7,3"),
    ("chomp:4x7", "outcome", "1"),
    ("cram:3x4", "nimber", "..x./..../x..."),
    ("tictactoe:3x3", "distance", "X../.O./..."),
    ("tictactoe:3x3", "outcome", "XXX/OO./..."),
    ("domineering:3x3", "outcome", "start"),
    ("coins:6", "distance", "start"),
]


@pytest.fixture(scope="module")
def server(tables: Tablebase) -> Iterator[str]:
    words = [COMMAND, "serve", "--port", "0", "--dir", tables.place]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            assert process.stdout
            yield re.findall(r"http://[\d.:]+", process.stdout.readline().decode())[0]
        finally:
            process.kill()


def as_c_prints(label: str, value: dict[str, Any]) -> str:
    words = [label, value["outcome"], value.get("distance"), value.get("nimber")]
    return " ".join(str(word) for word in words if word is not None)


@pytest.mark.skipif(not C_PROBE, reason="set TABLEBASE_C_PROBE to the built C example `probe`")
@pytest.mark.parametrize(("spec", "metric", "position"), PROBES)
def test_all_agree(
    tables: Tablebase, server: str, spec: str, metric: Metric, position: str
) -> None:
    expected = json.loads(
        command("probe", spec, position, "--metric", metric, "--json", "--dir", tables.place)
    )

    query = urlencode({"game": spec, "metric": metric, "position": position})
    with build_opener(ProxyHandler({})).open(f"{server}/api/probe?{query}") as reply:
        over_http = json.load(reply)
    assert {field: over_http[field] for field in expected} == expected

    assert tables.open(spec, metric).probe(position).to_dict() == expected

    in_c = subprocess.check_output([C_PROBE, tables.place, spec, metric, position], text=True)
    *values, as_json = in_c.splitlines()
    assert json.loads(as_json) == expected
    assert values[0] == as_c_prints(expected["position"], expected)
    assert values[1:] == [as_c_prints(move["move"], move) for move in expected["moves"]]
