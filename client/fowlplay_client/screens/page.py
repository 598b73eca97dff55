"""What every screen has in common."""

from typing import ClassVar, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from fowlplay_client.screens.app import BaseApp
from fowlplay_client.screens.widgets import Key, TextView

HELP = Key("?", "help", "app.help")
QUIT = Key("q", "quit", "app.ask_and_quit")
_NARROWEST, _LOWEST = 76, 20


class Page(Screen[None]):
    """The base of every screen. Subclasses define `lay_out`. A notice covers too small a window."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,f1", "app.help"),
        Binding("q", "app.ask_and_quit"),
    ]

    @property
    def fowlplay(self) -> BaseApp:
        return cast(BaseApp, self.app)

    def lay_out(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from self.lay_out()
        yield TextView(id="too-small")

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        notice = self.query_one("#too-small", TextView)
        notice.display = width < _NARROWEST or height < _LOWEST
        notice.show(
            f"This window is too small: {width}x{height}.\n"
            f"Make it {_NARROWEST}x{_LOWEST} or more, or quit (q) and use --plain."
        )
