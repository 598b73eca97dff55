"""The tables in which `fowlplay admin` gives orders to running servers, and they answer."""

import secrets
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, msgpack

from fowlplay_server.storage.sql import Sql, column

_DONE = -1  # the part that ends an answer


class ListConnections(Struct, frozen=True, tag="who"):
    """Is answered with a `Connected` for each session."""


class ListProxies(Struct, frozen=True, tag="proxies"):
    """Is answered with the addresses of the proxies whose players the server cannot tell apart."""


class EndRoom(Struct, frozen=True, tag="end"):
    room: str


class ShowNewName(Struct, frozen=True, tag="rename"):
    player: str
    rooms: list[str]  # their unfinished ones, which take too long to find on the event loop


class Disconnect(Struct, frozen=True, tag="disconnect"):
    player: str


Order = ListConnections | ListProxies | EndRoom | ShowNewName | Disconnect
"""These are stored formats."""


class Connected(Struct, frozen=True):
    name: str
    player: str
    address: str
    bot: bool
    rooms: list[str]


class Orders:
    """Queries on `orders` and `answers`. `server` is the node's id, or 0 for a single server."""

    def __init__(self, sql: Sql, server: int = 0) -> None:
        self._sql, self._server = sql, server

    async def give(self, order: Order) -> str:
        """Stores the order, and returns its id."""
        id = secrets.token_hex(8)
        await self._sql.change("INSERT INTO orders VALUES (?, ?)", id, msgpack.encode(order))
        return id

    async def withdraw(self, id: str) -> None:
        await self._sql.change("DELETE FROM orders WHERE id = ?", id)
        await self._sql.change("DELETE FROM answers WHERE order_id NOT IN (SELECT id FROM orders)")

    async def all(self) -> dict[str, Order]:
        rows = await self._sql.rows("SELECT id, body FROM orders")
        return {id: msgpack.decode(body, type=Order) for id, body in rows}

    async def answer(self, id: str, part: int = _DONE, found: Sequence[object] = ()) -> None:
        """Stores one part of this server's answer. With no part, it says that the order is done."""
        await self._sql.change(
            "INSERT INTO answers SELECT id, ?, ?, ? FROM orders WHERE id = ?"
            " ON CONFLICT (order_id, server, part) DO UPDATE SET body = excluded.body",
            *(self._server, part, msgpack.encode(found), id),
        )

    async def done_by(self, id: str) -> set[int]:
        query = "SELECT server FROM answers WHERE order_id = ? AND part = ?"
        return set(await column(self._sql, query, id, _DONE))

    async def found(self, id: str) -> list[Any]:
        parts = await column(self._sql, "SELECT body FROM answers WHERE order_id = ?", id)
        return [each for part in parts for each in msgpack.decode(part, type=list[Connected | str])]
