"""The island that every server runs for its watchers, who work out where its cats hide."""

from collections.abc import Set
from random import Random
from typing import Any, Self

from msgspec import Struct, msgpack

from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.common import Phase, Square
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import (
    AnimalAdded,
    CatFound,
    Ended,
    Event,
    Removed,
    Shivered,
    Started,
    WaveBegan,
)
from fowlplay_protocol.island import FARM_ANIMALS, AddAnimal, AnimalState, IslandState
from fowlplay_protocol.island_layout import on_board
from fowlplay_protocol.requests import Act, Create, Join
from fowlplay_server.island import Island, waves
from fowlplay_server.island.scoreboard import Scoreboard
from fowlplay_server.island.squares import distance
from fowlplay_server.limits import Limits
from fowlplay_server.player import REMOVED, Player
from fowlplay_server.rooms.room import PermanentRoom, Repeat, illegal

PAYS = 100, 85, 70  # for an escape, by wave
PENALTY = 50  # for any other fate
TICK_SECONDS = 0.7
_WAVE_TICKS = 18  # from one wave to the next, whatever happens, so that the timer tells nothing
_STILL_TICKS = 6  # the longest that nobody moves
_RESULTS_SECONDS = 4
_STALE_SECONDS = 30  # unwatched for longer than a reload takes, an island is not taken up again
_SMALL_AUDIENCE = 30  # a larger one learns of new animals with the next tick, all in one update


class Runner(Struct):
    """An animal, with the tick of its first step. The computer's have no `player`."""

    kind: str
    start: Square
    moves: str
    sets_off: int
    player: Player | None = None
    seq: int = 0  # of the update that first shows it

    @property
    def name(self) -> str:
        return f"{self.player.name}'s {self.kind}" if self.player else self.kind

    @property
    def pay(self) -> int:
        return PAYS[self.sets_off // _WAVE_TICKS - 1]


class SavedPublic(Struct):
    """It is never stored: this is only what the room goes back to after a failure."""

    round: int
    cats: tuple[Square, Square]
    starts: tuple[Square, ...]
    tick: int = 0
    runners: list[Runner] = []
    shivers: list[Square] = []
    is_over: bool = False


class PublicIsland(PermanentRoom):
    """An island with no seats. A scout walks first, then the waves, and then a new island comes.

    It takes animals for the next wave while the last one walks, so there is always something to
    see. Each animal walks an `Island` of its own, since they set off at different times.
    """

    code = PUBLIC_ISLAND
    game = "island"
    actions = (AddAnimal,)
    state = IslandState
    saved_type = SavedPublic
    _saved: SavedPublic
    _rng: Random

    def __init__(self, saved: bytes, seq: int, limits: Limits, now: float) -> None:
        self._scores = Scoreboard()
        self._present: Set[str] = frozenset()
        super().__init__(saved, seq, limits, now)

    @classmethod
    def start(cls, rng: Random, limits: Limits, now: float) -> Self:
        room = cls(_new_island(1, rng), 0, limits, now)
        room._rng = rng
        room._add_own(1, sets_off=1)
        return room

    def load(self, saved: bytes, now: float) -> None:
        super().load(saved, now)
        self._due = now + TICK_SECONDS
        self._walks = [self._walk_of(runner) for runner in self._saved.runners]

    def _walk_of(self, runner: Runner) -> Island:
        walk = Island(waves.SIZE, self._saved.cats, len(runner.moves), hidden_cats=True)
        walk.add(runner.name, *runner.start, runner.moves)
        walk.skip(max(0, self._saved.tick - runner.sets_off + 1))
        return walk

    # What it shows

    @property
    def phase(self) -> Phase:
        return "over" if self._saved.is_over else "playing"

    @property
    def resting(self) -> bool:
        """It goes on unwatched only while a watcher's animal is on it."""
        return not any(runner.player for runner in self._saved.runners)

    @property
    def _next_wave(self) -> int | None:
        wave = max(0, self._saved.tick - 1) // _WAVE_TICKS + 1
        return wave if wave <= len(PAYS) else None

    def view(self, now: float) -> IslandState:
        room, wave = self._saved, self._next_wave
        shown = [each for each in self._runners() if each[0].seq <= self.seq]
        stakes = {runner.player.id: runner.pay for runner, _ in shown if runner.player}
        seconds = self._due - now + ((wave or 0) * _WAVE_TICKS - room.tick) * TICK_SECONDS
        return IslandState(
            phase=self.phase,
            offers=((), (), ("add_animal", "say") if wave else ("say",)),
            size=waves.SIZE,
            cats=list(room.cats) if room.is_over else sorted(self._cats_found()),
            bridge=waves.BRIDGE,
            step=room.tick,
            animals=[_animal_state(*each) for each in shown],
            steps=waves.STEPS,
            round=room.round,
            ms_left=wave and max(0, round(seconds * 1000)),
            starts=room.starts if wave else (),
            wave=wave,
            pays=PAYS,
            penalty=PENALTY,
            cat_reach=waves.CAT_REACH,
            shivers=tuple(room.shivers),
            leaders=self._scores.shown(self._present, stakes),
        )

    def secrets_of(self, player: Player) -> dict[str, Any] | None:
        mine: dict[str, Any] = {"points": self._scores.points(player.id)}
        if runner := self._runner_of(player):
            row, col = runner.start
            mine |= {"round": self._saved.round, "row": row, "col": col, "moves": runner.moves}
        return mine

    def _runners(self) -> list[tuple[Runner, Island]]:
        return list(zip(self._saved.runners, self._walks, strict=True))

    def _runner_of(self, player: Player) -> Runner | None:
        return next((r for r in self._saved.runners if r.player and r.player.id == player.id), None)

    def _cats_found(self) -> set[Square]:
        walkers = (walk.walkers[0] for walk in self._walks)
        return {(walker.row, walker.col) for walker in walkers if walker.fate == "eaten"}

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
        room, action, wave = self._saved, request.action, self._next_wave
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
        runner = Runner(kind, start, moves, wave * _WAVE_TICKS + 1, player, self.seq + 1)
        try:
            self._add(runner)
        except ValueError as error:
            raise illegal(str(error)) from None
        self._scores.add(player, 0)
        return self._arrivals() if len(self._present) <= _SMALL_AUDIENCE else Repeat(runner.seq)

    def _add(self, runner: Runner) -> None:
        self._walks.append(self._walk_of(runner))
        self._saved.runners.append(runner)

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
            self._walks[self._saved.runners.index(runner)] = self._walk_of(runner)

    def expel(self, player: Player, now: float) -> list[Event]:
        self._scores.forget(player.id)
        if runner := self._runner_of(player):
            at = self._saved.runners.index(runner)
            del self._saved.runners[at], self._walks[at]
        return [*self._arrivals(), Removed(REMOVED)]

    # The walk

    def deadline(self) -> float:
        return self._due

    def call_off(self, reason: str, now: float) -> list[Event]:
        self.load(_new_island(self._saved.round + 1, self._rng), now)
        self._add_own(1, sets_off=1)
        return [Started()]

    def expire(self, now: float) -> list[Event]:
        room = self._saved
        if room.is_over or (self.resting and now > self._due + _STALE_SECONDS):
            return self.call_off("finished", now)
        room.tick += 1
        self._due = now + TICK_SECONDS
        wave, since = divmod(room.tick - 1, _WAVE_TICKS)
        events: list[Event] = [WaveBegan(wave)] if 0 < wave <= len(PAYS) and not since else []
        events += self._step()
        is_still = all(walk.finished for r, walk in self._runners() if r.sets_off <= room.tick)
        ticks_left = _WAVE_TICKS - since
        if self._next_wave and ticks_left == 1:
            self._add_own(2, room.tick + 1)
        elif self._next_wave and is_still and ticks_left > _STILL_TICKS + 1:
            self._add_own(1, room.tick + 1)  # a straggler, since the wave has ended early
        elif is_still and not self._next_wave:
            room.is_over, self._due = True, now + _RESULTS_SECONDS
            events.append(Ended(None, "finished"))
        return [*self._arrivals(), *events]

    def _step(self) -> list[Event]:
        """Moves every animal that is on its way, and tells what that shows of the cats."""
        room, found = self._saved, self._cats_found()
        events: list[Event] = []
        for runner, walk in self._runners():
            if runner.sets_off > room.tick or walk.finished:
                continue
            events += walk.tick()
            walker = walk.walkers[0]
            at = walker.row, walker.col
            is_new = at not in (*room.cats, waves.BRIDGE, *room.shivers)
            if is_new and any(distance(at, cat) == 1 for cat in room.cats):
                room.shivers.append(at)
                events.append(Shivered(runner.name, at))
            if walker.fate and runner.player:
                has_escaped = walker.fate == "escaped"
                self._scores.add(runner.player, runner.pay if has_escaped else -PENALTY)
        return [*events, *map(CatFound, sorted(self._cats_found() - found))]

    def _add_own(self, count: int, sets_off: int) -> None:
        """Brings the computer's next animals to their starts."""
        room, rng, cats = self._saved, self._rng, self._cats_found()
        footprints = {at for walk in self._walks for at in walk.walkers[0].trail} - cats
        land = {at for at in footprints if on_board(at, waves.SIZE) and at != waves.BRIDGE}
        clues = waves.Clues(land, set(room.shivers), cats)
        wave = sets_off // _WAVE_TICKS
        for start in rng.sample(room.starts, count):
            taken = {runner.name for runner in room.runners}
            if free := [kind for kind in FARM_ANIMALS if kind not in taken]:
                if wave < len(PAYS):
                    moves = waves.explore(start, wave, clues, rng)
                else:
                    moves = waves.dash(start, clues, rng)
                self._add(Runner(rng.choice(free), start, moves, sets_off, seq=self.seq + 1))


def _new_island(round: int, rng: Random) -> bytes:
    return msgpack.encode(SavedPublic(round, waves.hide_cats(rng), waves.deal_starts(rng)))


def _animal_state(runner: Runner, walk: Island) -> AnimalState:
    walker = walk.walkers[0]
    return AnimalState(
        name=walker.name,
        row=walker.row,
        col=walker.col,
        fate=walker.fate,
        walked=walker.walked,
        player=runner.player.name if runner.player else None,
    )
