"""Grades a class: each pupil's bot, on their own breed, against easy, normal and classmates."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, combinations
from math import ceil
from statistics import fmean
from typing import NamedTuple

from fowlplay_protocol.class_folder import Entry
from fowlplay_protocol.duel import Level
from fowlplay_protocol.programs import Crashed, Fault, Program
from fowlplay_protocol.text import printable
from fowlplay_sandbox.bot import SandboxedBot
from fowlplay_sandbox.sandbox import TOO_LONG
from fowlplay_server.duel import fair_trial
from fowlplay_server.duel.arena import contestants
from fowlplay_server.duel.arena.contestants import Contestant, InSandbox, breed_name
from fowlplay_server.duel.arena.match import GameSpec, Settings, schedule
from fowlplay_server.duel.arena.runner import Runner
from fowlplay_server.workers import process_pool

GAMES = 20
"""By default, against each level. The class gives twice as many, shared among the rivals."""
MOST_RIVALS = 40  # so that a large class's time grows with its size, and not with its square
_LEVELS: tuple[Level, ...] = ("easy", "normal")
_FIRST_GAMES = 2  # against each level, which show whether a bot always loops, which takes long


class Row(NamedTuple):
    """A pupil's line of the table. Shares are from 0 to 1, and None if nothing was played."""

    name: str
    loads: bool
    crashes: int
    games: int
    v_easy: float | None
    v_normal: float | None
    v_class: float | None
    breed: str
    trial: float | None
    first_error: str
    notes: str


@dataclass
class _Pupil:
    entry: Entry
    errors: list[str]
    notes: list[str]
    loads: bool = False
    breed: str = "plain"  # the key of the one that they play
    trial: float | None = None
    crashes: int = 0
    forfeits: bool = False
    points: dict[str, list[float]] = field(default_factory=dict)  # by a level, or "class"

    @property
    def contestant(self) -> Contestant:
        assert self.entry.bot
        return Contestant(InSandbox(self.entry.name, self.entry.bot), self.breed)

    def row(self) -> Row:
        shares = {rival: round(fmean(points), 3) for rival, points in self.points.items()}
        return Row(
            name=self.entry.name,
            loads=self.loads,
            crashes=self.crashes,
            games=sum(map(len, self.points.values())),
            v_easy=shares.get("easy"),
            v_normal=shares.get("normal"),
            v_class=shares.get("class"),
            breed=breed_name(self.breed),
            trial=None if self.trial is None else round(self.trial, 3),
            first_error=printable(" ".join(self.errors[0].split())) if self.errors else "",
            notes=" ".join(self.notes),
        )


def grade(
    entries: Sequence[Entry], settings: Settings, games: int | None, any_breed: bool, runner: Runner
) -> list[Row]:
    """Returns a row for each entry. `games` is for each match-up."""
    pupils = [
        _Pupil(entry, [entry.problem] if entry.problem else [], [*entry.notes]) for entry in entries
    ]
    _load_bots(pupils, runner)
    _admit_breeds(pupils, settings, any_breed, runner)
    playing = [pupil for pupil in pupils if pupil.loads]
    for pupil in playing:
        if pupil.entry.breed and pupil.breed == "plain":
            pupil.notes.append("Its breed is not admitted, so it played a plain chicken.")
    pairs = _pairs(playing, settings.seed)
    rivals = min(MOST_RIVALS, max(1, len(playing) - 1))
    each_pair = games or min(GAMES, 2 * ceil(GAMES / rivals))
    first, rest = [], []
    for pupil in playing:
        for level in _LEVELS:
            sides = pupil.contestant, Contestant(level)
            specs = list(schedule(settings, sides, games or GAMES, ["plain"], False))
            first += specs[:_FIRST_GAMES]
            rest += specs[_FIRST_GAMES:]
    for number, (one, other) in enumerate(pairs):
        own_openings = settings._replace(seed=settings.seed * 100_000 + number + 1)
        sides = one.contestant, other.contestant
        rest += schedule(own_openings, sides, each_pair, ["plain"], False)
    by_name = {pupil.entry.name: pupil for pupil in playing}
    _play(first, by_name, runner)
    for pupil in playing:
        if sum(TOO_LONG in error for error in pupil.errors) == len(_LEVELS) * _FIRST_GAMES:
            pupil.forfeits = True
            pupil.notes.append("It never finished a game, so its others count as crashes unplayed.")
    _play(rest, by_name, runner)
    return [pupil.row() for pupil in pupils]


def _pairs(pupils: list[_Pupil], seed: int) -> list[tuple[_Pupil, _Pupil]]:
    """Returns all pairs, or in a large class those who stand near each other in a random ring."""
    ring = random.Random(seed).sample(pupils, len(pupils))
    return [
        (ring[one], ring[other])
        for one, other in combinations(range(len(ring)), 2)
        if min(other - one, len(ring) - other + one) <= MOST_RIVALS // 2
    ]


def _play(specs: list[GameSpec], pupils: dict[str, _Pupil], runner: Runner) -> None:
    def authors(spec: GameSpec) -> list[_Pupil]:
        return [pupils[str(side.player)] for side in spec.sides if not isinstance(side.player, str)]

    played = [spec for spec in specs if not any(each.forfeits for each in authors(spec))]
    results = iter(runner.play([spec._replace(quiet=True) for spec in played]))
    for spec in specs:
        result = None if any(each.forfeits for each in authors(spec)) else next(results)
        rival = spec.sides[1].player
        for side, pupil in enumerate(authors(spec)):
            points = result.points(side) if result else float(not pupil.forfeits)
            pupil.points.setdefault(rival if isinstance(rival, str) else "class", []).append(points)
            if result and result.fault and not points:
                pupil.errors.append(str(result.fault))
                pupil.crashes += 1
            elif pupil.forfeits:
                pupil.crashes += 1


def _load_bots(pupils: list[_Pupil], runner: Runner) -> None:
    authors = [(pupil, pupil.entry.bot) for pupil in pupils if pupil.entry.bot]
    jobs = [partial(_try_bot, bot, pupil.entry.breed) for pupil, bot in authors]
    for (pupil, _), fault in zip(authors, runner.run(jobs, "bots loaded"), strict=True):
        pupil.loads = fault is None
        pupil.errors += [str(fault)] if fault else []
    for pupil in pupils:
        if pupil.entry.breed and not pupil.entry.bot:
            pupil.notes.append("There is a breed, but no bot.")


def _try_bot(bot: Program, breed: Program | None) -> Fault | None:
    try:
        SandboxedBot(bot, "load", own_breed=breed).load()
    except Crashed as crash:
        return crash.fault
    return None


def _admit_breeds(
    pupils: list[_Pupil], settings: Settings, any_breed: bool, runner: Runner
) -> None:
    """Gives each pupil their own breed, if a tournament would."""
    authors = [(pupil, pupil.entry.breed) for pupil in pupils if pupil.entry.breed]
    checks = [partial(_try_breed, program) for _, program in authors]
    tried = []
    trials = {}  # by key, since many pupils hand in the example
    for (pupil, program), key in zip(authors, runner.run(checks, "breeds checked"), strict=True):
        if isinstance(key, Fault):
            pupil.errors.append(str(key))
        else:
            process_pool.SET_UP.append(partial(contestants.add_breed, program))
            tried.append((pupil, key))
            trials[key] = fair_trial.jobs(key, settings.rules, settings.shot)
    done = iter(list(runner.run([*chain(*trials.values())], "of the trials")))
    answers = {key: [next(done) for _ in jobs] for key, jobs in trials.items()}
    for pupil, key in tried:
        try:
            pupil.trial = fair_trial.share(answers[key])
        except Crashed as crash:
            pupil.errors.append(str(crash.fault))
            continue
        if not any_breed and (why := fair_trial.why_unfair(pupil.trial)):
            pupil.errors.append(why)
        else:
            pupil.breed = key


def _try_breed(program: Program) -> str | Fault:
    try:
        return contestants.check_breed(program)
    except Crashed as crash:
        return crash.fault
