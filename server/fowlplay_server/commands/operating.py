"""What the commands of `fowlplay admin` do. A ValueError is a mistake in what was asked for."""

import asyncio
import base64
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple

import msgspec

from fowlplay_protocol.codes import PUBLIC_ISLAND, read_code
from fowlplay_protocol.formats import Format
from fowlplay_protocol.lookalikes import NameSet
from fowlplay_protocol.text import clean_name, printable, quoted
from fowlplay_server.commands.database import Database, find_one, opened, running_servers
from fowlplay_server.export import table_file
from fowlplay_server.games import GAMES
from fowlplay_server.limits import Limits
from fowlplay_server.storage import orders, players
from fowlplay_server.storage.store import StorageError, Store, StoredRoom
from fowlplay_server.workbook import Workbook

_KEY_PREFIX = "fowlplay-key-1:"
_ANSWER_SECONDS = 8  # a server looks for orders every 2 s, and a rename can take two looks
_POLL_SECONDS = 0.1
_GAMES = "ended", "room", "game", "name", "player", "bot", "verdict", "about", "rating_change"


class Report(NamedTuple):
    text: str
    problem: str | None = None  # what is missing from it, or is not done yet


async def who(database: Database) -> Report:
    async with opened(database) as store:
        await _require_server(database, store)
        found, silent = await give_order(database, store, orders.ListConnections())
    rows = [
        (each.player, each.address, "yes" if each.bot else "no", " ".join(each.rooms), each.name)
        for each in sorted(found, key=lambda each: each.name.casefold())
    ]
    nobody = "" if silent else "Nobody is connected."
    text = _columns(("ID", "ADDRESS", "BOT", "ROOMS", "NAME"), rows) if rows else nobody
    return Report(text, silent and f"{silent} Those who are connected there are not listed.")


async def rooms(database: Database) -> Report:
    async with opened(database, snapshot=True) as store:
        rows = [await _describe(store, room) for room in await store.unfinished_rooms()]
    heads = "CODE", "GAME", "PHASE", "LOBBY", "PLAYERS"
    return Report(_columns(heads, rows) if rows else "There are no unfinished rooms.")


async def _describe(store: Store, stored: StoredRoom) -> Sequence[str]:
    with suppress(Exception):  # it may need a file that only the server has loaded
        (kind,) = (game.room for game in GAMES if game.room.game == stored.game)
        room = kind(stored.saved, stored.seq, Limits(), 0)
        phase = "resting" if stored.status == "resting" else room.phase
        names = ", ".join(each.name for each in room.seats if each)
        return stored.code, stored.game, phase, "public" if room.public else "private", names
    names = ", ".join(await store.names_seated_in(stored.code))
    return stored.code, stored.game, stored.status, "", names


async def end(database: Database, text: str) -> Report:
    in_link, in_invite = text.partition("#")[2].partition("/")[0], text.rpartition("/")[2]
    code = read_code(in_link or in_invite)
    if code == PUBLIC_ISLAND:
        raise ValueError("The public island never ends.")
    async with opened(database) as store:
        if code is None or (status := await store.status_of(code)) is None:
            raise ValueError(f"There is no room {quoted(text)}.")
        if status in ("over", "forgotten"):
            return Report(f"Room {code} was already over.")
        await _require_server(database, store)
        _, silent = await give_order(database, store, orders.EndRoom(code))
        if await store.status_of(code) == "over":
            return Report(f"Room {code} has ended.")
    return Report("", f"Room {code} has not ended. {silent or 'See the server log for why.'}")


async def rename(database: Database, who: str, exactly: bool, name: str, length: int) -> Report:
    name = clean_name(name, length)
    async with opened(database) as store:
        id, whom = await _find_player(store, who, exactly)
        computers = NameSet(each for game in GAMES for each in game.room.computer_names)
        if computers.look_alike(name) or not await players.rename(store, id, name):
            raise ValueError(f"The name {quoted(name)} is taken, or looks like one that is.")
        order = orders.ShowNewName(id, await store.unfinished_rooms_of(id))
        _, silent = await give_order(database, store, order, keep=True)
    problem = silent and f"{silent} Their rooms may still show the old name."
    return Report(f"Renamed {whom} to {quoted(name)}.", problem)


async def key(database: Database, who: str, exactly: bool, server: str) -> Report:
    """Returns a key as `fowlplay identity export` would print it."""
    async with opened(database) as store:
        id, whom = await _find_player(store, who, exactly)
        if not exactly and (player := await store.player_by_id(id)) and player.bot:
            raise ValueError(
                f"A new key would stop {whom}, who is a bot. To do that, give --id {id}."
                " A person who asked for the same name has a number after it."
            )
        token = await players.replace_token(store, id)
        _, silent = await give_order(database, store, orders.Disconnect(id), keep=True)
    text = _KEY_PREFIX + base64.urlsafe_b64encode(msgspec.json.encode([server, token])).decode()
    return Report(text, silent and f"{silent} A connection with the old key may still be open.")


async def write_games(
    database: Database, since: float, before: float, format: Format, output: BinaryIO
) -> None:
    """Writes a file of the games that ended between those dates, a row at a time."""
    async with opened(database) as store:
        rows = (
            [datetime.fromtimestamp(int(at)).astimezone(), *cells]
            async for at, *cells in store.records.finished_games(since, before)
        )
        if format == "xlsx":
            with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                workbook = Workbook(output, "games", _GAMES, scratch)
                async for row in rows:
                    workbook.add_row(row)
                workbook.save()
            return
        file, numbers = table_file(format, _GAMES), count()
        output.write(file.head.encode())
        async for row in rows:
            output.write(file.row(next(numbers), row).encode())
        output.write(file.tail.encode())


async def _find_player(store: Store, who: str, exactly: bool) -> tuple[str, str]:
    if found := await find_one(store, who, exactly):
        return found
    raise ValueError(f"{quoted(who)} is no player's name or id.")


async def _require_server(database: Database, store: Store) -> None:
    if not await running_servers(database, store):
        where = "that database" if isinstance(database, str) else database.parent
        raise StorageError(f"No server is running on {where}.")


async def give_order(
    database: Database, store: Store, order: orders.Order, keep: bool = False
) -> tuple[list[Any], str | None]:
    """Waits for every running server. Returns their answers, and a sentence on any that are late.

    With `keep` the order is left for late servers, or for the next to start if none is running.
    """
    id, give_up_at = await store.orders.give(order), time.monotonic() + _ANSWER_SECONDS
    try:
        while True:
            servers, done = await running_servers(database, store), await store.orders.done_by(id)
            late = [name for server, name in servers.items() if server not in done]
            if not late or time.monotonic() > give_up_at:
                break
            await asyncio.sleep(_POLL_SECONDS)
        keep &= bool(late or not servers)
        silent = f"No answer came from {' or '.join(late)}." if late else None
        return await store.orders.found(id), silent
    finally:
        if not keep:
            await store.orders.withdraw(id)


def _columns(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Lines up a table. Names belong in its last column, since their width cannot be known."""
    widths = [max(map(len, column)) for column in zip(heads, *rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in (heads, *rows))
    return "\n".join(map(printable, lines))
