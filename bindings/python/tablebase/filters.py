"""Which rows of a table to export."""

import operator
from collections.abc import Iterable
from typing import Any, TypedDict

from .errors import BadInput
from .records import Outcome

Span = int | range | tuple[int | None, int | None]
"""One number, a range, or (least, most) with both ends included and None for an open end."""


class Filters(TypedDict, total=False):
    """The keywords of `Tablebase.export`. They do what the command's flags of the same names do.

    `only`, `stage`, `distance`, `nimber`, `score`, `winning_moves`, `reachable` and `hottest`
    choose rows. `sample` (with `seed`) and `limit` take some of those, and `all` adds their
    symmetric copies. `columns` adds any of "stage", "winning-moves", "best-move", "value" and
    "temperature".
    """

    all: bool
    only: Outcome
    stage: Span
    distance: Span
    nimber: Span
    score: Span
    winning_moves: Span
    reachable: bool
    hottest: bool
    sample: int
    seed: int
    limit: int
    columns: Iterable[str]


def ends(name: str, span: Span) -> tuple[int, int]:
    least: int | None
    most: int | None
    if isinstance(span, range) and span.step == 1:
        least, most = span.start, span.stop - 1
    elif isinstance(span, tuple | list) and len(span) == 2:
        least, most = span
    elif hasattr(span, "__index__"):
        least = most = operator.index(span)
    else:
        raise BadInput(f"`{name}` must be a number, a range or (least, most), not {span!r}")
    lowest, highest = (-(2**63), 2**63 - 1) if name == "score" else (0, 2**64 - 1)
    least, most = lowest if least is None else least, highest if most is None else most
    if not lowest <= least <= most:
        rise = "rise" if lowest else "rise from 0 or more"
        raise BadInput(f"`{name}` must {rise}, and {span!r} does not")
    return min(least, highest), min(most, highest)


def standard(filters: Filters) -> dict[str, Any]:
    """The same filters, with each span as a pair and the columns as a list."""
    keywords: dict[str, Any] = {name: it for name, it in filters.items() if it is not None}
    for name in keywords.keys() & {"stage", "distance", "nimber", "score", "winning_moves"}:
        keywords[name] = ends(name, keywords[name])
    if isinstance(keywords.get("columns"), str):
        keywords["columns"] = keywords["columns"].split(",")
    return keywords
