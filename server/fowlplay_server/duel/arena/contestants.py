"""A contestant is a level of the computer or a bot's file, and may have a breed of its own."""

import random
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import NamedTuple, get_args

from fowlplay_protocol.bots import Bot, load_bot
from fowlplay_protocol.duel import Level
from fowlplay_protocol.text import printable, quoted
from fowlplay_server.duel import BREEDS

_LEVELS: dict[str, Level] = {level: level for level in get_args(Level)}


class Contestant(NamedTuple):
    player: Level | Path
    breed: str | None = None

    def __str__(self) -> str:
        return printable(f"{self.player}:{self.breed}" if self.breed else str(self.player))


def read_contestant(text: str) -> Contestant:
    """Parses `normal`, `normal:fried`, `mybot.py` or `mybot.py:rubber`."""
    who, colon, breed = text.rpartition(":")
    if not colon or text.lower().endswith(".py"):  # the colon of C:\mybot.py names no breed
        who, breed = text, ""
    if who.lower() not in _LEVELS and not who.lower().endswith(".py"):
        raise ValueError(f"A side is {', '.join(_LEVELS)} or a bot's .py file, not {quoted(who)}.")
    return Contestant(_LEVELS.get(who.lower()) or Path(who), read_breed(breed) if breed else None)


def read_breed(text: str) -> str:
    if (breed := text.strip().lower()) not in BREEDS:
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
