"""Parent and child rooms: a duel and its rematch, or a tournament and its duels.

A parent lists its children by name, and each child is stored under a key made of that name and the
parent's code, so it is opened at most once. The parent learns of its children only by reading them
from the store. It does so when it is loaded, when a child's phase or seats have changed, and every
few seconds while it is running. If it wants one called off, it asks each time until that is done.
So a running parent needs no message to arrive, on one node or many. A finished one, which stores
nothing more, relies on being told.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from math import inf

from fowlplay_protocol import codec
from fowlplay_protocol.errors import Refusal
from fowlplay_server.background import spawn
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.rooms.room import CallOff, Child, Room
from fowlplay_server.storage.store import Key, Store, StoredRoom

_POLL_SECONDS = 5  # in case a child's node died between its commit and its word to the parent
_REST_SECONDS = 0.015  # for each further child that was read, so that results share an update


def child_key(parent: str, name: str) -> Key:
    return Key(name, parent)


async def sync_children(
    store: Store,
    restore: Callable[[StoredRoom], Room],
    open_child: Callable[[LiveRoom, Child, Key], Awaitable[str]],
    call_off: Callable[[str, str], Coroutine[None, None, None]],
    parent: LiveRoom,
    now: float,
) -> None:
    """Opens or ends the children as their parent wishes, and shows it each one as it is stored."""
    room, found = parent.room, {}
    children, told = room.children(parent.code), room.notices()
    parent.children_read = children
    for name, wish in children.items():
        key = child_key(parent.code, name)
        code = await store.room_by_key(key)
        if code is None and isinstance(wish, Child):
            code = await open_child(parent, wish, key)
        if code and (stored := await store.room(code)):
            if isinstance(wish, CallOff) and stored.status != "over":
                spawn(call_off(code, wish.reason))
            with suppress(Refusal):  # a child that refuses to load for now must not stop its parent
                found[name] = code, restore(stored)
        await asyncio.sleep(0)
    await parent.apply(partial(room.children_changed, found))
    for kind, notice in room.notices().items():
        if notice != told.get(kind):
            parent.audience.tell(codec.encode_notice(kind, notice, room=parent.code))
    parent.children_rest_until = now + _REST_SECONDS * (len(children) - 1)
    parent.children_due_at = now + _POLL_SECONDS if children and not parent.has_ended else inf
