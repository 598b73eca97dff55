"""The forms that open an island and bring animals to it."""

from typing import Any

from textual.widgets import TextArea

from fowlplay_client import Client, IslandState, Room
from fowlplay_client.games.island.animals import Starter, add_from_file, read_square, read_starter
from fowlplay_client.moves_file import clean_moves
from fowlplay_client.screens.dialog import Form, entry
from fowlplay_client.screens.forms import (
    NEXT_FIELD,
    FieldsForm,
    SideForm,
    entry_choice,
    public_choice,
)
from fowlplay_client.screens.widgets import Choice, Key, TextView
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.text import read_number
from fowlplay_protocol.island import IslandOptions

_NEXT = Key("tab", "next", "app.focus_next")


def island_form(launcher: Launcher, heading: str, host: bool) -> Form:
    """Returns the form for a new island. The server judges whether the options are valid."""
    usual = IslandOptions()
    size = entry("squares along a side", str(usual.size))
    cats = [entry("row,column such as 3,5; empty for random", needed=False) for _ in range(2)]
    hidden = Choice({"in plain sight": False, "hidden until they eat": True})
    steps, public = entry("moves for each animal", str(usual.steps)), public_choice()
    newcomers = entry_choice()

    async def create() -> OpenRoom:
        options: dict[str, Any] = {
            "size": read_number(size.value),
            "steps": read_number(steps.value),
            "cats": [read_square(cat.value) for cat in cats if cat.value.strip()] or None,
            "hidden_cats": hidden.value,
        }
        if newcomers.value != usual.entry:  # an older server knows no such option
            options["entry"] = newcomers.value
        if options["cats"] and len(options["cats"]) < len(cats):
            raise ValueError("Place both cats, or leave both empty for random places.")
        return await launcher.create(Client.create_island, host, public=public.value, **options)

    fields = {"Size": size, "Cat 1": cats[0], "Cat 2": cats[1], "Cats are": hidden, "Moves": steps}
    if host:
        fields |= {"Open": public, "Entry": newcomers}
    note = "The animals come next, once you can see the island."
    return FieldsForm(heading, "open the island", fields, create, NEXT_FIELD, note=note)


def animal_form(island: Room[IslandState]) -> Form:
    name, start = entry("such as Duck"), entry("row,column: 1,1")
    moves = entry(f"{island.state.steps} of U, D, L, R")

    async def add() -> None:
        starter = Starter(name.value, *read_square(start.value.strip() or "0,0"))
        await island.act(starter.with_moves(clean_moves(moves.value, island.state.steps)))

    fields = {"Name": name, "Start": start, "Moves": moves}
    return SideForm("Add an animal", "add", fields, add, _NEXT)


def moves_file_form(opened: OpenRoom) -> Form:
    animals = TextArea(compact=True, highlight_cursor_line=False)
    file = entry("path of the moves file")

    async def add() -> None:
        if not (lines := [line for line in animals.text.splitlines() if line.strip()]):
            raise ValueError("List the animals first, one a line.")
        await add_from_file(opened, list(map(read_starter, lines)), file.value.strip())

    intro = TextView("One animal a line: Duck 1,1", classes="hint"), animals
    return SideForm("Add animals from a file", "add", {"File": file}, add, _NEXT, intro=intro)
