"""The rules of one public island: a scout, then the waves, and the clues that they leave."""

from random import Random
from typing import Self

from msgspec import Struct

from fowlplay_protocol.common import Square
from fowlplay_protocol.events import CatFound, Event, Shivered, WaveBegan
from fowlplay_protocol.island import FARM_ANIMALS, AnimalState
from fowlplay_protocol.island_layout import on_board
from fowlplay_server.island import Island, waves
from fowlplay_server.island.squares import distance
from fowlplay_server.player import Player

PAYS = 100, 85, 70  # for an escape, by wave
PENALTY = 50  # for any other fate
WAVE_TICKS = 18  # from one wave to the next, whatever happens, so that the timer tells nothing
_STILL_TICKS = 6  # the longest that nobody moves


class Runner(Struct):
    """An animal, with the tick of its first step. The computer's have no `player`."""

    kind: str
    start: Square
    moves: str
    sets_off: int
    seq: int  # of the update that first shows it
    player: Player | None = None

    @property
    def name(self) -> str:
        return f"{self.player.name}'s {self.kind}" if self.player else self.kind

    @property
    def pay(self) -> int:
        return PAYS[self.sets_off // WAVE_TICKS - 1]


class SavedCrossing(Struct):
    """It is never stored: this is only what the room goes back to after a failure."""

    round: int
    cats: tuple[Square, Square]
    starts: tuple[Square, ...]
    tick: int = 0
    runners: list[Runner] = []
    shivers: list[Square] = []
    is_over: bool = False


class Crossing:
    """It takes animals for the next wave while the last one walks, so there is always some to see.

    Each animal walks an `Island` of its own, since they set off at different times.
    """

    def __init__(self, saved: SavedCrossing) -> None:
        self.saved = saved
        self._walks = [self._walk_of(runner) for runner in saved.runners]

    @classmethod
    def deal(cls, round: int, rng: Random, seq: int) -> Self:
        crossing = cls(SavedCrossing(round, waves.hide_cats(rng), waves.deal_starts(rng)))
        crossing._add_computers(1, rng, seq)
        return crossing

    @property
    def next_wave(self) -> int | None:
        wave = max(0, self.saved.tick - 1) // WAVE_TICKS + 1
        return wave if wave <= len(PAYS) else None

    def clues(self) -> waves.Clues:
        cats = self._cats_found()
        trails = {at for walk in self._walks for at in walk.walkers[0].trail}
        footprints = {at for at in trails - {*cats, waves.BRIDGE} if on_board(at, waves.SIZE)}
        return waves.Clues(footprints, set(self.saved.shivers), cats)

    def animals(self) -> list[tuple[Runner, AnimalState]]:
        return [(runner, _animal_state(runner, walk)) for runner, walk in self._runners()]

    def add(self, runner: Runner) -> None:
        """Raises ValueError for a letter that is no move."""
        self._walks.append(self._walk_of(runner))
        self.saved.runners.append(runner)

    def remove(self, runner: Runner) -> None:
        at = self.saved.runners.index(runner)
        del self.saved.runners[at], self._walks[at]

    def tick(self, rng: Random, seq: int) -> tuple[list[Event], list[tuple[Player, int]]]:
        """Moves everybody one step. Returns the events, and what watchers gain or lose."""
        saved = self.saved
        saved.tick += 1
        wave, since = divmod(saved.tick - 1, WAVE_TICKS)
        events: list[Event] = [WaveBegan(wave)] if 0 < wave <= len(PAYS) and not since else []
        found, points = self._cats_found(), []
        walking = [
            (r, w) for r, w in self._runners() if r.sets_off <= saved.tick and not w.finished
        ]
        for runner, walk in walking:
            events += self._step(runner, walk)
            if (fate := walk.walkers[0].fate) and runner.player:
                points.append((runner.player, runner.pay if fate == "escaped" else -PENALTY))
        events += map(CatFound, sorted(self._cats_found() - found))

        is_still, ticks_left = all(walk.finished for _, walk in walking), WAVE_TICKS - since
        if not self.next_wave:
            saved.is_over = is_still
        elif ticks_left == 1:
            self._add_computers(2, rng, seq)
        elif is_still and ticks_left > _STILL_TICKS + 1:
            self._add_computers(1, rng, seq)  # a straggler, since the wave has ended early
        return events, points

    def _step(self, runner: Runner, walk: Island) -> list[Event]:
        saved, events, walker = self.saved, walk.tick(), walk.walkers[0]
        at = walker.row, walker.col
        is_new = at not in (*saved.cats, waves.BRIDGE, *saved.shivers)
        if is_new and any(distance(at, cat) == 1 for cat in saved.cats):
            saved.shivers.append(at)
            events.append(Shivered(runner.name, at))
        return events

    def _add_computers(self, count: int, rng: Random, seq: int) -> None:
        """Brings some of the computer's animals to their starts, to set off with the next tick."""
        saved, clues, sets_off = self.saved, self.clues(), self.saved.tick + 1
        wave = sets_off // WAVE_TICKS
        for start in rng.sample(saved.starts, count):
            taken = {runner.name for runner in saved.runners}
            if free := [kind for kind in FARM_ANIMALS if kind not in taken]:
                if wave < len(PAYS):
                    moves = waves.explore(start, wave, clues, rng)
                else:
                    moves = waves.dash(start, clues, rng)
                self.add(Runner(rng.choice(free), start, moves, sets_off, seq))

    def _walk_of(self, runner: Runner) -> Island:
        walk = Island(waves.SIZE, self.saved.cats, len(runner.moves), hidden_cats=True)
        walk.add(runner.name, *runner.start, runner.moves)
        walk.skip(max(0, self.saved.tick - runner.sets_off + 1))
        return walk

    def _runners(self) -> list[tuple[Runner, Island]]:
        return list(zip(self.saved.runners, self._walks, strict=True))

    def _cats_found(self) -> set[Square]:
        walkers = (walk.walkers[0] for walk in self._walks)
        return {(walker.row, walker.col) for walker in walkers if walker.fate == "eaten"}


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
