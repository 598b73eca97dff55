"""A breed's hooks as data, which is how they cross the wall of its sandbox."""

from typing import Any, NamedTuple

from fowlplay_protocol.common import Square
from fowlplay_protocol.duel import Traits
from fowlplay_protocol.programs import Fault

LOOKING_HOOKS = {
    "pattern": "squares",
    "line": "squares",
    "fire": "square",
    "status": "words",
    "why_no_special": "sentence",
}
MOVING_HOOKS = {"advance": "events"} | dict.fromkeys(
    ("move_up", "move_right", "move_down", "move_left", "change_direction"), "nothing"
)
HOOKS = {
    **LOOKING_HOOKS,
    **MOVING_HOOKS,
    **dict.fromkeys(("shoot", "after_hitting", "after_being_hit", "use_special"), "events"),
    "damage_to": "damage",
    "absorbs": "blocked",
    "hit": "nothing",
    "end_turn": "nothing",
}
"""The methods of `Chicken` that a breed can replace, and what each returns."""


class Description(NamedTuple):
    """All that is read from a breed once."""

    name: str
    traits: dict[str, Traits]  # by rule set
    slip: Fault | None  # a name that seems to be misspelt, which does not stop it playing


class Standing(NamedTuple):
    """All of a chicken that changes in a duel, after the two things that a check needs."""

    seat: int
    max_hp: int
    square: Square
    facing: int
    hp: int
    specials_left: int
    hits_taken: int
    idle_warning: bool
    conditions: dict[str, int]


class Call(NamedTuple):
    """A hook of the first chicken. The second is its enemy, if it has one."""

    hook: str
    arguments: list[int | str | None]  # None is the enemy
    breeds: list[tuple[str, Traits | None]]
    chickens: list[Standing]
    numbers: str
    takes_eggs: bool
    has_fuses: bool
    eggs: list[Square]


class Reply(NamedTuple):
    result: Any
    chickens: list[Standing]
    eggs: list[Square] | None  # if they have changed
