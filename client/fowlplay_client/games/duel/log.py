"""The story of a duel so far, in the colours of its two sides."""

from collections import deque

from rich.text import Text
from textual.containers import VerticalScroll

from fowlplay_client import DuelState, Update
from fowlplay_client.games.duel.picture import side_of
from fowlplay_client.screens.palette import CHALK
from fowlplay_client.screens.widgets import TextView
from fowlplay_protocol.narration import narrate
from fowlplay_protocol.text import printable

_UPDATES_KEPT = 60


class DuelLog(VerticalScroll, can_focus=False):
    def __init__(self, viewer: int | None) -> None:
        self._lines = TextView()
        super().__init__(self._lines, id="log")
        self._viewer = viewer
        self._log: deque[list[Text]] = deque(maxlen=_UPDATES_KEPT)  # each update's sentences

    @property
    def latest(self) -> str:
        return " ".join(line.plain for line in self._log[-1]) if self._log else ""

    def on_mount(self) -> None:
        self.anchor()

    def apply_update(self, update: Update[DuelState]) -> None:
        told = []
        for event in update.events:
            if said := narrate(event, update.state):
                seat = getattr(event, "seat", None)
                colour = CHALK if seat is None else side_of(seat, self._viewer).colour
                told.append(Text(printable(said), colour))
        if told:
            self._log.append(told)
            *older, newest = self._log
            lines = [line for turn in older for line in turn]
            lines += [Text.assemble("» ", line, style="bold") for line in newest]
            self._lines.show(Text("\n").join(lines))
