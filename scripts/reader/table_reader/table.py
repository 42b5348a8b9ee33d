"""The values in a table, by position."""

from functools import lru_cache
from itertools import count
from pathlib import Path

from blake3 import blake3

from .file import TableError, TableFile
from .games import NUMBERINGS
from .numbering import Computed, Derived, Outcome, Value

INDEX_VERSION = 1
METRICS = ("outcome", "distance", "nimber", "score")
STRIPE_SLOTS = 131_072
CACHED_BLOCKS = 256


class Table:
    def __init__(self, path: Path) -> None:
        self.file = TableFile(path)
        self.header = header = self.file.header
        game = header.game.partition(":")[0]
        if game not in NUMBERINGS or header.index_version != INDEX_VERSION:
            raise TableError(
                f"numbering {header.index_version} of {game} is unknown to this reader"
            )
        if header.metric not in METRICS:
            raise TableError(f"the metric {header.metric} is unknown to this reader")
        if header.lookahead:
            raise TableError("this reader follows no move to a later tier")
        self.numbering = NUMBERINGS[game](self.file)
        self.codes_by_slot = lru_cache(CACHED_BLOCKS)(self._read_block)

    def value(self, position: str) -> Value:
        position = self.numbering.start if position == "start" else position
        found = self.numbering.locate(position)
        if self.header.lookahead == 0 and (shown := self.numbering.at_once(position)) is not None:
            return Value(shown)
        if isinstance(found, Derived):
            return self._derive(found)
        if isinstance(found, Computed):
            return found.value_of([self.code(slot) for slot in found.slots])
        return self._decode(self.code(found))

    def code(self, slot: int) -> int:
        code = self.codes_by_slot(slot // self.header.block_slots).get(slot)
        if code is None:
            raise TableError(f"slot {slot} is not stored")
        return code

    def describe(self, position: str) -> dict[str, str | int | None]:
        """The value in the fields that `probe --json` gives it."""
        value = self.value(position)
        measure = {} if self.header.metric == "outcome" else {self.header.metric: value.measure}
        return {"outcome": value.outcome.name.lower(), **measure}

    def values_digest(self) -> str:
        digest = blake3(self.header.slots.to_bytes(8, "little"))
        blocks_per_stripe = STRIPE_SLOTS // self.header.block_slots
        for first in range(0, self.file.blocks, blocks_per_stripe):
            blocks = range(first, min(first + blocks_per_stripe, self.file.blocks))
            digest.update(blake3(self._stripe_planes(blocks)).digest())
        return digest.hexdigest()

    def _stripe_planes(self, blocks: range) -> bytes:
        codes = [entry for block in blocks for entry in self.codes_by_slot(block).items()]
        width = max((code for _, code in codes), default=0).bit_length()
        planes = [bytearray(STRIPE_SLOTS // 8) for _ in range(width)]
        for slot, code in codes:
            byte, bit = divmod(slot % STRIPE_SLOTS, 8)
            for plane in range(code.bit_length()):
                planes[plane][byte] |= (code >> plane & 1) << bit
        return b"".join(planes)

    def _read_block(self, block: int) -> dict[int, int]:
        first = block * self.header.block_slots
        end = min(first + self.header.block_slots, self.header.slots)
        stored = self.numbering.stored(range(first, end))
        return dict(zip(stored, self.file.block_codes(block, len(stored)), strict=True))

    def _decode(self, code: int) -> Value:
        if self.header.metric == "nimber":
            return Value.of_nimber(code)
        outcome = Outcome.DRAW if code & 2 else Outcome(code & 1)
        if self.header.metric == "outcome" or outcome == Outcome.DRAW:
            return Value(outcome)
        return Value(outcome, (code >> 2) - (outcome == Outcome.WIN))

    def _derive(self, position: Derived) -> Value:
        children = [self.value(child) for child in position.children]
        goal = Outcome.LOSS if self.numbering.players_alternate else Outcome.WIN
        winning = [child for child in children if child.outcome == goal]
        if not children:
            outcome = position.at_end
        elif winning:
            outcome = Outcome.WIN
        elif any(child.outcome == Outcome.DRAW for child in children):
            outcome = Outcome.DRAW
        else:
            outcome = Outcome.LOSS

        if self.header.metric == "outcome" or outcome == Outcome.DRAW:
            return Value(outcome)
        if self.header.metric == "nimber":
            if not children:
                return Value(outcome, int(outcome == Outcome.WIN))
            reached = {child.measure for child in children}
            return Value(outcome, next(nimber for nimber in count() if nimber not in reached))
        distances = [1 + c.measure for c in winning or children if c.measure is not None]
        return Value(outcome, min(distances) if winning else max(distances, default=0))
