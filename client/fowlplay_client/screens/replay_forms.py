"""Finding a finished game to go through again."""

import asyncio

from textual.app import ComposeResult

from fowlplay_client import Invite
from fowlplay_client.recording import load
from fowlplay_client.screens.dialog import Form, Labelled, entry
from fowlplay_client.screens.files import read_path
from fowlplay_client.screens.forms import INVITE_HINT
from fowlplay_client.screens.replay import ReplayScreen
from fowlplay_client.screens.widgets import Words


class ReplayForm(Form):
    def __init__(self, review: bool) -> None:
        heading = "Review a finished duel" if review else "Replay a finished game"
        super().__init__(heading, "review" if review else "replay")
        self._invite, self._review = entry(INVITE_HINT), review

    def contents(self) -> ComposeResult:
        yield Labelled("Invite", self._invite)
        yield Words("Your own games are listed under Your record.", classes="note")

    async def submit(self) -> None:
        usher, invite = self.fowlplay.usher, Invite.parse(self._invite.value)
        recording = await usher.recording(invite)
        review = usher.review(invite) if self._review else None
        self.app.switch_screen(ReplayScreen(recording, review))


class ReplayFileForm(Form):
    def __init__(self) -> None:
        super().__init__("Replay a file", "replay")
        self._file = entry("path of a replay that was exported")

    def contents(self) -> ComposeResult:
        yield Labelled("File", self._file)

    async def submit(self) -> None:
        recording = await asyncio.to_thread(load, read_path(self._file.value))
        self.app.switch_screen(ReplayScreen(recording, None))
