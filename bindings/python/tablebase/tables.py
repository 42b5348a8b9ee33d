"""A folder or site of tables, and what the commands do with it."""

import os
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from random import Random
from typing import Any, Self, Unpack

from ._native import Rows, Store
from ._progress import Progress, reporting
from .agents import Dataset, labelled
from .errors import BadInput, TooLarge
from .filters import Filters, Span, ends, standard
from .prober import Prober
from .records import Game, Info, Metric, Plan, Receipt, Stats, Verdict

MOST_ROWS_IN_A_LIST = 10_000_000

_Options = tuple[str, int, int | None, bool | None, float | None]


def games() -> list[Game]:
    """Every built-in game, with its rules and notation."""
    return [Game(**game) for game in Tablebase()._store.games()]


def _check_least(least: int, **numbers: float | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < least:
            raise BadInput(f"`{name}` must be at least {least}, not {number}")


def _until_empty(rows: Rows) -> Iterator[dict[str, Any]]:
    """The last has only its headings."""
    while (batch := rows.take())["position"]:
        yield batch
    yield batch


def _as_rows(columns: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


class Tablebase:
    """The tables in a folder, or at the URL of a published site.

    `place` is by default $TABLEBASE_DIR, or else "tables". `threads` is 0 for all cores, and
    `memory` caps the bytes that generating may add to the process. `memory_map=True` makes probes
    a little quicker, but Unix then ends the process if a table in use is overwritten, as by `cp`.
    `time` is the seconds for which a probe may search for what no table holds, by default 1.

    Specs and positions are written as on the command line. A method's `progress` is True for a
    line on standard error, False for silence, or a function of (stage, done, total).
    """

    def __init__(
        self,
        place: str | os.PathLike[str] | None = None,
        *,
        threads: int = 0,
        memory: int | None = None,
        memory_map: bool | None = None,
        time: float | None = None,
    ) -> None:
        _check_least(0, threads=threads, memory=memory)
        if time is not None and not time >= 0:
            raise BadInput(f"`time` is in seconds, and must be 0 or more, not {time!r}")
        place = place or os.environ.get("TABLEBASE_DIR") or "tables"
        self.__setstate__((os.path.expanduser(place), threads, memory, memory_map, time))

    def __getstate__(self) -> _Options:
        return self._options

    def __setstate__(self, options: _Options) -> None:
        self._options, self._store = options, Store(*options)

    @property
    def place(self) -> str:
        """The folder, or the URL without any password."""
        return self._store.place()

    def open(self, spec: str, metric: Metric = "outcome") -> Prober:
        """Readies a game for probing. Without a table, a position is solved or searched for."""
        prober = Prober(self._store, (spec, metric))
        prober._reopen = partial(self.open, spec, metric)
        return prober

    def dataset(
        self,
        spec: str,
        size: int,
        metric: Metric = "outcome",
        *,
        stage: Span = (None, None),
        seed: int = 0,
        moves: bool = True,
        uniform: bool = False,
    ) -> Dataset:
        """So many different positions as arrays, with their values and those of their `moves`.

        Each comes from one random play, and none is finished. They depend on the seed, and not on
        whether a table or a search labels them. With `uniform`, each position of the game's table is
        as likely as any other. There are fewer than `size` only if no more are found.
        """
        _check_least(0, size=size, seed=seed)
        if size > MOST_ROWS_IN_A_LIST:
            raise BadInput(f"a data set is limited to {MOST_ROWS_IN_A_LIST:,}; make it in parts")
        with self.open(spec, metric) as prober:
            if uniform:
                sample = self.columns(spec, metric, sample=size, seed=seed, stage=stage, all=True)
                positions = Random(seed).sample(sample["position"], len(sample["position"]))
            else:
                positions = prober._arrays().sample(size, ends("stage", stage), seed % 2**64)
            return labelled(prober, positions, moves)

    def plan(self, spec: str, metric: Metric = "outcome") -> Plan:
        """The memory, disk and time that `generate` would take."""
        return Plan(**self._store.plan((spec, metric)))

    def generate(
        self,
        spec: str,
        metric: Metric = "outcome",
        *,
        force: bool = False,
        progress: Progress = True,
    ) -> Info:
        """Solves a game and stores its table, unless that is there already and `force` is off.

        After Ctrl-C, the same call goes on from where it stopped.
        """
        with reporting(spec, progress) as report:
            return Info(**self._store.forcing(force).generate((spec, metric), report))

    def fetch(
        self,
        url: str,
        spec: str,
        metric: Metric = "outcome",
        *,
        force: bool = False,
        progress: Progress = True,
    ) -> Info:
        """Downloads a table from a published site into the folder, and checks its digest."""
        with reporting(spec, progress) as report:
            return Info(**self._store.forcing(force).fetch(url, (spec, metric), report))

    def info(self, spec: str, metric: Metric = "outcome") -> Info:
        """The counts, size and digest of a stored table."""
        return Info(**self._store.info((spec, metric)))

    def tables(self) -> list[Info]:
        """Every stored table."""
        return [Info(**info) for info in self._store.tables()]

    def verify(
        self,
        spec: str,
        metric: Metric = "outcome",
        *,
        sample: int | None = None,
        seed: int | None = None,
        progress: Progress = True,
    ) -> Receipt:
        """Checks every checksum, and the values of all positions or of `sample` random ones."""
        _check_least(1, sample=sample)
        _check_least(0, seed=seed)
        with reporting(spec, progress) as report:
            return Receipt(**self._store.verify((spec, metric), sample, seed, report))

    def stats(self, spec: str, metric: Metric = "outcome", *, progress: Progress = True) -> Stats:
        """Counts the positions by value and by stage of the game."""
        with reporting(spec, progress) as report:
            return Stats(**self._store.stats((spec, metric), report))

    def rows(
        self, spec: str, metric: Metric = "outcome", **filters: Unpack[Filters]
    ) -> Iterator[dict[str, Any]]:
        """The rows of the command `export`, in constant memory. See `Filters`."""
        batches = self._batches(spec, metric, filters)
        return (row for batch in batches for row in _as_rows(batch))

    def columns(
        self,
        spec: str,
        metric: Metric = "outcome",
        *,
        progress: Progress = True,
        **filters: Unpack[Filters],
    ) -> dict[str, list[Any]]:
        """The same rows as a list for each heading, which is the quick way to a DataFrame."""
        batches = self._batches(spec, metric, filters)
        columns = next(batches)
        with reporting(spec, progress) as report:
            for batch in batches:
                for heading, column in columns.items():
                    column += batch[heading]
                if len(columns["position"]) > MOST_ROWS_IN_A_LIST:
                    raise TooLarge(
                        f"{spec} has more than {MOST_ROWS_IN_A_LIST:,} such rows; add a filter or "
                        "a sample, or go through them with rows()"
                    )
                report("reading rows", len(columns["position"]), 0)
        return columns

    def export(
        self,
        spec: str,
        metric: Metric = "outcome",
        *,
        progress: Progress = True,
        **filters: Unpack[Filters],
    ) -> list[dict[str, Any]]:
        """The same rows as a list of dictionaries."""
        return list(_as_rows(self.columns(spec, metric, progress=progress, **filters)))

    def _batches(self, spec: str, metric: Metric, filters: Filters) -> Iterator[dict[str, Any]]:
        _check_least(
            0, sample=filters.get("sample"), seed=filters.get("seed"), limit=filters.get("limit")
        )
        return _until_empty(self._store.rows((spec, metric), standard(filters)))

    def openings(self, spec: str) -> list[dict[str, Any]]:
        """For Chomp: the winning first moves of every rectangle within the bar."""
        return self._store.openings((spec, "outcome"))

    def counts(self, spec: str) -> list[dict[str, int]]:
        """For Chomp: the positions and losses of every rectangle, from the stored table."""
        return self._store.rectangles((spec, "outcome"))

    def prove(self, claim: str, *, seconds: float | None = None) -> Verdict:
        """Checks a claim for one size. `seconds` limits the search for a certificate."""
        _check_least(0, seconds=seconds)
        patience = None if seconds is None else timedelta(seconds=seconds)
        return Verdict(**self._store.prove(claim, patience))

    def publish(
        self,
        out: str | os.PathLike[str],
        *,
        part_size: int | None = None,
        prune: bool = False,
        force: bool = False,
        author: str | None = None,
        year: int | None = None,
        url: str | None = None,
    ) -> dict[str, int]:
        """Writes the tables as a static site. Counts the files written, unchanged and removed.

        No file has more bytes than `part_size`. The site's other tables stay, unless `prune` is
        set. `force` replaces one that has other values or a newer format. The other keywords go
        into each table's citation.
        """
        _check_least(0, part_size=part_size, year=year)
        credit = author, year, url
        return self._store.publish(os.path.expanduser(out), part_size, credit, prune, force)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        """Has nothing to close, since each `Prober` holds its own files."""

    def __repr__(self) -> str:
        return f"Tablebase({self.place!r})"
