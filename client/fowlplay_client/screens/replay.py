"""A finished game to step through, with the coach's marks if it is being reviewed."""

from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll

from fowlplay_client import DuelState, PartyState
from fowlplay_client.games.duel.panel import card
from fowlplay_client.games.duel.picture import DuelPicture
from fowlplay_client.games.duel.text import describe_mark
from fowlplay_client.games.island.animals import read_number
from fowlplay_client.games.island.panel import animal_list
from fowlplay_client.games.island.picture import IslandPicture
from fowlplay_client.games.party.panel import Scoreboard
from fowlplay_client.games.party.picture import PartyPicture
from fowlplay_client.screens.board import BoardPage
from fowlplay_client.screens.dialog import Field, Form, entry
from fowlplay_client.screens.files import SaveForm
from fowlplay_client.screens.page import QUIT
from fowlplay_client.screens.palette import ALARM, BLUE, MUTED, YOLK, chip
from fowlplay_client.screens.widgets import Key, TextView, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_client.session.recording import Recording, save
from fowlplay_protocol.coach import Mark, ReviewPage
from fowlplay_protocol.narration import narrate, sentence

_SECONDS_A_FRAME = 0.5


class ReplayScreen(BoardPage):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,a,h", "step(-1)"),
        Binding("right,d,l", "step(1)"),
        Binding("pageup", "step(-10)"),
        Binding("pagedown", "step(10)"),
        Binding("home", "step(-1000000)"),
        Binding("end", "step(1000000)"),
        Binding("space", "play"),
        Binding("g", "jump"),
        Binding("e", "export"),
        Binding("n", "mark(1)"),
        Binding("p", "mark(-1)"),
        Binding("escape", "back"),
    ]

    def __init__(self, recording: Recording, review: AsyncIterator[ReviewPage] | None) -> None:
        self._is_duel = isinstance(recording.updates[-1].state, DuelState)
        super().__init__(side_width=27 if self._is_duel else 35)
        self._recording, self._frames, self._review = recording, recording.frames, review
        self._at = 0
        self._saved = ""
        self._playing = review is None
        self._marks: dict[int, Mark] = {}  # by the frame in which the choice was made
        self._coach = Text("The coach is looking…" if review else "", MUTED)
        self._cards = [TextView(classes="card"), TextView(classes="card")] if self._is_duel else []
        self._words, self._scores = TextView(), Scoreboard()

    def side_panel(self) -> ComposeResult:
        yield from self._cards
        if isinstance(self._recording.updates[-1].state, PartyState):
            yield from (self._words, self._scores)
        else:
            yield VerticalScroll(self._words, id="log", can_focus=False)

    def on_mount(self) -> None:
        self._redraw()
        self.set_interval(_SECONDS_A_FRAME, self._play_on)
        if self._review:
            self.run_worker(self._load_review(self._review))

    def on_board_view_drawn(self) -> None:
        """The cards beside it may have another width now."""
        self.call_after_refresh(self._redraw)

    async def _load_review(self, review: AsyncIterator[ReviewPage]) -> None:
        frame_before = {update.seq + 1: at for at, update in enumerate(self._frames)}
        try:
            async for page in review:
                self._marks |= {frame_before[mark.seq]: mark for mark in page.marks}
                self._coach = Text(f"The coach is at turn {page.next} of {page.turns}…", MUTED)
                if page.next is None:
                    self._coach = Text(self._summary())
                self._redraw()
        except CLIENT_ERRORS as error:
            self._coach = error_text(error)
            self._redraw()

    def _summary(self) -> str:
        if not self._marks:
            return sentence("review.no_marks")
        count = "1 turn" if len(self._marks) == 1 else f"{len(self._marks)} turns"
        return f"The coach marked {count}. Press n for the next."

    def _redraw(self) -> None:
        update, viewer = self._frames[self._at], self._recording.viewer
        state, mark = update.state, self._marks.get(self._at)
        told = " ".join(filter(None, (narrate(event, state) for event in update.events)))
        if isinstance(state, DuelState):
            self.board.show(DuelPicture(state, viewer, update.events))
            for seat, words in enumerate(self._cards):
                words.show(card(state, seat, viewer, words.size.width or 23))
                words.set_class(state.phase == "playing" and state.turn == seat, "to-move")
            told = sentence("result", state) if state.result else told
            self._words.show(_marked(mark, state) if mark else self._coach)
        elif isinstance(state, PartyState):
            self.board.show(PartyPicture(state))
            top = Text(f"Round {state.round} of {state.rounds}" if state.round else "", "bold")
            self._words.show(top)
            self._scores.show(state, viewer)
            told = sentence("result", state) if state.phase == "over" else told
        else:
            self.board.show(IslandPicture(state))
            self._words.show(animal_list(state, viewer))
        kind = "Review" if self._review else "Replay"
        self.show_heading(f"{kind}: {self._recording.title}", self._recording.code)
        place = chip(f"{self._at} of {len(self._frames) - 1}", ALARM if mark else BLUE)
        self.status_line.show(Text.assemble(place, " ", self._saved or told))
        self.key_bar.show_keys(*self._keys())

    def _keys(self) -> Iterator[Key]:
        yield Key("←", "", "step(-1)")
        yield Key("→", "step", "step(1)")
        yield Key("space", "pause" if self._playing else "play", "play")
        yield Key("g", "jump", "jump")
        if self._marks:
            yield Key("p/", "", "mark(-1)")
            yield Key("n", "marks", "mark(1)")
        yield Key("e", "export", "export")
        yield Key("esc", "back", "back")
        yield QUIT

    def _go_to(self, frame: int, playing: bool = False) -> None:
        last = len(self._frames) - 1
        self._at = max(0, min(last, frame))
        self._playing = playing and self._at < last
        self._saved = ""
        self._redraw()

    def _play_on(self) -> None:
        if self._playing and self.is_active:  # it stops at a mark, to give time to read it
            self._go_to(self._at + 1, playing=self._at + 1 not in self._marks)

    def action_step(self, by: int) -> None:
        self._go_to(self._at + by)

    def action_play(self) -> None:
        self._go_to(self._at % max(1, len(self._frames) - 1), playing=not self._playing)

    def action_jump(self) -> None:
        self.app.push_screen(_Jump(len(self._frames) - 1, self._go_to))

    def action_export(self) -> None:
        name, write = f"fowlplay-{self._recording.code}.json", partial(save, self._recording)
        self._go_to(self._at)
        self.app.push_screen(SaveForm("Export this replay", name, write, self._say_saved))

    def _say_saved(self, sentence: str) -> None:
        self._saved = sentence
        self._redraw()

    def action_mark(self, way: int) -> None:
        """Goes round, so that n always leads somewhere."""
        if self._marks:
            self._go_to(
                min(self._marks, key=lambda at: ((at - self._at) * way - 1) % len(self._frames))
            )

    def action_back(self) -> None:
        self.dismiss()


def _marked(mark: Mark, state: DuelState) -> Text:
    what, better = describe_mark(mark, state)
    return Text.assemble((what, f"bold {ALARM}"), "\n", (better, f"bold {YOLK}"), "\n", mark.why)


class _Jump(Form):
    DEFAULT_CLASSES = "beside"

    def __init__(self, last: int, go_to: Callable[[int], None]) -> None:
        super().__init__("Jump", "go")
        self._number, self._go_to = entry(f"0 to {last}"), go_to

    def contents(self) -> ComposeResult:
        yield Field("To", self._number)

    async def submit(self) -> None:
        self._go_to(read_number(self._number.value))
        self.action_back()
