"""Runs the arena with one idea for landing shots among eggs, in place of splashing.

python -m tests.benchmarks.shots IDEA [the arena's options]
"""

import sys

from fowlplay_server.duel import (
    BREEDS,
    Chicken,
    Direction,
    KungPaoChicken,
    OffensiveChicken,
    WeathercockChicken,
)
from fowlplay_server.duel.arena.command import arena

SPLASHERS = [breed for breed in BREEDS.values() if breed.splashes]


def nothing():
    pass


def splash():
    for breed in SPLASHERS:
        breed.splashes = True


def reach():
    for breed in SPLASHERS:
        breed.range += 2


def skim():
    def line(self, shot):
        squares, left = [self.square], self.range
        while left:
            squares.append(self.facing.step(squares[-1]))
            left -= not self.board.has_egg(squares[-1])
        return squares[1:]

    for breed in SPLASHERS:
        breed.line = line


def whirl():
    def use_special(self, enemy, shot):
        for way in (*Direction, self.facing):
            self.facing = way
            if enemy.square in self.aim(shot):
                break
        return self.shoot(enemy, shot)

    WeathercockChicken.special, WeathercockChicken.specials = "whirl", 4
    WeathercockChicken.use_special = use_special


def slam():
    def damage_to(self, enemy):
        against_an_egg = self.board.has_egg(self.facing.step(enemy.square))
        return OffensiveChicken.damage_to(self, enemy) + 2 * against_an_egg

    KungPaoChicken.damage_to = damage_to


IDEAS = {idea.__name__: idea for idea in (nothing, splash, reach, skim, whirl, slam)}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in IDEAS:
        sys.exit(f"Name an idea: {', '.join(IDEAS)}.")
    for breed in SPLASHERS:
        breed.splashes = Chicken.splashes
    IDEAS[sys.argv[1]]()
    # One job, since another process would not have these changes.
    arena(["normal", "--matrix", "--rules", "eggs", *sys.argv[2:], "--jobs", "1"])
