"""Parent and child rooms: a duel and its rematch, or a tournament and its duels.

A parent lists its children by name, and each child is stored under a key made of that name and the
parent's code, so it is opened at most once. The parent learns of its children only by reading them
from the store. It does so when it is loaded, when a child's phase or seats have changed, and every
few seconds while it is running. So a running parent needs no message to arrive, on one node or
many. A finished one, which stores nothing more, relies on being told.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from math import inf

from fowlplay_protocol import codec
from fowlplay_protocol.errors import Refusal
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.rooms.room import Child, Room
from fowlplay_server.storage.store import Key, Store, StoredRoom

_POLL_SECONDS = 5  # in case a child's node died between its commit and its word to the parent


def child_key(parent: str, name: str) -> Key:
    return Key(name, parent)


async def sync_children(
    store: Store,
    restore: Callable[[StoredRoom], Room],
    open_child: Callable[[Child, Key], Awaitable[str]],
    parent: LiveRoom,
    now: float,
) -> None:
    """Opens the children that the parent lacks, and shows it each one as it is stored."""
    room = parent.room
    children, told = dict(room.children(parent.code)), room.notices()
    parent.children_read = frozenset(children)
    for name, wanted in children.items():
        key = child_key(parent.code, name)
        code = await store.room_by_key(key) or (await open_child(wanted, key) if wanted else None)
        if code and (stored := await store.room(code)):
            with suppress(Refusal):  # a child that refuses to load for now must not stop its parent
                await parent.apply(partial(room.child_changed, name, code, restore(stored)))
    for kind, notice in room.notices().items():
        if notice != told.get(kind):
            parent.audience.tell(codec.encode_notice(kind, notice, room=parent.code))
    parent.children_due_at = now + _POLL_SECONDS if children and not parent.has_ended else inf
