"""Stores the chat lines of rooms, and which players have muted which."""

import asyncio
from collections.abc import Set
from typing import Any

from fowlplay_protocol.social import ChatLine, Muted
from fowlplay_server.storage.sql import Sql, column

_ROOM_ID = "(SELECT id FROM rooms WHERE code = ?)"
_PRESENT_NAME = "coalesce((SELECT players.name FROM players WHERE id = chat.player), chat.name)"
_LINES_AT_ONCE = 1000
_LAST_ROW = 2**63 - 1


class ChatStore:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    async def add(self, code: str, said: ChatLine) -> None:
        await self._sql.change(
            "INSERT INTO chat (room, line, at, player, name, seat, text)"
            f" VALUES ({_ROOM_ID}, ?, ?, ?, ?, ?, ?)",
            *(code, said.line, said.at, said.player, said.name, said.seat, said.text),
        )

    async def has(self, code: str, line: str) -> bool:
        query = f"SELECT 1 FROM chat WHERE room = {_ROOM_ID} AND line = ?"
        return bool(await self._sql.rows(query, code, line))

    async def latest(
        self, code: str, reader: str, spectators: bool, limit: int, removed: Set[str] = frozenset()
    ) -> list[ChatLine]:
        """Returns the last `limit` lines of those that the reader may see, the oldest first.

        Any number may be hidden from them, so it searches a stretch in each pass of the event loop.
        """
        rows: list[Any] = []
        lines, newest = f"FROM chat WHERE room = {_ROOM_ID} AND rowid <= ?", _LAST_ROW
        while newest and len(rows) < limit:
            if newest != _LAST_ROW:
                await asyncio.sleep(0)
            query = f"SELECT rowid {lines} ORDER BY rowid DESC LIMIT 1 OFFSET ?"
            (older,) = await column(self._sql, query, code, newest, _LINES_AT_ONCE) or [0]
            rows += await self._sql.rows(
                f"SELECT line, at, player, {_PRESENT_NAME}, seat, text {lines} AND rowid > ?"
                " AND (? OR seat IS NOT NULL)"
                " AND player NOT IN (SELECT muted FROM mutes WHERE mutes.player = ?)"
                f" AND player NOT IN (''{', ?' * len(removed)}) ORDER BY rowid DESC LIMIT ?",
                *(code, newest, older, spectators, reader, *removed, limit - len(rows)),
            )
            newest = older
        return [
            ChatLine(line=line, at=at, player=player, name=name, seat=seat, text=text)
            for line, at, player, name, seat, text in reversed(rows)
        ]

    async def mute(self, player: str, muted: str) -> None:
        await self._sql.change(
            "INSERT INTO mutes SELECT ?, id FROM players WHERE id = ? ON CONFLICT DO NOTHING",
            *(player, muted),
        )

    async def unmute(self, player: str, muted: str) -> None:
        await self._sql.change("DELETE FROM mutes WHERE player = ? AND muted = ?", player, muted)

    async def muted_by(self, player: str) -> list[Muted]:
        query = "SELECT id, name FROM mutes JOIN players ON id = muted WHERE player = ? ORDER BY 2"
        return [Muted(*row) for row in await self._sql.rows(query, player)]

    async def who_muted(self, speaker: str) -> set[str]:
        return set(await column(self._sql, "SELECT player FROM mutes WHERE muted = ?", speaker))
