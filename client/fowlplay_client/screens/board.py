"""The widget that shows a game's board as large as it fits, and the page around it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from fowlplay_client.screens.animation import Animation, Animator
from fowlplay_client.screens.canvas import Canvas
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.palette import CHALK, MUTED, YOLK, chip
from fowlplay_client.screens.widgets import KeyBar, TextView

_NO_ROOM = "The board needs a larger window."
_SHORTEST_SIDE = 21
_SECONDS_A_FRAME = 1 / 25


class Picture(Protocol):
    """A board that can be drawn. It depends on no room, so replays can use it too."""

    def draw(self, width: int, height: int, mono: bool = False) -> Canvas | None:
        """Returns the largest drawing that fits, or None if none does."""


class BoardStyle(NamedTuple):
    """How much room a game needs beside its board, and how it animates between two pictures."""

    side_width: int
    animate: Callable[[Any, Any], Animation[Picture] | None]


class BoardView(Widget):
    """Shows a picture, as large as fits in its parent beside the side panel.

    It animates from each picture to the next. While nothing moves, no timer runs.
    """

    ALLOW_SELECT = False

    @dataclass
    class Drawn(Message):
        height: int

    def __init__(self, style: BoardStyle) -> None:
        super().__init__()
        self.clock: Callable[[], float] = time.monotonic
        self._beside, self._animate_between = style
        self.picture: Picture | None = None
        self._shown: Picture | None = None  # the picture, or a frame on the way to it
        self._animator = Animator[Picture]()
        self._ticker: Timer | None = None
        self._space = Size(0, 0)
        self._strips: list[Strip] = []

    def show(self, picture: Picture) -> None:
        if picture != (before := self.picture):
            self.picture = picture
            if before and self._space:
                moving = self.app.animation_level != "none"
                animation = self._animate_between(before, picture) if moving else None
                self._animator.load(animation, before, self.clock())
            self._lay_out()

    def fit(self, space: Size) -> None:
        self._space = space
        self._lay_out()

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)

    def _lay_out(self) -> None:
        if self.picture and self._space:
            self._shown = None
            self._draw_frame()
            self.styles.width = self._strips[0].cell_length
            self.styles.height = len(self._strips)
            self.post_message(self.Drawn(len(self._strips)))

    def _draw_frame(self) -> None:
        assert self.picture
        frame, (width, height) = self._animator.frame(self.clock()), self._space
        if frame and not self._ticker:
            self._ticker = self.set_interval(_SECONDS_A_FRAME, self._draw_frame)
        elif self._ticker and not frame:
            self._ticker.stop()
            self._ticker = None
        if (frame or self.picture) == self._shown:
            return
        self._shown = frame or self.picture
        canvas = self._shown.draw(width - self._beside, height, self.app.no_color)
        if canvas is None:
            canvas = Canvas(len(_NO_ROOM), 1)
            canvas.write(0, 0, _NO_ROOM, CHALK)
        self._repaint([Strip(canvas.line(y), canvas.width) for y in range(canvas.height)])

    def _repaint(self, strips: list[Strip]) -> None:
        """Repaints only the lines that differ, which keeps a frame small on a slow link."""
        old, self._strips = self._strips, strips
        for y, strip in enumerate(strips):
            if y >= len(old) or strip != old[y]:
                self.refresh(Region(0, y, strip.cell_length, 1))


class _BoardRow(Horizontal):
    """The board, and the side panel, which ends level with a board that is tall enough."""

    def on_resize(self, event: events.Resize) -> None:
        self.query_one(BoardView).fit(event.size)

    def on_board_view_drawn(self, drawn: BoardView.Drawn) -> None:
        self.query_one("#side").styles.max_height = max(drawn.height, _SHORTEST_SIDE)


class BoardPage(Page):
    """A heading, a banner if there is one, the board with a side panel, a status and the keys."""

    BOARD: ClassVar[BoardStyle]

    def __init__(self) -> None:
        super().__init__()
        self.board = BoardView(self.BOARD)
        self.banner, self.status_line = TextView(id="invitation"), TextView(id="status")
        self.banner.display = False
        self.key_bar = KeyBar()
        self._heading, self._corner = TextView(id="heading"), TextView(id="watchers")

    def side_panel(self) -> ComposeResult:
        raise NotImplementedError

    def middle(self) -> ComposeResult:
        with _BoardRow():
            yield self.board
            with Vertical(id="side"):
                yield from self.side_panel()

    def lay_out(self) -> ComposeResult:
        yield Horizontal(self._heading, self._corner, id="top")
        yield self.banner
        yield from self.middle()
        yield self.status_line
        yield self.key_bar

    def show_heading(self, title: str, code: str, corner: str = "") -> None:
        room = (f"  room {code}", MUTED)
        self._heading.show(Text.assemble(chip("FOWLPLAY", YOLK), " ", title, room))
        self._corner.show(corner)
