"""The commands of `fowlplay admin`. A ValueError is a mistake in what was asked for."""

import asyncio
import base64
import os
import re
import sys
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import wraps
from io import StringIO
from itertools import count
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple

import click
import msgspec
import segno

from fowlplay_protocol.codes import PUBLIC_ISLAND, device_link, read_code
from fowlplay_protocol.folders import (
    LOOPBACK_PORT_FILE,
    PORT_FILE,
    flush_file,
    flush_folder,
    make_output_private,
    read_port,
)
from fowlplay_protocol.formats import Format, format_of
from fowlplay_protocol.lookalikes import NameSet
from fowlplay_protocol.text import clean_name, printable, quoted
from fowlplay_server.commands import flags
from fowlplay_server.commands.addresses import page_addresses
from fowlplay_server.commands.database import (
    Database,
    choose_database,
    find_one,
    give_order,
    opened,
    running_servers,
)
from fowlplay_server.export import table_file
from fowlplay_server.games import GAMES
from fowlplay_server.limits import Limits
from fowlplay_server.storage import orders, players
from fowlplay_server.storage.store import StorageError, Store, StoredRoom
from fowlplay_server.workbook import Workbook

_KEY_PREFIX = "fowlplay-key-1:"
_GAMES = "ended", "room", "game", "name", "player", "bot", "verdict", "about", "rating_change"
_DATE = click.DateTime(["%Y-%m-%d"])
_id_flag = click.option("--id", "exactly", is_flag=True, help="WHO is an id, not a name.")
_server_flag = click.option(
    "--server",
    envvar="FOWLPLAY_SERVER",
    metavar="ADDRESS",
    help="Where players reach the server. This machine's own needs none.",
)


class Report(NamedTuple):
    text: str
    problem: str | None = None  # what is missing from it, or is not done yet


_Work = Callable[..., Coroutine[None, None, Report]]


@click.group()
def admin() -> None:
    """See who is on, end a room, rename a player, issue a code or a key, or export games."""


def _command(work: _Work) -> _Work:
    """Adds a subcommand that gives `work` its database, and prints its report."""

    @admin.command()
    @flags.data_flag
    @flags.database_flag
    @wraps(work)
    def run(data: Path | None, database: str | None, **given: Any) -> None:
        try:
            text, problem = asyncio.run(work(choose_database(data, database), **given))
        except ValueError as error:
            print(error, file=sys.stderr)
            sys.exit(2)
        if text:  # with a mark for whatever the terminal cannot spell
            print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
        if problem:
            print(problem, file=sys.stderr)
            sys.exit(1)

    return work


@_command
async def who(database: Database) -> Report:
    """List who is connected."""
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


@_command
async def rooms(database: Database) -> Report:
    """List the unfinished rooms, also private and resting ones."""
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


@_command
@click.argument("text", metavar="CODE")
async def end(database: Database, text: str) -> Report:
    """End a room with no winner."""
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


@_command
@click.argument("who")
@click.argument("name")
@_id_flag
@click.option(
    "--name-length",
    envvar="FOWLPLAY_NAME_LENGTH",
    type=click.IntRange(8, 40),
    default=Limits().name_length,
    help="The server's limit, if it is not the default.",
)
async def rename(
    database: Database, who: str, exactly: bool, name: str, name_length: int
) -> Report:
    """Give WHO, a player's name or id, another NAME."""
    name = clean_name(name, name_length)
    async with opened(database) as store:
        id, whom = await _find_player(store, who, exactly)
        computers = NameSet(each for game in GAMES for each in game.room.computer_names)
        if computers.look_alike(name) or not await players.rename(store, id, name):
            raise ValueError(f"The name {quoted(name)} is taken, or looks like one that is.")
        order = orders.ShowNewName(id, await store.unfinished_rooms_of(id))
        _, silent = await give_order(database, store, order, keep=True)
    problem = silent and f"{silent} Their rooms may still show the old name."
    return Report(f"Renamed {whom} to {quoted(name)}.", problem)


@_command
@click.argument("who")
@_id_flag
@_server_flag
async def key(database: Database, who: str, exactly: bool, server: str | None) -> Report:
    """Print a new key for WHO, a player's name or id. Their old keys stop working."""
    page = (server or _own_page(database)).partition("#")[0]
    address = re.sub(r"^http(s?://)", r"ws\1", page).rstrip("/")
    make_output_private()
    async with opened(database) as store:
        id, whom = await _find_player(store, who, exactly)
        if not exactly and (player := await store.player_by_id(id)) and player.bot:
            raise ValueError(
                f"A new key would stop {whom}, who is a bot. To do that, give --id {id}."
                " A person who asked for the same name has a number after it."
            )
        token = await players.replace_token(store, id)
        _, silent = await give_order(database, store, orders.Disconnect(id), keep=True)
    print(
        f"This key for {address} is a password. In a browser, pick You and then Use a code or key."
        " In a terminal, run `fowlplay identity import`.",
        file=sys.stderr,
    )
    # It is written as `fowlplay identity export` would print it.
    text = _KEY_PREFIX + base64.urlsafe_b64encode(msgspec.json.encode([address, token])).decode()
    return Report(text, silent and f"{silent} A connection with the old key may still be open.")


@_command
@click.argument("who")
@_id_flag
@_server_flag
async def code(database: Database, who: str, exactly: bool, server: str | None) -> Report:
    """Print a code that signs WHO in on another device. It works once, for ten minutes."""
    make_output_private()
    async with opened(database) as store:
        id, whom = await _find_player(store, who, exactly)
        code = await store.devices.new_code(id, time.time())
    text = f"For {whom}, once, in the next ten minutes. Under You, pick Use a code or key: {code}"
    with suppress(ValueError):  # with no address, the code can still be typed
        page = re.sub(
            r"^(?:ws|http)(s?)://|^", r"http\1://", server or _own_page(database), count=1
        )
        link = device_link(page.partition("#")[0].rstrip("/") + "/", code)
        segno.make_qr(link).terminal(qr := StringIO(), compact=True, border=3)
        text = f"{qr.getvalue() * sys.stdout.isatty()}{link}\n{text}"
    return Report(text)


def _own_page(database: Database) -> str:
    """Returns the address of this machine's own server. No other server knows its own."""
    if isinstance(database, Path):
        if port := read_port(database.with_name(PORT_FILE)):
            return page_addresses(os.environ.get("FOWLPLAY_LISTEN"), port)[0]
        if port := read_port(database.with_name(LOOPBACK_PORT_FILE)):
            return page_addresses("127.0.0.1", port)[0]
    raise ValueError("A key holds the address at which players reach the server: give --server.")


@_command
@click.option("--from", "first", type=_DATE, metavar="DATE", help="The first day, as 2026-09-30.")
@click.option("--to", "last", type=_DATE, metavar="DATE", help="The last day, which is included.")
@click.option(
    "--csv", "as_csv", is_flag=True, help="The default, unless FILE ends in .xlsx or .json."
)
@click.option("--json", "as_json", is_flag=True, help="A list of objects.")
@click.option(
    "--output", type=click.File("xb", lazy=True), default="-", metavar="FILE", help="A new file."
)
async def games(
    database: Database,
    first: datetime | None,
    last: datetime | None,
    as_csv: bool,
    as_json: bool,
    output: BinaryIO,
) -> Report:
    """Export the finished games, with a row for each player. Dates are in local time."""
    if first and last and first > last:
        raise ValueError("--from is after --to.")
    file = str(getattr(output, "name", ""))
    if file != "-" and os.path.lexists(file):
        raise ValueError(f"{file} is already there: pick another name.")
    format = format_of(as_csv, as_json, Path(file)) or "csv"
    since, before = _midnight(first) if first else -inf, _midnight(last, 1) if last else inf
    try:
        await _write_games(database, since, before, format, output)
        if file == "-":
            output.flush()
        else:
            flush_file(output)
            flush_folder(Path(file).parent)
    except BrokenPipeError:  # which click ends quietly
        raise
    except OSError as error:
        with suppress(OSError):  # or it would fail again at the exit
            output.close()
        return Report("", f"Cannot write all of {file}: {error.strerror}.")
    return Report("")


async def _write_games(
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


def _columns(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Lines up a table. Names belong in its last column, since their width cannot be known."""
    widths = [max(map(len, column)) for column in zip(heads, *rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in (heads, *rows))
    return "\n".join(map(printable, lines))


def _midnight(day: datetime, days_later: int = 0) -> float:
    try:
        return (day + timedelta(days_later)).timestamp()
    except (OverflowError, OSError, ValueError):  # it is out of the system's range
        return inf if day.year > 1970 else -inf
