"""Chat in rooms. Spectators can see more than a player, so players hear them only at the end."""

import hashlib
import secrets
from collections import defaultdict, deque
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from fowlplay_protocol import codec
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.social import ChatLine
from fowlplay_server.player import Player
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.rooms.manager import RoomManager

_LATEST_LINES = 100
_MOST_SPEAKERS = 500  # as many as a client keeps lines


class Chat:
    """Stores and sends chat. Its callers hold the room, so no line races with the game's end."""

    def __init__(self, manager: RoomManager) -> None:
        self._manager = manager
        self._store = manager.store.chat
        # By code, for permanent rooms, whose chat is never stored.
        self._unstored: dict[str, deque[ChatLine]] = defaultdict(partial(deque, (), _LATEST_LINES))

    async def say(
        self, live: LiveRoom, player: Player, text: str, key: str | None, spend: Callable[[], None]
    ) -> None:
        """Says a line. `spend` refuses a speaker past their rate. A repeated key is free."""
        if not live.room.may_chat(player):
            raise Refusal(Code.NOT_ALLOWED, "Only those whom the host has let in can chat here.")
        named = f"{player.id}/{secrets.token_hex() if key is None else key}"
        line = hashlib.sha256(named.encode()).hexdigest()[:16]
        if await self._was_said(live, line):
            return
        live.require_share()
        spend()
        seat, at = live.room.seat_of(player), self._manager.clock.date()
        said = ChatLine(line=line, at=at, player=player.id, name=player.name, seat=seat, text=text)
        deaf = await self._store.who_muted(player.id)
        if seat is None and not live.has_ended:
            deaf |= {who.id for who in live.room.seats if who}
        if live.is_permanent:
            self._unstored[live.code].append(said)
        else:
            await self._store.add(live.code, said)
        _note_speakers(live, [said])
        live.charge_for(notice := codec.encode_notice("chat", said, room=live.code))
        live.audience.tell(notice, unless=deaf)

    async def _was_said(self, live: LiveRoom, line: str) -> bool:
        if live.is_permanent:
            return any(said.line == line for said in self._unstored[live.code])
        return await self._store.has(live.code, line)

    async def latest(self, live: LiveRoom, reader: Player) -> list[ChatLine]:
        if live.is_permanent:
            lines = await self._latest_unstored(live.code, reader)
        else:
            hears_all = live.has_ended or live.room.seat_of(reader) is None
            removed = {*live.removed, *live.room.removed}
            lines = await self._store.latest(
                live.code, reader.id, hears_all, _LATEST_LINES, removed
            )
        _note_speakers(live, lines)
        return lines

    async def _latest_unstored(self, code: str, reader: Player) -> list[ChatLine]:
        muted = {each.player for each in await self._store.muted_by(reader.id)}
        lines = [said for said in self._unstored[code] if said.player not in muted]
        present = await self._manager.store.players_by_id({said.player for said in lines})
        return [replace(said, name=present.get(said.player, said).name) for said in lines]

    async def mute(self, player: Player, other: str, on: bool) -> None:
        if not on:
            await self._store.unmute(player.id, other)
            return
        most = self._manager.limits.mutes_per_player
        muted = {each.player for each in await self._store.muted_by(player.id)}
        if len(muted | {other}) > most:
            reason = f"You can mute at most {most} players."
            raise Refusal(Code.LIMIT_REACHED, reason, "mutes_per_player")
        await self._store.mute(player.id, other)


def _note_speakers(live: LiveRoom, lines: list[ChatLine]) -> None:
    """Notes under which name each speaker was first sent, so that it can be corrected."""
    for said in lines:
        live.speakers[said.player] = live.speakers.pop(said.player, said.name)
    for oldest in list(live.speakers)[:-_MOST_SPEAKERS]:
        del live.speakers[oldest]
