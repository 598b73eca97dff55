"""How the operator's commands open a database, give orders through it, and find a player."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, redirect_stdout
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from filelock import FileLock, Timeout

from fowlplay_protocol.folders import LOCK_FILE, home
from fowlplay_protocol.text import quoted
from fowlplay_server.commands.startup import DATABASE_FILE
from fowlplay_server.storage.orders import Order
from fowlplay_server.storage.sqlite.database_file import open_for_command
from fowlplay_server.storage.sqlite.schema import MIGRATIONS
from fowlplay_server.storage.sqlite.store import SqliteStore
from fowlplay_server.storage.store import StorageError, Store

Database = Path | str
"""A SQLite file, or the URL of a cluster's PostgreSQL."""

_ANSWER_SECONDS = 8  # a server looks for orders every 2 s, and a rename can take two looks
_POLL_SECONDS = 0.1
_SERVERS = {"server": "for `fowlplay serve`", "local": "for this machine's own server"}  # by folder


def choose_database(data: Path | None, url: str | None) -> Database:
    """Returns the one that the flags name. A typed `--data` outranks `FOWLPLAY_DATABASE`."""
    if url and _is_typed("data") and _is_typed("database"):
        raise click.UsageError("Give --data or --database, and not both.")
    return url if url and not _is_typed("data") else choose_file(data)


def _is_typed(flag: str) -> bool:
    return click.get_current_context().get_parameter_source(flag) == ParameterSource.COMMANDLINE


def choose_file(data: Path | None) -> Path:
    """Returns the database in `data`, or else finds this user's and says which it is."""
    if data:
        return data / DATABASE_FILE
    files = [home() / folder / DATABASE_FILE for folder in _SERVERS]
    found = [file for file in files if file.exists()]
    if not found:
        raise StorageError(f"There is no database at {files[0]} or {files[1]}. Give --data.")
    file = found[0] if len(found) == 1 else _ask_which(found)
    print(f"Using {_describe(file)}.", file=sys.stderr)
    return file


def _ask_which(files: list[Path]) -> Path:
    listed = "".join(f"\n  {number}. {_describe(file)}" for number, file in enumerate(files, 1))
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        raise click.UsageError(f"There are two databases. Give one's folder with --data:{listed}")
    print(f"There are two databases:{listed}", file=sys.stderr)
    with redirect_stdout(sys.stderr):  # click writes a space there, which would spoil an export
        number: int = click.prompt("Which one", type=click.IntRange(1, len(files)))
    return files[number - 1]


def _describe(file: Path) -> str:
    running = ", running" if is_served(file) else ""
    return f"{file.parent} ({_SERVERS[file.parent.name]}{running})"


def is_served(file: Path) -> bool:
    """Says whether a server is running on the file. One that is starting waits out this check."""
    try:
        if file.with_name(LOCK_FILE).exists():
            with FileLock(file.with_name(LOCK_FILE), timeout=0.05):  # another command's check
                pass
    except Timeout:
        return True
    except OSError as error:
        raise StorageError(f"Cannot look into {file.parent}: {error.strerror}.") from None
    return False


async def running_servers(database: Database, store: Store) -> dict[int, str]:
    """Returns what to call each server that is running, by the id under which it answers."""
    if isinstance(database, Path):
        return {0: "the server"} if is_served(database) else {}
    return {id: f"the node on {name}" for id, name in (await store.live_nodes()).items()}


@asynccontextmanager
async def opened(database: Database, snapshot: bool = False) -> AsyncIterator[Store]:
    """Opens the database beside any server, and refuses one that a server has yet to migrate.

    `snapshot` is needed to read unfinished rooms, whose latest state a server moves about.
    """
    if isinstance(database, str):
        from fowlplay_server.storage.postgres.store import open_store

        async with open_store(database, may_migrate=False) as store:
            yield store
    elif database.exists():
        with closing(open_for_command(database)) as db:
            if db.execute("PRAGMA user_version").fetchone()[0] < len(MIGRATIONS):
                reason = f"{database} is from an older Fowlplay. Start this release's server first."
                raise StorageError(reason)
            if snapshot:
                db.execute("BEGIN")
            yield SqliteStore(db)
    else:
        raise StorageError(f"There is no database at {database}.")


async def give_order(
    database: Database, store: Store, order: Order, keep: bool = False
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


async def find_one(
    store: Store, who: str, exactly: bool, address: str | None = None
) -> tuple[str, str] | None:
    """Returns the id or address that `who` means, and what to call it.

    It never guesses, since a name can be another's id or address: it raises a ValueError.
    """
    players = await store.bans.find_players(who)
    # Look-alikes differ only when they are spelt out in escapes.
    show = ascii if len(players) > 1 and not exactly else quoted
    found = {id: f"the player {show(name)}" for id, name in players.items()}
    if address:
        found[address] = f"the address {address}"
    if exactly:
        found = {key: whom for key, whom in found.items() if key in (who, address)}
    if len(found) > 1:
        choices = " or ".join(f"--id {key} for {whom}" for key, whom in found.items())
        raise ValueError(f"{quoted(who)} could mean more than one. Give {choices}.")
    return next(iter(found.items()), None)
