"""Results with named fields. They are the objects that the commands print as JSON."""

from types import SimpleNamespace
from typing import Any, Literal

Outcome = Literal["win", "loss", "draw"]
Metric = Literal["outcome", "distance", "nimber", "score"]


class Record(SimpleNamespace):
    """Has every field of a JSON object as an attribute."""

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


class Game(Record):
    """A game's rules and notation."""

    name: str
    aliases: list[str]
    spec: str
    rules: str
    notation: str
    limits: str
    example_spec: str
    example_position: str


class Info(Record):
    """A stored table. Its counts include symmetric copies."""

    game: str
    metric: Metric
    file: str
    bytes: int
    positions: int
    wins: int
    losses: int
    draws: int
    format_version: int
    values_digest: str


class Receipt(Info):
    """What a successful check of a table covered."""

    sha256: str
    version: str
    checked: list[str]
    stored_values: int
    random_positions: int
    random_losses: int
    seed: int


class Plan(Record):
    """What generating a table would take, roughly. What only solving will tell is `None`."""

    game: str
    metric: Metric
    positions: int | None
    memory_bytes: int | None
    least_memory_bytes: int
    disk_bytes: int | None
    table_bytes: int | None
    seconds: float | None
    threads: int
    estimated: bool = False
    lower_bound: bool = False
    least_positions: int | None = None
    least_disk_bytes: int | None = None


class Stats(Record):
    """A table's counts by value and by stage, each as rows that `pandas.DataFrame` takes."""

    game: str
    metric: Metric
    values: list[dict[str, Any]]
    stages: list[dict[str, int]]


class Verdict(Record):
    """Whether a claim was shown, and on what grounds."""

    says: str
    shown: bool
    grounds: str
    certificate: str | None
