"""Loads and runs a user's bot, for the client's online games and the arena's offline ones."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec

from fowlplay_protocol.duel import DuelState, TurnAction
from fowlplay_protocol.user_code import UserCodeError, run_module, with_own_traceback
from fowlplay_protocol.user_files import decode

BotError = UserCodeError


class NotABot(ValueError):
    """The file is missing, or has no `choose`."""


class Bot(NamedTuple):
    name: str
    function: Callable[[DuelState], object]

    def choose(self, state: DuelState) -> TurnAction:
        """Returns the bot's choice among `state.legal`. Raises `BotError` if it makes none."""
        legal = list(state.legal)  # a bot may shuffle or pop its own
        try:
            answer = self.function(state)
        except (Exception, SystemExit) as error:
            raise with_own_traceback(error) from None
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
    module = run_module(path, decode(path.read_bytes()))
    if not callable(getattr(module, "choose", None)):
        raise NotABot(f"{path} has no function choose(state).")
    return Bot(path.stem, module.choose)
