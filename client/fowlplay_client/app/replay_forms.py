"""Finding a finished game to go through again."""

from textual.app import ComposeResult

from fowlplay_client import Invite
from fowlplay_client.screens.dialog import Field, Form, entry
from fowlplay_client.screens.forms import INVITE_HINT
from fowlplay_client.screens.replay import ReplayScreen
from fowlplay_client.screens.widgets import TextView

_YOUR_OWN = "Your own games are listed under Record and ratings."


class ReplayForm(Form):
    def __init__(self) -> None:
        super().__init__("Replay a finished game", "replay")
        self._typed = entry("its invite, or the path of a file that was exported")

    def contents(self) -> ComposeResult:
        yield Field("Game", self._typed)
        yield TextView(_YOUR_OWN, classes="note")

    async def submit(self) -> None:
        if not self._typed.value.strip():
            raise ValueError("Give an invite, or the name of a file.")
        recording = await self.fowlplay.launcher.find_recording(self._typed.value)
        self.app.switch_screen(ReplayScreen(recording, None))


class ReviewForm(Form):
    def __init__(self) -> None:
        super().__init__("Review a finished duel", "review")
        self._invite = entry(INVITE_HINT)

    def contents(self) -> ComposeResult:
        yield Field("Invite", self._invite)
        yield TextView(_YOUR_OWN, classes="note")

    async def submit(self) -> None:
        launcher, invite = self.fowlplay.launcher, Invite.parse(self._invite.value)
        self.app.switch_screen(
            ReplayScreen(await launcher.recording(invite), launcher.review(invite))
        )
