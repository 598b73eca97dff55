"""One duel: whose turn it is, what they may do, and when it is over."""

from collections.abc import Mapping
from typing import Any, Self, get_args

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import (
    ChickenState,
    DuelState,
    Fire,
    Move,
    Result,
    Shot,
    Special,
    Turn,
    TurnAction,
)
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import Ended, Event, Turned, UsedSpecial
from fowlplay_server.duel_rules.board import Board
from fowlplay_server.duel_rules.chicken import RELOADING, Chicken
from fowlplay_server.duel_rules.direction import Direction
from fowlplay_server.duel_rules.rule_sets import RULE_SETS
from fowlplay_server.duel_rules.saved import (
    SavedGame,
    Trail,
    restore_chicken,
    save_chicken,
    saved_from_state,
)

_MOVE, _FIRE, _SPECIAL = Move(), Fire(), Special()
_TURNS = {facing: [Turn(way.word) for way in Direction if way != facing] for facing in Direction}
_SHOTS = get_args(Shot)
TRAIL_TURNS = 24


class Game:
    def __init__(
        self,
        first: Chicken | None = None,
        second: Chicken | None = None,
        *,
        rules: str = "classic",
        shot: Shot | None = None,
        numbers: str | None = None,
    ) -> None:
        """Puts the chickens, plain ones if none are given, on their start squares.

        They take their breeds' numbers for these rules, or for the rule set named by `numbers`.
        """
        if rules not in RULE_SETS:
            raise ValueError(f"There are no rules called {rules!r}.")
        if shot is not None and shot not in _SHOTS:
            raise ValueError(f"A shot is 'exact' or 'lane', not {shot!r}.")
        if first is not None and first is second:
            raise ValueError("A chicken cannot duel itself.")
        self.rules = rules
        self.shot = shot or RULE_SETS[rules].shot
        self.ply = 0
        self.quiet_turns = 0
        self.result: Result | None = None
        self.trail: Trail = ()
        first, second = first or Chicken(), second or Chicken()
        for chicken in first, second:
            chicken.use_numbers(numbers or rules)
        first.square, first.facing = (0, 0), Direction.RIGHT
        second.square, second.facing = (Board.size - 1, Board.size - 1), Direction.LEFT
        self._place_on_board(first, second)

    def _place_on_board(self, first: Chicken, second: Chicken) -> None:
        self.chickens = (first, second)
        rules = RULE_SETS[self.rules]
        self.board = Board(takes_eggs=rules.eggs, has_fuses=rules.fuses)
        first.board = second.board = self.board
        self.board.occupants += self.chickens
        first.seat, second.seat = 0, 1

    @property
    def turn(self) -> int:
        """The seat that acts next."""
        return self.ply % 2

    @property
    def mover(self) -> Chicken:
        """The chicken that acts next."""
        return self.chickens[self.ply % 2]

    @property
    def enemy(self) -> Chicken:
        """The chicken that does not act next."""
        return self.chickens[1 - self.ply % 2]

    @property
    def eggs(self) -> tuple[Square, ...]:
        return tuple(sorted(self.board.eggs)) if self.board.eggs else ()

    @property
    def quiet_turns_left(self) -> int | None:
        """Turns without a hit until hit points decide, if the rules have such a limit."""
        limit = RULE_SETS[self.rules].quiet_turns
        return None if limit is None else limit - self.quiet_turns

    def legal_actions(self) -> list[TurnAction]:
        """Returns the actions that `play` would accept now."""
        if self.result:
            return []
        chicken = self.mover
        fire = [] if RELOADING in chicken.conditions else [_FIRE]
        special = [_SPECIAL] if chicken.specials_left and not chicken.why_no_special() else []
        return [_MOVE, *fire, *_TURNS[chicken.facing], *special]

    def play(self, action: TurnAction) -> list[Event]:
        """Plays a turn and returns its events, or raises `Refusal` and changes nothing."""
        chicken, enemy = self.mover, self.enemy
        if reason := self.why_illegal(action):
            raise Refusal(Code.ILLEGAL_ACTION, reason)
        start, hits_before = chicken.square, enemy.hits_taken
        events = self._act(action, chicken, enemy)
        hit = enemy.hits_taken > hits_before
        if hit or chicken.square != start:
            chicken.idle_warning = False
        elif RULE_SETS[self.rules].idling:
            events.append(chicken.idle())
        chicken.end_turn()
        self.trail = (*self.trail[1 - TRAIL_TURNS :], (*chicken.square, int(chicken.facing)))
        self.ply += 1
        self.quiet_turns = 0 if hit else self.quiet_turns + 1
        if not (chicken.is_alive() and enemy.is_alive()):
            events.append(self.end_by_hit_points("knockout" if hit else "exhausted"))
        elif self.quiet_turns_left == 0:
            events.append(self.end_by_hit_points("round_limit"))
        return events

    def why_illegal(self, action: TurnAction) -> str | None:
        chicken = self.chickens[self.ply % 2]
        if self.result:
            return "The duel is over."
        if isinstance(action, Turn):
            same = action.direction == chicken.facing.word
            return f"You already face {action.direction}." if same else None
        if isinstance(action, Fire):
            return "You are reloading this turn." if RELOADING in chicken.conditions else None
        if isinstance(action, Special):
            return chicken.why_no_special()
        return (
            None if isinstance(action, Move) else "A turn is a move, a shot, a turn or a special."
        )

    def _act(self, action: TurnAction, chicken: Chicken, enemy: Chicken) -> list[Event]:
        if isinstance(action, Turn):
            chicken.change_direction(Direction.from_word(action.direction))
            return [Turned(chicken.seat, action.direction)]
        if isinstance(action, Move):
            return chicken.advance()
        if isinstance(action, Fire):
            return chicken.shoot(enemy, self.shot)
        assert chicken.special is not None
        chicken.specials_left -= 1
        return [UsedSpecial(chicken.seat, chicken.special), *chicken.use_special(enemy, self.shot)]

    def end_by_hit_points(self, reason: str) -> Ended:
        first, second = self.chickens
        lead = first.hp * second.max_hp - second.hp * first.max_hp  # shares, without rounding
        self.result = Result(None if lead == 0 else 0 if lead > 0 else 1, reason)
        return Ended(self.result.winner, reason)

    def chicken_state(self, seat: int, name: str) -> ChickenState:
        chicken, enemy = self.chickens[seat], self.chickens[1 - seat]
        aim = chicken.aim(self.shot)
        fuse = tuple(self.board.fuse(chicken.square)) if self.board.has_fuses else ()
        return ChickenState(
            name=name,
            breed=chicken.breed,
            row=chicken.square[0],
            col=chicken.square[1],
            facing=chicken.facing.word,
            hp=chicken.hp,
            max_hp=chicken.max_hp,
            aim=aim,
            specials_left=chicken.specials_left,
            special=chicken.special,
            status=chicken.status(),
            idle_warning=chicken.idle_warning,
            fuse=fuse,
            on_target=chicken.would_hit(enemy, self.shot)
            if self.board.has_fuses
            else enemy.square in aim,
            hits_taken=chicken.hits_taken,
            conditions=dict(chicken.conditions),
            traits=chicken.traits.get(chicken.numbers),
        )

    def copy(self) -> Self:
        """Returns an independent game in the same position."""
        clone = object.__new__(type(self))
        clone.__dict__ = self.__dict__.copy()
        clone._place_on_board(self.chickens[0].copy(), self.chickens[1].copy())
        clone.board.eggs = self.board.eggs
        return clone

    def after(self, action: TurnAction) -> Self:
        """Returns a copy of the game in which that action has been played."""
        game = self.copy()
        game.play(action)
        return game

    def save(self) -> SavedGame:
        return SavedGame(
            chickens=(save_chicken(self.chickens[0]), save_chicken(self.chickens[1])),
            rules=self.rules,
            shot=self.shot,
            ply=self.ply,
            quiet_turns=self.quiet_turns,
            result=self.result,
            trail=self.trail,
            eggs=self.eggs,
            numbers=self.chickens[0].numbers,
        )

    @classmethod
    def restore(cls, saved: SavedGame) -> Self:
        game = cls(rules=saved.rules, shot=saved.shot)
        game._place_on_board(*(restore_chicken(each, saved.numbers) for each in saved.chickens))
        game.ply, game.quiet_turns, game.result = saved.ply, saved.quiet_turns, saved.result
        game.trail = saved.trail
        game.board.eggs = frozenset(saved.eggs)
        return game

    @classmethod
    def from_state(cls, state: DuelState | Mapping[str, Any]) -> Self:
        """Returns a game in the position of a state from the wire, for a bot to look ahead in."""
        return cls.restore(saved_from_state(state))
