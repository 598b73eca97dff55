"""The forms that bring animals to an island."""

from textual.widgets import TextArea

from fowlplay_client import IslandState, RemoveAnimal, Room
from fowlplay_client.games.island.animals import Starter, add_from_file, read_starter
from fowlplay_client.moves_file import clean_moves
from fowlplay_client.screens.dialog import Form, entry
from fowlplay_client.screens.forms import (
    SideForm,
)
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.text import read_square

_NEXT = Key("tab", "next", "app.focus_next")


def animal_form(island: Room[IslandState]) -> Form:
    name, start = entry("such as Duck"), entry("row,column: 1,1")
    moves = entry(f"{island.state.steps} of U, D, L, R")

    async def add() -> None:
        starter = Starter(name.value, *read_square(start.value.strip() or "0,0"))
        await island.act(starter.with_moves(clean_moves(moves.value, island.state.steps)))

    fields = {"Name": name, "Start": start, "Moves": moves}
    return SideForm("Add an animal", "add", fields, add, _NEXT)


def drop_form(island: Room[IslandState], latest: str) -> Form:
    name = entry("one of yours", latest)

    async def drop() -> None:
        await island.act(RemoveAnimal(name.value))

    return SideForm("Take an animal back", "drop", {"Name": name}, drop)


def moves_file_form(opened: OpenRoom) -> Form:
    animals = TextArea(compact=True, highlight_cursor_line=False)
    file = entry("path of the moves file")

    async def add() -> None:
        if not (lines := [line for line in animals.text.splitlines() if line.strip()]):
            raise ValueError("List the animals first, one a line.")
        await add_from_file(opened, list(map(read_starter, lines)), file.value.strip())

    intro = TextView("One animal a line: Duck 1,1", classes="hint"), animals
    return SideForm("Add animals from a file", "add", {"File": file}, add, _NEXT, intro=intro)
