"""The duel as tuples of small values, for searching.

No breed is described here. A turn in which the chickens touch, and every special, is played by the
real classes. Any other turn is played by them once, and looked up from then on.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from fowlplay_protocol.duel import Fire, Move, Shot, Special, Turn, TurnAction
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.events import Fired
from fowlplay_server.duel.computer.bits import BIT, BitBoard, bits_of
from fowlplay_server.duel.computer.poses import POSES, pose_of
from fowlplay_server.duel import RULE_SETS, Chicken, Direction, Game
from fowlplay_server.duel.chicken import RELOADING

ACTIONS: tuple[TurnAction, ...] = (*(Turn(d.word) for d in Direction), Move(), Fire(), Special())
TURNS, (MOVE, FIRE, SPECIAL) = range(4), range(4, 7)  # an action is its place in ACTIONS

_NOWHERE = (-99, -99)


@dataclass(slots=True)
class _Lessons:
    """What a move or a miss does from one pose, for each way that eggs can lie on `watched`."""

    watched: int = 0
    # The squares on which the enemy would be in the way, the next pose, and the eggs that change.
    outcomes: dict[int, tuple[int, int, int]] = field(default_factory=dict)


class Body:
    """All of a chicken but its pose. There is one object for each, so `is` compares them."""

    __slots__ = ("actions", "after", "chicken", "hits", "hp", "lessons", "seat", "stride", "worth")

    def __init__(self, chicken: Chicken, rules: str, shot: Shot) -> None:
        self.chicken, self.seat = chicken, chicken.seat
        self.hp, self.hits, self.stride = chicken.hp, chicken.hits_taken, chicken.stride
        self.worth = _worth(chicken, rules)
        self.actions: tuple[int, ...] = (
            MOVE,
            *([] if RELOADING in chicken.conditions else [FIRE]),
            *TURNS,
            *([SPECIAL] if chicken.specials_left else []),
        )
        self.after: list[Body | None] = [None] * (2 * SPECIAL)  # by action, and whether it moved
        # Bodies that stride and aim alike on an empty board share what they learn.
        probe = chicken.copy()
        probe.advance()
        manner = (type(probe), rules, shot, *probe.conditions, probe.square, *probe.aim(shot))
        self.lessons = _lessons(manner)


Position = tuple[int, Body, int, Body, int, int]
"""The pose and body of the side to move, those of its enemy, the eggs, and the quiet turns."""


class PackedGame:
    def __init__(self, game: Game) -> None:
        self.rules = RULE_SETS[game.rules]
        self._tick = 0 if self.rules.quiet_turns is None else 1  # count only what can matter
        self._game = game.copy()
        self._board = self._game.board = BitBoard(takes_eggs=self.rules.eggs)
        self._board.egg_bits = bits_of(game.board.eggs)
        for chicken in self._game.chickens:
            chicken.board = self._board
            self._board.occupants.append(chicken)
        self._game.trail = ()
        self.start = self._pack()

    def after(self, position: Position, action: int) -> Position | None:
        """Where one of the body's `actions` leads. None if it is refused."""
        start, body, enemy_pose, enemy, eggs, quiet = position
        if action < MOVE:
            pose = start & ~3 | action
            if pose == start:
                return None
            kind = 2 * action
        elif action == SPECIAL:
            return self._play(position, action)
        else:
            lessons = body.lessons[2 * start + action - MOVE]
            contact, pose, changed = lessons.outcomes.get(eggs & lessons.watched) or self._learn(
                lessons, position, action
            )
            if contact & BIT[enemy_pose]:
                return self._play(position, action)
            eggs ^= changed
            kind = 2 * action + (pose != start)
        next_body = body.after[kind]
        if next_body is None:
            played = self._play(position, action)
            body.after[kind] = played and played[3]
            return played
        return enemy_pose, enemy, pose, next_body, eggs, quiet + self._tick

    def _learn(self, lessons: _Lessons, position: Position, action: int) -> tuple[int, int, int]:
        game, board, eggs = self._game, self._board, position[4]
        self._unpack(position)
        chicken = game.chickens[game.turn]
        game.chickens[1 - game.turn].square = _NOWHERE
        board.looked_at = 0
        shots = [event for event in game.play(ACTIONS[action]) if isinstance(event, Fired)]
        contact = board.looked_at | bits_of(square for shot in shots for square in shot.squares)
        if board.looked_at & ~lessons.watched:
            lessons.watched |= board.looked_at
            lessons.outcomes.clear()  # they were filed under fewer squares
        outcome = contact, pose_of(chicken), eggs ^ board.egg_bits
        lessons.outcomes[eggs & lessons.watched] = outcome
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
        for pose, body in (position[:2], position[2:4]):
            chicken, model = game.chickens[body.seat], body.chicken
            chicken.square, chicken.facing = POSES[pose]
            chicken.hp, chicken.hits_taken = model.hp, model.hits_taken
            chicken.specials_left, chicken.idle_warning = model.specials_left, model.idle_warning
            chicken.conditions = model.conditions.copy()

    def _pack(self) -> Position:
        game = self._game
        mover, enemy = game.chickens[game.turn], game.chickens[1 - game.turn]
        eggs, quiet = self._board.egg_bits, game.quiet_turns * self._tick
        return pose_of(mover), self._body(mover), pose_of(enemy), self._body(enemy), eggs, quiet

    def _body(self, chicken: Chicken) -> Body:
        vitals = (chicken.hp, chicken.hits_taken, chicken.specials_left, chicken.idle_warning)
        setting = (type(chicken), chicken.seat, self._game.rules, self._game.shot)
        key = (setting, vitals, *chicken.conditions.items())
        if key not in _BODIES:
            model = type(chicken)(4, 2)  # with room to stride and shoot
            model.hp, model.hits_taken, model.specials_left, model.idle_warning = vitals
            model.seat, model.conditions = chicken.seat, chicken.conditions.copy()
            _BODIES.setdefault(key, Body(model, self._game.rules, self._game.shot))
        return _BODIES[key]


_BODIES: dict[object, Body] = {}  # a breed has a few hundred


@cache
def _lessons(manner: object) -> dict[int, _Lessons]:
    return defaultdict(_Lessons)


def _worth(chicken: Chicken, rules: str) -> float:
    """Its health in hit points, with what it has in hand."""
    # A guard counts, or a hit that only wears it down would seem to gain nothing.
    worth = chicken.hp + 0.5 * chicken.absorbs(1) + 0.3 * chicken.specials_left
    if RULE_SETS[rules].quiet_turns is not None:
        return worth * Chicken.max_hp / chicken.max_hp  # the round limit compares shares
    return worth - 0.5 * chicken.idle_warning
