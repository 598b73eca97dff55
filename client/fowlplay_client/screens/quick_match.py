"""A rated duel with whoever else wants one: the choices, and the wait."""

import time
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client.bell import LONG_WAIT_SECONDS
from fowlplay_client.narration import LINK_LOST, minutes
from fowlplay_client.profile import read_profile
from fowlplay_client.screens.breeds import BreedForm
from fowlplay_client.screens.dialog import Dialog, Form
from fowlplay_client.screens.forms import RULES
from fowlplay_client.screens.looks import preferences
from fowlplay_client.screens.palette import MUTED, YOLK, chip
from fowlplay_client.screens.widgets import Choice, Key, Words
from fowlplay_client.usher import TROUBLE
from fowlplay_protocol.text import printable

_ELSEWHERE = "The closest rating is matched first, and the search widens as you wait."
_AT_HOME = (
    "This is this machine's own server, so only another terminal here can be matched with you."
    " To meet others, go back and change the server."
)


def quick_match_form() -> Form:
    rules = Choice(RULES)

    async def wait(breed: str | None) -> Waiting:
        return Waiting(breed, rules.value)

    return BreedForm(
        "Quick match (your rival does not see your pick)", "find a rival", {"Rules": rules}, wait
    )


class Waiting(Dialog):
    """The place in the queue lasts as long as this dialog's one job does."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "computer")]

    def __init__(self, breed: str | None, rules: str, is_command: bool = False) -> None:
        """As a command it quits on `trouble`, so that the shell gets a sentence and a status."""
        computer = Key("c", "play the computer instead", "computer")
        super().__init__("Quick match", computer, Key("esc", "leave the queue", "back"))
        self._breed, self._rules = breed, rules
        self._shown_breed = breed or preferences().breed or "plain"
        self._since = time.monotonic()
        self._queued, self._is_command = True, is_command
        self.trouble: Exception | None = None
        self._search = Words()

    def contents(self) -> ComposeResult:
        yield self._search
        yield Words(_ELSEWHERE if self.fowlplay.usher.server else _AT_HOME, classes="note")

    def on_mount(self) -> None:
        self.load(self._wait)
        self._draw()
        self.set_interval(0.25, self._draw)

    async def _wait(self) -> None:
        self.outcome.show("")
        try:
            bell = read_profile().bell
            visit = await self.fowlplay.usher.quick_match(self._breed, self._rules, self._show_link)
        except TROUBLE as trouble:
            if self._is_command:
                self.trouble = trouble
                self.app.exit()
            raise
        finally:
            self._queued = False
        if bell and time.monotonic() - self._since > LONG_WAIT_SECONDS:
            self.app.bell()
        self.fowlplay.enter(visit)

    def _show_link(self, connected: bool) -> None:
        self.outcome.show("" if connected else Text(LINK_LOST, f"bold {YOLK}"))

    def _draw(self) -> None:
        waited = minutes(int(time.monotonic() - self._since) * 1000)
        picks = printable(f"{self._rules} rules, {self._shown_breed} chicken")
        looking = Text.assemble(chip(waited, YOLK), " Looking for a rival… ", (picks, MUTED))
        self._search.show(looking if self._queued else "You are no longer in the queue.")

    def action_computer(self) -> None:
        async def play() -> None:
            self.fowlplay.enter(await self.fowlplay.usher.play(self._breed, rules=self._rules))

        self.load(play)  # which ends the wait
