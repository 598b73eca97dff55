"""The breeds that outlast their enemy."""

from typing import ClassVar

from fowlplay_protocol.duel import Shot
from fowlplay_protocol.events import Event, Healed, Moved, Turned
from fowlplay_server.duel_rules.chicken import CHILLED, Chicken
from fowlplay_server.duel_rules.direction import Direction


class DefensiveChicken(Chicken):
    """A chicken that absorbs some of the first hit, and then of every `guard_every`th.

    The hits in between always hurt, or a duel could go on for ever.
    """

    breed = family = "defensive"
    description = "Blocks 1 damage every fourth hit."
    max_hp = 7
    armour = 1
    guard_every = 4
    by_rules: ClassVar = {"fuse": {"max_hp": 4}}

    @property
    def guarded(self) -> bool:
        return self.hits_taken % self.guard_every == 0

    def absorbs(self, damage: int) -> int:
        return min(damage, self.armour) if self.guarded else 0

    def status(self) -> tuple[str, ...]:
        return super().status() + (("guarded",) if self.guarded else ())


class RubberChicken(DefensiveChicken):
    breed = "rubber"
    description = (
        "Bounces off 2 damage every fourth hit; heals 3 once. "
        "Shots splash around eggs, then it reloads a turn."
    )
    max_hp = 8
    armour = 2
    splashes = True
    special = "heal"
    specials = 1
    healing = 3
    by_rules: ClassVar = {
        "eggs": {"description": description.replace("heals 3", "heals 2"), "healing": 2},
        "fuse": {
            "description": description.replace("heals 3", "heals 1"),
            "max_hp": 4,
            "range": 4,
            "healing": 1,
        },
    }

    def shoot(self, enemy: Chicken, shot: Shot) -> list[Event]:
        """Reloads after each shot. Otherwise nobody could outlast it face to face."""
        events = super().shoot(enemy, shot)
        self.reload()
        return events

    def heal(self) -> int:
        """Restores hit points, and returns how many."""
        amount = min(self.healing, self.max_hp - self.hp) if self.is_alive() else 0
        self.hp += amount
        return amount

    def why_no_special(self) -> str | None:
        unhurt = "You are at full health." if self.hp == self.max_hp else None
        return super().why_no_special() or unhurt

    def use_special(self, enemy: Chicken, shot: Shot) -> list[Event]:
        amount = self.heal()
        return [Healed(self.seat, amount, self.hp)]


class FrozenChicken(DefensiveChicken):
    breed = "frozen"
    description = (
        "Steps one square; its hits slow the enemy to that for 3 turns. "
        "Blocks 1 damage every second hit."
    )
    max_hp = 5
    stride = 1
    guard_every = 2
    chill_turns = 3
    by_rules: ClassVar = {"fuse": {"max_hp": 3, "range": 4}}

    def after_hitting(self, enemy: Chicken) -> list[Event]:
        enemy.conditions[CHILLED] = self.chill_turns
        return []


class SpringChicken(DefensiveChicken):
    breed = "spring"
    description = (
        "Can hop two squares backwards, even over an egg. Blocks 1 damage every fourth hit."
    )
    special = "hop"
    specials = 4
    by_rules: ClassVar = {"eggs": {"specials": 2}, "fuse": {"max_hp": 3, "specials": 2}}

    def why_no_special(self) -> str | None:
        cornered = None if self._landing() else "There is no room behind you to hop."
        return super().why_no_special() or cornered

    def use_special(self, enemy: Chicken, shot: Shot) -> list[Event]:
        start = self.square
        for _ in range(self._landing()):
            self.board.lay(self.square)
            self.square = self.facing.opposite.step(self.square)
        return [Moved(self.seat, start, self.square)]

    def _landing(self) -> int:
        """Returns how far back it would land. It can clear an egg, but never the enemy."""
        near, far = (self.facing.opposite.step(self.square, n) for n in (1, 2))
        if self.board.is_free(far) and (self.board.is_free(near) or self.board.has_egg(near)):
            return 2
        return 1 if self.board.is_free(near) else 0


class WeathercockChicken(DefensiveChicken):
    breed = "weathercock"
    description = (
        "Spins to face a shooter in its row or column. Shots splash around eggs. "
        "Blocks 1 damage every seventh hit."
    )
    max_hp = 8
    guard_every = 7
    splashes = True
    by_rules: ClassVar = {
        "eggs": {"description": description.replace("seventh", "fifth"), "guard_every": 5},
        "fuse": {
            "description": description.replace("seventh", "fifth"),
            "max_hp": 4,
            "guard_every": 5,
        },
    }

    def after_being_hit(self, enemy: Chicken) -> list[Event]:
        for way in Direction:
            in_view = (way.step(self.square, n) for n in range(1, self.board.size))
            if way != self.facing and enemy.square in in_view:
                self.change_direction(way)
                return [Turned(self.seat, way.word)]
        return []
