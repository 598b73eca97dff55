"""What any quick-match queue does: picks pairs by rating, and opens their duels."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractAsyncContextManager
from itertools import pairwise
from typing import Protocol, TypeVar

from fowlplay_protocol import codec
from fowlplay_server.rooms.audience import Viewer
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.rooms.live_room import LiveRoom
from fowlplay_server.duel.room import DuelRoom
from fowlplay_server.duel.setup import set_up_match
from fowlplay_server.rooms.room import Player

LOOK_SECONDS = 1
QUEUED_ELSEWHERE = codec.encode_notice(
    "unqueued", message="You queued again elsewhere. A second player needs another name."
)
PLAYING_ELSEWHERE = codec.encode_notice("unqueued", message="You started another game.")

_FIRST_GAP = 150  # in rating points
_WIDER_A_SECOND = 50


class Queue(Protocol):
    def __len__(self) -> int: ...

    async def enqueue(self, viewer: Viewer, address: str, rules: str, breed: str) -> str | None:
        """Returns the player's unfinished match instead, whose notice may have been lost."""

    async def dequeue(self, viewer: Viewer) -> None:
        """Once it returns, no match is coming."""


class Seeking(Protocol):
    @property
    def player(self) -> Player: ...
    @property
    def rules(self) -> str: ...
    @property
    def breed(self) -> str: ...  # nobody sees it until the duel has begun
    @property
    def rating(self) -> int: ...
    @property
    def waited(self) -> float: ...


S = TypeVar("S", bound=Seeking)


def pairs(seekers: Iterable[S]) -> Iterator[tuple[S, S]]:
    """Neighbours by rating, the closest first. The longer wait of the two sets the widest gap."""
    ordered = sorted(seekers, key=lambda seeker: (seeker.rules, seeker.rating))
    taken: set[Player] = set()
    for low, high in sorted(pairwise(ordered), key=lambda two: two[1].rating - two[0].rating):
        widest = _FIRST_GAP + _WIDER_A_SECOND * max(low.waited, high.waited)
        is_free = low.player not in taken and high.player not in taken
        if is_free and low.rules == high.rules and high.rating - low.rating <= widest:
            taken |= {low.player, high.player}
            yield low, high


def open_match(
    manager: RoomManager, first: Seeking, second: Seeking
) -> AbstractAsyncContextManager[LiveRoom]:
    saved = set_up_match(first.rules, first.player, first.breed)
    return manager.open(DuelRoom(saved, 0, manager.limits, manager.clock.now()), second.player, second.breed)


async def unfinished_match(manager: RoomManager, player: str) -> str | None:
    for code in await manager.store.running_rooms_of(player):
        if (room := await manager.find(code)) and room.rated_rules:
            return code
    return None


def matched(code: str) -> bytes:
    return codec.encode_notice("matched", room=code)
