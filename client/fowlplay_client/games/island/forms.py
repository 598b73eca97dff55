"""Forms that bring animals to an island. They open beside the board, to keep it in sight."""

from textual.app import ComposeResult
from textual.widgets import TextArea

from fowlplay_client import IslandState, Room
from fowlplay_client.games.island.animals import Starter, add_from_file, read_square, read_starter
from fowlplay_client.moves_file import clean_moves
from fowlplay_client.screens.dialog import Field, Form, entry
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_client.session.open_room import OpenRoom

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
        yield Field("Name", self._animal)
        yield Field("Start", self._start)
        yield Field("Moves", self._moves)

    async def submit(self) -> None:
        starter = Starter(self._animal.value, *read_square(self._start.value.strip() or "0,0"))
        moves = clean_moves(self._moves.value, self._island.state.steps)
        await self._island.act(starter.with_moves(moves))
        self.action_back()


class MovesFileForm(Form):
    """Nothing is added until every animal and the whole file have checked out."""

    DEFAULT_CLASSES = "beside"

    def __init__(self, opened: OpenRoom) -> None:
        super().__init__("Add animals from a file", "add", _NEXT)
        self._opened = opened
        self._animals = TextArea(compact=True, highlight_cursor_line=False)
        self._file = entry("path of the moves file")

    def contents(self) -> ComposeResult:
        yield TextView("One animal a line: Duck 1,1", classes="hint")
        yield self._animals
        yield Field("File", self._file)

    async def submit(self) -> None:
        lines = [line for line in self._animals.text.splitlines() if line.strip()]
        if not lines:
            raise ValueError("List the animals first, one a line.")
        await add_from_file(self._opened, list(map(read_starter, lines)), self._file.value.strip())
        self.action_back()
