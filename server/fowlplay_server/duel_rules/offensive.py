"""The breeds that hit harder, mostly at the cost of hit points."""

from typing import ClassVar

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Shot
from fowlplay_protocol.events import Event, Pushed
from fowlplay_server.duel_rules.chicken import Chicken

_FAMILY = "Shots splash around eggs. +1 damage from the side or behind."


class OffensiveChicken(Chicken):
    """A chicken whose hits from the side or from behind do one more damage.

    Its shots splash, so it can reach an enemy that is only near its line, among the eggs.
    """

    breed = family = "offensive"
    description = _FAMILY
    max_hp = 8
    splashes = True
    by_rules: ClassVar = {"fuse": {"max_hp": 4, "range": 4}}

    def damage_to(self, enemy: Chicken) -> int:
        head_on = enemy.facing == self.facing.opposite
        return self.damage if head_on else self.damage + 1


class FriedChicken(OffensiveChicken):
    breed = "fried"
    description = f"Spits hot oil up to four squares ahead. {_FAMILY}"
    max_hp = 7
    range = 4
    by_rules: ClassVar = {
        "eggs": {"max_hp": 6},
        "fuse": {
            "description": f"Spits hot oil up to nine squares ahead. {_FAMILY}",
            "max_hp": 4,
            "range": 9,
        },
    }


class BuffaloChicken(OffensiveChicken):
    breed = "buffalo"
    description = f"Sprays three squares wide, then reloads a turn. {_FAMILY}"
    max_hp = 6
    damage = 2
    by_rules: ClassVar = {"eggs": {"max_hp": 8}, "fuse": {"max_hp": 2, "range": 5}}

    def pattern(self, shot: Shot) -> list[Square]:
        line = super().pattern(shot)
        return line + [self.facing.turned(side).step(line[-1]) for side in (-1, 1)]

    def shoot(self, enemy: Chicken, shot: Shot) -> list[Event]:
        events = super().shoot(enemy, shot)
        self.reload()
        return events


class KungPaoChicken(OffensiveChicken):
    breed = "kungpao"
    description = f"Its hits knock the enemy two squares back. {_FAMILY}"
    max_hp = 10
    knock_back = 2
    by_rules: ClassVar = {"eggs": {"max_hp": 8}, "fuse": {"max_hp": 4}}

    def after_hitting(self, enemy: Chicken) -> list[Event]:
        start = enemy.square
        self.board.slide(enemy, self.facing, self.knock_back)
        return [Pushed(enemy.seat, start, enemy.square)] if enemy.square != start else []


class RocketChicken(OffensiveChicken):
    breed = "rocket"
    description = f"Can charge: a move and a shot in one turn. {_FAMILY}"
    max_hp = 8
    range = 3
    special = "charge"
    specials = 8
    by_rules: ClassVar = {
        "eggs": {"range": 2, "specials": 4},
        "fuse": {"max_hp": 5, "specials": 2},
    }

    def use_special(self, enemy: Chicken, shot: Shot) -> list[Event]:
        return self.advance() + self.shoot(enemy, shot)
