"""What has been said in a room, below the game's own side panel."""

from rich.text import Text
from textual.widget import Widget

from fowlplay_client import ChatLine
from fowlplay_client.screens.palette import BLUE, MUTED, YOLK
from fowlplay_protocol.text import printable


class ChatPanel(Widget):
    """Shows the newest lines that fit. It counts those that were pushed out before a look."""

    def __init__(self, me: str) -> None:
        super().__init__()
        self.display = False
        self._me = me
        self._lines: list[ChatLine] = []
        self._rows: list[tuple[ChatLine, Text]] = []  # the lines, wrapped
        self._read: set[str] = set()
        self._most: int | None = None
        self._back = 0  # how many rows it is scrolled up by

    @property
    def unread(self) -> int:
        above = self._rows[: self._top] if self.size.width else []
        return len({line.line for line, _ in above if line.player != self._me} - self._read)

    def show(self, lines: list[ChatLine], is_open: bool) -> None:
        if is_open:
            self._read = {line.line for line in lines}
        elif self._back:
            self.scroll_back(-self._back)
        if lines != self._lines:
            self._lines = lines
            self._wrap()
        self.display = is_open or bool(lines)
        self.set_class(is_open, "open")
        if (most := None if is_open else max(1, len(self._rows)) + 1) != self._most:
            self.styles.max_height = self._most = most  # a short chat leaves the game its space
        title = f"Chat: {self.unread} unread" if self.unread else "Chat"
        if is_open and (self._top or self._back):
            title = "Chat: ↑↓ scroll"
        if title != self.border_title:
            self.border_title = title
        self.set_class(bool(self.unread), "unread")

    def scroll_back(self, rows: int) -> None:
        self._back = max(0, min(self._back + rows, len(self._rows) - self.size.height))
        self.refresh()

    def render(self) -> Text:
        shown = self._rows[self._top : self._top + self.size.height]
        return Text("\n").join(row for _, row in shown) or Text("Nothing said yet.", MUTED)

    def on_resize(self) -> None:
        self._wrap()

    def on_mouse_scroll_up(self) -> None:
        self.scroll_back(1)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_back(-1)

    async def on_click(self) -> None:
        await self.screen.run_action("chat")

    @property
    def _top(self) -> int:
        return max(0, len(self._rows) - self.size.height - self._back)

    def _wrap(self) -> None:
        console, width = self.app.console, self.size.width
        self._rows = [
            (line, row)
            for line in (self._lines if width else [])
            for row in _said(line, self._me).wrap(console, width)
        ]
        self.scroll_back(0)


def _said(line: ChatLine, me: str) -> Text:
    """The mark comes first, where no name or text can put one or push it out of sight."""
    return Text.assemble(
        ("(watching) " if line.seat is None else "", f"italic {MUTED}"),
        (f"{printable(line.name)}:", f"bold {YOLK if line.player == me else BLUE}"),
        f" {printable(line.text)}",
    )
