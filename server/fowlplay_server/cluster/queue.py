"""The quick-match queue of a cluster. It is a table, and each node looks after its own seekers."""

import asyncio
import logging
import secrets
from itertools import starmap
from operator import attrgetter
from typing import NamedTuple

from fowlplay_protocol.errors import Refusal
from fowlplay_server.background import Periodic
from fowlplay_server.cluster import messages
from fowlplay_server.cluster.manager import ClusterRoomManager
from fowlplay_server.rooms.audience import Viewer
from fowlplay_server.rooms.live_room import Opener
from fowlplay_server.social import pairing
from fowlplay_server.storage.postgres.queue import QueuedPlayer
from fowlplay_server.storage.store import StorageError, WriteConflict

log = logging.getLogger(__name__)


class Place(NamedTuple):
    """What a node remembers of one of its own players in the queue."""

    ticket: int
    term: int  # its row does not outlast the lease
    address: str
    rules: str
    breed: str


class ClusterQueue:
    def __init__(self, manager: ClusterRoomManager, game: pairing.MatchRules) -> None:
        self.pairing = Periodic(manager.clock, pairing.PAIRING_SECONDS, self._pair)
        self._manager, self._game = manager, game
        self._seekers = manager.store.queue
        self._places: dict[Viewer, Place] = {}
        self._others = pairing.OthersWaiting()
        # Tickets that may still be in the table, and who has yet to hear if one was matched.
        self._unwanted: dict[int, Viewer | None] = {}
        manager.rpc.on(messages.QueueChanged, lambda *_: self.pairing.hurry())

    @property
    def size(self) -> int:
        return len(self._places)

    async def enqueue(self, viewer: Viewer, address: str, rules: str, breed: str) -> str | None:
        manager = self._manager
        if code := await pairing.unfinished_match(manager, self._game, viewer.player.id):
            return code
        manager.require_space(Opener(address, viewer.player.id))
        manager.require_open()
        place = Place(secrets.randbits(63), manager.term, address, rules, breed)
        before = self._places.pop(viewer, None)  # so that no pairing run finds its row replaced
        try:
            await self._write(viewer, place)
        except StorageError:
            self._unwanted[place.ticket] = viewer
            if before:
                self._places[viewer] = before
            raise
        self._places[viewer] = place
        self.pairing.hurry()
        return None

    async def dequeue(self, viewer: Viewer) -> None:
        if place := self._places.pop(viewer, None):
            self._unwanted[place.ticket] = viewer
        await self._remove([ticket for ticket, whose in self._unwanted.items() if whose is viewer])

    async def _remove(self, tickets: list[int]) -> None:
        if tickets:
            whose = {ticket: self._unwanted[ticket] for ticket in tickets}
            for ticket, code in (await self._seekers.remove(tickets)).items():
                if viewer := whose[ticket]:
                    viewer.socket.send(pairing.matched(code))
            for ticket in tickets:
                self._unwanted.pop(ticket, None)

    async def _write(self, viewer: Viewer, place: Place) -> None:
        player = viewer.player.id
        rating = await self._manager.store.records.rating(player, place.rules)
        if not await self._seekers.add(player, place.ticket, place.rules, place.breed, rating):
            raise WriteConflict("they have just been matched")

    async def _pair(self) -> None:
        self._manager.require_open()
        if places := self._places.copy():
            seekers = await self._seekers.all()
            by_ticket = {seeker.ticket: seeker for seeker in seekers}
            for viewer, place in places.items():
                if self._places.get(viewer) == place:
                    await self._check(viewer, place, by_ticket.get(place.ticket))
            await self._make_matches(seekers)
        if unwanted := set(self._unwanted):
            unwanted -= await self._seekers.locked(unwanted)
            await self._remove([ticket for ticket in unwanted if ticket in self._unwanted])

    async def _make_matches(self, seekers: list[QueuedPlayer]) -> None:
        """Opens this node's share of the matches that can be made now.

        It passes over players whose rows are locked or whose breed's file it lacks, so that
        they hold up nobody else.
        """
        ready = [
            seeker
            for seeker in seekers
            if not seeker.room
            and self._game.can_play(seeker)
            and seeker.ticket not in self._unwanted
        ]
        paired = {s for pair in pairing.pairs(ready, self._manager.clock.date()) for s in pair}
        left = {seeker.ticket: seeker.rules for seeker in ready if seeker not in paired}
        ours = {
            p.ticket: (viewer, p.rules) for viewer, p in self._places.items() if p.ticket in left
        }
        self._others.tell(ours, set(left.values()))
        if self._pairs_to_open(ready):
            locked = await self._seekers.locked([seeker.ticket for seeker in ready])
            pairs = self._pairs_to_open([s for s in ready if s.ticket not in locked])
            await asyncio.gather(*starmap(self._match, pairs))

    def _pairs_to_open(
        self, seekers: list[QueuedPlayer]
    ) -> list[tuple[tuple[QueuedPlayer, QueuedPlayer], Opener]]:
        """Returns the pairs with a player on this node, each with whom it counts against."""
        openers = {
            place.ticket: Opener(place.address, viewer.player.id)
            for viewer, place in self._places.items()
        }
        ours = []
        for pair in pairing.pairs(seekers, self._manager.clock.date()):
            later, earlier = sorted(pair, key=attrgetter("since"), reverse=True)
            if opener := openers.get(later.ticket) or openers.get(earlier.ticket):
                ours.append((pair, opener))
        return ours

    async def _check(self, viewer: Viewer, place: Place, seeker: QueuedPlayer | None) -> None:
        if seeker is None and place.term != self._manager.term:
            await self._put_back(viewer, place)
        elif seeker is None:
            self._end(viewer, pairing.QUEUED_ELSEWHERE)
        elif seeker.room and seeker.matched:
            self._end(viewer, pairing.matched(seeker.room))
        elif seeker.room:
            self._end(viewer, pairing.PLAYING_ELSEWHERE)

    async def _put_back(self, viewer: Viewer, place: Place) -> None:
        term = self._manager.term
        if not (
            code := await pairing.unfinished_match(self._manager, self._game, viewer.player.id)
        ):
            await self._write(viewer, place)
        if self._places.get(viewer) != place:  # they have left meanwhile
            self._unwanted[place.ticket] = viewer
        elif code:
            self._end(viewer, pairing.matched(code))
        else:
            self._places[viewer] = place._replace(term=term)
            self.pairing.hurry()

    def _end(self, viewer: Viewer, notice: bytes) -> None:
        self._unwanted[self._places.pop(viewer).ticket] = None
        viewer.socket.send(notice)

    async def _match(self, pair: tuple[QueuedPlayer, QueuedPlayer], opener: Opener) -> None:
        """Opens a pair's room. Its first update takes them both out of the queue, or fails."""
        manager = self._manager
        try:
            async with pairing.open_match(manager, self._game, pair, opener):
                pass
        except WriteConflict:
            return
        except (Refusal, StorageError) as error:
            log.warning("a quick match has to wait: %s", error)
            return
        self.pairing.hurry()
        for node in {seeker.node for seeker in pair} - {manager.node}:
            manager.rpc.send(node, messages.QueueChanged())
