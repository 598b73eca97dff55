"""Writes a batch of updates, at most one for each room. Ordinary turns share one statement."""

from fowlplay_server.storage.postgres.connection import Db
from fowlplay_server.storage.postgres.owners import OWNED_BY_NODE
from fowlplay_server.storage.postgres.sql import numbered
from fowlplay_server.storage.records import SELECT_SKILL, skill_from_rows
from fowlplay_server.storage.results import result_rows
from fowlplay_server.storage.store import LogEntry

# This is the fence: only a room's owner can append to it, and only at the next seq.
_APPEND_UPDATES = f"""
    WITH moved AS (
        UPDATE rooms SET seq = new.seq, saved = new.saved, status = new.status,
            status_at = CASE WHEN rooms.status = new.status THEN status_at ELSE new.date END
        FROM unnest($2::text[], $3::text[], $4::bigint[], $5::bytea[], $6::bytea[], $7::float8[])
            AS new (code, status, seq, saved, message, date)
        WHERE rooms.code = new.code AND {OWNED_BY_NODE} AND rooms.seq = new.seq - 1
        RETURNING id, new.code, new.seq, new.message
    ), logged AS (
        INSERT INTO updates SELECT id, seq, message FROM moved
    )
    SELECT code FROM moved
"""
_INSERT_ROOMS = """
    INSERT INTO rooms (owner, seq, code, game, key_owner, key, status, status_at)
    SELECT $1, 0, * FROM
        unnest($2::text[], $3::text[], $4::text[], $5::bytea[], $6::text[], $7::float8[])
    ON CONFLICT DO NOTHING
"""
# The lock stops two nodes from rating a player from the same old rating. The order avoids deadlock.
_LOCK_PLAYERS = "SELECT FROM players WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE"
_LOCK_QUEUED = """
    SELECT player, rules FROM seekers WHERE player = ANY($1) AND room IS NULL
    ORDER BY player FOR UPDATE
"""
_INSERT_SEATS = """
    WITH new AS (
        SELECT * FROM unnest($1::text[], $2::text[], $3::boolean[], $4::boolean[])
            AS new (code, player, sits, matched)
    ), seated AS (
        INSERT INTO seats SELECT id, player FROM new JOIN rooms USING (code) WHERE sits
        ON CONFLICT DO NOTHING
    ), played AS (
        UPDATE players SET unplayed_seen_at = NULL
        WHERE id = ANY($2) AND coalesce(unplayed_seen_at, -1) >= 0  -- avoids its index
    )
    UPDATE seekers SET room = code, matched = new.matched
    FROM new WHERE seekers.player = new.player AND room IS NULL
"""


async def append_all(node: int, entries: list[LogEntry], db: Db) -> set[str]:
    """Writes the entries, and returns the codes of those accepted. The others change nothing."""
    special = [entry for entry in entries if entry.has_related_rows or entry.starting]
    if not special:
        return await _append_updates(node, entries, db)
    async with db.transaction():
        rated = {player for entry in special for player, _ in entry.rating_keys()}
        if players := rated.union(*map(_joining_players, special)):
            await db.execute(_LOCK_PLAYERS, players)
        if opening := await _rooms_to_insert(special, db):
            await db.execute(_INSERT_ROOMS, node, *zip(*map(_new_row, opening), strict=True))
        taken = await _append_updates(node, entries, db)
        await _write_related_rows([entry for entry in special if entry.room.code in taken], db)
    return taken


async def _append_updates(node: int, entries: list[LogEntry], db: Db) -> set[str]:
    rows = (
        (e.room.code, e.room.status, e.room.seq, e.room.saved, e.message, e.date) for e in entries
    )
    return {code for (code,) in await db.fetch(_APPEND_UPDATES, node, *zip(*rows, strict=True))}


async def _rooms_to_insert(entries: list[LogEntry], db: Db) -> list[LogEntry]:
    """Returns the entries that may create a room. A quick match needs both players still queued."""
    opening = [entry for entry in entries if entry.room.seq == 1 and not _is_match(entry)]
    if matches := list(filter(_is_match, entries)):
        wanted = [player for match in matches for player in match.seated]
        waiting = dict(map(tuple, await db.fetch(_LOCK_QUEUED, wanted)))
        busy = {who for entry in entries if not _is_match(entry) for who in _joining_players(entry)}
        for match in matches:
            if all(waiting.get(who) == match.queued_for for who in match.seated):
                if busy.isdisjoint(match.seated):
                    opening.append(match)
                busy.update(match.seated)
    return opening


async def _write_related_rows(entries: list[LogEntry], db: Db) -> None:
    """Writes the seats, queue rows, deadlines, ratings and past games that the entries change."""
    seats = [
        (entry.room.code, player, player in entry.seated, _is_match(entry))
        for entry in entries
        for player in _joining_players(entry)
    ]
    if seats:
        await db.execute(_INSERT_SEATS, *zip(*seats, strict=True))
    for entry in entries:
        for statement, rows in entry.writes().items():
            await db.executemany(numbered(statement), rows)
        if entry.outcomes:
            skills = [
                skill_from_rows(await db.fetch(numbered(SELECT_SKILL), *key))
                for key in entry.rating_keys()
            ]
            for statement, rows in result_rows(entry, skills).items():
                await db.executemany(numbered(statement), rows)


def _new_row(entry: LogEntry) -> tuple[object, ...]:
    room, key = entry.room, entry.key
    owner, name = (key.owner, key.name.encode()) if key else (None, None)
    return room.code, room.game, owner, name, room.status, entry.date


def _is_match(entry: LogEntry) -> bool:
    return entry.queued_for is not None


def _joining_players(entry: LogEntry) -> set[str]:
    return {*entry.seated, *entry.starting}
