"""The base of every game's replay screen, with the coach's marks if it is a review."""

from collections.abc import AsyncIterator, Iterator
from functools import partial
from typing import ClassVar, Generic, TypeVar, cast

from rich.text import Text
from textual.binding import Binding, BindingType

from fowlplay_client import Update
from fowlplay_client.screens.board import BoardPage
from fowlplay_client.screens.dialog import entry
from fowlplay_client.screens.forms import SideForm, save_form
from fowlplay_client.screens.page import QUIT
from fowlplay_client.screens.palette import ALARM, BLUE, MUTED, YOLK, chip
from fowlplay_client.screens.widgets import Key, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_client.session.recording import Recording, save
from fowlplay_client.session.text import describe_mark, describe_missed_win, read_number
from fowlplay_protocol.coach import Mark, MissedWin, ReviewPage
from fowlplay_protocol.narration import counted, narrate, sentence
from fowlplay_protocol.replies import State

S = TypeVar("S", bound=State)

_SECONDS_A_FRAME = 0.5


class ReplayScreen(BoardPage, Generic[S]):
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
        Binding("enter", "retry"),
        Binding("escape", "back"),
    ]

    def __init__(self, recording: Recording, review: AsyncIterator[ReviewPage] | None) -> None:
        super().__init__()
        self._recording, self._frames, self._review = recording, recording.frames, review
        self._at = 0
        self._saved = ""
        self._playing = review is None
        self._marks: dict[int, Mark] = {}  # by the frame in which the choice was made
        self._missed: dict[int, MissedWin] = {}  # likewise, and only the viewer's
        self._coach = Text("The coach is looking…" if review else "", MUTED)

    def draw(self, update: Update[S], viewer: int | None) -> None:
        """Shows one frame on the board and in the side panel."""
        raise NotImplementedError

    def coach_text(self) -> Text:
        """Returns the coach's mark on this frame, or else how far the review has come."""
        if missed := self._missed.get(self._at):
            offer = "\nPress enter to try it as a puzzle."
            return Text.assemble((describe_missed_win(missed), f"bold {YOLK}"), offer)
        if (mark := self._marks.get(self._at)) is None:
            return self._coach
        what, better = describe_mark(mark, self._frames[self._at].state)
        return Text.assemble(
            (what, f"bold {ALARM}"), "\n", (better, f"bold {YOLK}"), "\n", mark.why
        )

    def on_mount(self) -> None:
        self._redraw()
        self.set_interval(_SECONDS_A_FRAME, self._play_on)
        if self._review:
            self.run_worker(self._load_review(self._review))

    def on_board_view_drawn(self) -> None:
        """Redraws the side panel, whose width depends on the board's."""
        self.call_after_refresh(self._redraw)

    async def _load_review(self, review: AsyncIterator[ReviewPage]) -> None:
        frame_before = {update.seq + 1: at for at, update in enumerate(self._frames)}
        try:
            async for page in review:
                self._marks |= {frame_before[mark.seq]: mark for mark in page.marks}
                own = (win for win in page.missed_wins if win.seat == self._recording.viewer)
                self._missed |= {frame_before[win.seq]: win for win in own}
                self._coach = Text(f"The coach is at turn {page.next} of {page.turns}…", MUTED)
                if page.next is None:
                    self._coach = Text(self._summary(page.summary))
                self._redraw()
        except CLIENT_ERRORS as error:
            self._coach = error_text(error)
            self._redraw()

    @property
    def _stops(self) -> set[int]:
        return {*self._marks, *self._missed}

    def _summary(self, where_lost: str | None) -> str:
        if not self._stops:
            return where_lost or sentence("review.no_marks")
        count = counted(len(self._stops), "turn")
        if self._missed:
            count += f", with {counted(len(self._missed), 'forced win')} to try again"
        return f"{where_lost or ''} The coach marked {count}. Press n for the next.".lstrip()

    def _redraw(self) -> None:
        update, viewer = self._frames[self._at], self._recording.viewer
        state, mark = update.state, self._marks.get(self._at)
        told = " ".join(filter(None, (narrate(event, state) for event in update.events)))
        told = (state.phase == "over" and sentence("result", state)) or told
        self.draw(cast(Update[S], update), viewer)
        kind = "Review" if self._review else "Replay"
        self.show_heading(f"{kind}: {self._recording.title}", self._recording.code)
        place = chip(f"{self._at} of {len(self._frames) - 1}", ALARM if mark else BLUE)
        self.status_line.show(Text.assemble(place, " ", self._saved or told))
        self.key_bar.show_keys(*self._keys())

    def _keys(self) -> Iterator[Key]:
        if self._at in self._missed:
            yield Key("enter", "try it", "retry")
        yield Key("←", "", "step(-1)")
        yield Key("→", "step", "step(1)")
        yield Key("space", "pause" if self._playing else "play", "play")
        yield Key("g", "jump", "jump")
        if self._stops:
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
            self._go_to(self._at + 1, playing=self._at + 1 not in self._stops)

    def action_step(self, by: int) -> None:
        self._go_to(self._at + by)

    def action_play(self) -> None:
        self._go_to(self._at % max(1, len(self._frames) - 1), playing=not self._playing)

    def action_jump(self) -> None:
        number = entry(f"0 to {len(self._frames) - 1}")

        async def jump() -> None:
            self._go_to(read_number(number.value))

        self.app.push_screen(SideForm("Jump", "go", {"To": number}, jump))

    def action_export(self) -> None:
        name, write = f"fowlplay-{self._recording.code}.json", partial(save, self._recording)
        self._go_to(self._at)
        self.app.push_screen(save_form("Export this replay", name, write, self._say_saved))

    def _say_saved(self, sentence: str) -> None:
        self._saved = sentence
        self._redraw()

    def action_mark(self, way: int) -> None:
        """Goes to the next or the previous mark, wrapping round at the ends."""
        if self._stops:
            self._go_to(
                min(self._stops, key=lambda at: ((at - self._at) * way - 1) % len(self._frames))
            )

    def action_retry(self) -> None:
        async def retry(ply: int) -> None:
            try:
                self.fowlplay.enter(await self.fowlplay.launcher.retry(self._recording, ply))
            except CLIENT_ERRORS as error:
                self._say_saved(str(error))

        if missed := self._missed.get(self._at):
            self.run_worker(retry(missed.ply), group="retry", exclusive=True)

    def action_back(self) -> None:
        self.dismiss()
