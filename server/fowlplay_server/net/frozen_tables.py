"""Tables as they stood at one moment, which are kept while their pages are being fetched."""

import zlib
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice

import msgspec

_BLOCK_ROWS = 100
_MOST_BYTES = 16 * 1024 * 1024
_OVERHEAD_BYTES = 1024  # of a table's objects, so that many small ones are bounded too
_UNREAD_SECONDS = 300


class FrozenTable:
    """A copy of a table's rows, compressed in blocks so that a page unpacks only its own."""

    def __init__(self, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.columns = columns
        self.length = 0
        self.checksum = 0  # which is the same for the same rows, on any node
        self.size = _OVERHEAD_BYTES
        self._blocks: list[bytes] = []
        unread = iter(rows)
        while block := list(islice(unread, _BLOCK_ROWS)):
            packed = msgspec.msgpack.encode(block)
            self._blocks.append(zlib.compress(packed, level=1))
            self.length += len(block)
            self.checksum = zlib.crc32(packed, self.checksum)
            self.size += len(self._blocks[-1])

    def rows(self, start: int = 0) -> Iterator[Sequence[object]]:
        first, skipped = divmod(start, _BLOCK_ROWS)
        blocks = (msgspec.msgpack.decode(zlib.decompress(each)) for each in self._blocks[first:])
        return islice((row for block in blocks for row in block), skipped, None)


class FrozenTables:
    """The tables that were read lately. The latest always stays, and the rest up to a size."""

    def __init__(self) -> None:
        self.size = 0
        self._tables: OrderedDict[Hashable, tuple[FrozenTable, float]] = OrderedDict()

    def get(self, key: Hashable, now: float) -> FrozenTable | None:
        self._prune(now)
        return self._tables[key][0] if key in self._tables else None

    def keep(self, key: Hashable, table: FrozenTable, now: float) -> None:
        if key in self._tables:
            self._drop(key)
        self._tables[key] = table, now
        self.size += table.size
        self._prune(now)

    def _prune(self, now: float) -> None:
        while self._tables:
            oldest, (_, read_at) = next(iter(self._tables.items()))
            is_too_much = self.size > _MOST_BYTES and len(self._tables) > 1
            if not is_too_much and now - read_at < _UNREAD_SECONDS:
                return
            self._drop(oldest)

    def _drop(self, key: Hashable) -> None:
        table, _ = self._tables.pop(key)
        self.size -= table.size
