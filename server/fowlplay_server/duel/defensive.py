"""The breeds that outlast their enemy."""

from fowlplay_protocol.duel import Shot
from fowlplay_protocol.events import Event, Healed, Moved, Turned
from fowlplay_server.duel.chicken import CHILLED, Chicken


class DefensiveChicken(Chicken):
    """Guards: it absorbs some of the first hit, and then of every `guard_every`th.

    The hits in between always hurt, or a duel could go on for ever.
    """

    breed = family = "defensive"
    description = "Blocks 1 damage every fourth hit."
    max_hp = 9
    armour = 1
    guard_every = 4

    @property
    def guarded(self) -> bool:
        return self.hits_taken % self.guard_every == 0

    def absorbs(self, damage: int) -> int:
        return min(damage, self.armour) if self.guarded else 0

    def status(self) -> tuple[str, ...]:
        return super().status() + (("guarded",) if self.guarded else ())


class RubberChicken(DefensiveChicken):
    breed = "rubber"
    description = "Bounces off up to 2 damage every fourth hit, and can heal 2 hit points twice."
    armour = 2
    special = "heal"
    specials = 2
    healing = 2

    def heal(self) -> int:
        """Wins back hit points, and says how many."""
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
        "Blocks 1 damage every fourth hit."
    )
    stride = 1
    chill_turns = 3

    def after_hitting(self, enemy: Chicken) -> list[Event]:
        enemy.conditions[CHILLED] = self.chill_turns
        return []


class SpringChicken(DefensiveChicken):
    breed = "spring"
    description = "Can hop two squares backwards without turning. Blocks 1 damage every fourth hit."
    special = "hop"
    specials = 4

    def why_no_special(self) -> str | None:
        behind = self.facing.opposite.step(self.square)
        cornered = None if self.board.is_free(behind) else "There is no room behind you to hop."
        return super().why_no_special() or cornered

    def use_special(self, enemy: Chicken, shot: Shot) -> list[Event]:
        start = self.square
        self.board.slide(self, self.facing.opposite, self.stride)
        return [Moved(self.seat, start, self.square)]


class WeathercockChicken(DefensiveChicken):
    breed = "weathercock"
    description = "Spins to face whoever hits it, at no cost. Blocks 1 damage every fourth hit."

    def after_being_hit(self, enemy: Chicken) -> list[Event]:
        if self.facing == enemy.facing.opposite:
            return []
        self.change_direction(enemy.facing.opposite)
        return [Turned(self.seat, self.facing.word)]
