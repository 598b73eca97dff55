"""What any quick-match queue does: picks pairs by rating, and opens their rooms."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import AbstractAsyncContextManager
from itertools import pairwise
from typing import Any, Protocol, TypeVar

from fowlplay_protocol import codec
from fowlplay_server.background import Periodic
from fowlplay_server.player import Player, Seeker
from fowlplay_server.rooms.audience import Viewer
from fowlplay_server.rooms.live_room import Change, LiveRoom, Opener, Opening
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.rooms.room import Room

PAIRING_SECONDS = 1
QUEUED_ELSEWHERE = codec.encode_notice(
    "unqueued", message="You queued again elsewhere. A second player needs another name."
)
PLAYING_ELSEWHERE = codec.encode_notice("unqueued", message="You started another game.")

_FIRST_GAP = 150  # in rating points
_WIDER_A_SECOND = 50


class Queue(Protocol):
    """The quick-match queue, of a single server or of a cluster."""

    pairing: Periodic

    @property
    def size(self) -> int: ...

    async def enqueue(self, viewer: Viewer, address: str, rules: str, breed: str) -> str | None:
        """Queues a player, or returns their unfinished match, whose notice may have been lost."""

    async def dequeue(self, viewer: Viewer) -> None:
        """Takes a player out of the queue. Once it returns, no match is coming."""


class MatchRules(Protocol):
    """What the queue needs from the game that it is for."""

    def can_play(self, seeker: Seeker) -> bool:
        """Says whether this server has what the player chose. Another node may have more files."""

    def set_up(self, manager: RoomManager, first: Seeker, second: Seeker) -> tuple[Room, Change]:
        """Returns their room, and the command that starts it."""

    def is_match(self, room: Room) -> bool: ...


S = TypeVar("S", bound=Seeker)


def pairs(seekers: Iterable[S], now: float) -> Iterator[tuple[S, S]]:
    """Yields neighbours by rating, the closest first. The allowed gap widens as either waits."""
    ordered = sorted(seekers, key=lambda seeker: (seeker.rules, seeker.rating))
    taken: set[Player] = set()
    for low, high in sorted(pairwise(ordered), key=lambda two: two[1].rating - two[0].rating):
        widest = _FIRST_GAP + _WIDER_A_SECOND * (now - min(low.since, high.since))
        is_free = low.player not in taken and high.player not in taken
        if is_free and low.rules == high.rules and high.rating - low.rating <= widest:
            taken |= {low.player, high.player}
            yield low, high


class OthersWaiting:
    """Tells each seeker the other rule sets under which somebody waits, so that two can meet."""

    def __init__(self) -> None:
        self._told: dict[Hashable, Set[str]] = {}

    def tell(self, places: Mapping[Any, tuple[Viewer, str]], wanted: Set[str]) -> None:
        """Takes this server's places in the queue, each with its viewer and its rules."""
        before, self._told = self._told, {}
        for place, (viewer, rules) in places.items():
            self._told[place] = others = wanted - {rules}
            if others != before.get(place, set()):
                viewer.socket.send(codec.encode_notice("others_waiting", rules=sorted(others)))


def open_match(
    manager: RoomManager, game: MatchRules, pair: Sequence[Seeker], opener: Opener
) -> AbstractAsyncContextManager[LiveRoom]:
    """Opens the pair's room, with their seats drawn by lot. It counts against `opener`."""
    room, first = game.set_up(manager, *manager.rng.sample(pair, 2))
    return manager.open(room, first, Opening(opener=opener, queued_for=pair[0].rules))


async def unfinished_match(manager: RoomManager, game: MatchRules, player: str) -> str | None:
    for code in await manager.store.running_rooms_of(player):
        if (room := await manager.find(code)) and game.is_match(room):
            return code
    return None


def matched(code: str) -> bytes:
    return codec.encode_notice("matched", room=code)
