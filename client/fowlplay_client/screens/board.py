"""The widget that shows either game's board, as large as there is room for, and its frame."""

from dataclasses import dataclass
from typing import Protocol

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget

from fowlplay_client.screens.canvas import Canvas
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.palette import MUTED, YOLK, chip
from fowlplay_client.screens.widgets import KeyBar, Words

_NO_ROOM = "The board needs a larger window."
_SHORTEST_SIDE = 21


class Picture(Protocol):
    """Knows nothing of rooms, so any state can be shown, live or not."""

    def draw(self, width: int, height: int, mono: bool = False) -> Canvas | None:
        """The largest drawing that fits, if any does."""


class BoardView(Widget):
    """Takes the size of its drawing, and leaves at least `beside` columns of its parent free."""

    ALLOW_SELECT = False

    @dataclass
    class Drawn(Message):
        height: int

    def __init__(self, beside: int) -> None:
        super().__init__()
        self._beside = beside
        self._picture: Picture | None = None
        self._space = Size(0, 0)
        self._drawing = Text()

    def show(self, picture: Picture) -> None:
        if picture != self._picture:
            self._picture = picture
            self._redraw()

    def fit(self, space: Size) -> None:
        self._space = space
        self._redraw()

    def render(self) -> Text:
        return self._drawing

    def _redraw(self) -> None:
        width, height = self._space
        if self._picture and self._space:
            canvas = self._picture.draw(width - self._beside, height, self.app.no_color)
            self._drawing = canvas.text() if canvas else Text(_NO_ROOM)
            self.styles.width = canvas.width if canvas else len(_NO_ROOM)
            self.styles.height = lines = canvas.height if canvas else 1
            self.post_message(self.Drawn(lines))
            self.refresh()


class _Table(Horizontal):
    """The board, and the side panel, which ends level with a board that is tall enough."""

    def on_resize(self, event: events.Resize) -> None:
        self.query_one(BoardView).fit(event.size)

    def on_board_view_drawn(self, drawn: BoardView.Drawn) -> None:
        self.query_one("#side").styles.max_height = max(drawn.height, _SHORTEST_SIDE)


class BoardPage(Page):
    """A heading, a banner if there is one, the board with a side panel, a status and the keys."""

    def __init__(self, side_width: int) -> None:
        super().__init__()
        self.board = BoardView(side_width)
        self.banner, self.status_line = Words(id="invitation"), Words(id="status")
        self.banner.display = False
        self.key_bar = KeyBar()
        self._heading, self._corner = Words(id="heading"), Words(id="watchers")

    def side_panel(self) -> ComposeResult:
        raise NotImplementedError

    def lay_out(self) -> ComposeResult:
        yield Horizontal(self._heading, self._corner, id="top")
        yield self.banner
        with _Table():
            yield self.board
            with Vertical(id="side"):
                yield from self.side_panel()
        yield self.status_line
        yield self.key_bar

    def show_heading(self, title: str, code: str, corner: str = "") -> None:
        room = (f"  room {code}", MUTED)
        self._heading.show(Text.assemble(chip("FOWLPLAY", YOLK), " ", title, room))
        self._corner.show(corner)
