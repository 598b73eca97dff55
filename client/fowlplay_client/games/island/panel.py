"""The list of animals beside an island's board."""

from rich.text import Text

from fowlplay_client import IslandState
from fowlplay_client.games.island.picture import FATE_MARKS, STEP_ARROWS, coat
from fowlplay_client.screens.palette import CHALK, MUTED, YOLK, chip
from fowlplay_client.session.text import square
from fowlplay_protocol.island import FATE_MESSAGES, AnimalState
from fowlplay_protocol.text import printable

_STEPS_SHOWN = 16


def animal_list(state: IslandState, viewer: int | None) -> Text:
    """Returns two lines for each animal: its name and moves, and then its square or its fate.

    The viewer's own animals come first, so that a crowd does not push them out of sight.
    """
    if not state.animals:
        return Text("No animals yet.", MUTED)
    digits = len(str(len(state.animals)))
    lines = []
    numbered = list(enumerate(state.animals, 1))
    if viewer is not None:
        numbered.sort(key=lambda each: each[1].seat != viewer)
    for number, animal in numbered:
        name = (printable(animal.name), f"bold {coat(number)}")
        steps = (animal.walked[-_STEPS_SHOWN:].translate(STEP_ARROWS), MUTED)
        lines.append(
            Text.assemble(chip(f"{number:>{digits}}", coat(number)), " ", name, " ", steps)
        )
        lines.append(_standing(animal, state))
    return Text("\n").join(lines)


def _standing(animal: AnimalState, state: IslandState) -> Text:
    if animal.fate:
        style = f"bold {YOLK}" if animal.fate == "escaped" else CHALK
        return Text(f"{FATE_MARKS[animal.fate]} {FATE_MESSAGES[animal.fate]}", style)
    owner = dict(enumerate(state.members)).get(-1 if animal.seat is None else animal.seat)
    is_news = owner != animal.name and len(state.members) > 1
    brought = f", with {printable(owner)}" if owner and is_news else ""
    return Text(f"  at {square((animal.row, animal.col))}{brought}", MUTED)
