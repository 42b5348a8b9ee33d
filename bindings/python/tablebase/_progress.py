"""Shows how far a long call has come, on one line of standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Report = Callable[[str, int, int], object]
"""Takes the stage, how much of it is done, and how much there is, or 0 if that is unknown."""

Progress = bool | Report

SECONDS_BETWEEN_UPDATES = 0.5


@contextmanager
def reporting(title: str, progress: Progress) -> Iterator[Report]:
    """Gives the function to report to. A call that ends quickly shows nothing."""
    if callable(progress):
        yield progress
        return
    last_update, width = time.monotonic(), 0

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last_update, width
        if not progress or time.monotonic() - last_update < SECONDS_BETWEEN_UPDATES:
            return
        amount = f"{done / total:.0%}" if total else f"{done:,}" if done else ""
        line = f"{title}: {stage} {amount}"
        last_update, width = time.monotonic(), max(width, len(line))
        print("\r" + line.ljust(width), end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            print("\r" + " " * width, end="\r", file=sys.stderr, flush=True)
