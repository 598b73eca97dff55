"""The jobs with which a duel's room has users' bots and breeds run, and what those print."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from fowlplay_protocol.duel import DuelState, Resign, TurnAction
from fowlplay_protocol.programs import Crashed, Output
from fowlplay_sandbox.bot import SandboxedBot
from fowlplay_server.duel import SavedGame
from fowlplay_server.duel.breeds import versions_of
from fowlplay_server.duel.referee import Start, rule_on_turn
from fowlplay_server.duel.saved import BY_LETTER, SavedDuel
from fowlplay_server.workers import code_jobs
from fowlplay_server.workers.code_jobs import CodeJob, Work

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


def bot_job(duel: SavedDuel, state: DuelState) -> CodeJob:
    """The bot is shown no clocks, or it might play differently under load."""
    state = replace(state, clocks=None, due=None)
    turn = BotTurn(duel.bots[state.turn], duel.breeds, duel.seed, state)
    return CodeJob(turn, [turn.version, *versions_of(duel.breeds)], duel.authors.get(state.turn))


def referee_job(duel: SavedDuel, game: SavedGame | None, action: TurnAction | None) -> CodeJob:
    """Plays a turn, or sets up the start. The mover pays if the breed is theirs."""
    turns, seat = tuple(BY_LETTER[turn] for turn in duel.opening), game.ply % 2 if game else 0
    opening = duel.seed if duel.has_opening and not turns else turns
    start = Start(duel.breeds, duel.rules, duel.shot, opening, can_wait=not duel.tournament)
    author = duel.authors.get(seat if "@" in duel.breeds[seat] else 1 - seat)
    work: Work = partial(rule_on_turn, game, action) if game else start
    return CodeJob(work, versions_of(duel.breeds), author)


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
