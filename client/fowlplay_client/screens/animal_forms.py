"""Forms that bring animals to an island. They open beside the board, to keep it in sight."""

import asyncio
from pathlib import Path

from textual.app import ComposeResult
from textual.widgets import TextArea

from fowlplay_client import AddAnimal, IslandState, Refusal, Room
from fowlplay_client.moves_file import clean_moves, read_moves
from fowlplay_client.screens.dialog import Form, Labelled, entry
from fowlplay_client.screens.widgets import Key, Words
from fowlplay_client.typed import Starter, check_starter, read_square, read_starter
from fowlplay_client.visit import Visit

_NEXT = Key("tab", "next", "app.focus_next")


class AnimalForm(Form):
    DEFAULT_CLASSES = "beside"

    def __init__(self, island: Room[IslandState]) -> None:
        super().__init__("Add an animal", "add", _NEXT)
        self._island = island
        self._animal = entry("such as Duck")
        self._start = entry("row,column: 1,1")
        self._moves = entry(f"{island.state.steps} of U, D, L, R")

    def contents(self) -> ComposeResult:
        yield Labelled("Name", self._animal)
        yield Labelled("Start", self._start)
        yield Labelled("Moves", self._moves)

    async def submit(self) -> None:
        starter = Starter(self._animal.value, *read_square(self._start.value.strip() or "0,0"))
        moves = clean_moves(self._moves.value, self._island.state.steps)
        await self._island.act(starter.with_moves(moves))
        self.action_back()


class HerdForm(Form):
    """Nothing is added until every animal and the whole file have checked out."""

    DEFAULT_CLASSES = "beside"

    def __init__(self, visit: Visit) -> None:
        super().__init__("Add animals from a file", "add", _NEXT)
        self._client = visit.client
        self._island: Room[IslandState] = visit.room
        self._animals = TextArea(compact=True, highlight_cursor_line=False)
        self._file = entry("path of the moves file")

    def contents(self) -> ComposeResult:
        yield Words("One animal a line: Duck 1,1", classes="hint")
        yield self._animals
        yield Labelled("File", self._file)

    async def submit(self) -> None:
        starters = await self._starters()
        if not (path := self._file.value.strip().strip("\"'")):
            raise ValueError("Give the path of the file that has their moves.")
        names, steps = [starter.name for starter in starters], self._island.state.steps
        strings = await asyncio.to_thread(read_moves, _expanded(path), names, steps)
        animals = list(map(Starter.with_moves, starters, strings))
        await asyncio.shield(self._add(animals))  # closing the form must not leave half a herd
        self.action_back()

    async def _starters(self) -> list[Starter]:
        lines = [line for line in self._animals.text.splitlines() if line.strip()]
        if not lines:
            raise ValueError("List the animals first, one a line.")
        most = (await self._client.info()).limits.get("animals_per_island")
        if most and len(self._island.state.animals) + len(lines) > most:
            raise ValueError(f"An island holds at most {most} animals.")
        starters: list[Starter] = []
        for starter in map(read_starter, lines):
            try:
                await check_starter(self._island, starter, starters)
            except Refusal as refusal:
                raise ValueError(f"Animal {len(starters) + 1}: {refusal}") from None
            starters.append(starter)
        return starters

    async def _add(self, animals: list[AddAnimal]) -> None:
        for animal in animals:
            await self._island.act(animal)


def _expanded(path: str) -> Path:
    """No shell has seen what was typed here, so `~` is ours to read."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        return Path(path)
