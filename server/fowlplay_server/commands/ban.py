"""`fowlplay ban`. It writes to the database, where a running server finds it within seconds."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from ipaddress import ip_address
from pathlib import Path

from fowlplay_protocol.text import quoted
from fowlplay_server.net.trust import Trust
from fowlplay_server.storage.bans import Bans
from fowlplay_server.storage.sqlite.database_file import open_for_command
from fowlplay_server.storage.sqlite.sql import SqliteSql
from fowlplay_server.storage.store import StorageError


async def change_bans(database: Path | str, who: str | None, lift: bool, exactly: bool) -> str:
    """Bans, lifts or lists, and returns what it did. Raises ValueError if `who` is nobody."""
    async with _bans_in(database) as bans:
        if who is None:
            banned = await bans.all()
            listed = [f"{key} {name}" if name else key for key, name in banned.items()]
            return "\n".join(listed) or "Nobody is banned."
        key, whom = await _find(bans, who, exactly)
        if not lift:
            await bans.add(key, time.time())
            return f"Banned {whom}."
        if not await bans.lift(key):
            raise ValueError(f"There is no ban on {whom}.")
        return f"Lifted the ban on {whom}."


@asynccontextmanager
async def _bans_in(database: Path | str) -> AsyncIterator[Bans]:
    if isinstance(database, str):
        from fowlplay_server.storage.postgres.store import open_store

        async with open_store(database, may_create=False) as store:
            yield store.bans
    elif database.exists():
        with closing(open_for_command(database)) as db:
            yield Bans(SqliteSql(db))
    else:
        raise StorageError(f"There is no database at {database}.")


async def _find(bans: Bans, who: str, exactly: bool) -> tuple[str, str]:
    """Returns whom `who` means. It never guesses, since a name can be another's id or address."""
    players = await bans.find_players(who)
    # Look-alikes differ only when they are spelt out in escapes.
    show = ascii if len(players) > 1 and not exactly else quoted
    found = {id: f"the player {show(name)}" for id, name in players.items()}
    if address := _address(who):
        found[address] = f"the address {address}"
    if exactly:
        found = {key: whom for key, whom in found.items() if key in (who, address)}
    if not found:
        raise ValueError(f"{quoted(who)} is no player's name or id, and not an address.")
    if len(found) > 1:
        choices = " or ".join(f"--id {key} for {whom}" for key, whom in found.items())
        raise ValueError(f"{quoted(who)} could mean more than one. Give {choices}.")
    return found.popitem()


def _address(text: str) -> str | None:
    """Returns the address as the server counts it, so an IPv6 address stands for its /64."""
    with suppress(ValueError):
        return Trust().caller(str(ip_address(text.removesuffix("/64"))))
    return None
