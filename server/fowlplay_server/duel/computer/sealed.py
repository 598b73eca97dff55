"""Proves who wins an egg duel in which the chickens are walled off from each other.

A proof is a list of turns for the winner that works whatever the loser does. It keeps the winner
off every square that the loser could reach or shoot at in time, and outlasts the loser's longest
life. Nobody is hit along it, so guards, chills and knock-backs cannot matter. A win that depends
on shots has no such proof, and is not claimed.
"""

from dataclasses import dataclass

from fowlplay_server.duel import Chicken, Game
from fowlplay_server.duel.computer.bitboard import (
    BIT,
    ROW,
    WHOLE_BOARD,
    BitBoard,
    bits_of,
    territories,
)
from fowlplay_server.duel.computer.move_table import PLACEMENTS, SQUARE_MASK
from fowlplay_server.duel.computer.packed import (
    ACTIONS,
    FIRE,
    MOVE,
    SPECIAL,
    TURNS,
    PackedGame,
    Position,
)
from fowlplay_server.duel.saved import Proof, letter
from fowlplay_server.duel_rules.breeds import BUILT_IN
from fowlplay_server.duel_rules.chicken import CHILLED
from fowlplay_server.duel_rules.defensive import RubberChicken, SpringChicken
from fowlplay_server.duel_rules.offensive import RocketChicken

MAX_STEPS = 10_000  # turns tried for each seat
MAX_TURNS = 300  # in a proof, which bounds the recursion


class _OutOfSteps(Exception):
    """The search has used up its budget."""


def is_walled_off(game: Game) -> bool:
    """Says whether no square can be walked to by both. Under fuse rules no wall is for good."""
    if not game.board.takes_eggs or game.board.has_fuses:
        return False
    first, second = (bits_of([chicken.square]) for chicken in game.chickens)
    beside_second = second << 1 | second >> 1 | second << ROW | second >> ROW
    return not territories(first, 0, bits_of(game.board.eggs) | second)[0] & beside_second


def reachable(game: Game, seat: int) -> int:
    """Returns the free squares that are joined to a chicken, as a bitboard."""
    blocked = bits_of([*game.board.eggs, game.chickens[1 - seat].square])
    return territories(bits_of([game.chickens[seat].square]), 0, blocked)[0]


def prove(game: Game, steps: int = MAX_STEPS) -> Proof | None:
    """Returns the certain winner and how it wins, or None if that cannot be shown."""
    # A user's breed might do anything.
    is_known = all(type(chicken) in BUILT_IN.values() for chicken in game.chickens)
    if game.result or not is_walled_off(game) or not is_known:
        return None
    for seat in sorted((0, 1), key=lambda seat: -reachable(game, seat).bit_count()):
        try:
            plan = _Prover(game, seat, steps).find_plan()
        except _OutOfSteps:
            continue
        if plan is not None:
            return Proof(seat, plan)
    return None


def _most_hp(chicken: Chicken) -> int:
    """Returns its hit points, with all that it can still heal."""
    healing = chicken.healing if isinstance(chicken, RubberChicken) else 0
    return chicken.hp + healing * chicken.specials_left


class _Aims(dict[int, int]):
    """By placement, every square that a chicken's shot could hit, wherever eggs come to lie."""

    def __init__(self, chicken: Chicken, game: Game) -> None:
        self._chicken, self._shot = chicken.copy(), game.shot
        self._chicken.conditions.clear()
        self._chicken.board = board = BitBoard(takes_eggs=True)
        board.egg_bits = WHOLE_BOARD

    def __missing__(self, placement: int) -> int:
        self._chicken.square, self._chicken.facing = PLACEMENTS[placement]
        self[placement] = bits_of(self._chicken.aim(self._shot))
        return self[placement]


@dataclass
class _Threat:
    """All that the loser might do, as bitboards."""

    squares: int  # those that it might stand on or cross
    shots: list[int]  # for each turn of its longest life, the squares that it might hit


class _Prover:
    """Looks for a proof that one seat wins. Each chicken is played alone, on the real rules."""

    def __init__(self, game: Game, winner: int, steps: int) -> None:
        self._game, self._packed, self._steps = game, PackedGame(game), steps
        self._winner, self._loser = game.chickens[winner], game.chickens[1 - winner]
        self._aims = _Aims(self._winner, game)
        self._failed: set[tuple[Position, int]] = set()

    def find_plan(self) -> str | None:
        if CHILLED in self._loser.conditions:  # shorter strides would give it other routes
            return None
        winners = self._packed.start
        losers = _other_side(winners)
        first_turn = int(self._game.mover is self._loser)
        if first_turn:
            winners, losers = losers, winners
        threat = self._threat(losers)
        if len(threat.shots) > MAX_TURNS or threat.squares & BIT[winners[0]]:
            return None
        if first_turn and threat.shots[0] & BIT[winners[0]]:
            return None
        return self._outlast(threat, winners, first_turn, is_first=True)

    def _threat(self, start: Position) -> _Threat:
        """Tries all the loser's routes. Each move adds two turns: itself and a free idle turn."""
        loser, aims = self._loser, _Aims(self._loser, self._game)
        mine, stats, theirs, enemy, eggs, quiet = start
        eggs |= BIT[theirs]  # once the winner has left, its square can be hopped over
        actions = (MOVE, SPECIAL) if isinstance(loser, SpringChicken) else (MOVE,)
        idle_turns = _most_hp(loser) if loser.idle_warning else _most_hp(loser) + 1
        threat = _Threat(0, [0] * idle_turns)
        layer, moves = {(mine & SQUARE_MASK, stats, eggs)}, 0
        while True:
            following, shots = set(), 0
            for square, stats, laid in layer:
                threat.squares |= BIT[square] | laid ^ eggs
                for placement in range(square, square + 4):
                    shots |= aims[placement]
                    for action in actions:
                        after = self._step((placement, stats, theirs, enemy, laid, quiet), action)
                        if after and after[0] & SQUARE_MASK != square:
                            following.add((after[0] & SQUARE_MASK, after[1], after[4]))
            # A rocket's charge moves and shoots in one turn.
            earliest = max(0, moves - 1) if isinstance(loser, RocketChicken) else moves
            for turn in range(earliest, len(threat.shots)):
                threat.shots[turn] |= shots
            if not following:
                return threat
            layer, moves = following, moves + 1
            threat.shots += [0, 0]

    def _outlast(
        self, threat: _Threat, position: Position, turn: int, is_first: bool = False
    ) -> str | None:
        """Returns the winner's turns from here on. `turn` counts those that the loser has had."""
        turns_left = len(threat.shots) - turn
        if not turns_left:
            return ""
        if (position, turn) in self._failed:
            return None
        chicken = position[1].chicken
        # Paid idle turns can wait until the end, except for a first one that turns it round.
        may_pay = is_first or _most_hp(chicken) > turns_left
        for action in self._safe_actions(threat, position):
            after = self._step(position, action)
            if after is None or not after[1].hp or (after[1].hp < chicken.hp and not may_pay):
                continue
            crossed = BIT[after[0]] | after[4] ^ position[4]
            if crossed & threat.squares or BIT[after[0]] & threat.shots[turn]:
                continue
            if (rest := self._outlast(threat, after, turn + 1)) is not None:
                return letter(ACTIONS[action]) + rest
        self._failed.add((position, turn))
        return None

    def _safe_actions(self, threat: _Threat, position: Position) -> list[int]:
        """Returns the actions that cannot hit the loser, with a free idle turn before a move."""
        placement, stats = position[:2]
        idle = [*TURNS] if self._aims[placement] & threat.squares else [FIRE, *TURNS]
        active = [MOVE] if isinstance(self._winner, RocketChicken) else [MOVE, SPECIAL]
        ordered = active + idle if stats.chicken.idle_warning else idle + active
        return [action for action in ordered if action in stats.actions]

    def _step(self, position: Position, action: int) -> Position | None:
        """Plays a turn, and leaves the same chicken to move."""
        self._steps -= 1
        if self._steps < 0:
            raise _OutOfSteps
        after = self._packed.after(position, action)
        return after and _other_side(after)


def _other_side(position: Position) -> Position:
    mine, stats, theirs, enemy, eggs, quiet = position
    return theirs, enemy, mine, stats, eggs, quiet
