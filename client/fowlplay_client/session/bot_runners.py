"""The two ways in which this process runs a bot for one duel, when a crash costs only that duel."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fowlplay_client import DuelState, Refusal, Resign, Room
from fowlplay_client.session.bot_duel import TRY_AGAIN, play_duel
from fowlplay_client.session.tasks import in_background
from fowlplay_protocol.bots import Bot, BotError, NotABot, load_bot
from fowlplay_protocol.duel import TurnAction
from fowlplay_protocol.programs import Crashed, Fault, Output
from fowlplay_sandbox.bot import SandboxedBot


class NativeBot:
    """A file that runs with its author's packages and prints to their terminal."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._bot: Bot | None = None

    def load(self) -> Bot:
        with _as_crash():
            return load_bot(self._file)

    def choose(self, state: DuelState) -> TurnAction:
        self._bot = self._bot or self.load()
        with _as_crash():
            return choose_natively(self._bot, state)

    def take_output(self) -> str:
        return ""


def choose_natively(bot: Bot, state: DuelState) -> TurnAction:
    # Python aborts at exit if it closes stdin while a bot waits in input(). This keeps it open.
    _stdin = sys.stdin
    return bot.choose(state)


@contextmanager
def _as_crash() -> Iterator[None]:
    try:
        yield
    except (BotError, NotABot, OSError) as error:
        whole = str(error)[-8000:]
        raise Crashed(Fault(whole.rpartition("\n")[2][:200], traceback=whole)) from None


Runner = NativeBot | SandboxedBot


async def play_or_crash(
    duel: Room[DuelState], start: Callable[[], Runner], show: Callable[[str], object] | None
) -> list[Output]:
    """Plays a duel with a fresh bot, and returns its prints and its fault. `show` gets prints."""
    outputs: list[Output] = []
    bot: Runner | None = None

    async def choose(state: DuelState) -> TurnAction:
        nonlocal bot
        bot = running = bot or await in_background(start)
        try:
            return await in_background(lambda: running.choose(state))
        finally:
            if printed := running.take_output():
                outputs.append(Output(state.ply, duel.seat or 0, printed))
                if show:
                    show(printed.removesuffix("\n"))

    try:
        await play_duel(duel, choose)
    except Crashed as crash:
        outputs.append(Output(duel.state.ply, duel.seat or 0, fault=crash.fault))
        try:
            await duel.act(Resign(crashed=True))
        except Refusal as refusal:
            if refusal.code in TRY_AGAIN:  # and not because the duel has ended meanwhile
                raise
    return outputs
