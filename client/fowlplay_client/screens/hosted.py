"""The screen of a room that has a host: an island, a party or a tournament."""

from collections.abc import Iterator
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from fowlplay_client import IslandState, Pause, Start, TournamentState, Update
from fowlplay_client.screens.dialog import BACK, Dialog
from fowlplay_client.screens.host_tools import ApplicantsForm, HostTools, RemoveForm
from fowlplay_client.screens.palette import MUTED, YOLK, chip
from fowlplay_client.screens.room import RoomScreen
from fowlplay_client.screens.widgets import Key, TextView
from fowlplay_client.session.hosted import OpenHosted
from fowlplay_protocol.events import Removed
from fowlplay_protocol.narration import narrate, sentence

S = TypeVar("S", bound=IslandState | TournamentState)

HOST_HELP = {
    "s, x": "start, or go on after a pause; remove a member",
    "h": "the host's tools: who may join, pause, end early",
    "n": "see the names that wait for approval, and admit them",
}


class HostedScreen(RoomScreen[S]):
    opened: OpenHosted
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "start"),
        Binding("x", "remove_member"),
        Binding("h", "host_tools"),
        Binding("n", "applicants"),
    ]
    latest = ""  # the sentence for the last event that had one

    def apply_update(self, update: Update[S]) -> None:
        for event in update.events:
            self.latest = narrate(event, update.state) or self.latest
        if Removed(self.opened.client.name) in update.events:  # the player stays as a watcher
            self.app.push_screen(_Removed("Removed", BACK))
        if self.opened.application == "applied":
            self.run_worker(self.attempt(self.opened.settle_application(update)))

    def heading(self) -> str:
        return sentence("heading", self.room.state)

    def game_status(self) -> tuple[Text, str]:
        """Returns the status line for a member or a watcher."""
        raise NotImplementedError

    def status(self) -> tuple[Text, str]:
        if self.opened.application == "applied":
            return chip("WAITING", YOLK), sentence("applied")
        if self.opened.application and self.room.state.phase == "waiting":
            return chip("WATCHING", MUTED), sentence("declined")
        return self.game_status()

    def corner(self) -> str:
        entry = self.room.state.entry if self.opened.takes_newcomers else "open"
        notes = {"approve": "by approval", "closed": "closed"}
        return ", ".join(filter(None, [notes.get(entry), super().corner()]))

    @property
    def _can_go_on(self) -> bool:
        return "pause" in self.room.offers and getattr(self.room.state, "paused", False)

    @property
    def is_key_bar_full(self) -> bool:
        """Whether to leave out the key that removes a member, since the host's tools have it."""
        return self.room.state.phase != "waiting" or self.room.state.applicants > 0

    def host_keys(self) -> Iterator[Key]:
        state, offers = self.room.state, self.room.offers
        if state.applicants and "admit" in offers:
            yield Key("n", f"approve ({state.applicants})", "applicants")
        if "start" in offers or self._can_go_on:
            yield Key("s", "go on" if self._can_go_on else "start", "start")
        if self.opened.removable and not (self._has_tools and self.is_key_bar_full):
            yield Key("x", "remove", "remove_member")
        if self._has_tools:
            yield Key("h", "host", "host_tools")

    @property
    def _has_tools(self) -> bool:
        opened = self.opened
        is_worth_it = opened.invites or opened.removable or opened.has_rounds
        return "pause" in self.room.offers or ("admit" in self.room.offers and bool(is_worth_it))

    def action_start(self) -> None:
        if self._can_go_on:
            self.send(Pause(on=False))
        elif self.room.seat is not None and self.room.state.phase == "waiting":
            self.send(Start())  # if that is not on offer, the refusal says why

    def action_remove_member(self) -> None:
        if self.opened.removable:
            self.app.push_screen(RemoveForm(self.opened))

    def action_host_tools(self) -> None:
        if self._has_tools:
            self.app.push_screen(HostTools(self.opened, self.send))

    def action_applicants(self) -> None:
        if "admit" in self.room.offers and self.room.state.applicants:
            self.app.push_screen(ApplicantsForm(self.room))


class _Removed(Dialog):
    def contents(self) -> ComposeResult:
        yield TextView(f"{sentence('removed')} You cannot rejoin it.")
