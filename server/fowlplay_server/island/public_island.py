"""The island that every server runs for its spectators, round after round."""

from random import Random

import msgspec

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Event, Started
from fowlplay_protocol.island import AddAnimal, IslandState
from fowlplay_server.island import generate_round
from fowlplay_server.limits import Limits
from fowlplay_server.island.room import Entrant, IslandRoom, SavedIsland
from fowlplay_server.rooms.room import Player

_TICK_MS = 500
_FIRST_LOOK_SECONDS = 1
_RESULTS_SECONDS = 5


class PublicIsland(IslandRoom):
    """Unlike any other room it goes on after `over`: its deadline then brings the next round."""

    def __init__(self, rng: Random, limits: Limits, now: float) -> None:
        self._rng = rng
        self._round = 0
        super().__init__(self._next_round(), 0, limits, now)

    def view(self, now: float) -> IslandState:
        return msgspec.structs.replace(super().view(now), round=self._round)

    def join(self, player: Player, breed: str | None, now: float) -> list[Event]:
        raise Refusal(Code.ROOM_FULL, "The public island has no seats.")

    def expire(self, now: float) -> list[Event]:
        if self.phase == "over":
            self.load(self._next_round(), now)
            return [Started(_FIRST_LOOK_SECONDS * 1000)]
        events = super().expire(now)
        if self._island.finished:
            self._due = now + _RESULTS_SECONDS
        return events

    def _wait(self, now: float) -> None:
        self._due = now + _FIRST_LOOK_SECONDS

    def _next_round(self) -> bytes:
        self._round += 1
        island = generate_round(self._rng)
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
