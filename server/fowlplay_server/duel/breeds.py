"""Finds a breed's class by its key, and runs users' breeds through stand-ins.

The key of a built-in breed is its name. Any other's is `name@version`, so that a duel is only ever
played on by the code that began it. A server loads those in its workers alone.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from math import inf
from pathlib import Path
from weakref import WeakValueDictionary

from fowlplay_protocol.duel import DuelState
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.faults import BrokenRule
from fowlplay_protocol.hooks import Call, Reply
from fowlplay_protocol.programs import Crashed, Fault, Program
from fowlplay_sandbox.breed import SandboxedBreed
from fowlplay_sandbox.sandbox import FUEL_A_SECOND
from fowlplay_server.duel import native_breeds
from fowlplay_server.duel_rules import breeds
from fowlplay_server.duel_rules.chicken import CACHES, Chicken
from fowlplay_server.duel_rules.game import Game
from fowlplay_server.duel_rules.stand_in import is_whole, stand_in
from fowlplay_server.workers import code_jobs

_MOST_CLASSES = 300


class RationUsed(Exception):
    """A search has called users' hooks as much as it may."""


def versions_of(keys: Sequence[str]) -> list[str]:
    """Returns the versions of the programs behind these keys."""
    return [key.partition("@")[2] for key in keys if "@" in key]


class UsersBreeds(breeds.Breeds):
    def __init__(self) -> None:
        super().__init__()
        self.slips: dict[str, Fault | None] = {}  # by key
        self.printed: list[tuple[int, str]] | None = None  # with the seat, if somebody listens
        self._makers: dict[str, Callable[[], SandboxedBreed]] = {}
        # A sandbox lasts as long as one of the rooms that use it is in `code_jobs.kept`.
        self._running: WeakValueDictionary[str, SandboxedBreed] = WeakValueDictionary()
        self._fuel: float = inf
        self._is_late: Callable[[], bool] = bool

    def __missing__(self, key: str) -> type[Chicken]:
        name, _, version = key.partition("@")
        if version and key not in self.others:
            if version not in code_jobs.attached:  # only before 0.2.0 was a breed not stored
                reason = f"That duel needs the file of the breed {name}, as it was when it began."
                raise Refusal(
                    Code.NOT_ALLOWED, f"{reason} Offer it once, with --breed or --breeds."
                )
            self.add(code_jobs.attached[version], key=key)
        return super().__missing__(key)

    def add(self, program: Program, native: Path | None = None, key: str | None = None) -> str:
        """Loads a breed in this process, and returns its key. Raises `Crashed`.

        `native` is a folder in which to run it with no sandbox.
        """
        make = partial(
            partial(native_breeds.running, native) if native else SandboxedBreed, program
        )
        name, traits, slip = (running := make()).describe()
        if not is_whole(name, traits):
            raise running.crash(BrokenRule("It has tampered with the game's own classes."))
        key = key or f"{name}@{program.version}"
        if key not in self.others:
            self._make_space()
            self._makers[key], self.slips[key] = make, slip
            self.keep(stand_in(name, traits, self._call), key)
        if traits["classic"].hooks:
            code_jobs.kept[key] = self._running[key] = running
        return key

    def running(self, key: str) -> SandboxedBreed:
        if (running := self._running.get(key)) is None:
            running = self._running[key] = self._makers[key]()
        code_jobs.kept[key] = running
        return running

    def key_in(self, state: DuelState, seat: int) -> str:
        """A bot's author may have a copy of a breed that a server offers, in FOWLPLAY_BREEDS."""
        chicken, paths = state.chickens[seat], os.environ.get("FOWLPLAY_BREEDS", "")
        if chicken and paths and (breed := native_breeds.in_files(paths).get(chicken.breed)):
            return self.keep(breed, f"{chicken.breed}#file")
        return super().key_in(state, seat)

    @contextmanager
    def rationed(self, is_late: Callable[[], bool] = bool) -> Iterator[None]:
        """Limits the work of users' hooks in a search. Past the limit they raise `RationUsed`."""
        self._fuel, self._is_late = FUEL_A_SECOND, is_late
        try:
            yield
        finally:
            self._fuel, self._is_late = inf, bool

    def _call(self, call: Call, chickens: Sequence[Chicken]) -> Reply:
        if self._fuel < 0 or self._is_late():
            raise RationUsed
        keys = [self.key_of(type(chicken)) for chicken in chickens]
        own, *rival = (self.running(key) for key in keys if key in self._makers)
        before, seat = own.fuel_used, chickens[0].seat
        try:
            return own.call(call, rival[0] if rival else None)
        except Crashed as crash:
            crash.seat = seat
            raise
        finally:
            self._fuel -= own.fuel_used - before
            if own.printed and self.printed is not None:
                self.printed.append((seat, own.printed))

    def _make_space(self) -> None:
        """Forgets the oldest classes, since each edit of a breed makes another."""
        if len(self.others) >= _MOST_CLASSES:
            in_use = code_jobs.attached.keys()
            for key in list(self.others)[: _MOST_CLASSES // 2]:
                if in_use.isdisjoint(versions_of([key])):
                    self._keys.pop(self.others.pop(key))
                    self._makers.pop(key, None)
                    self.slips.pop(key, None)
            for clear in CACHES:
                clear()


BREEDS = breeds.known = UsersBreeds()


def without_hooks(game: Game) -> Game:
    """Returns a copy in which users' breeds have only their numbers."""
    copy = game.copy()
    for chicken in copy.chickens:
        if chicken.traits:
            chicken.__class__ = _numbers_only(type(chicken))
    return copy


@cache
def _numbers_only(breed: type[Chicken]) -> type[Chicken]:
    return stand_in(breed.breed, breed.traits)


CACHES.append(_numbers_only.cache_clear)
