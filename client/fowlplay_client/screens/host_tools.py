"""The dialogs of a room's host: who may join, approving names, removing, pausing and ending."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from fowlplay_client import Admit, Finish, Pause, Remove, Room, SetEntry, TournamentState
from fowlplay_client.screens.dialog import Confirm, ListForm
from fowlplay_client.screens.identity import seat_code_form
from fowlplay_client.screens.page import Page
from fowlplay_client.screens.palette import MUTED
from fowlplay_client.screens.widgets import Key
from fowlplay_client.session.hosted import OpenHosted
from fowlplay_protocol.common import Entry
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.requests import AnyAction
from fowlplay_protocol.text import printable

_ENTRIES: dict[Entry, str] = {
    "approve": "Approve each newcomer's name",
    "closed": "Close the room to newcomers",
    "open": "Open the room to everybody, and admit all who wait",
}
_ENDINGS = (False, "after this round"), (True, "now")
_CHECK_SECONDS = 0.5


class HostTools(ListForm):
    """Lists what the host can do now."""

    def __init__(self, opened: OpenHosted, send: Callable[[AnyAction], None]) -> None:
        note = sentence("entry", opened.room.state) if opened.takes_newcomers else ""
        super().__init__("The host's tools", "go", note=note)
        self._opened, self._send = opened, send
        self._tools = list(self._offered())
        self.rows.refill(Text(f" {title}") for title, _ in self._tools)

    def _offered(self) -> Iterator[tuple[str, Callable[[], Page | None]]]:
        opened, state, send = self._opened, self._opened.room.state, self._send
        offers = opened.room.offers
        holds_nothing = isinstance(state, TournamentState) and opened.is_last_round
        if "pause" in offers and not holds_nothing:
            yield "Go on" if state.paused else "Pause", partial(send, Pause(not state.paused))
        if state.applicants or ("admit" in offers and state.entry == "approve"):
            yield "See the names that wait", partial(ApplicantsForm, opened.room)
        for entry, title in _ENTRIES.items():
            if "admit" in offers and entry != state.entry:
                yield title, partial(self._set_entry, entry)
        if opened.removable:
            yield "Remove a member", partial(RemoveForm, opened)
        if opened.is_creator:
            yield "A code for a seat, on another device", partial(seat_code_form, opened)
        for at_once, when in _ENDINGS if "finish" in offers else ():
            question = f"End it {when}, with the points as they stand then?"
            end = partial(send, Finish(at_once))
            yield f"End it {when}", partial(Confirm, "end", question, end)

    def _set_entry(self, entry: Entry) -> Page | None:
        state, change = self._opened.room.state, partial(self._send, SetEntry(entry))
        if state.applicants:
            return Confirm("go on", sentence("ask.entry", state, entry=entry), change)
        change()
        return None

    async def submit(self) -> None:
        if tool := self.rows.picked(self._tools):
            self.go_to(tool[1]())


class RemoveForm(ListForm):
    DEFAULT_CLASSES = "long"

    def __init__(self, opened: OpenHosted) -> None:
        note = "Whoever you remove cannot rejoin, and can only watch."
        super().__init__("Remove a member", "remove", note=note)
        self._room, self._names = opened.room, opened.removable
        self.rows.refill(Text(f" {printable(name)}") for name in self._names)

    async def submit(self) -> None:
        await self._room.act(Remove(self._names[self.rows.highlighted or 0]))
        self.action_back()


class ApplicantsForm(ListForm):
    """The names that wait for approval. No other screen shows them, as it may be on a projector."""

    DEFAULT_CLASSES = "long"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("x", "decline"), Binding("a", "admit_all")]

    def __init__(self, room: Room[Any]) -> None:
        keys = Key("x", "turn down", "decline"), Key("a", "admit all these", "admit_all")
        super().__init__("Waiting for your approval", "admit", *keys)
        self._room, self._seq = room, -1
        self._names: list[str] = []
        self._waiting: list[str] = []  # the first of those; the rest have been turned down

    def on_mount(self) -> None:
        self._follow()
        self.set_interval(_CHECK_SECONDS, self._follow)

    def _follow(self) -> None:
        if self._seq != self._room.seq and not any(w.node is self for w in self.workers):
            self.load(self._fetch)

    async def _fetch(self) -> Text:
        self._seq, picked = self._room.seq, self.rows.picked(self._names)
        was_waiting = picked in self._waiting
        self._waiting = waiting = await self._room.applicants()
        self._names = names = waiting + await self._room.applicants(declined=True)
        cursor = names.index(picked) if picked in (waiting if was_waiting else names) else None
        rows = (f" {printable(name)}{' (turned down)' * (name not in waiting)}" for name in names)
        self.rows.refill(map(Text, rows), cursor)
        return Text("" if waiting else "Nobody is waiting.", MUTED)

    async def _answer(self, answer: Callable[[str], AnyAction], *names: str | None) -> None:
        for name in filter(None, names):
            await self._room.act(answer(name))
        await self._fetch()
        if not (self._waiting if answer is Admit else self._names):
            self.action_back()

    async def submit(self) -> None:
        await self._answer(Admit, self.rows.picked(self._names))

    def action_decline(self) -> None:
        self.load(partial(self._answer, Remove, self.rows.picked(self._names)))

    def action_admit_all(self) -> None:
        self.load(partial(self._answer, Admit, *self._waiting))
