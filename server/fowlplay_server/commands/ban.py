"""`fowlplay ban`. It writes to the database, where a running server finds it within seconds."""

import time
from contextlib import suppress
from ipaddress import ip_address

from fowlplay_protocol.text import quoted
from fowlplay_server.commands.database import Database, find_one, opened
from fowlplay_server.net.trust import Trust


async def change_bans(database: Database, who: str | None, lift: bool, exactly: bool) -> str:
    """Bans, lifts or lists, and returns what it did. Raises ValueError if `who` is nobody."""
    async with opened(database) as store:
        bans = store.bans
        if who is None:
            banned = await bans.all()
            listed = [f"{key} {name}" if name else key for key, name in banned.items()]
            return "\n".join(listed) or "Nobody is banned."
        if (found := await find_one(store, who, exactly, _address(who))) is None:
            raise ValueError(f"{quoted(who)} is no player's name or id, and not an address.")
        key, whom = found
        if not lift:
            await bans.add(key, time.time())
            return f"Banned {whom}."
        if not await bans.lift(key):
            raise ValueError(f"There is no ban on {whom}.")
        return f"Lifted the ban on {whom}."


def _address(text: str) -> str | None:
    """Returns the address as the server counts it, so an IPv6 address stands for its /64."""
    with suppress(ValueError):
        return Trust().caller(str(ip_address(text.removesuffix("/64"))))
    return None
