"""Loads and runs a user's bot, for the client's online games and the arena's offline ones."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from fowlplay_protocol.duel import DuelState, TurnAction
from fowlplay_protocol.faults import BrokenRule, legal_choice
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
        try:
            with self.folder.entered():
                return legal_choice(self.function, state)
        except BrokenRule as rule:
            raise BotError(f"{self.name}, at ply {state.ply}: {rule}") from None
        except (Exception, SystemExit) as error:
            raise with_own_traceback(error) from None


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
