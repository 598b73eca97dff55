"""The widget that shows either game's board, as large as there is room for."""

from dataclasses import dataclass
from typing import Protocol

from rich.text import Text
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget

from fowlplay_client.screens.canvas import Canvas

_NO_ROOM = "The board needs a larger window."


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
