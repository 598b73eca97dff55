"""Animates one step on an island: every animal walks, and then fates and shivers are shown."""

from dataclasses import replace
from functools import partial

from msgspec import structs

from fowlplay_client.games.island.animals import OFFSETS
from fowlplay_client.games.island.picture import IslandPicture
from fowlplay_client.screens import palette
from fowlplay_client.screens.animation import Animation, Effect, Motion, Tween, along, pick
from fowlplay_client.screens.canvas import Point
from fowlplay_protocol.island import AnimalState, Fate

_INTO_THE_SEA = 0.8  # of a square, as the sea may be narrow
_SIGNS: dict[Fate | None, tuple[str, tuple[str, ...]]] = {
    "eaten": (palette.ALARM, ("\\/\\/", "CHOMP", "CHOMP")),
    "escaped": (palette.YOLK, ("✓", "\\✓/", "FREE!")),
    "drowned": (palette.BLUE, ("o", "(o)", "(≈≈≈)")),
    "starved": (palette.MUTED, (".  ", ".. ", "...")),
    None: (palette.ALARM, ("brr ", " brr", "brr ", " brr")),  # a shiver
}


def animate_step(before: IslandPicture, after: IslandPicture) -> Animation[IslandPicture] | None:
    """Returns the animation between two pictures, or None unless `after` is the next step.

    It ends within the usual tick of half a second.
    """
    was, now = before.state, after.state
    pairs = list(zip(was.animals, now.animals, strict=False))  # the public island's list grows
    if now.step != was.step + 1 or any(old.name != new.name for old, new in pairs):
        return None
    walkers = {at: new for at, (old, new) in enumerate(pairs) if new != old}
    tweens = [Tween(0.16, partial(_walk, before, after, walkers))]
    if signed := [one for one in walkers.values() if one.fate or (one.row, one.col) in now.shivers]:
        tweens.append(Tween(0.32, partial(_signs, after, signed)))
    return Animation(tweens)


def _walk(
    before: IslandPicture, after: IslandPicture, walkers: dict[int, AnimalState], progress: float
) -> IslandPicture:
    """Returns a frame of the walk, on the old board so that a hidden cat does not show early."""
    shifts = {}
    for at, new in walkers.items():
        old, (row, col) = before.state.animals[at], _destination(new)
        shifts[at] = along((0, 0), (row - old.row, col - old.col), progress)
    was = before.state
    clues = {"cats": was.cats, "shivers": was.shivers, "grass": was.grass}
    state = structs.replace(after.state, animals=was.animals, **clues)
    return replace(after, state=state, motion=Motion(shifts))


def _signs(after: IslandPicture, animals: list[AnimalState], progress: float) -> IslandPicture:
    effects = {}  # a crowd shares one
    for animal in animals:
        colour, signs = _SIGNS[animal.fate]
        row, col = _destination(animal)
        col += progress / 2 if animal.fate == "escaped" else 0
        effects[row, col] = Effect((row, col), pick(signs, progress), colour, solid=True)
    return replace(after, motion=Motion(effects=list(effects.values())))


def _destination(animal: AnimalState) -> Point:
    """Returns where a step ends. For a drowned animal that is in the sea, past its square."""
    down, across = OFFSETS.get(animal.walked[-1:], (0, 0)) if animal.fate == "drowned" else (0, 0)
    return animal.row + down * _INTO_THE_SEA, animal.col + across * _INTO_THE_SEA
