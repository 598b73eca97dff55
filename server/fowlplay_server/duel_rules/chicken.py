"""The plain chicken, which every breed starts from."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, ClassVar, Self

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import BreedInfo, Shot, Traits
from fowlplay_protocol.events import Burned, Event, Fired, Hit, Idled, Moved
from fowlplay_server.duel_rules.board import Board, spread
from fowlplay_server.duel_rules.direction import Direction
from fowlplay_server.duel_rules.interface import IChicken

# Conditions. These words are shown to players and stored in saved games.
CHILLED = "chilled"  # its stride is one square
RELOADING = "reloading"  # it cannot fire

# Every update shows both chickens' aim, so patterns are cached.
_PATTERNS: dict[tuple[type, str, Square, Direction, Shot], list[Square]] = {}


class Chicken(IChicken):
    """A breed sets the numbers below and overrides the hooks further down.

    All that changes during a duel is set in `__init__`. A breed adds no attributes to that, so
    saving, copying and the computer's search work for it unchanged.
    docs/program/adding-a-breed.md has an example.
    """

    breed: ClassVar[str] = "plain"
    family: ClassVar[str] = "plain"
    description: ClassVar[str] = "No tricks: strides two squares, and shoots two squares ahead."
    max_hp: ClassVar[int] = 10
    damage: ClassVar[int] = 1
    range: ClassVar[int] = 2
    stride: ClassVar[int] = 2
    splashes: ClassVar[bool] = False  # its shot also hits the squares next to any egg in its line
    special: ClassVar[str | None] = None
    specials: ClassVar[int] = 0
    by_rules: ClassVar[dict[str, dict[str, Any]]] = {
        "fuse": {
            "description": "No tricks: strides two squares, and shoots up to six ahead.",
            "max_hp": 5,
            "range": 6,
        }
    }
    """The numbers that differ under a rule set. What a subclass sets itself goes before these."""

    traits: ClassVar[Mapping[str, Traits]] = {}  # by rule set, if it stands in for a user's breed
    numbers = "classic"  # the rule set whose numbers it has

    def __init__(self, row: int = 0, column: int = 0, facing: int = Direction.RIGHT) -> None:
        self.board = Board()  # replaced when it joins a game
        if not self.board.contains((row, column)):
            raise ValueError(f"({row}, {column}) is off the board.")
        self.seat = 0
        self.square: Square = (row, column)
        self.facing = Direction(facing)
        self.hp = self.max_hp
        self.specials_left = self.specials
        self.hits_taken = 0
        self.idle_warning = False  # its last turn was idle, so another will cost a hit point
        self.conditions: dict[str, int] = {}  # how many more of its own turns each one lasts

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {self.square} facing {self.facing.word}, {self.hp} hp>"

    @classmethod
    def info(cls, rules: str = "classic") -> BreedInfo:
        chicken = cls()
        chicken.use_numbers(rules)
        return BreedInfo(
            name=cls.breed,
            family=cls.family,
            description=chicken.description,
            hp=chicken.max_hp,
            damage=chicken.damage,
            range=chicken.range,
            stride=chicken.stride,
            special=chicken.special,
            specials=chicken.specials,
        )

    def use_numbers(self, rules: str) -> None:
        """Takes its breed's numbers for that rule set. Whatever was full stays full."""
        is_unhurt, is_unspent = self.hp == self.max_hp, self.specials_left == self.specials
        for name in _numbers(type(self), self.numbers):
            vars(self).pop(name, None)
        vars(self).update(_numbers(type(self), rules), numbers=rules)
        self.hp = self.max_hp if is_unhurt else min(self.hp, self.max_hp)
        self.specials_left = self.specials if is_unspent else min(self.specials_left, self.specials)

    def copy(self) -> Self:
        """Returns a copy that refers to the same board."""
        clone = object.__new__(type(self))
        clone.__dict__ = self.__dict__.copy()
        clone.conditions = self.conditions.copy()
        return clone

    # IChicken

    def move_left(self) -> None:
        self._take_stride(Direction.LEFT)

    def move_right(self) -> None:
        self._take_stride(Direction.RIGHT)

    def move_up(self) -> None:
        self._take_stride(Direction.UP)

    def move_down(self) -> None:
        self._take_stride(Direction.DOWN)

    def fire(self) -> list[int]:
        return list(self.facing.step(self.square, self.range))

    def change_direction(self, direction: int) -> None:
        self.facing = Direction(direction)

    def get_location(self) -> list[int]:
        return list(self.square)

    def hit(self, damage: int) -> None:
        if damage < 0:
            raise ValueError(f"Damage cannot be negative, and {damage} is.")
        self.hp = self.set_vars(0, self.max_hp, self.hp - damage + self.absorbs(damage))
        self.hits_taken += 1

    def is_alive(self) -> bool:
        return self.hp > 0

    def set_vars(self, min: int, max: int, var: int) -> int:
        return min if var < min else max if var > max else var

    # Its turn in a duel

    def advance(self) -> list[Event]:
        """Strides the way it faces."""
        start = self.square
        moves = (self.move_up, self.move_right, self.move_down, self.move_left)
        moves[self.facing - 1]()
        return [Moved(self.seat, start, self.square)]

    def line(self, shot: Shot) -> list[Square]:
        """Returns the squares straight ahead that its shot covers, nearest first."""
        row, column = self.fire()
        nearest = 1 if shot == "lane" else 2
        nearer = [self.facing.step(self.square, n) for n in range(nearest, self.range)]
        return [*nearer, (row, column)]

    def aim(self, shot: Shot = "exact") -> list[Square]:
        """Returns the squares of the board that a shot would hit now."""
        if RELOADING in self.conditions:
            return []
        key = type(self), self.numbers, self.square, self.facing, shot
        if (squares := _PATTERNS.get(key)) is None:
            squares = _PATTERNS[key] = self._on_the_board(self.pattern(shot))
        if self.splashes and (eggs := list(filter(self.board.has_egg, self.line(shot)))):
            return self._on_the_board(
                squares + [way.step(egg) for egg in eggs for way in Direction]
            )
        return squares.copy()

    def _on_the_board(self, squares: list[Square]) -> list[Square]:
        return [s for s in dict.fromkeys(squares) if s != self.square and self.board.contains(s)]

    def would_hit(self, enemy: "Chicken", shot: Shot) -> bool:
        """Says whether a shot would land now, on the enemy or on its fuse."""
        return not {enemy.square, *self.board.fuse(enemy.square)}.isdisjoint(self.aim(shot))

    def shoot(self, enemy: "Chicken", shot: Shot) -> list[Event]:
        squares, fuse = self.aim(shot), self.board.fuse(enemy.square)
        struck = next((at for at in squares if at == enemy.square or at in fuse), None)
        if struck is None:
            return [Fired(self.seat, squares, hit=False)]
        events: list[Event] = [Fired(self.seat, squares, hit=True)]
        if fuse:
            self.board.burn(fuse)
            burned = spread([struck], [*fuse, enemy.square])
            events.append(Burned(enemy.seat, struck, [at for at in burned if at != enemy.square]))
        damage = self.damage_to(enemy)
        absorbed = enemy.absorbs(damage)
        enemy.hit(damage)
        events.append(Hit(enemy.seat, damage - absorbed, absorbed, enemy.hp))
        if enemy.is_alive():
            events += self.after_hitting(enemy) + enemy.after_being_hit(self)
        return events

    def reload(self) -> None:
        self.conditions[RELOADING] = 2  # this turn and the next

    def idle(self) -> Idled:
        """Applies the cost of an idle turn. It is not a hit, so no guard absorbs it."""
        damage = 1 if self.idle_warning else 0
        self.hp -= damage
        self.idle_warning = True
        return Idled(self.seat, damage, self.hp)

    def end_turn(self) -> None:
        if self.conditions:
            self.conditions = {name: n - 1 for name, n in self.conditions.items() if n > 1}

    def _take_stride(self, direction: Direction) -> None:
        distance = 1 if CHILLED in self.conditions else self.stride
        self.board.slide(self, direction, distance)

    # Hooks for breeds

    def pattern(self, shot: Shot) -> list[Square]:
        """Returns the squares that its shot covers, nearest first, on the board or off it.

        They may depend on nothing but its square, its facing and `shot`.
        """
        return self.line(shot)

    def damage_to(self, enemy: "Chicken") -> int:
        return self.damage

    def absorbs(self, damage: int) -> int:
        """Returns how much of that damage it would block now."""
        return 0

    def after_hitting(self, enemy: "Chicken") -> list[Event]:
        return []

    def after_being_hit(self, enemy: "Chicken") -> list[Event]:
        return []

    def why_no_special(self) -> str | None:
        """Returns a sentence for the player if the special cannot be used now."""
        if self.special is None:
            return f"A {self.breed} chicken has no special."
        if not self.specials_left:
            return f"You have no {self.special} left."
        return None

    def use_special(self, enemy: "Chicken", shot: Shot) -> list[Event]:
        """Applies the special's effect. The game counts the uses."""
        return []

    def status(self) -> tuple[str, ...]:
        """Returns its temporary conditions, as words to show to players."""
        return tuple(self.conditions)


@cache
def _numbers(breed: type[Chicken], rules: str) -> dict[str, Any]:
    """Returns where a breed differs from its class attributes under a rule set."""
    numbers: dict[str, Any] = {}
    for ancestor in map(vars, reversed(breed.__mro__)):
        numbers = {name: value for name, value in numbers.items() if name not in ancestor}
        numbers |= ancestor.get("by_rules", {}).get(rules, {})
    return numbers


CACHES: list[Callable[[], object]] = [_PATTERNS.clear, _numbers.cache_clear]
"""Each empties a cache that holds breeds, so that those that users have replaced can be freed."""
