"""The island that every server runs for its spectators, round after round."""

from random import Random
from typing import Self

import msgspec

from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Event, Started
from fowlplay_protocol.island import AddAnimal, IslandState
from fowlplay_protocol.requests import Create, Join
from fowlplay_server.island import generate_round
from fowlplay_server.island.room import Entrant, IslandRoom, SavedIsland
from fowlplay_server.limits import Limits
from fowlplay_server.player import Player
from fowlplay_server.rooms.room import PermanentRoom

_TICK_MS = 500
_BACKING_SECONDS = 12
_RESULTS_SECONDS = 5


class PublicIsland(IslandRoom, PermanentRoom):
    """An island with no seats. Once a round is over, its deadline brings the next.

    Its routes are no secret: watchers get some time to trace them and back an animal.
    """

    code = PUBLIC_ISLAND
    _rng: Random
    _round = 1

    @classmethod
    def start(cls, rng: Random, limits: Limits, now: float) -> Self:
        room = cls(_new_round(rng), 0, limits, now)
        room._rng = rng
        return room

    def view(self, now: float) -> IslandState:
        state = super().view(now)
        return msgspec.structs.replace(
            state,
            round=self._round,
            routes=tuple(entrant.animal.moves for entrant in self._saved.entrants),
            ms_left=None if state.step else max(0, round((self._due - now) * 1000)),
        )

    def join(self, player: Player, request: Create | Join, now: float) -> list[Event]:
        raise Refusal(Code.ROOM_FULL, "The public island has no seats.")

    def expire(self, now: float) -> list[Event]:
        if self.phase == "over":
            self._round += 1
            self.load(_new_round(self._rng), now)
            return [Started(_BACKING_SECONDS * 1000)]
        events = super().expire(now)
        if self._island.finished:
            self._due = now + _RESULTS_SECONDS
        return events

    def _wait(self, now: float) -> None:
        self._due = now + _BACKING_SECONDS


def _new_round(rng: Random) -> bytes:
    island = generate_round(rng)
    return msgspec.msgpack.encode(
        SavedIsland(
            size=island.board.size,
            cats=island.board.cats,
            steps=island.steps,
            tick_ms=_TICK_MS,
            public=True,
            host=None,
            seats=[],
            entrants=[
                Entrant(AddAnimal(w.name, *w.start, w.moves), None, 0) for w in island.walkers
            ],
            start_seq=0,
        )
    )
