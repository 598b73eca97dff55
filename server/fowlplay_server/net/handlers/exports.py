"""The request for a page of a file of results."""

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.replies import ExportPage
from fowlplay_protocol.requests import Export
from fowlplay_protocol.text import quoted
from fowlplay_server.export import table_file
from fowlplay_server.net.session import Session
from fowlplay_server.rooms.room import Table
from fowlplay_server.storage.store import limit_bytes

_PAGE_ROWS = 250
_PAGE_BYTES = 64 * 1024  # which still fits a message when JSON has escaped it
_RATINGS = "rank", "name", "rating", "provisional", "wins", "losses", "draws", "bot", "rules"


async def export(session: Session, request: Export) -> ExportPage:
    read = _leaderboard if request.table == "leaderboard" else _room_table
    columns, rows = await read(session, request, _PAGE_ROWS + 1)
    file = table_file(request.format, columns)
    lines = limit_bytes(
        (file.row(n, row).encode() for n, row in enumerate(rows[:_PAGE_ROWS], request.after)),
        min(_PAGE_BYTES, session.socket.space() // 4),
    )
    text = ("" if request.after else file.head) + b"".join(lines).decode()
    if len(lines) < len(rows):
        return ExportPage(text, request.after + len(lines))
    return ExportPage(text + file.tail, None)


async def _room_table(session: Session, request: Export, limit: int) -> Table:
    if request.room is None:
        raise Refusal(Code.BAD_MESSAGE, f"Say which room's {request.table} to export.")
    async with session.enter(request.room) as live:
        if (table := live.room.table(request.table)) is None:
            raise Refusal(Code.NOT_ALLOWED, f"That {live.room.game} has no {request.table}.")
        return Table(table.columns, table.rows[request.after : request.after + limit])


async def _leaderboard(session: Session, request: Export, limit: int) -> Table:
    if request.rules not in (known := [each.name for each in session.context.info().rules]):
        reason = f"There is no rule set {quoted(request.rules)}. Choose from {', '.join(known)}."
        raise Refusal(Code.INVALID_OPTIONS, reason)
    ratings = await session.manager.store.records.leaderboard(request.rules, request.after, limit)
    return Table(_RATINGS, [[getattr(each, name) for name in _RATINGS] for each in ratings])
