"""A tournament's standings and games, in as many columns and pages as the window needs."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from fowlplay_client import TournamentState
from fowlplay_client.screens.palette import BLUE, CHALK, MUTED, RULE, YOLK
from fowlplay_client.screens.widgets import TextView, column
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.text import printable
from fowlplay_protocol.tournament import Entrant, Pairing, TieBreak

T = TypeVar("T")

_SECONDS_A_PAGE = 6
_SECONDS_HELD = 30  # for a page that somebody has turned to
_GAP = 2
_WIDEST = 60
_WITH_TIE_BREAKS = 44  # columns


class Columns(Widget, Generic[T]):
    """Rows that flow into columns. If they do not all fit, the pages turn by themselves."""

    DEFAULT_CSS = """
    Columns {
        height: 1fr;
        padding: 0 1;
        border-top: solid $panel;
        border-title-color: $secondary;
        border-title-style: bold;
        text-wrap: nowrap;
        text-overflow: clip;
    }
    """

    def __init__(self, narrowest: int, row: Callable[[T, int], Text]) -> None:
        super().__init__()
        self._narrowest, self._row = narrowest, row
        self._title = ""
        self._items: Sequence[T] = ()
        self._headings: Callable[[int], str] | None = None
        self._page, self._turn_at = 0, 0.0

    def show(
        self, title: str, items: Sequence[T], headings: Callable[[int], str] | None = None
    ) -> None:
        """Is called often, which is what turns the pages."""
        if (title, items) != (self._title, self._items):
            if title != self._title:
                self._page, self._turn_at = 0, time.monotonic() + _SECONDS_A_PAGE
            self._title, self._items, self._headings = title, items, headings
            self.refresh()
        if time.monotonic() > self._turn_at and self._pages > 1:
            self.turn(1, _SECONDS_A_PAGE)
        pages = f", page {self._page % self._pages + 1} of {self._pages}" * (self._pages > 1)
        if self.border_title != title + pages:
            self.border_title = title + pages

    def turn(self, by: int, seconds: float = _SECONDS_HELD) -> None:
        self._page, self._turn_at = self._page + by, time.monotonic() + seconds
        self.refresh()

    @property
    def _height(self) -> int:
        return max(1, self.size.height - bool(self._headings))

    @property
    def _columns(self) -> int:
        most = (self.size.width + _GAP) // (self._narrowest + _GAP)
        return max(1, min(most, -(-len(self._items) // self._height)))

    @property
    def _pages(self) -> int:
        return max(1, -(-len(self._items) // (self._columns * self._height))) if self.size else 1

    def render(self) -> Text:
        columns, height = self._columns, self._height
        width = min(_WIDEST, (self.size.width + _GAP) // columns - _GAP)
        items = self._items[self._page % self._pages * columns * height :][: columns * height]
        rows = [self._row(item, width) for item in items]
        lines = [_join(rows[y::height]) for y in range(min(height, len(rows)))]
        if self._headings:
            lines.insert(0, _join([Text(self._headings(width), MUTED)] * columns))
        return Text("\n").join(lines)


def _join(cells: Sequence[Text]) -> Text:
    return Text.assemble((" │", RULE)).join(cells)


class Overview(Vertical):
    """The winner once there is one, the standings, and the games under a board if one is given."""

    DEFAULT_CSS = """
    Overview { height: 1fr; }
    Overview #podium { border: double $primary; text-align: center; }
    Overview #standings { width: 3fr; }
    Overview #settings { height: 1fr; padding: 0 1; border-top: solid $panel; color: $muted; }
    """

    def __init__(self, *beside: Widget) -> None:
        super().__init__()
        self._beside = beside
        self._podium, self._settings = TextView(id="podium"), TextView(id="settings")
        self._standings = Columns[Entrant](22, self._entrant_row)
        self._games = Columns[tuple[int, Pairing]](30, self._game_row)
        self._me: str | None = None
        self._has_points = False
        self._tie_breaks: Sequence[TieBreak] = ()

    def compose(self) -> ComposeResult:
        yield self._podium
        with Horizontal():
            yield Vertical(self._standings, id="standings")
            yield Vertical(self._settings, self._games, *self._beside, id="side")

    def show(self, state: TournamentState, me: str | None) -> None:
        self._me, self._has_points = me, state.round > 0
        self._tie_breaks = state.tie_breaks
        has_winner = state.phase == "over" and not state.called_off
        self._podium.show_or_hide(_podium(state) if has_winner else "")
        self._games.display, self._settings.display = self._has_points, not self._has_points
        if not self._has_points:
            self._settings.show(printable(sentence("tournament.terms", state)))
            self._standings.show(f"{len(state.standings)} entered", state.standings)
            return
        title = "Final standings" if has_winner else "Standings"
        self._standings.show(title, state.standings, partial(headings, state.tie_breaks))
        self._games.show(f"Round {state.round}", in_play_first(state))

    def turn_pages(self, by: int) -> None:
        self._standings.turn(by)
        self._games.turn(by)

    def _entrant_row(self, entrant: Entrant, width: int) -> Text:
        if self._has_points:
            return entrant_row(entrant, self._tie_breaks, self._me, width)
        return _name(entrant, self._me, width)

    def _game_row(self, board: tuple[int, Pairing], width: int) -> Text:
        return game_row(*board, self._me, width)


def in_play_first(state: TournamentState) -> list[tuple[int, Pairing]]:
    """Returns this round's pairings with their boards' numbers."""
    return sorted(enumerate(state.pairings, 1), key=lambda board: board[1].result is not None)


def headings(tie_breaks: Sequence[TieBreak], width: int) -> str:
    ties = tie_breaks if width >= _WITH_TIE_BREAKS else ()
    heads = (sentence(f"column.{name}", brief=True) for name in ("points", *ties))
    return "".join(f"{head:>6}" for head in heads).rjust(width)


def entrant_row(
    entrant: Entrant, tie_breaks: Sequence[TieBreak], me: str | None, width: int
) -> Text:
    shown = tie_breaks if width >= _WITH_TIE_BREAKS else ()
    ties = "".join(f"{getattr(entrant, name):>6g}" for name in shown)
    whole, half = divmod(entrant.points, 1)
    points = f"{whole:g}" * bool(whole or not half) + "½" * bool(half)
    name = _name(entrant, me, width - 6 - len(ties))
    return Text.assemble(
        (f"{entrant.place:>3}", MUTED), name, (f"{points:>3}", "bold"), (ties, MUTED)
    )


def _name(entrant: Entrant, me: str | None, width: int) -> Text:
    """Returns a name with its marks, which no name can push out or forge."""
    marks = " bot" * entrant.bot + " out" * entrant.sits_out
    is_mine = entrant.name == me
    style = f"bold {YOLK}" if is_mine else MUTED if entrant.sits_out else CHALK
    name = column(entrant.name, max(2, min(cell_len(entrant.name), width - 1 - len(marks))))
    text = Text.assemble((("▸" if is_mine else " ") + name, style), (marks, f"italic {BLUE}"))
    return text + " " * (width - text.cell_len)


def game_row(number: int, pairing: Pairing, me: str | None, width: int) -> Text:
    (first, second), points = pairing.players, pairing.points
    score = "-".join("½" if each == 0.5 else f"{each:g}" for each in points) if points else " v "
    style = f"bold {YOLK}" if me and me in pairing.players else MUTED if pairing.result else CHALK
    left = max(2, (width - 8) // 2)
    names = column(first, left), column(second or "", max(2, width - 8 - left))
    middle = f" {score if second else 'bye'} ", "bold" if pairing.result else BLUE
    return Text.assemble((f"{number:>2} ", MUTED), (names[0], style), middle, (names[1], style))


def _podium(state: TournamentState) -> Text:
    result = Text(printable(f"★  {sentence('result', state)}  ★"), f"bold {YOLK}")
    next_best = [f"{e.place}. {e.name}" for e in state.standings[:3] if e.place > 1]
    return Text("\n").join(
        [result, Text(printable("     ".join(next_best)))][: 1 + bool(next_best)]
    )
