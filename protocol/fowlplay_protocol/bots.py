"""Loads and runs a user's bot, for the client's online games and the arena's offline ones."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec

from fowlplay_protocol.duel import DuelState, TurnAction
from fowlplay_protocol.own_folder import OwnFolder
from fowlplay_protocol.user_code import UserCodeError, run_module, with_own_traceback
from fowlplay_protocol.user_files import decode

BotError = UserCodeError


class NotABot(ValueError):
    """The file is missing, or has no `choose`."""


class Bot(NamedTuple):
    name: str
    function: Callable[[DuelState], object]
    folder: OwnFolder

    def choose(self, state: DuelState) -> TurnAction:
        """Returns the bot's choice among `state.legal`. Raises `BotError` if it makes none."""
        legal = list(state.legal)  # a bot may shuffle or pop its own
        try:
            with self.folder.entered():
                answer = self.function(state)
        except (Exception, SystemExit) as error:
            raise with_own_traceback(error) from None
        for action in legal:
            if answer in (action, msgspec.to_builtins(action)):
                return action
        choices = ", ".join(map(repr, legal))
        raise BotError(f"{self.name} chose {answer!r:.200} at ply {state.ply}. Legal: {choices}.")


def load_bot(path: Path) -> Bot:
    """Runs the file, which must define `choose(state)` and can import and open those beside it."""
    if not path.is_file():
        raise NotABot(f"There is no such file as {path}.")
    file, code = path.resolve(), decode(path.read_bytes())
    with (folder := OwnFolder(file.parent)).entered():
        module = run_module(file, code)
    if not callable(getattr(module, "choose", None)):
        raise NotABot(f"{path} has no function choose(state).")
    return Bot(path.stem, module.choose, folder)
