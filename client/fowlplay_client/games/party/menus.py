"""The form that opens an island party."""

from textual.app import ComposeResult

from fowlplay_client.screens.dialog import Field, Form
from fowlplay_client.screens.widgets import Choice, Key, TextView

_ABOUT = (
    "Each round one player secretly hides two cats, and the others secretly draw routes to the"
    " bridge. Escapes score for the animal, and meals for the keeper."
)


class PartyForm(Form):
    AUTO_FOCUS = "Choice"

    def __init__(self, shared: bool) -> None:
        heading = "Host an island party" if shared else "An island party with the computer"
        super().__init__(heading, "open the party", Key("tab", "next field", "app.focus_next"))
        self._shared = shared
        self._fill_to = Choice({f"{count}": count for count in (2, 3, 4, 6, 10)}, 2)
        self._rounds = Choice({"to suit": None, "2": 2, "4": 4, "8": 8, "12": 12, "30": 30})
        self._seconds = Choice({f"{seconds} s": seconds for seconds in (15, 30, 60, 120)}, 1)
        self._public = Choice({"by invite only": False, "in the lobby": True})

    def contents(self) -> ComposeResult:
        yield TextView(_ABOUT, classes="paragraph")
        yield Field("Players", self._fill_to)
        yield Field("Rounds", self._rounds)
        yield Field("Timer", self._seconds)
        if self._shared:
            yield Field("Open", self._public)
        more = " Up to 30 people can join." * self._shared
        yield TextView(f"The computer makes up that many players.{more}", classes="note")

    async def submit(self) -> None:
        launcher = self.fowlplay.launcher
        opened = await (launcher.host_party if self._shared else launcher.run_party)(
            fill_to=self._fill_to.value,
            rounds=self._rounds.value,
            plan_seconds=self._seconds.value,
            public=self._public.value,
        )
        self.fowlplay.enter(opened)
