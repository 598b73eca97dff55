"""The tokens of players' further devices, and the codes with which a device gets one.

A row starts as the hash of a code, with the date on which it expires. Using the code turns it into
the hash of the device's own token in one statement, so it works once however many nodes there are.
A row's `room` is the only one in which it is good, or is empty.
"""

import secrets

from fowlplay_protocol.codes import ALPHABET, DEVICE_CODE_LENGTH, read_code
from fowlplay_protocol.tokens import hash_token
from fowlplay_server.storage.sql import Sql

_CODE_SECONDS = 600


class Devices:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def new_code(self, player: str, date: float, room: str = "") -> str:
        """Returns a code as people are shown it. It replaces an unused one of the same kind."""
        code = "".join(secrets.choice(ALPHABET) for _ in range(DEVICE_CODE_LENGTH))
        await self._sql.change(
            "DELETE FROM devices WHERE expires_at < ?"
            " OR (player = ? AND room = ? AND expires_at IS NOT NULL)",
            *(date, player, room),
        )
        row = hash_token(code), player, room, date + _CODE_SECONDS
        await self._sql.change("INSERT INTO devices VALUES (?, ?, ?, ?)", *row)
        return f"{code[:5]}-{code[5:]}"

    async def use_code(self, typed: str, token: str, date: float) -> None:
        """Gives the token what the code stands for, if it is a good one."""
        if code := read_code("".join(typed.split()), DEVICE_CODE_LENGTH):
            await self._sql.change(
                "UPDATE devices SET hash = ?, expires_at = NULL WHERE hash = ? AND expires_at > ?",
                *(hash_token(token), hash_token(code), date),
            )

    async def find(self, token_hash: bytes) -> tuple[str, str] | None:
        """Returns the id of a token's player, and its room."""
        query = "SELECT player, room FROM devices WHERE hash = ? AND expires_at IS NULL"
        return next(map(tuple, await self._sql.rows(query, token_hash)), None)

    async def forget(self, player: str) -> None:
        await self._sql.change("DELETE FROM devices WHERE player = ?", player)
