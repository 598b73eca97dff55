"""A contestant is a level of the computer or a bot's file, and may have a breed of its own."""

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
from fowlplay_server.workers import process_pool

_LEVELS: dict[str, Level] = {level: level for level in get_args(Level)}


class Contestant(NamedTuple):
    player: Level | Path
    breed: str | None = None

    @property
    def name(self) -> str:
        return printable(self.player.stem) if isinstance(self.player, Path) else self.player

    def __str__(self) -> str:
        return printable(f"{self.player}:{self.breed}" if self.breed else str(self.player))


def read_contestant(text: str) -> Contestant:
    """Parses `normal`, `normal:fried`, `normal:ninja.py`, `mybot.py` or `mybot.py:rubber`."""
    found = re.fullmatch(rf"({'|'.join(_LEVELS)}|.*?\.py)(?::(.*))?", text, re.IGNORECASE)
    if not found:
        who = quoted(text.rpartition(":")[0] or text)
        raise ValueError(f"A side is {', '.join(_LEVELS)} or a bot's .py file, not {who}.")
    who, breed = found.groups()
    return Contestant(_LEVELS.get(who.lower()) or Path(who), read_breed(breed) if breed else None)


def read_breed(text: str) -> str:
    """Returns the name of a breed. A file is checked and loaded first."""
    if (breed := text.strip().lower()).endswith(".py"):
        program = read_program(Path(os.path.expanduser(text.strip())))  # noqa: PTH111
        breed_rules.check(key := BREEDS.add(program, native=True))
        process_pool.SET_UP.append(partial(_add_in_a_worker, program))
        return key
    if breed not in BREEDS:
        raise ValueError(f"There is no breed called {quoted(text)}: try {', '.join(BREEDS)}.")
    return breed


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


def _add_in_a_worker(program: Program) -> None:
    BREEDS.add(program, native=True)
