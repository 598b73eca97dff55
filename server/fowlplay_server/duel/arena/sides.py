"""Who plays: a level of the computer or a bot's file, with or without a breed of its own."""

import random
from functools import cache
from pathlib import Path
from typing import NamedTuple, get_args

from fowlplay_protocol.bots import Bot, load_bot
from fowlplay_protocol.duel import Level
from fowlplay_protocol.text import printable, quoted
from fowlplay_server.duel import BREEDS

_LEVELS: dict[str, Level] = {level: level for level in get_args(Level)}


class Side(NamedTuple):
    player: Level | Path
    breed: str | None = None

    def __str__(self) -> str:
        return printable(f"{self.player}:{self.breed}" if self.breed else str(self.player))


def read_side(text: str) -> Side:
    """From `normal`, `normal:fried`, `mybot.py` or `mybot.py:rubber`."""
    who, colon, breed = text.rpartition(":")
    if not colon or text.lower().endswith(".py"):  # the colon of C:\mybot.py names no breed
        who, breed = text, ""
    if who.lower() not in _LEVELS and not who.lower().endswith(".py"):
        raise ValueError(f"A side is {', '.join(_LEVELS)} or a bot's .py file, not {quoted(who)}.")
    return Side(_LEVELS.get(who.lower()) or Path(who), read_breed(breed) if breed else None)


def read_breed(text: str) -> str:
    if (breed := text.strip().lower()) not in BREEDS:
        raise ValueError(f"There is no breed called {quoted(text)}: try {', '.join(BREEDS)}.")
    return breed


@cache
def bot_for(path: Path, side: int) -> Bot:
    """Loaded once a process for each side, so a bot that meets itself shares no variables."""
    random.seed(side)  # for a bot that rolls dice as it loads
    return load_bot(path)
