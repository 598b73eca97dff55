"""The quick-match queue: pairs players on the same rules, by rating."""

import asyncio
import logging
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from fowlplay_protocol import codec
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.events import Event, Joined, Started
from fowlplay_server.hall.audience import Viewer
from fowlplay_server.hall.hall import Hall
from fowlplay_server.hall.live_room import LiveRoom
from fowlplay_server.rooms.duel import DuelRoom
from fowlplay_server.rooms.duel_setup import set_up_match
from fowlplay_server.storage.store import StorageError

log = logging.getLogger(__name__)

_FIRST_GAP = 150  # in rating points
_WIDER_A_SECOND = 50
_LOOK_SECONDS = 1


class Seeker(NamedTuple):
    viewer: Viewer
    address: str
    rules: str
    breed: str  # nobody sees it until the duel has begun
    rating: int
    since: float


class Matchmaker:
    """A place in the queue lasts as long as its connection, so none is stored."""

    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._seekers: dict[str, Seeker] = {}
        self._pairing = asyncio.Lock()  # so that `ok` to leaving means that no match is coming
        self._looks_due: set[float] = set()  # at most one at once, and one in a second
        hall.on_commit.append(self._drop_those_who_play)

    def __len__(self) -> int:
        return len(self._seekers)

    async def enqueue(self, viewer: Viewer, address: str, rules: str, breed: str) -> str | None:
        """Returns the player's unfinished match instead, whose notice may have been lost."""
        store, player = self._hall.store, viewer.player.id
        async with self._pairing:
            for code in await store.running_rooms_of(player):
                if (live := self._hall.rooms.get(code)) and live.room.rated_rules:
                    return code
            self._hall.require_space(address)
            rating = await store.records.rating(player, rules)
            if (before := self._seekers.get(player)) and before.viewer is not viewer:
                self._drop(
                    player, "You queued again elsewhere. A second player needs another name."
                )
            self._seekers[player] = Seeker(
                viewer, address, rules, breed, rating, self._hall.clock.now()
            )
        self._look_in(0)
        return None

    async def dequeue(self, viewer: Viewer) -> None:
        async with self._pairing:
            if (seeker := self._seekers.get(viewer.player.id)) and seeker.viewer is viewer:
                del self._seekers[viewer.player.id]

    def _drop_those_who_play(self, live: LiveRoom, events: list[Event]) -> None:
        if self._seekers:
            for event in events:
                if isinstance(event, Joined | Started):
                    seats = live.room.seats
                    for who in [seats[event.seat]] if isinstance(event, Joined) else seats:
                        if who and who.id in self._seekers:
                            self._drop(who.id, "You started another game.")

    def _drop(self, player: str, why: str) -> None:
        self._seekers.pop(player).viewer.line.send(codec.encode_notice("unqueued", message=why))

    def _look_in(self, seconds: float) -> None:
        async def look() -> None:
            async with self._pairing:
                self._looks_due.discard(seconds)
                pairs = list(_pairs(self._seekers.values(), self._hall.clock.now()))
                try:
                    await asyncio.gather(*(self._match(*pair) for pair in pairs))
                finally:
                    self._look_in(_LOOK_SECONDS)

        if len(self._seekers) > 1 and seconds not in self._looks_due:
            self._looks_due.add(seconds)
            self._hall.steward.later(seconds, look)

    async def _match(self, *pair: Seeker) -> None:
        hall, ids = self._hall, [seeker.viewer.player.id for seeker in pair]
        if not all(id in self._seekers for id in ids):
            return
        for id in ids:
            del self._seekers[id]
        first, second = hall.rng.sample(pair, 2)
        saved = set_up_match(first.rules, first.viewer.player, first.breed)
        room = DuelRoom(saved, 0, hall.limits, hall.clock.now())
        try:
            async with hall.open(room, second.viewer.player, second.breed) as live:
                hall.count_against(second.address, live)
                for seeker in pair:
                    seeker.viewer.line.send(codec.encode_notice("matched", room=live.code))
        except (Refusal, StorageError) as error:
            log.warning("a quick match has to wait: %s", error)
            self._seekers |= zip(ids, pair, strict=True)


def _pairs(seekers: Iterable[Seeker], now: float) -> Iterator[tuple[Seeker, Seeker]]:
    """Neighbours by rating, the closest first. The longer wait of the two sets the widest gap."""
    ordered = sorted(seekers, key=lambda seeker: (seeker.rules, seeker.rating))
    taken: set[Viewer] = set()
    for low, high in sorted(pairwise(ordered), key=lambda two: two[1].rating - two[0].rating):
        widest = _FIRST_GAP + _WIDER_A_SECOND * (now - min(low.since, high.since))
        is_free = low.viewer not in taken and high.viewer not in taken
        if is_free and low.rules == high.rules and high.rating - low.rating <= widest:
            taken |= {low.viewer, high.viewer}
            yield low, high
