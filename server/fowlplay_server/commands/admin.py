"""The commands and flags of `fowlplay admin`."""

import asyncio
import os
import re
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from datetime import datetime, timedelta
from functools import wraps
from math import inf
from pathlib import Path
from typing import Any, BinaryIO

import click

from fowlplay_protocol.folders import (
    LOOPBACK_PORT_FILE,
    PORT_FILE,
    flush_file,
    flush_folder,
    make_output_private,
    read_port,
)
from fowlplay_protocol.formats import format_of
from fowlplay_server.commands import flags, operating
from fowlplay_server.commands.addresses import page_addresses
from fowlplay_server.commands.database import Database, choose_database
from fowlplay_server.commands.operating import Report
from fowlplay_server.limits import Limits

_DATE = click.DateTime(["%Y-%m-%d"])
_id_flag = click.option("--id", "exactly", is_flag=True, help="WHO is an id, not a name.")


@click.group()
def admin() -> None:
    """See who is on, end a room, rename a player, issue a key, or export games."""


def _command(work: Callable[..., Coroutine[None, None, Report]]) -> click.Command:
    """Makes a subcommand that is given its database, and whose report is printed."""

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

    return run


@_command
async def who(database: Database) -> Report:
    """List who is connected."""
    return await operating.who(database)


@_command
async def rooms(database: Database) -> Report:
    """List the unfinished rooms, also private and resting ones."""
    return await operating.rooms(database)


@_command
@click.argument("code")
async def end(database: Database, code: str) -> Report:
    """End a room with no winner."""
    return await operating.end(database, code)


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
    database: Database, who: str, name: str, exactly: bool, name_length: int
) -> Report:
    """Give WHO, a player's name or id, another NAME."""
    return await operating.rename(database, who, exactly, name, name_length)


@_command
@click.argument("who")
@_id_flag
@click.option(
    "--server",
    envvar="FOWLPLAY_SERVER",
    metavar="ADDRESS",
    help="Where players reach the server. This machine's own needs none.",
)
async def key(database: Database, who: str, exactly: bool, server: str | None) -> Report:
    """Print a new key for WHO, a player's name or id. Their old key stops working."""
    page = (server or _own_page(database)).partition("#")[0]
    address = re.sub(r"^http(s?://)", r"ws\1", page).rstrip("/")
    make_output_private()
    report = await operating.key(database, who, exactly, address)
    print(
        f"This key for {address} is a password. In a browser, pick You and then Use a key."
        " In a terminal, run `fowlplay identity import`.",
        file=sys.stderr,
    )
    return report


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
        await operating.write_games(database, since, before, format, output)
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


def _midnight(day: datetime, days_later: int = 0) -> float:
    try:
        return (day + timedelta(days_later)).timestamp()
    except (OverflowError, OSError, ValueError):  # it is out of the system's range
        return inf if day.year > 1970 else -inf
