"""The breeds that give up hit points to hit harder."""

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Shot
from fowlplay_protocol.events import Event, Pushed
from fowlplay_server.duel.chicken import RELOADING, Chicken


class OffensiveChicken(Chicken):
    """Ambushes: a hit from the side or from behind does one more damage."""

    breed = family = "offensive"
    description = "+1 damage from the side or behind."
    max_hp = 8

    def damage_to(self, enemy: Chicken) -> int:
        head_on = enemy.facing == self.facing.opposite
        return self.damage if head_on else self.damage + 1


class FriedChicken(OffensiveChicken):
    breed = "fried"
    description = "Spits hot oil two to four squares ahead. +1 damage from the side or behind."
    max_hp = 6
    range = 4


class BuffaloChicken(OffensiveChicken):
    breed = "buffalo"
    description = (
        "Sprays three squares wide, then needs a turn to reload. +1 damage from the side or behind."
    )
    max_hp = 7
    damage = 2

    def pattern(self, shot: Shot) -> list[Square]:
        line = super().pattern(shot)
        return line + [self.facing.turned(side).step(line[-1]) for side in (-1, 1)]

    def shoot(self, enemy: Chicken, shot: Shot) -> list[Event]:
        events = super().shoot(enemy, shot)
        self.conditions[RELOADING] = 2  # this turn and the next
        return events


class KungPaoChicken(OffensiveChicken):
    breed = "kungpao"
    description = "Its hits knock the enemy two squares back. +1 damage from the side or behind."
    knock_back = 2

    def after_hitting(self, enemy: Chicken) -> list[Event]:
        start = enemy.square
        self.board.slide(enemy, self.facing, self.knock_back)
        return [Pushed(enemy.seat, start, enemy.square)] if enemy.square != start else []


class RocketChicken(OffensiveChicken):
    breed = "rocket"
    description = "Can charge: a move and a shot in one turn. +1 damage from the side or behind."
    special = "charge"
    specials = 4

    def use_special(self, enemy: Chicken, shot: Shot) -> list[Event]:
        return self.advance() + self.shoot(enemy, shot)
