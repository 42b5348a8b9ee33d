"""The parts of a table file that are the same for every game, as docs/format.md gives them."""

import io
import json
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import IntEnum
from itertools import accumulate
from pathlib import Path
from typing import Any

import zstandard
from blake3 import blake3
from xxhash import xxh3_64_intdigest

MAGIC = b"\x89TBL\r\n\x1a\n"
FORMAT_VERSIONS = (1, 2)
CHECKSUM_BYTES = 8
HEADER_BYTES = 1024
DIRECTORY_PAGE_BYTES = 256
BLOCKS_PER_PAGE = 60
SECTION_PAGE_BYTES = 2048


class TableError(Exception):
    """The file is no table, is damaged, or is of a kind that this reader does not know."""


class Coding(IntEnum):
    """A plane's tag."""

    ZEROS = 0
    ONES = 1
    RAW = 2
    LISTED_ONES = 3
    LISTED_ZEROS = 4
    COMPRESSED = 5
    BYTES = 6


@dataclass(frozen=True)
class Header:
    format_version: int
    game: str
    metric: str
    index_version: int
    wins: int
    losses: int
    draws: int
    slots: int
    block_slots: int
    lookahead: int | None
    width: int
    sections: list[int]
    bytes: int
    values_digest: str

    def file_name(self) -> str:
        name, _, size = self.game.partition(":")
        if len(self.game.encode()) > 100 or not re.fullmatch(r"[a-z0-9,.=+-]*", name + size):
            size = "~" + blake3(self.game.encode()).hexdigest()[:32]
        return f"{name}_{size}.{self.metric}.tb"


def ceil_div(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def bits_of(data: bytes) -> str:
    """The bytes as a string whose character `i` is bit `i`."""
    return "".join(f"{byte:08b}"[::-1] for byte in data)


def decompress(frame: bytes) -> bytes:
    try:
        # As a stream, because a frame need not say how long its content is.
        return zstandard.ZstdDecompressor().decompressobj().decompress(frame)
    except zstandard.ZstdError as error:
        raise TableError(f"a frame does not decompress: {error}") from error


class BlockDecoder:
    """Decodes the content of one block that has `places` stored slots."""

    def __init__(self, content: bytes, places: int) -> None:
        self.stream = io.BytesIO(content)
        self.places = places
        self.codings: set[Coding] = set()

    def codes(self) -> list[int]:
        width = self._byte()
        if width > 64:
            raise TableError(f"a block has {width} planes")
        planes = ["0" * self.places] if width == 0 else []
        while len(planes) < width:
            planes += self._planes()
        if self.stream.read():
            raise TableError("a block has bytes after its last plane")
        return [int("".join(bits), 2) for bits in zip(*reversed(planes), strict=True)]

    def _take(self, length: int) -> bytes:
        data = self.stream.read(length)
        if len(data) < length:
            raise TableError("a block ends inside a plane")
        return data

    def _byte(self) -> int:
        return self._take(1)[0]

    def _number(self) -> int:
        number = shift = 0
        while (byte := self._byte()) & 0x80:
            number |= (byte & 0x7F) << shift
            shift += 7
        return number | byte << shift

    def _planes(self) -> list[str]:
        tag = self._byte()
        if tag > max(Coding):
            raise TableError(f"a plane has the unknown tag {tag}")
        coding = Coding(tag)
        self.codings.add(coding)
        match coding:
            case Coding.ZEROS:
                return ["0" * self.places]
            case Coding.ONES:
                return ["1" * self.places]
            case Coding.RAW:
                return [bits_of(self._take(ceil_div(self.places, 8)))[: self.places]]
            case Coding.LISTED_ONES:
                return [self._listed_plane(usual="0", listed="1")]
            case Coding.LISTED_ZEROS:
                return [self._listed_plane(usual="1", listed="0")]
            case Coding.COMPRESSED:
                return [bits_of(self._decompressed(ceil_div(self.places, 8)))[: self.places]]
            case Coding.BYTES:
                bits = bits_of(self._decompressed(self.places))
                return [bits[plane::8] for plane in range(8)]

    def _listed_plane(self, usual: str, listed: str) -> str:
        low_bits, count = self._byte(), self._number()
        gaps = bits_of(self._take(self._number()))
        runs = gaps[count * low_bits :].split("1")[:-1]
        if len(runs) != count:
            raise TableError(f"a plane lists {len(runs)} places instead of {count}")
        plane = [usual] * self.places
        place = -1
        for index, run in enumerate(runs):
            low = gaps[index * low_bits : (index + 1) * low_bits]
            place += 1 + (len(run) << low_bits) + int("0" + low[::-1], 2)
            if place >= self.places:
                raise TableError("a plane lists a place past its end")
            plane[place] = listed
        return "".join(plane)

    def _decompressed(self, length: int) -> bytes:
        raw = decompress(self._take(self._number()))
        if len(raw) != length:
            raise TableError("a compressed plane has the wrong length")
        return raw


class TableFile:
    """Reads only the parts asked for, and checks the checksum of each."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.header = header = self._read_header()
        key_text = f"{header.game} {header.metric} {header.index_version} {header.block_slots}"
        self.checksum_key = xxh3_64_intdigest(key_text.encode())
        self.blocks = ceil_div(header.slots, header.block_slots)
        self.codings_met: set[Coding] = set()
        directory_bytes = ceil_div(self.blocks, BLOCKS_PER_PAGE) * DIRECTORY_PAGE_BYTES
        stored_lengths = (
            length + ceil_div(length, SECTION_PAGE_BYTES) * CHECKSUM_BYTES
            for length in header.sections
        )
        self.section_starts = list(
            accumulate(stored_lengths, initial=HEADER_BYTES + directory_bytes)
        )

    def block_codes(self, block: int, places: int) -> list[int]:
        """The codes of the block's `places` stored slots."""
        page, entry = divmod(block, BLOCKS_PER_PAGE)
        offset = HEADER_BYTES + page * DIRECTORY_PAGE_BYTES
        directory = self._read_checked(
            offset, DIRECTORY_PAGE_BYTES - CHECKSUM_BYTES, "the directory"
        )
        first, *ends = struct.unpack(f"<Q{BLOCKS_PER_PAGE}I", directory)
        start, end = [0, *ends][entry : entry + 2]
        if start == end:
            return [0] * places
        content = self._read_checked(first + start, end - start - CHECKSUM_BYTES, f"block {block}")
        decoder = BlockDecoder(content, places)
        codes = decoder.codes()
        self.codings_met |= decoder.codings
        return codes

    def section(self, section: int) -> bytes:
        if section >= len(self.header.sections):
            raise TableError(f"section {section} is missing")
        return b"".join(self._pages(section))

    def keys(self, section: int) -> list[int]:
        return [key for (key,) in struct.iter_unpack("<Q", self.section(section))]

    def _pages(self, section: int) -> Iterator[bytes]:
        length = self.header.sections[section]
        for page, done in enumerate(range(0, length, SECTION_PAGE_BYTES)):
            offset = self.section_starts[section] + done + page * CHECKSUM_BYTES
            yield self._read_checked(
                offset, min(SECTION_PAGE_BYTES, length - done), f"section {section}"
            )

    def _read(self, offset: int, length: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(offset)
            return file.read(length)

    def _read_checked(self, offset: int, length: int, part: str) -> bytes:
        part_bytes = self._read(offset, max(length, 0) + CHECKSUM_BYTES)
        content, checksum = (
            part_bytes[:-CHECKSUM_BYTES],
            int.from_bytes(part_bytes[-CHECKSUM_BYTES:], "little"),
        )
        seed = self.checksum_key ^ offset if offset else 0
        if len(content) != length or checksum != xxh3_64_intdigest(content, seed):
            raise TableError(f"{part} is damaged: its checksum does not match")
        return content

    def _read_header(self) -> Header:
        if self._read(0, len(MAGIC)) != MAGIC:
            raise TableError("not a table")
        content = self._read_checked(0, HEADER_BYTES - CHECKSUM_BYTES, "the header")
        (version,) = struct.unpack_from("<I", content, len(MAGIC))
        if version not in FORMAT_VERSIONS:
            raise TableError(f"format version {version} is unknown to this reader")
        try:
            written: dict[str, Any] = {"format_version": version, "lookahead": None}
            written |= json.loads(content[len(MAGIC) + 4 :])
            header = Header(**{field.name: written[field.name] for field in fields(Header)})
        except (ValueError, KeyError, TypeError) as error:
            raise TableError(f"the header is malformed: {error!r}") from error
        if (length := self.path.stat().st_size) != header.bytes:
            raise TableError(f"the file has {length} bytes, but its header says {header.bytes}")
        if self.path.name != header.file_name():
            raise TableError(f"the header is that of {header.file_name()}")
        return header
