"""A duel as plain data.

Stored games outlive releases: never rename or remove a field, and give each new one a default.
"""

from msgspec import Struct

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Facing, Result, Shot
from fowlplay_server.duel.breeds import BREEDS
from fowlplay_server.duel.chicken import Chicken
from fowlplay_server.duel.direction import Direction

Trail = tuple[tuple[int, int, int], ...]
"""The mover's row, column and facing after each of the latest turns, oldest first.

No rule reads it. The computer fits its opponent model to it.
"""


class SavedChicken(Struct, frozen=True, kw_only=True):
    breed: str = "plain"
    row: int
    col: int
    facing: Facing
    hp: int
    specials_left: int = 0
    hits_taken: int = 0
    conditions: dict[str, int] = {}
    idle_warning: bool = False


class SavedGame(Struct, frozen=True, kw_only=True):
    chickens: tuple[SavedChicken, SavedChicken]
    rules: str = "classic"
    shot: Shot = "exact"
    ply: int = 0
    quiet_turns: int = 0
    result: Result | None = None
    trail: Trail = ()
    eggs: tuple[Square, ...] = ()


def save_chicken(chicken: Chicken) -> SavedChicken:
    return SavedChicken(
        breed=chicken.breed,
        row=chicken.square[0],
        col=chicken.square[1],
        facing=chicken.facing.word,
        hp=chicken.hp,
        specials_left=chicken.specials_left,
        hits_taken=chicken.hits_taken,
        conditions=dict(chicken.conditions),
        idle_warning=chicken.idle_warning,
    )


def restore_chicken(saved: SavedChicken) -> Chicken:
    if saved.breed not in BREEDS:
        raise ValueError(f"There is no breed called {saved.breed!r}.")
    chicken = BREEDS[saved.breed](saved.row, saved.col, Direction.from_word(saved.facing))
    # The breed's numbers may have been tuned since the game was saved.
    chicken.hp = chicken.set_vars(0, chicken.max_hp, saved.hp)
    chicken.specials_left = chicken.set_vars(0, chicken.specials, saved.specials_left)
    chicken.hits_taken = saved.hits_taken
    chicken.conditions = dict(saved.conditions)
    chicken.idle_warning = saved.idle_warning
    return chicken
