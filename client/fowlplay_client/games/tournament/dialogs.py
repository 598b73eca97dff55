"""The dialogs that pick a board to watch, follow tie-breaks, and list the bots' failures."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from fowlplay_client import Room, TournamentState
from fowlplay_client.games.tournament.panel import entrant_row, game_row, headings, in_play_first
from fowlplay_client.games.tournament.text import scorecard_table
from fowlplay_client.screens.dialog import BACK, Dialog, ListForm
from fowlplay_client.screens.palette import MUTED
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.text import printable

_WIDTH = 64


class BoardsForm(ListForm):
    DEFAULT_CLASSES = "long"

    def __init__(self, state: TournamentState, me: str, watch: Callable[[str], None]) -> None:
        super().__init__(f"The boards of round {state.round}", "watch")
        self._boards = [board for board in in_play_first(state) if board[1].room]
        self._watch = watch
        self.rows.refill(Text(game_row(*b, me, _WIDTH).plain) for b in self._boards)

    async def submit(self) -> None:
        self.action_back()
        if (board := self.rows.picked(self._boards)) and board[1].room:
            self._watch(board[1].room)


class EntrantsForm(ListForm):
    DEFAULT_CLASSES = "tall"

    def __init__(self, room: Room[TournamentState], me: str) -> None:
        super().__init__("Tie-breaks", "see how they add up")
        self._room, self._standings, self._me = room, room.state.standings, me

    def contents(self) -> ComposeResult:
        yield TextView(Text(headings(self._room.state.tie_breaks, _WIDTH), MUTED))
        yield self.rows

    def on_mount(self) -> None:
        mine = next((at for at, e in enumerate(self._standings) if e.name == self._me), 0)
        tie_breaks = self._room.state.tie_breaks
        rows = (Text(entrant_row(e, tie_breaks, self._me, _WIDTH).plain) for e in self._standings)
        self.rows.refill(rows, mine)

    async def submit(self) -> None:
        if entrant := self.rows.picked(self._standings):
            self.app.push_screen(_ScorecardDialog(self._room, entrant.name))


class BotFailuresDialog(Dialog):
    AUTO_FOCUS = "#failures"
    DEFAULT_CLASSES = "tall"

    def __init__(self, failures: list[str]) -> None:
        super().__init__("What went wrong with your bots", Key("↑↓", "scroll", ""), BACK)
        self._text = Text("\n\n".join(reversed(failures)))

    def contents(self) -> ComposeResult:
        yield VerticalScroll(TextView(self._text, classes="paragraph"), id="failures")


class _ScorecardDialog(Dialog):
    AUTO_FOCUS = "#rounds"
    DEFAULT_CLASSES = "tall"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "back")]

    def __init__(self, room: Room[TournamentState], name: str) -> None:
        super().__init__(f"The rounds of {printable(name)}", Key("↑↓", "scroll", ""), BACK)
        self._ask, self._table = partial(room.scorecard, name), TextView(classes="paragraph")
        self._about = sentence("tournament.tie_breaks", room.state)

    def contents(self) -> ComposeResult:
        about = TextView(self._about, classes="hint")
        yield VerticalScroll(self._table, about, id="rounds")

    def on_mount(self) -> None:
        self.load(self._fetch)

    async def _fetch(self) -> None:
        self._table.show(scorecard_table(await self._ask()))
