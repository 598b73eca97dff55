"""A compact form of the duel, in which a position is a hashable tuple, for fast searching.

No breed is described here. Specials, and turns in which one chicken hits or blocks the other, are
played by the real classes. Any other turn is played by them once, and its result is cached.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from fowlplay_protocol.duel import Fire, Move, Shot, Special, Turn, TurnAction
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.events import Fired
from fowlplay_server.duel import RULE_SETS, Chicken, Direction, Game
from fowlplay_server.duel.computer.bitboard import BIT, BitBoard, bits_of, fuse_bits
from fowlplay_server.duel.computer.move_table import PLACEMENTS, SQUARE_MASK, placement_of
from fowlplay_server.duel_rules.chicken import CACHES, RELOADING

ACTIONS: tuple[TurnAction, ...] = (*(Turn(d.word) for d in Direction), Move(), Fire(), Special())
TURNS = range(4)  # an action is its index in ACTIONS
MOVE, FIRE, SPECIAL = range(4, 7)

_NOWHERE = (-99, -99)

_Outcome = tuple[int, int, int, int]
"""The squares where the enemy would interfere, those where its fuse would, the next placement, and
the eggs that change."""


@dataclass(slots=True)
class _TurnCache:
    """The results of a move or a miss from one placement, keyed by the eggs on `accessed`."""

    accessed: int = 0
    outcomes: dict[int, _Outcome] = field(default_factory=dict)


class Stats:
    """A chicken's state apart from its placement. Equal states share one object."""

    __slots__ = ("actions", "after", "caches", "chicken", "hits", "hp", "seat", "stride", "value")

    def __init__(self, chicken: Chicken, rules: str, shot: Shot) -> None:
        self.chicken, self.seat = chicken, chicken.seat
        self.hp, self.hits, self.stride = chicken.hp, chicken.hits_taken, chicken.stride
        self.value = _evaluate(chicken, rules)
        self.actions: tuple[int, ...] = (
            MOVE,
            *([] if RELOADING in chicken.conditions else [FIRE]),
            *TURNS,
            *([SPECIAL] if chicken.specials_left else []),
        )
        self.after: list[Stats | None] = [None] * (2 * SPECIAL)  # by action, and whether it moved
        # States that move and aim alike on an empty board share their caches.
        probe = chicken.copy()
        probe.advance()
        setting = (type(probe), probe.numbers, rules, shot)
        behaviour = (setting, *probe.conditions, probe.square, *probe.aim(shot))
        self.caches = _TURN_CACHES[behaviour]


Position = tuple[int, Stats, int, Stats, int, int]
"""The mover's placement and stats, its enemy's, the eggs, and the turns since the last hit."""


class PackedGame:
    def __init__(self, game: Game) -> None:
        self.rules = RULE_SETS[game.rules]
        self._quiet_step = 0 if self.rules.quiet_turns is None else 1  # counted only for a limit
        self._game = game.copy()
        self._board = BitBoard(takes_eggs=self.rules.eggs, has_fuses=self.rules.fuses)
        self._game.board = self._board
        self._board.egg_bits = bits_of(game.board.eggs)
        for chicken in self._game.chickens:
            chicken.board = self._board
            self._board.occupants.append(chicken)
        self._game.trail = ()
        self.start = self._pack()

    def after(self, position: Position, action: int) -> Position | None:
        """Returns the position after one of the mover's `actions`, or None if it is illegal."""
        start, stats, theirs, enemy, eggs, quiet = position
        if action < MOVE:
            placement = start & SQUARE_MASK | action
            if placement == start:
                return None
            kind = 2 * action
        elif action == SPECIAL:
            return self._play(position, action)
        else:
            cache = stats.caches[2 * start + action - MOVE]
            cached = cache.outcomes.get(eggs & cache.accessed)
            contact, aim, placement, changed = cached or self._compute(cache, position, action)
            if contact & BIT[theirs] or (aim & eggs and aim & fuse_bits(BIT[theirs], eggs)):
                return self._play(position, action)
            eggs ^= changed
            kind = 2 * action + (placement != start)
        next_stats = stats.after[kind]
        if next_stats is None:
            played = self._play(position, action)
            stats.after[kind] = played and played[3]
            return played
        return theirs, enemy, placement, next_stats, eggs, quiet + self._quiet_step

    def _compute(self, cache: _TurnCache, position: Position, action: int) -> _Outcome:
        game, board, eggs = self._game, self._board, position[4]
        self._unpack(position)
        chicken = game.mover
        game.enemy.square = _NOWHERE
        board.accessed = 0
        shots = [event for event in game.play(ACTIONS[action]) if isinstance(event, Fired)]
        aim = bits_of(square for shot in shots for square in shot.squares)
        if board.accessed & ~cache.accessed:
            cache.accessed |= board.accessed
            cache.outcomes.clear()  # their keys covered fewer squares
        contact, changed = board.accessed | aim, eggs ^ board.egg_bits
        outcome = contact, aim if self.rules.fuses else 0, placement_of(chicken), changed
        cache.outcomes[eggs & cache.accessed] = outcome
        return outcome

    def _play(self, position: Position, action: int) -> Position | None:
        self._unpack(position)
        try:
            self._game.play(ACTIONS[action])
        except Refusal:
            return None
        return self._pack()

    def _unpack(self, position: Position) -> None:
        game = self._game
        game.ply, game.result, game.trail = position[1].seat, None, ()
        self._board.egg_bits, game.quiet_turns = position[4:]
        for placement, stats in (position[:2], position[2:4]):
            chicken, template = game.chickens[stats.seat], stats.chicken
            chicken.square, chicken.facing = PLACEMENTS[placement]
            chicken.hp, chicken.hits_taken = template.hp, template.hits_taken
            chicken.specials_left = template.specials_left
            chicken.idle_warning = template.idle_warning
            chicken.conditions = template.conditions.copy()

    def _pack(self) -> Position:
        game = self._game
        eggs, quiet = self._board.egg_bits, game.quiet_turns * self._quiet_step
        return *self._pack_chicken(game.mover), *self._pack_chicken(game.enemy), eggs, quiet

    def _pack_chicken(self, chicken: Chicken) -> tuple[int, Stats]:
        vitals = (chicken.hp, chicken.hits_taken, chicken.specials_left, chicken.idle_warning)
        setting = (type(chicken), chicken.numbers, chicken.seat, self._game.rules, self._game.shot)
        key = (setting, vitals, *chicken.conditions.items())
        if key not in _STATS:
            template = type(chicken)(4, 2)  # with room to stride and shoot
            template.use_numbers(chicken.numbers)
            template.hp, template.hits_taken, template.specials_left, template.idle_warning = vitals
            template.seat, template.conditions = chicken.seat, chicken.conditions.copy()
            _STATS.setdefault(key, Stats(template, self._game.rules, self._game.shot))
        return placement_of(chicken), _STATS[key]


_STATS: dict[object, Stats] = {}  # a breed has a few hundred
_TURN_CACHES: dict[object, dict[int, _TurnCache]] = defaultdict(lambda: defaultdict(_TurnCache))
CACHES.extend([_STATS.clear, _TURN_CACHES.clear])


def _evaluate(chicken: Chicken, rules: str) -> float:
    """Evaluates a chicken in hit points, counting its guard and its remaining specials."""
    # A guard counts, or a hit that only wears it down would seem to gain nothing.
    value = chicken.hp + 0.5 * chicken.absorbs(1) + 0.3 * chicken.specials_left
    if RULE_SETS[rules].quiet_turns is not None:
        return value * Chicken.max_hp / chicken.max_hp  # the round limit compares shares
    return value - 0.5 * chicken.idle_warning
