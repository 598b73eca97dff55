"""`fowlplay ban`. It writes to the database, where a running server finds it within seconds."""

import time
from contextlib import closing, suppress
from ipaddress import ip_address
from pathlib import Path

from fowlplay_protocol.text import quoted
from fowlplay_server.net.callers import Trust
from fowlplay_server.storage.bans import Bans
from fowlplay_server.storage.database_file import open_database
from fowlplay_server.storage.sql import Sql
from fowlplay_server.storage.store import StorageError


async def ban(database: Path, who: str | None, lift: bool) -> str:
    """Says what it did. Raises ValueError if `who` is nobody."""
    if not database.exists():
        raise StorageError(f"There is no database at {database}.")
    with closing(open_database(database)) as db:
        db.execute("PRAGMA busy_timeout = 5000")  # the server may be in the middle of a commit
        bans = Bans(Sql(db))
        if who is None:
            banned = await bans.all()
            listed = [f"{key} {name}" if name else key for key, name in banned.items()]
            return "\n".join(listed) or "Nobody is banned."
        key = _address(who) or await bans.find_player(who)
        if key is None:
            raise ValueError(f"{quoted(who)} is no player's name or id, and not an address.")
        if not lift:
            await bans.add(key, time.time())
            return f"Banned {quoted(who)}."
        if not await bans.lift(key):
            raise ValueError(f"{quoted(who)} is not banned.")
        return f"Lifted the ban on {quoted(who)}."


def _address(text: str) -> str | None:
    """As the server counts it, so an IPv6 address stands for its /64."""
    with suppress(ValueError):
        return Trust().caller(str(ip_address(text.removesuffix("/64"))))
    return None
