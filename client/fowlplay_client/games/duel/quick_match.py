"""The dialog that waits for a rival in a quick match."""

import time
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client.games.duel.bell import LONG_WAIT_SECONDS
from fowlplay_client.games.duel.open_duel import play_computer, quick_match
from fowlplay_client.screens.dialog import Dialog
from fowlplay_client.screens.palette import MUTED, YOLK, chip
from fowlplay_client.screens.themes import preferences
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_client.session.profile import read_profile
from fowlplay_client.session.text import minutes
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.text import printable

_ELSEWHERE = "The closest rating is matched first, and the search widens as you wait."
_AT_HOME = (
    "This is this machine's own server, so only another terminal here can be matched with you."
    " To meet others, go back and change the server."
)


async def join_queue(breed: str | None, rules: str) -> Dialog:
    return QueueDialog(breed, rules)


class QueueDialog(Dialog):
    """Keeps the player in the queue for as long as its worker runs."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "computer"), Binding("o", "switch")]

    def __init__(self, breed: str | None, rules: str, is_command: bool = False) -> None:
        """With `is_command`, an error quits the app and is kept in `error` for the shell."""
        computer = Key("c", "play the computer instead", "computer")
        super().__init__("Quick match", computer, Key("esc", "leave the queue", "back"))
        self._breed, self._rules = breed, rules
        self._shown_breed = breed or preferences().breed or "plain"
        self._since = time.monotonic()
        self._queued, self._is_command = True, is_command
        self.error: Exception | None = None
        self._others: list[str] = []  # the rule sets under which somebody else waits
        self._search, self._offer = TextView(), TextView()

    def contents(self) -> ComposeResult:
        yield self._search
        yield self._offer
        yield TextView(_ELSEWHERE if self.fowlplay.launcher.server else _AT_HOME, classes="note")

    def on_mount(self) -> None:
        self.load(self._wait)
        self._draw()
        self.set_interval(0.25, self._draw)

    async def _wait(self) -> None:
        self.outcome.show("")
        try:
            bell = read_profile().bell
            opened = await quick_match(
                self.fowlplay.launcher, self._breed, self._rules, self.show_link, self._note
            )
        except CLIENT_ERRORS as error:
            self._queued = False
            if self._is_command:
                self.error = error
                self.app.exit()
            raise
        if bell and time.monotonic() - self._since > LONG_WAIT_SECONDS:
            self.app.bell()
        self.fowlplay.enter(opened)

    def _note(self, others: list[str]) -> None:
        if others and not self._others and preferences().bell:
            self.app.bell()
        self._others = others

    def _draw(self) -> None:
        waited = minutes(int(time.monotonic() - self._since) * 1000)
        picks = printable(
            f"{sentence('rules_name', rules=self._rules)}, {self._shown_breed} chicken"
        )
        looking = Text.assemble(chip(waited, YOLK), " Looking for a rival… ", (picks, MUTED))
        self._search.show(looking if self._queued else "You are no longer in the queue.")
        others = self._others[:1] if self._queued else []
        offer = "".join(printable(sentence("others_waiting", rules=rules)) for rules in others)
        self._offer.show_or_hide(offer and Text(offer, f"bold {YOLK}"))
        self.key_bar.show_keys(*(Key("o", "play them", "switch") for _ in others), *self._keys)

    def action_switch(self) -> None:
        if self._others and self._queued:
            self._rules, self._others = self._others[0], []
            self.load(self._wait)

    def action_computer(self) -> None:
        async def play() -> None:
            self.fowlplay.enter(
                await play_computer(self.fowlplay.launcher, self._breed, rules=self._rules)
            )

        self._queued = False
        self.load(play)  # which ends the wait
