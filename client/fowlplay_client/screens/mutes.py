"""The form that mutes and unmutes other players."""

from contextlib import AbstractAsyncContextManager, nullcontext

from rich.text import Text

from fowlplay_client import Client
from fowlplay_client.screens.dialog import ListForm
from fowlplay_client.screens.widgets import column
from fowlplay_protocol.social import Muted
from fowlplay_protocol.text import printable


class MuteForm(ListForm):
    """Lists `speakers` and all who are muted, and keeps `muted` as the server has it."""

    def __init__(
        self,
        client: Client | None = None,
        speakers: list[Muted] | None = None,
        muted: set[str] | None = None,
    ) -> None:
        super().__init__("Mute" if client else "Muted players", "mute or unmute")
        self.set_class(client is not None, "beside")
        self._client, self._people = client, speakers or []
        self._muted = set() if muted is None else muted

    def on_mount(self) -> None:
        self.load(self._fetch)

    async def _fetch(self) -> str:
        async with self._connect() as client:
            muted = (await client.record()).muted
        self._muted.clear()
        self._muted.update(person.player for person in muted)
        self._people = list({person.player: person for person in self._people + muted}.values())
        self._fill()
        nobody = "Nobody else has spoken." if self._client else "You have muted nobody."
        return "" if self._people else nobody

    async def submit(self) -> str | None:
        if self.rows.highlighted is None:
            self.action_back()
            return None
        person = self._people[self.rows.highlighted]
        mute = person.player not in self._muted
        async with self._connect() as client:
            await client.mute(person.player, mute)
        self._muted ^= {person.player}
        self._fill()
        return f"You {'no longer hear' if mute else 'now hear'} {printable(person.name)}."

    def _connect(self) -> AbstractAsyncContextManager[Client]:
        return nullcontext(self._client) if self._client else self.fowlplay.launcher.connect()

    def _fill(self) -> None:
        self.rows.refill(
            Text(f" {column(person.name, 25)} {'muted' * (person.player in self._muted)}")
            for person in self._people
        )
