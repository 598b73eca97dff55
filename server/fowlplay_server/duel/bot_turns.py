"""The turns of bots that the server runs, and what users' code has printed in a duel."""

from typing import NamedTuple

from fowlplay_protocol.duel import DuelState, Resign, TurnAction
from fowlplay_protocol.programs import Crashed, Output
from fowlplay_sandbox.bot import SandboxedBot
from fowlplay_server.workers import code_jobs

_MOST_BYTES = 60_000  # of one side's output in a duel, so that both fit in a message


class BotAnswer(NamedTuple):
    action: TurnAction | Resign
    output: Output


class BotTurn(NamedTuple):
    """A job for the worker that has this bot's sandbox. After a restart the bot starts afresh."""

    version: str
    breeds: list[str]
    seed: int
    state: DuelState

    def __call__(self) -> BotAnswer:
        programs, seat, ply = code_jobs.attached, self.state.turn, self.state.ply
        if seat not in code_jobs.kept:
            breeds = [programs.get(key.partition("@")[2]) for key in self.breeds]
            seed, rival, own = f"{self.seed}/{seat}", breeds[1 - seat], breeds[seat]
            code_jobs.kept[seat] = SandboxedBot(programs[self.version], seed, rival, own)
        bot = code_jobs.kept[seat]
        try:
            return BotAnswer(bot.choose(self.state), Output(ply, seat, bot.take_output()))
        except Crashed as crash:
            del code_jobs.kept[seat]
            return BotAnswer(
                Resign(crashed=True), Output(ply, seat, bot.take_output(), crash.fault)
            )


def add_output(kept: list[Output], new: Output) -> None:
    """Keeps what was printed, as far as there is space for that side. A fault is always kept."""
    if not (new.text or new.fault):
        return
    used = sum(len(each.text.encode()) + 30 for each in kept if each.seat == new.seat)
    if used > _MOST_BYTES:
        new = Output(new.ply, new.seat, "", new.fault)
    elif used + len(new.text.encode()) + 30 > _MOST_BYTES:
        note = "\n(It has printed so much that the rest is left out.)\n"
        new = Output(new.ply, new.seat, new.text + note, new.fault)
    if new.text or new.fault:
        kept.append(new)
