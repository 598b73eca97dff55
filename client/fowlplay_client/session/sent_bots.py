"""`SentBots`, a class folder whose bots and breeds the tournament's server runs."""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

import click

from fowlplay_client import Client, Invite, Refusal, Room, TournamentState
from fowlplay_client.session.pupils import Pupil, Report
from fowlplay_client.session.tasks import first_of, in_background
from fowlplay_protocol.class_folder import Entry, read_class
from fowlplay_protocol.hand_ins import list_folder
from fowlplay_protocol.text import name_key

_POLL_SECONDS = 1


class SentBots:
    """Sends each entry again when its files change, and fetches the reason for each crash."""

    def __init__(
        self,
        path: Path,
        invite: Invite,
        secret: str | None,
        client_for: Callable[[Entry], Awaitable[Client]],
        report: Report,
        breed: str | None,
        is_host: bool,
        is_over: bool,
    ) -> None:
        self._is_host = is_host  # otherwise each pupil has a client, as a player of their own
        self._is_over = is_over  # so there are only its crashes to tell of
        self._path, self._invite, self._secret = path, invite, secret
        self._client_for, self._report, self._breed = client_for, report, breed or "plain"
        self._pupils: dict[str, Pupil] = {}  # by their entries' sources
        self._authors: dict[str, tuple[Pupil, Client]] = {}  # by their names in the tournament
        self.entered: dict[str, Pupil] = {}  # those whose code it has taken

    async def enter_all(self, entries: list[Entry]) -> None:
        label, hidden = "Checking the bots and breeds", not sys.stderr.isatty()
        with click.progressbar(entries, label=label, hidden=hidden, file=sys.stderr) as each:
            for entry in each:
                await self._update(entry)

    async def follow(self, tournament: Room[TournamentState], client: Client) -> None:
        """Returns when the tournament is over."""
        await first_of(self._tell_crashes(tournament, client), self._send_changes())

    async def _update(self, entry: Entry) -> None:
        if pupil := self._pupils.get(entry.source):
            if (entry := entry._replace(name=pupil.entry.name)) == pupil.entry:
                return
            pupil.entry = entry
        else:
            is_taken = name_key(entry.name) in {
                name_key(p.entry.name) for p in self._pupils.values()
            }
            if is_taken:  # by a namesake whose file was there first
                entry = entry._replace(name=f"{entry.name[:16]} {len(self._pupils) + 1}")
            pupil = self._pupils[entry.source] = Pupil(entry, self._path, self._report)
        is_in = any(pupil is other for other in self.entered.values())
        outcome = "plays on with the last copy" if is_in else "is not entered"
        try:
            if pupil.has_bot(outcome):
                await self._send(pupil, outcome)
        except Refusal as refusal:
            pupil.tell(f"{outcome}: {refusal}")

    async def _send(self, pupil: Pupil, if_faulty: str) -> None:
        entry, client = pupil.entry, await self._client_for(pupil.entry)
        name = entry.name if self._is_host else client.name
        self._authors[name] = pupil, client
        if self._is_over:
            return
        assert entry.bot
        workshop, own = client.workshop(self._secret), (self._invite.code, name, entry.bot)
        first = last = await workshop.enter_for(*own, entry.breed or self._breed)
        if first.fault and entry.breed:
            last = await workshop.enter_for(*own, self._breed)
        if last.fault:
            pupil.tell_fault(if_faulty, last.fault)
            return
        self.entered[name] = pupil
        if first.fault:
            pupil.tell_fault(f"plays {self._breed.partition('@')[0]}", first.fault)

    async def _send_changes(self) -> None:
        sent = None
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            with suppress(ValueError, OSError):  # the folder is gone, or is being written
                if (now := await in_background(self._stamps)) != sent:
                    for entry in await in_background(lambda: read_class(self._path)):
                        await self._update(entry)
                    sent = now

    def _stamps(self) -> object:
        """Returns something that changes with any file, and is quicker than reading them."""
        files = list_folder(self._path).values()
        paths = [self._path, *(file.on_disk for file in files if file.on_disk)]
        return [(path, (stat := path.lstat()).st_ctime_ns, stat.st_mtime_ns) for path in paths]

    async def _tell_crashes(self, tournament: Room[TournamentState], client: Client) -> None:
        """It reads all rounds, since some may have been played while no terminal was open."""
        told: set[str] | None = None
        async for update in tournament.updates():
            pairings = update.state.pairings
            crashes = {p.room for p in pairings if p.result and p.result.reason == "crashed"}
            if told is not None and crashes <= told:
                continue
            try:
                games = json.loads(await client.export("games", tournament.code, format="json"))
            except Refusal:
                continue  # the server is busy, and the next update asks again
            told = told or set()
            for game in games:
                if game["reason"] == "crashed" and game["room"] not in told:
                    told.add(game["room"])
                    seat = int(game["second_points"] < game["first_points"])
                    if found := self._authors.get(game["second" if seat else "first"]):
                        await self._tell_crash(*found, game["round"], game["room"], seat)

    async def _tell_crash(
        self, pupil: Pupil, client: Client, round: int, code: str, seat: int
    ) -> None:
        try:
            outputs = await client.workshop().output(code)
        except Refusal as refusal:
            pupil.tell(f"crashed in round {round}, and the reason cannot be read: {refusal}")
        else:
            own = [output for output in outputs if output.seat == seat]
            pupil.tell_crash(round, Invite(self._invite.server, code), own)
