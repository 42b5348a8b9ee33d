"""The file of a solved game: a ZIP archive of its positions, as JSON, and of its solved graph.

In the JSON a tuple is a list, a frozenset is {"set": [...]}, and bytes are {"bytes": "HEX"}.
"""

import json
import operator
import os
import zipfile
import zlib
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any

from ._native import SolvedGraph
from .errors import BadInput, Damaged, Inaccessible

POSITIONS, GRAPH = "positions.json", "graph"
# Where a ZIP archive has the name of its first member.
_FIRST_NAME_AT = 30

_REMEDY = "pass `encode`, to turn each into numbers, strings and tuples"


def _to_json(part: Any) -> object:
    if isinstance(part, frozenset):
        return {"set": list(part)}
    if isinstance(part, bytes):
        return {"bytes": part.hex()}
    if hasattr(part, "__index__"):
        return operator.index(part)
    raise BadInput(f"positions that hold a {type(part).__name__} cannot be saved; {_REMEDY}")


def _from_json(part: Any) -> Any:
    if isinstance(part, list):
        return tuple(map(_from_json, part))
    if isinstance(part, dict):
        return frozenset(_from_json(part["set"])) if "set" in part else bytes.fromhex(part["bytes"])
    return part


def converted(
    positions: Iterable[Any], convert: Callable[[Any], Hashable] | None, name: str
) -> list[Any]:
    """The positions after the user's `encode` or `decode`, if there is one."""
    if convert is None:
        return list(positions)
    results = []
    for position in positions:
        try:
            results.append(convert(position))
        except BaseException as error:
            error.add_note(f"In `{name}` of the position {position!r}")
            raise
    return results


def numbered(positions: list[Any]) -> dict[Any, int]:
    numbers = {position: number for number, position in enumerate(positions)}
    if len(numbers) < len(positions):
        raise BadInput("`encode` or `decode` makes two positions equal; keep them apart")
    return numbers


def _is_spare(path: Path) -> bool:
    """Whether writing there would destroy nothing but a saved game, be it damaged or cut short."""
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        start = file.read(_FIRST_NAME_AT + len(POSITIONS))
    return not start or (start.startswith(b"PK") and start[_FIRST_NAME_AT:] == POSITIONS.encode())


def write(path: str | os.PathLike[str], positions: list[Any], graph: bytes, force: bool) -> None:
    text = json.dumps(positions, default=_to_json, separators=(",", ":"))
    read_back = list(_from_json(json.loads(text)))
    if read_back != positions:
        raise BadInput(f"the positions would not read back as they are; {_REMEDY}")
    numbered(read_back)
    target = Path(path).expanduser()
    if not (force or _is_spare(target)):
        raise Inaccessible(
            f"{path} is there already, and is no saved game; pass `force=True` to replace it"
        )
    # An earlier file stays until the new one is whole.
    draft = target.with_name(f"{target.name}.{os.urandom(4).hex()}.part")
    try:
        with zipfile.ZipFile(draft, "x", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(POSITIONS, text)
            archive.writestr(GRAPH, graph)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def read(path: str | os.PathLike[str]) -> tuple[list[Any], SolvedGraph]:
    damaged = Damaged(f"{path} is damaged, or is no saved game; solve and save the game again")
    # What zipfile and json raise for bytes that they cannot make out.
    faults = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError
    with Path(path).expanduser().open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                positions = list(_from_json(json.loads(archive.read(POSITIONS))))
                graph = SolvedGraph.from_bytes(archive.read(GRAPH))
        except (*faults, KeyError, TypeError, ValueError) as cause:
            raise damaged from cause
    if len(positions) != sum(graph.counts()):
        raise damaged
    return positions, graph
