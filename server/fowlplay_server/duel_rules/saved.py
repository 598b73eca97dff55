"""A duel as plain data.

Stored games outlive releases: never rename or remove a field, or change its default.
"""

from collections.abc import Mapping
from typing import Any, cast

from msgspec import Struct, convert

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import DuelState, Facing, Result, Shot
from fowlplay_server.duel_rules import breeds
from fowlplay_server.duel_rules.chicken import Chicken
from fowlplay_server.duel_rules.direction import Direction
from fowlplay_server.duel_rules.rule_sets import RULE_SETS

Trail = tuple[tuple[int, int, int], ...]
"""The mover's row, column and facing after each of the latest turns, oldest first.

No rule reads it. The computer fits its opponent model to it.
"""

FIRST_NUMBERS = "eggs"
"""Breeds once had the same numbers under all rules. Egg rules keep them, and so do older games."""


class SavedChicken(Struct, frozen=True, gc=False, kw_only=True, omit_defaults=True):
    breed: str = "plain"  # its key in `breeds.known`
    row: int
    col: int
    facing: Facing
    hp: int
    specials_left: int = 0
    hits_taken: int = 0
    conditions: dict[str, int] = {}
    idle_warning: bool = False


class SavedGame(Struct, frozen=True, gc=False, kw_only=True, omit_defaults=True):
    chickens: tuple[SavedChicken, SavedChicken]
    rules: str = "classic"
    shot: Shot = "exact"
    ply: int = 0
    quiet_turns: int = 0
    result: Result | None = None
    trail: Trail = ()
    eggs: tuple[Square, ...] = ()
    numbers: str = FIRST_NUMBERS  # the rule set whose numbers its breeds have


def save_chicken(chicken: Chicken) -> SavedChicken:
    return SavedChicken(
        breed=breeds.known.key_of(type(chicken)),
        row=chicken.square[0],
        col=chicken.square[1],
        facing=chicken.facing.word,
        hp=chicken.hp,
        specials_left=chicken.specials_left,
        hits_taken=chicken.hits_taken,
        conditions=dict(chicken.conditions),
        idle_warning=chicken.idle_warning,
    )


def restore_chicken(saved: SavedChicken, numbers: str) -> Chicken:
    breed = breeds.known[saved.breed]
    chicken = breed(saved.row, saved.col, Direction.from_word(saved.facing))
    chicken.use_numbers(numbers)
    # The breed's numbers may have been tuned since the game was saved.
    chicken.hp = chicken.set_vars(0, chicken.max_hp, saved.hp)
    chicken.specials_left = chicken.set_vars(0, chicken.specials, saved.specials_left)
    chicken.hits_taken = saved.hits_taken
    chicken.conditions = dict(saved.conditions)
    chicken.idle_warning = saved.idle_warning
    return chicken


def saved_from_state(state: DuelState | Mapping[str, Any]) -> SavedGame:
    """Returns the position that a state shows. Raises ValueError if it shows none."""
    if not isinstance(state, DuelState):
        state = convert(state, DuelState)
    if None in state.chickens:
        raise ValueError("That duel has not started: it needs a second chicken.")
    if state.rules not in RULE_SETS:
        raise ValueError(f"There are no rules called {state.rules!r}.")
    limit, left = RULE_SETS[state.rules].quiet_turns, state.quiet_turns_left
    return SavedGame(
        chickens=(_saved_in(state, 0), _saved_in(state, 1)),
        rules=state.rules,
        shot=cast(Shot, state.shot),
        ply=state.ply,
        quiet_turns=0 if limit is None or left is None else limit - left,
        result=state.result,
        eggs=state.eggs,
        numbers=state.numbers or FIRST_NUMBERS,
    )


def _saved_in(state: DuelState, seat: int) -> SavedChicken:
    fields = {name: getattr(state.chickens[seat], name) for name in SavedChicken.__annotations__}
    fields["breed"] = breeds.known.key_in(state, seat)
    return SavedChicken(**fields)
