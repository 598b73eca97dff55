"""`fowlplay ban`. It writes to the database, where a running server finds it within seconds."""

import time
from contextlib import suppress
from ipaddress import ip_address

from fowlplay_protocol.text import quoted
from fowlplay_server.commands.database import (
    Database,
    find_one,
    give_order,
    opened,
    running_servers,
)
from fowlplay_server.net.trust import Trust
from fowlplay_server.storage.orders import ListProxies
from fowlplay_server.storage.store import StorageError, Store

_THIS_MACHINE = "127.0.0.1", "::/64"


async def change_bans(
    database: Database, who: str | None, lift: bool, exactly: bool, force: bool = False
) -> str:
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
            if key == _address(who) and not force:
                await _refuse_proxy(database, store, key)
            await bans.add(key, time.time())
            return f"Banned {whom}."
        if not await bans.lift(key):
            raise ValueError(f"There is no ban on {whom}.")
        return f"Lifted the ban on {whom}."


async def _refuse_proxy(database: Database, store: Store, address: str) -> None:
    """Raises ValueError if the address is a proxy's, or may be one and no server can say."""
    if await running_servers(database, store):
        proxies, silent = await give_order(database, store, ListProxies())
        if address in proxies:
            raise ValueError(
                f"{address} is a proxy, so this would shut out every player behind it. To see their"
                f" own addresses, have it send X-Forwarded-For and serve with --trusted-proxy"
                f" {address}. If it is one player who poses as a proxy, add --force."
            )
        if silent:
            raise StorageError(f"{silent} {address} may be its proxy: try again, or add --force.")
    elif address in _THIS_MACHINE:
        raise ValueError(
            f"{address} is this machine, so this would shut out every player who comes through a"
            " proxy on it that is not a --trusted-proxy. If there is none, add --force."
        )


def _address(text: str) -> str | None:
    """Returns the address as the server counts it, so an IPv6 address stands for its /64."""
    with suppress(ValueError):
        return Trust().caller(str(ip_address(text.removesuffix("/64"))))
    return None
