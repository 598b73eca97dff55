"""The island that every server runs for its watchers, who work out where its cats hide."""

from collections.abc import Set
from random import Random
from typing import Any, Self

from msgspec import msgpack

from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.common import Phase
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import AnimalAdded, Ended, Event, Removed, Started
from fowlplay_protocol.island import FARM_ANIMALS, AddAnimal, IslandState
from fowlplay_protocol.requests import Act, Create, Join
from fowlplay_server.island import waves
from fowlplay_server.island.crossing import (
    PAYS,
    PENALTY,
    WAVE_TICKS,
    Crossing,
    Runner,
    SavedCrossing,
)
from fowlplay_server.island.scoreboard import Scoreboard
from fowlplay_server.limits import Limits
from fowlplay_server.player import REMOVED, Player
from fowlplay_server.rooms.room import PermanentRoom, Repeat, illegal

TICK_SECONDS = 0.7
_RESULTS_SECONDS = 4
_STALE_SECONDS = 30  # unwatched for longer than a reload takes, an island is not taken up again
_SMALL_AUDIENCE = 30  # a larger one learns of new animals with the next tick, all in one update


class PublicIsland(PermanentRoom):
    """A room with no seats, which plays one `Crossing` after another and keeps the scores."""

    code = PUBLIC_ISLAND
    game = "island"
    actions = (AddAnimal,)
    state = IslandState
    saved_type = SavedCrossing
    _saved: SavedCrossing
    _rng: Random

    def __init__(self, saved: bytes, seq: int, limits: Limits, now: float) -> None:
        self._scores = Scoreboard()
        self._present: Set[str] = frozenset()
        super().__init__(saved, seq, limits, now)

    @classmethod
    def start(cls, rng: Random, limits: Limits, now: float) -> Self:
        room = cls(msgpack.encode(Crossing.deal(1, rng, 0).saved), 0, limits, now)
        room._rng = rng
        return room

    def load(self, saved: bytes, now: float) -> None:
        super().load(saved, now)
        self._due = now + TICK_SECONDS
        self._crossing = Crossing(self._saved)

    # What it shows

    @property
    def phase(self) -> Phase:
        return "over" if self._saved.is_over else "playing"

    @property
    def resting(self) -> bool:
        """It goes on unwatched only while a watcher's animal is on it."""
        return not any(runner.player for runner in self._saved.runners)

    def view(self, now: float) -> IslandState:
        room, wave = self._saved, self._crossing.next_wave
        clues = self._crossing.clues()
        shown = [each for each in self._crossing.animals() if each[0].seq <= self.seq]
        stakes = {runner.player.id: runner.pay for runner, _ in shown if runner.player}
        seconds = self._due - now + ((wave or 0) * WAVE_TICKS - room.tick) * TICK_SECONDS
        return IslandState(
            phase=self.phase,
            offers=((), (), ("add_animal", "say") if wave else ("say",)),
            size=waves.SIZE,
            cats=list(room.cats) if room.is_over else sorted(clues.cats),
            bridge=waves.BRIDGE,
            step=room.tick,
            animals=[animal for _, animal in shown],
            steps=waves.STEPS,
            round=room.round,
            ms_left=wave and max(0, round(seconds * 1000)),
            starts=room.starts if wave else (),
            wave=wave,
            pays=PAYS,
            penalty=PENALTY,
            grass=clues.grass(),
            shivers=tuple(room.shivers),
            leaders=self._scores.shown(self._present, stakes),
        )

    def secrets_of(self, player: Player) -> dict[str, Any] | None:
        mine: dict[str, Any] = {"points": self._scores.points(player.id)}
        if runner := self._runner_of(player):
            row, col = runner.start
            mine |= {"round": self._saved.round, "row": row, "col": col, "moves": runner.moves}
        return mine

    def _runner_of(self, player: Player) -> Runner | None:
        return next((r for r in self._saved.runners if r.player and r.player.id == player.id), None)

    # Watchers

    @property
    def seats(self) -> list[Player | None]:
        return []

    def join(self, player: Player, request: Create | Join, now: float) -> list[Event]:
        raise Refusal(Code.ROOM_FULL, "The public island has no seats.")

    def attend(self, present: Set[str], now: float, by_choice: bool = False) -> None:
        self._present = present

    def note_look(self, player: Player, is_looking: bool, now: float) -> bool:
        self._scores.rename(player)  # which may have happened while they were away
        return False

    def act(self, player: Player, request: Act, now: float) -> list[Event] | Repeat:
        room, action, wave = self._saved, request.action, self._crossing.next_wave
        if not isinstance(action, AddAnimal):
            raise Refusal(Code.NOT_SEATED, "On the public island you can only add an animal.")
        start, moves = (action.row, action.col), action.moves.upper()
        if earlier := self._runner_of(player):
            if (earlier.start, earlier.moves) == (start, moves):
                return Repeat(earlier.seq)
            raise illegal("You have sent your animal. You get another on the next island.")
        if not wave:
            raise illegal("The last wave has left. A new island comes in a moment.")
        if start not in room.starts:
            raise illegal(f"An animal starts at {' or '.join(map(str, room.starts))}.")
        if not 1 <= len(moves) <= waves.STEPS:
            raise illegal(f"A route has 1 to {waves.STEPS} moves, not {len(moves)}.")
        most = self.limits.animals_per_island
        if sum(1 for each in room.runners if each.player) >= most:
            reason = f"This island has its {most} animals. Send yours to the next one."
            raise Refusal(Code.ROOM_FULL, reason, "animals_per_island")
        kinds = list(FARM_ANIMALS)  # any other name would be words that nobody can moderate
        kind = action.name if action.name in kinds else kinds[sum(player.id.encode()) % len(kinds)]
        runner = Runner(kind, start, moves, wave * WAVE_TICKS + 1, self.seq + 1, player)
        try:
            self._crossing.add(runner)
        except ValueError as error:
            raise illegal(str(error)) from None
        self._scores.add(player, 0)
        return self._arrivals() if len(self._present) <= _SMALL_AUDIENCE else Repeat(runner.seq)

    def _arrivals(self) -> list[Event]:
        return [AnimalAdded(each.name, None) for each in self._saved.runners if each.seq > self.seq]

    # Names

    @property
    def players(self) -> list[Player]:
        sent = {r.player.id: r.player for r in self._saved.runners if r.player}
        return list((self._scores.players(self._present) | sent).values())

    def _replace_player(self, player: Player) -> None:
        self._scores.rename(player)
        if runner := self._runner_of(player):
            runner.player = player
            self._crossing = Crossing(self._saved)

    def expel(self, player: Player, now: float) -> list[Event]:
        self._scores.forget(player.id)
        if runner := self._runner_of(player):
            self._crossing.remove(runner)
        return [*self._arrivals(), Removed(REMOVED)]

    # The walk

    def deadline(self) -> float:
        return self._due

    def call_off(self, reason: str, now: float) -> list[Event]:
        fresh = Crossing.deal(self._saved.round + 1, self._rng, self.seq + 1)
        self.load(msgpack.encode(fresh.saved), now)
        return [Started()]

    def expire(self, now: float) -> list[Event]:
        if self._saved.is_over or (self.resting and now > self._due + _STALE_SECONDS):
            return self.call_off("finished", now)
        events, points = self._crossing.tick(self._rng, self.seq + 1)
        for player, gained in points:
            self._scores.add(player, gained)
        self._due = now + TICK_SECONDS
        if self._saved.is_over:
            self._due = now + _RESULTS_SECONDS
            events.append(Ended(None, "finished"))
        return [*self._arrivals(), *events]
