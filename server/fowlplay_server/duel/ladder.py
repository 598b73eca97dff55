"""The ladder's ten rivals, weakest first. How each one thinks is in `computer/minds.py`."""

from typing import NamedTuple

from fowlplay_protocol.duel import Level


class Rival(NamedTuple):
    name: str
    breed: str
    line: str  # of character, which is true of how it plays


RIVALS: tuple[Rival, ...] = (
    Rival("Nugget", "plain", "Hatched on Tuesday. Has not yet noticed that you can shoot back."),
    Rival("Boing", "spring", "Hops first and looks afterwards."),
    Rival("Dizzy Lizzy", "weathercock", "Has a plan, until the wind changes."),
    Rival("Colonel Crispy", "fried", "Eleven herbs and spices. Nine squares of range."),
    Rival("Henrietta", "plain", "No tricks and no daydreams. She has seen your sort before."),
    Rival("Cluck Rogers", "rocket", "Think you are out of reach? Three, two, one..."),
    Rival("Bruce Leghorn", "kungpao", "Kicks like a mule, and has picked where you will land."),
    Rival("Chilly Billy", "frozen", "In no hurry. Soon you won't be either."),
    Rival("Sir Squeaks", "rubber", "Knighted for bouncing back. Hit him, then hit him again."),
    Rival("Attila the Hen", "plain", "Has already seen how this ends."),
)
RUNGS = {f"rung{number}": rival for number, rival in enumerate(RIVALS, 1)}
"""The rivals, by the names that `choose` and the arena know them by."""


def nearest_level(name: str) -> Level:
    """Returns the level that a rung plays as under other rules than fuse. A level is its own."""
    if name in ("easy", "rung1", "rung2", "rung3"):
        return "easy"
    return "hard" if name in ("hard", "rung10") else "normal"
