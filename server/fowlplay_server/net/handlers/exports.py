"""The request for a page of a file of results.

The first page freezes the table, and the rest are read from that copy, so a file shows one moment.
A page's `next` has the copy's checksum above the number of the next row. A server that lacks the
copy can therefore go on from a table that has not changed, and knows to refuse one that has.
"""

import base64
import io
from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import islice
from operator import attrgetter

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import ExportPage
from fowlplay_protocol.requests import Export
from fowlplay_protocol.social import Rating
from fowlplay_protocol.text import quoted
from fowlplay_server.export import TableFile, table_file
from fowlplay_server.net.frozen_tables import FrozenTable
from fowlplay_server.net.session import Session
from fowlplay_server.storage.store import limit_bytes
from fowlplay_server.workbook import Workbook

_PAGE_ROWS = 250
_PAGE_BYTES = 64 * 1024  # which still fits a message when JSON has escaped it
_ROW_NUMBERS, _VERSIONS = 2**24, 2**29  # so that `next` is exact in JavaScript
_WORKBOOK_ROWS = 25_000  # which a slow machine writes in the time that a worker is given
_PIECE_BYTES = 768  # a multiple of three, so that the pieces' base64 can be joined
_PIECES = TableFile("", lambda _, cells: base64.b64encode(cells[0]).decode())
_RATINGS = "rank", "name", "rating", "provisional", "wins", "losses", "draws", "bot", "rules"


async def export(session: Session, request: Export) -> ExportPage:
    subject = request.rules if request.table == "leaderboard" else request.room
    source = request.table, subject, request.format == "xlsx"
    layout = None if request.format == "xlsx" else partial(table_file, request.format)
    return await page_of(session, source, request.after, partial(_freeze, session, request), layout)


async def page_of(
    session: Session,
    source: Hashable,
    after: int,
    freeze: Callable[[], Awaitable[FrozenTable]],
    layout: Callable[[Sequence[str]], TableFile] | None = None,
) -> ExportPage:
    """Returns a page of the table that `freeze` gives. With no `layout`, it is `as_pieces`."""
    kept, clock = session.context.frozen_tables, session.manager.clock
    version, start = divmod(after, _ROW_NUMBERS)
    table = kept.get((source, version), clock.now()) if after else None
    if table is None:
        table = await freeze()
        if after and table.checksum % _VERSIONS != version:
            raise Refusal(Code.STALE, "The results have changed since the first page. Start again.")
        version = table.checksum % _VERSIONS
    file = layout(table.columns) if layout else _PIECES
    rows = enumerate(islice(table.rows(start), _PAGE_ROWS), start)
    lines = limit_bytes(
        (file.row(n, row).encode() for n, row in rows),
        min(_PAGE_BYTES, session.socket.space() // 4),
    )
    text = ("" if start else file.head) + b"".join(lines).decode()
    if start + len(lines) >= table.length:
        return ExportPage(text + file.tail, None)
    kept.keep((source, version), table, clock.now())
    return ExportPage(text, version * _ROW_NUMBERS + start + len(lines))


async def _freeze(session: Session, request: Export) -> FrozenTable:
    read = _leaderboard if request.table == "leaderboard" else _room_table
    table = await read(session, request)
    if request.format != "xlsx":
        return table
    if table.length > _WORKBOOK_ROWS:
        reason = f"A workbook can have at most {_WORKBOOK_ROWS:,} rows. Take these as CSV."
        raise Refusal(Code.LIMIT_REACHED, reason)
    job = partial(_as_workbook, request.table, table)
    return await session.manager.engine.build_file(job, session.payer)


async def _room_table(session: Session, request: Export) -> FrozenTable:
    if request.room is None:
        raise Refusal(Code.BAD_MESSAGE, f"Say which room's {request.table} to export.")
    async with session.enter(request.room) as live:
        if (table := live.room.table(request.table)) is None:
            raise Refusal(Code.NOT_ALLOWED, f"That {live.room.game} has no {request.table}.")
        return FrozenTable(*table)


async def _leaderboard(session: Session, request: Export) -> FrozenTable:
    if request.rules not in (known := [each.name for each in session.context.info().rules]):
        reason = f"There is no rule set {quoted(request.rules)}. Choose from {', '.join(known)}."
        raise Refusal(Code.INVALID_OPTIONS, reason)

    def freeze(ratings: Iterable[Rating]) -> FrozenTable:
        return FrozenTable(_RATINGS, map(attrgetter(*_RATINGS), ratings))

    return await session.manager.store.records.read_whole_leaderboard(request.rules, freeze)


def _as_workbook(title: str, table: FrozenTable) -> FrozenTable:
    """Returns the table's workbook in pieces. It runs in a worker."""
    workbook = Workbook(file := io.BytesIO(), title, table.columns)
    for row in table.rows():
        workbook.add_row(row)
    workbook.save()
    return as_pieces(file.getvalue())


def as_pieces(file: bytes) -> FrozenTable:
    """Returns a file as a table with a piece of it in each row."""
    starts = range(0, len(file), _PIECE_BYTES)
    return FrozenTable((), ([file[start : start + _PIECE_BYTES]] for start in starts))
