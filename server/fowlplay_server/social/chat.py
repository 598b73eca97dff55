"""Chat in rooms. Spectators can see more than a player, so players hear them only at the end."""

import hashlib
import secrets
from collections import deque
from collections.abc import Callable

from fowlplay_protocol import codec
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.social import ChatLine
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.rooms.room import Player

_LATEST_LINES = 100


class Chat:
    """Its callers hold the room, so a line cannot slip past the end of the game."""

    def __init__(self, manager: RoomManager) -> None:
        self._manager = manager
        self._talk = manager.store.chat
        self._on_the_island: deque[ChatLine] = deque(maxlen=_LATEST_LINES)  # it is never stored

    async def say(
        self, live: LiveRoom, player: Player, text: str, key: str | None, spend: Callable[[], None]
    ) -> None:
        """`spend` refuses a speaker who is past their rate. A repeat with its key is free."""
        named = f"{player.id}/{secrets.token_hex() if key is None else key}"
        line = hashlib.sha256(named.encode()).hexdigest()[:16]
        if await self._was_said(live.code, line):
            return
        spend()
        seat, at = live.room.seat_of(player), self._manager.clock.date()
        said = ChatLine(line=line, at=at, player=player.id, name=player.name, seat=seat, text=text)
        deaf = await self._talk.deaf_to(player.id)
        if seat is None and not live.has_ended:
            deaf |= {who.id for who in live.room.seats if who}
        if live.code == PUBLIC_ISLAND:
            self._on_the_island.append(said)
        else:
            await self._talk.add(live.code, said)
        live.audience.tell(codec.encode_notice("chat", said, room=live.code), unless=deaf)

    async def _was_said(self, code: str, line: str) -> bool:
        if code == PUBLIC_ISLAND:
            return any(said.line == line for said in self._on_the_island)
        return await self._talk.has(code, line)

    async def latest(self, live: LiveRoom, reader: Player) -> list[ChatLine]:
        if live.code == PUBLIC_ISLAND:
            muted = {each.player for each in await self._talk.muted_by(reader.id)}
            return [said for said in self._on_the_island if said.player not in muted]
        hears_spectators = live.has_ended or live.room.seat_of(reader) is None
        return await self._talk.latest(live.code, reader.id, hears_spectators, _LATEST_LINES)

    async def mute(self, player: Player, other: str, on: bool) -> None:
        if not on:
            await self._talk.unmute(player.id, other)
            return
        most = self._manager.limits.mutes_per_player
        muted = {each.player for each in await self._talk.muted_by(player.id)}
        if len(muted | {other}) > most:
            reason = f"You can mute at most {most} players."
            raise Refusal(Code.LIMIT_REACHED, reason, "mutes_per_player")
        await self._talk.mute(player.id, other)
