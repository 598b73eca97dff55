"""Loads and runs a user's bot, for the client's online games and the arena's offline ones."""

import itertools
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import msgspec

from fowlplay_protocol.duel import DuelState, TurnAction

_numbers = itertools.count(1)


class NotABot(ValueError):
    """The file is missing, or has no `choose`."""


class BotError(Exception):
    """The bot's own code failed. The text is for its author, and may run over several lines."""


class Bot(NamedTuple):
    name: str
    function: Callable[[DuelState], object]

    def choose(self, state: DuelState) -> TurnAction:
        """Returns the bot's choice among `state.legal`. Raises `BotError` if it makes none."""
        legal = list(state.legal)  # a bot may shuffle or pop its own
        try:
            answer = self.function(state)
        except (Exception, SystemExit) as error:
            raise _with_its_own_traceback(error) from None
        for action in legal:
            if answer in (action, msgspec.to_builtins(action)):
                return action
        choices = ", ".join(map(repr, legal))
        raise BotError(f"{self.name} chose {answer!r:.200} at ply {state.ply}. Legal: {choices}.")


def load_bot(path: Path) -> Bot:
    """Runs the file, which must define `choose(state)` and can import the files beside it."""
    if not path.is_file():
        raise NotABot(f"There is no such file as {path}.")
    sys.path.append(str(path.resolve().parent))
    name = f"bot_{next(_numbers)}"  # two bots may share a file name, or be called `random`
    module = sys.modules[name] = ModuleType(name)  # where dataclasses and pickle look for it
    module.__file__ = str(path)
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise _with_its_own_traceback(error) from None
    if not callable(getattr(module, "choose", None)):
        raise NotABot(f"{path} has no function choose(state).")
    return Bot(path.stem, module.choose)


def _with_its_own_traceback(error: BaseException) -> BotError:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__") == __name__:
        frames = frames.tb_next
    return BotError("".join(traceback.format_exception(type(error), error, frames)).rstrip())
