"""The first screen, from which everything can be reached."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Vertical
from textual.widgets import OptionList

from fowlplay_client.profile import ProfileError
from fowlplay_client.screens import forms, palette
from fowlplay_client.screens.canvas import Box, Canvas
from fowlplay_client.screens.dialog import Dialog
from fowlplay_client.screens.lobby import Lobby
from fowlplay_client.screens.page import HELP, QUIT, Page
from fowlplay_client.screens.sprites import CHICKENS, INKS, TITLE
from fowlplay_client.screens.widgets import Key, KeyBar, Rows, Words, complaint
from fowlplay_client.usher import TROUBLE
from fowlplay_client.visit import Visit
from fowlplay_protocol.text import printable


class _Entry(NamedTuple):
    title: str
    about: str
    choose: Callable[[], object]


class Menu(Page):
    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("j,s", "step(1)"), Binding("k,w", "step(-1)")]

    def __init__(self) -> None:
        super().__init__()
        self._resumable: list[_Entry] = []
        self._entries: list[_Entry] = []
        self._list = Rows()
        self._outcome = Words(id="outcome")

    def lay_out(self) -> ComposeResult:
        with Vertical(id="front"):
            yield Center(Words(_title_art(self.app.no_color), id="title"))
            yield Words("Chicken duels and shared islands", id="motto")
            yield Center(self._list)
            yield self._outcome
        yield KeyBar().offer(Key("↑↓", "choose", "step(1)"), Key("enter", "go", "go"), HELP, QUIT)

    def on_mount(self) -> None:
        self._fill()
        self.run_worker(self._find_unfinished())

    def on_screen_resume(self) -> None:
        self._fill()  # the name may have changed

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_active:
            self.workers.cancel_group(self, "enter")
            self._outcome.show("")
            self._entries[event.option_index].choose()

    def action_step(self, by: int) -> None:
        self._list.highlighted = ((self._list.highlighted or 0) + by) % len(self._entries)

    def action_go(self) -> None:
        self._list.action_select()

    async def _find_unfinished(self) -> None:
        usher = self.fowlplay.usher
        try:
            await self.fowlplay.departures()
            bookmarks = await usher.unfinished()
        except TROUBLE as trouble:
            self._outcome.show(complaint(trouble))
            return
        self._resumable = [
            _Entry(f"Resume {b.code}", b.title, partial(self._go, partial(usher.resume, b)))
            for b in bookmarks
        ]
        # A cursor that has been moved stays on its entry.
        at = self._list.highlighted
        self._fill()
        self._list.highlighted = at + len(bookmarks) if at else 0

    def _fill(self) -> None:
        at = self._list.highlighted or 0
        self._entries = self._resumable + self._standing_entries()
        self._list.set_options(
            Text.assemble(f" {entry.title:<26}", (printable(entry.about), "italic"))
            for entry in self._entries
        )
        self._list.highlighted = at

    def _standing_entries(self) -> list[_Entry]:
        usher = self.fowlplay.usher
        try:
            name = usher.player_name
        except ProfileError:  # the search for unfinished games reports it
            name = ""

        def form(title: str, about: str, make: Callable[[], Dialog]) -> _Entry:
            return _Entry(title, about, lambda: self.app.push_screen(make()))

        def island(title: str, about: str, shared: bool) -> _Entry:
            enter = usher.host_island if shared else usher.run_island
            return form(title, about, partial(forms.IslandForm, title, enter, shared))

        return [
            form("Play the computer", "a duel, at once", partial(forms.play_form, usher)),
            form("Host a duel", "get a line to send a friend", partial(forms.host_form, usher)),
            form("Join by invite", "paste a friend's line", partial(forms.join_form, usher)),
            _Entry("Watch the public island", "always running", partial(self._go, usher.watch)),
            form("Watch by invite", "any duel or island", forms.WatchForm),
            form("Public rooms", "join or watch", Lobby),
            island("Host an island", "everybody brings animals", shared=True),
            island("Run an island alone", "your animals, your moves", shared=False),
            form("Review a duel", "the coach marks the mistakes", forms.ReviewForm),
            form("Change your name", name, partial(forms.NameForm, name)),
            _Entry("Help", "rules, breeds and keys", self.fowlplay.action_help),
            _Entry("Quit", "", self.app.exit),
        ]

    def _go(self, find: Callable[[], Awaitable[Visit]]) -> None:
        async def go() -> None:
            try:
                self.fowlplay.enter(await find())
            except TROUBLE as trouble:
                self._outcome.show(complaint(trouble))

        self._outcome.show(Text("One moment…", palette.MUTED))
        self.run_worker(go(), group="enter")


def _title_art(mono: bool) -> Text:
    canvas = Canvas(75, 4, mono)
    canvas.paint(Box(0, 0, 9, 4), CHICKENS[4]["right"].sprite, {**INKS, "B": palette.BLUE})
    canvas.paint(Box(0, 1, 75, 3), TITLE, INKS)
    canvas.paint(Box(66, 0, 9, 4), CHICKENS[4]["left"].sprite, {**INKS, "B": palette.ORANGE})
    return canvas.text()
