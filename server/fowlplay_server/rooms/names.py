"""Keeps the names that a room shows true, after an operator's rename or a host's removal.

A running room changes its names in an update. What is stored for good is never rewritten, and is
corrected as it is read: a finished room takes the present names when it is loaded, and an old
update when it is asked for.
"""

from collections.abc import Callable, Coroutine, Iterable, Mapping
from operator import attrgetter
from typing import Any

from fowlplay_protocol import codec
from fowlplay_protocol.events import Event
from fowlplay_protocol.social import Speaker
from fowlplay_server.background import spawn
from fowlplay_server.player import Player, removed_name
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.rooms.room import Room
from fowlplay_server.storage.store import LogEntry, Store, StoredRoom

# Where an update has the names of players, and of pieces. A special's name is neither.
_NAME_FIELDS = {"name", "members", "gone", "players"}
_PIECE_FIELDS = {"animals"}
_PIECE_EVENTS = {"animal_added", "animal_removed", "stepped", "fate"}


class Names:
    """Corrects the names in a `RoomManager`'s rooms, in their chat and in their logs."""

    def __init__(
        self,
        store: Store,
        restore: Callable[[StoredRoom], Room],
        call_off: Callable[[str, str], Coroutine[None, None, None]],
    ) -> None:
        self._store, self.restore, self._call_off = store, restore, call_off

    async def update(self, live: LiveRoom) -> None:
        """Brings the names in a room that the caller holds up to date, and tells its audience."""
        room = live.room
        if room.host_room and (stored := await self._store.room(room.host_room)):
            live.removed = self.restore(stored).removed.keys() & {who.id for who in room.players}
        ids = {*(who.id for who in room.everybody), *live.speakers} - live.removed
        present = await self._store.players_by_id(ids)

        def change(now: float) -> list[Event]:
            return [*room.rename(present, now), *room.hide(live.removed, now)]

        if not live.has_ended:
            await live.apply(change)
        elif live.amend(change):
            (last,) = await self._store.updates(live.code, room.seq - 1, 1)
            shown = codec.decode((await self.corrector(live))(last))
            live.final_state = codec.read(shown["state"], room.state)
            live.audience.tell(live.resumed_notice())
        _update_speakers(live, present)

    async def follow_host(self, live: LiveRoom) -> None:
        """Takes those whom its `host_room` has removed out of a room, and out of its records."""
        await self.update(live)
        for player in live.removed:
            await self._store.records.hide_rival(live.code, player)

    def after_commit(self, live: LiveRoom, entry: LogEntry) -> None:
        """Takes a newly removed player out of the open chats, and out of the room's children."""
        if live.removed and not live.room.host_room:  # one who was declined may have been admitted
            live.removed &= live.room.removed.keys()
        if removed := live.room.removed.keys() - live.removed:
            live.removed = {*live.removed, *removed}
            _update_speakers(live, {})
            spawn(self._tell_children(live.room.children_of(removed)))

    async def _tell_children(self, codes: Iterable[str]) -> None:
        for code in codes:  # a child follows its host first, even if it has ended or is elsewhere
            await self._call_off(code, "stopped")

    async def corrector(self, live: LiveRoom, reader: str = "") -> Callable[[bytes], bytes]:
        """Returns a function that puts the present names into one of the room's stored updates.

        A removed reader keeps their own name, since that is how they learn of their removal.
        """
        room = live.room
        former = sorted([*room.former_names, *room.removed.values()], key=attrgetter("until"))
        present = await self._store.players_by_id({each.player for each in former})
        shown = {id: who.name for id, who in present.items()}
        removed = [id for id in dict.fromkeys([*room.removed, *live.removed]) if id != reader]
        shown |= {id: removed_name(number) for number, id in enumerate(removed, 1)}
        former = [each for each in former if each.player != reader or reader not in room.removed]

        def correct(message: bytes) -> bytes:
            if not former:
                return message
            update = codec.decode(message)
            held = [each for each in reversed(former) if each.until >= update["seq"]]
            names = {each.name: shown.get(each.player, each.name) for each in held}
            pieces = room.piece_names(update["seq"], names)
            return codec.encode(_renamed(update, names, pieces)) if names else message

        return correct


def _update_speakers(live: LiveRoom, present: Mapping[str, Player]) -> None:
    """Tells the audience of each speaker whose lines they have to drop, or to name anew."""
    for id, name in list(live.speakers.items()):
        if id in live.removed:
            del live.speakers[id]
        elif id in present and present[id].name != name:
            live.speakers[id] = present[id].name
        else:
            continue
        speaker = Speaker(id, live.speakers.get(id))
        live.audience.tell(codec.encode_notice("speaker", speaker, room=live.code))


def _renamed(value: Any, names: Mapping[str, str], pieces: Mapping[str, str]) -> Any:
    """Returns part of a decoded update, with its names replaced."""
    if isinstance(value, str):
        return names.get(value, value)
    if isinstance(value, list):
        return [_renamed(each, names, pieces) for each in value]
    if not isinstance(value, dict) or value.get("kind") == "special":
        return value
    if value.get("kind") in _PIECE_EVENTS:
        names = pieces
    return {
        field: _renamed(each, pieces if field in _PIECE_FIELDS else names, pieces)
        if field in _NAME_FIELDS or _has_fields(each)
        else each
        for field, each in value.items()
    }


def _has_fields(value: Any) -> bool:
    values = value if isinstance(value, list) else [value]
    return any(isinstance(each, dict) for each in values)
