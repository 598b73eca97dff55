"""A contestant is a level of the computer or a bot, and may have a breed of its own."""

import os
import random
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, get_args

from fowlplay_protocol.bots import Bot, load_bot
from fowlplay_protocol.class_folder import read_program
from fowlplay_protocol.duel import Level
from fowlplay_protocol.programs import Program
from fowlplay_protocol.text import printable, quoted
from fowlplay_server.duel import BREEDS, breed_rules
from fowlplay_server.duel.arena.time_limit import OutOfTime, within
from fowlplay_server.duel.ladder import RUNGS
from fowlplay_server.workers import process_pool

_LEVELS = get_args(Level)
_CHECK_SECONDS = 10

BREED_PROGRAMS: dict[str, Program] = {}
"""The code of each breed that is in a sandbox, by its key, for the bots that look ahead."""


class InSandbox(NamedTuple):
    """A bot that is run as a tournament would run it."""

    name: str
    program: Program

    def __str__(self) -> str:
        return self.name


class Contestant(NamedTuple):
    player: str | Path | InSandbox  # a string is a level or a rung
    breed: str | None = None  # its key

    @property
    def name(self) -> str:
        return printable(self.player.stem if isinstance(self.player, Path) else str(self.player))

    def with_breed(self, otherwise: str) -> "Contestant":
        """Returns it with the breed that it names, or else its rung's, or else `otherwise`."""
        rival = RUNGS.get(self.player) if isinstance(self.player, str) else None
        return self._replace(breed=self.breed or (rival.breed if rival else otherwise))

    def __str__(self) -> str:
        return printable(
            f"{self.player}:{breed_name(self.breed)}" if self.breed else str(self.player)
        )


def breed_name(key: str) -> str:
    return key.partition("@")[0]


def read_contestant(text: str, sandbox: bool = False) -> Contestant:
    """Parses `normal`, `rung3`, `normal:fried`, `normal:ninja.py`, `my.py` or `my.py:rubber`."""
    computers = (*_LEVELS, *RUNGS)
    found = re.fullmatch(rf"({'|'.join(computers)}|.*?\.py)(?::(.*))?", text, re.IGNORECASE)
    if not found:
        who = quoted(text.rpartition(":")[0] or text)
        named = f"{', '.join(_LEVELS)}, rung1 to rung{len(RUNGS)}"
        raise ValueError(f"A side is {named} or a bot's .py file, not {who}.")
    who, breed = found.groups()
    player: str | Path | InSandbox = who.lower() if who.lower() in computers else Path(who)
    if sandbox and isinstance(player, Path):
        player = InSandbox(player.stem, read_program(player))
    return Contestant(player, read_breed(breed, sandbox) if breed else None)


def read_breed(text: str, sandbox: bool = False) -> str:
    """Returns the key of a breed. A file is loaded and checked first, which may raise `Crashed`."""
    if (breed := text.strip().lower()).endswith(".py"):
        file = Path(os.path.expanduser(text.strip()))  # noqa: PTH111
        program, native = read_program(file), None if sandbox else file.resolve().parent
        try:
            with redirect_stdout(sys.stderr):
                check = partial(check_breed, program, native)
                key = within(0 if sandbox else _CHECK_SECONDS, check)
        except OutOfTime:
            raise ValueError(f"{text} took over {_CHECK_SECONDS} s: does it loop?") from None
        process_pool.SET_UP.append(partial(add_breed, program, native))
        return key
    if breed not in BREEDS:
        raise ValueError(f"There is no breed called {quoted(text)}: try {', '.join(BREEDS)}.")
    return breed


def add_breed(program: Program, native: Path | None = None) -> str:
    """Loads a breed in this process, and returns its key."""
    key = BREEDS.add(program, native=native)
    BREED_PROGRAMS[key] = program
    return key


def check_breed(program: Program, native: Path | None = None) -> str:
    breed_rules.check(key := add_breed(program, native))
    return key


@cache
def bot_for(path: Path, side: int) -> Bot:
    """Loads a bot once in a process for each side, so a bot playing itself shares no variables."""
    random.seed(side)  # for a bot that uses `random` as it loads
    return load_bot(path)


def load_bots(sides: Sequence[Contestant]) -> None:
    with redirect_stdout(sys.stderr):
        for number, side in enumerate(sides):
            if isinstance(side.player, Path):
                bot_for(side.player, number)
