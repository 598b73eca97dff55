"""What a duel's room gives to a worker: the computer's turns, and walled-off endings."""

from typing import NamedTuple, cast

from fowlplay_protocol.duel import Level, Resign, TurnAction
from fowlplay_protocol.events import Refuted
from fowlplay_server.duel import Game, SavedGame, puzzles
from fowlplay_server.duel.breeds import versions_of
from fowlplay_server.duel.computer.levels import THINKING_TIME, choose
from fowlplay_server.duel.computer.sealed import MAX_STEPS, is_walled_off, prove
from fowlplay_server.duel.saved import BY_LETTER, Proof, SavedDuel, letter
from fowlplay_server.player import COMPUTER
from fowlplay_server.rooms.room import WorkerJob
from fowlplay_server.workers.code_jobs import CodeJob

PLAY_OUT_POSITIONS = 3_000


class ComputerTurn(NamedTuple):
    """The `WorkerJob` of an ordinary turn."""

    saved: SavedGame
    level: Level
    seed: int

    def __call__(self, share: float = 1) -> TurnAction:
        return choose(self.saved, self.level, self.seed, seconds=THINKING_TIME * share)


class Outlook(NamedTuple):
    """The answer to a `WalledOffTurn`."""

    proofs: dict[str, Proof]  # by the letter of the next action, what is certain after it
    action: TurnAction | Resign | None = None  # if the server plays this turn


class WalledOffTurn(NamedTuple):
    """The `WorkerJob` of a turn in a walled-off duel, whoever plays it.

    For a person it looks one action ahead while they think. The update of their turn can then
    say what is still certain, with no search on the event loop.
    """

    saved: SavedGame
    proof: Proof | None
    level: Level | None  # set if it is the computer's turn
    is_played_out: bool
    seed: int

    def __call__(self, share: float) -> Outlook:
        game, steps = Game.restore(self.saved), int(MAX_STEPS * share)
        proof = self.proof or prove(game, steps)
        proofs = {
            letter(action): kept
            for action in game.legal_actions()
            if proof and (kept := proof.after(game.turn, action))
        }
        is_played = self.level or self.is_played_out
        if proof and proof.winner == game.turn:
            if is_played:
                return Outlook(proofs, BY_LETTER[proof.plan[0]])
            for action in game.legal_actions():
                if letter(action) not in proofs and (found := prove(game.after(action), steps)):
                    proofs[letter(action)] = found
        if self.level:
            turn = ComputerTurn(self.saved, self.level, self.seed)
            return Outlook(proofs, Resign() if proof else turn(share))
        if self.is_played_out:
            positions = int(PLAY_OUT_POSITIONS * share)
            return Outlook(proofs, choose(self.saved, "hard", self.seed, positions=positions))
        return Outlook(proofs)


class Defence(NamedTuple):
    action: TurnAction
    refutes: bool  # the player can no longer win in time
    why: Refuted | None = None  # if they had turns left


class PuzzleDefence(NamedTuple):
    """The `WorkerJob` of the computer's turn in a puzzle."""

    saved: SavedGame
    turns_left: int

    def __call__(self, share: float) -> Defence:
        action, refutes = puzzles.defend(self.saved, self.turns_left)
        after = Game.restore(self.saved).after(action)
        if refutes and self.turns_left and not after.result:
            hp = puzzles.least_hp(after, self.turns_left)
            return Defence(action, refutes, Refuted(hp, after.enemy.hp - hp if hp else 0))
        return Defence(action, refutes)


def job_for(duel: SavedDuel, game: Game) -> WorkerJob | CodeJob | None:
    """Returns what there is to work out at this turn of a running duel."""
    seat, seed = game.turn, duel.seed + game.ply
    level = duel.levels.get(seat)
    if (who := duel.seats[seat]) and who.id == COMPUTER.id:
        if duel.puzzle:
            return PuzzleDefence(game.save(), duel.puzzle.shown_at(game.ply).turns_left)
        level = cast(Level, f"rung{duel.rung}") if duel.rung else duel.level
    if level and duel.is_refereed:
        return CodeJob(ComputerTurn(game.save(), level, seed), versions_of(duel.breeds))
    is_played_out = seat in duel.playing_out
    if not duel.is_refereed and (duel.proof or is_played_out or is_walled_off(game)):
        return WalledOffTurn(game.save(), duel.proof, level, is_played_out, seed)
    return ComputerTurn(game.save(), level, seed) if level else None
