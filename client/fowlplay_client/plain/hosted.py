"""A room that has a host, in plain mode: the host's words, and a newcomer's wait for approval."""

from typing import TypeVar, cast, get_args

from fowlplay_client import (
    Admit,
    Finish,
    IslandState,
    Pause,
    Remove,
    SetEntry,
    Start,
    TournamentState,
    Update,
)
from fowlplay_client.plain.room import PlainRoom
from fowlplay_client.plain.terminal import explain, is_typed, say
from fowlplay_client.session.hosted import OpenHosted
from fowlplay_protocol.common import Entry
from fowlplay_protocol.events import ApplicantsChanged, HostChanged, Removed
from fowlplay_protocol.narration import sentence

S = TypeVar("S", bound=IslandState | TournamentState)

HOST_WORDS = "start", "remove", "entry", "names", "admit", "pause", "resume", "end"


class HostedPlainRoom(PlainRoom[S]):
    opened: OpenHosted
    _listed: tuple[str, ...] = ()  # the applicants whose names the host has seen

    @property
    def words(self) -> str:
        return f"{super().words}\n{self._host_words}" if self.room.is_host else super().words

    @property
    def _host_words(self) -> str:
        more = ", pause, resume, end, end now" * self.opened.has_rounds
        return f"The host has: start, remove NAME, entry open|approve|closed, names{more}."

    def print_role(self) -> None:
        if self.opened.application == "applied":
            say(sentence("applied"))
        else:
            super().print_role()

    async def print_update(self, update: Update[S]) -> None:
        await super().print_update(update)
        room, events, waiting = self.room, update.events, update.state.applicants
        if Removed(self.opened.client.name) in events:
            say(sentence("removed"))
        if room.seat is not None and HostChanged(room.seat) in events:
            explain(self._host_words)
        if room.is_host and waiting and (not events or ApplicantsChanged() in events):
            say(f"Waiting for your approval: {waiting}. Type names to see who.")
        if await self.opened.settle_application(update):
            if self.opened.application:
                say(sentence("declined"))
            self.print_role()

    async def follow_script(self) -> None:
        await self.until(lambda: self.opened.application != "applied")
        if not self.opened.application:
            await super().follow_script()

    async def run_command(self, word: str, rest: str) -> bool:
        room, choice = self.room, rest.lower()
        if word == "start":
            await room.act(Start())
        elif word == "remove":
            await room.act(Remove(rest))
        elif word == "entry":
            if choice not in get_args(Entry):
                raise ValueError("Say which: entry open, entry approve or entry closed.")
            if choice != "approve" and is_typed() and {*await room.applicants()} - {*self._listed}:
                raise ValueError(
                    f"{sentence('ask.entry', room.state, entry=choice)} Type names first."
                )
            await room.act(SetEntry(cast(Entry, choice)))
        elif word == "names":
            await self._list_applicants()
        elif word == "admit":
            await self._admit(rest)
        elif word in ("pause", "resume"):
            await room.act(Pause(on=word == "pause"))
        elif word == "end":
            if choice not in ("", "now"):  # "end of story" must not end the game
                raise ValueError("Type end to make this round the last, or end now.")
            await room.act(Finish(at_once=bool(choice)))
        else:
            return False
        return True

    async def _list_applicants(self) -> None:
        if not self.room.is_host:
            raise ValueError("Only the host can do that.")
        self._listed = tuple(await self.room.applicants())
        say("\n".join(f"  {name}" for name in self._listed) or "Nobody is waiting.")
        if self._listed and is_typed():
            say("Type admit NAME or remove NAME. Admit alone lets all of these in.")

    async def _admit(self, name: str) -> None:
        if not (name or self._listed):
            raise ValueError("Say whom: admit NAME. Or type names first, to admit all of those.")
        seen = [name] if name else [n for n in await self.room.applicants() if n in self._listed]
        for each in seen:
            await self.room.act(Admit(each))

    async def after_script(self) -> None:
        await self.until(self.waits_in_vain)

    def waits_in_vain(self) -> bool:
        """Returns whether the player has no seat, or is the host who has yet to start."""
        is_waiting = self.room.state.phase == "waiting"
        return self.room.seat is None or (self.room.is_host and is_waiting)
