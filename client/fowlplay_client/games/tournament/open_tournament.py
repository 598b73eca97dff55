"""Hosting a tournament, and going to its duels, for both the screens and plain mode."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from msgspec.structs import replace

from fowlplay_client import Admit, Client, Invite, Refusal, Room, SetEntry, TournamentState
from fowlplay_client.games.duel.open_duel import OpenDuel
from fowlplay_client.session.bot_duel import TRY_AGAIN
from fowlplay_client.session.hosted import OpenHosted
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.local_server import local_server
from fowlplay_client.session.open_room import command_line
from fowlplay_client.session.profile import Bookmark
from fowlplay_protocol.common import Entry
from fowlplay_protocol.tournament import Entrant

_RETRY_SECONDS = 1
_LAST_CRASHES_SECONDS = 10


@dataclass
class OpenTournament(OpenHosted):
    room: Room[TournamentState]
    duel: OpenDuel | None = None  # the one that is followed, on the tournament's own connection
    bots: Path | None = None  # the host's, which this process looks after
    plays_bots: bool = False  # it runs them too, since the server takes no code
    bot_failures: list[str] = field(default_factory=list)
    on_bot_failure: Callable[[str], object] | None = None
    _played: str | None = None  # the player's latest duel, whose result may not be in yet

    @property
    def entrant(self) -> Entrant | None:
        """The player's own line of the standings."""
        lines = [] if self.room.seat is None else self.room.state.standings
        return next((line for line in lines if line.name == self.client.name), None)

    @property
    def duel_to_play(self) -> str | None:
        """The code of the player's duel in this round, until they have been taken to it."""
        pairing = None if self.room.seat is None else self.room.my_pairing
        is_due = pairing and not pairing.result and self.room.state.phase == "playing"
        return pairing.room if pairing and is_due and pairing.room != self._played else None

    @property
    def calls_player(self) -> bool:
        return self.duel_to_play is not None

    def holds(self, code: str) -> bool:
        return super().holds(code) or any(p.room == code for p in self.room.state.pairings)

    def come_back(self) -> None:
        super().come_back()
        self._played = None  # so that they are taken to a duel that they have stepped away from

    async def visit(self, code: str) -> OpenDuel:
        """Goes to a board, in place of the last: to play if it is the player's, else to watch."""
        if self.duel and self.duel.room.code == code:
            self.duel.come_back()
        else:
            await self.end_visit()
        is_own = code == self.duel_to_play
        while True:
            try:
                room = await (self.client.join(code) if is_own else self.client.watch(code))
                break
            except Refusal as refusal:
                if not is_own or refusal.code not in TRY_AGAIN:
                    raise
            await asyncio.sleep(_RETRY_SECONDS)
        self.duel = OpenDuel(self.server, self.client, room, AsyncExitStack())
        if is_own:
            self._played = code
            self.duel.remember_choices()
        return self.duel

    async def end_visit(self) -> None:
        duel, self.duel = self.duel, None
        if duel:
            with suppress(*CLIENT_ERRORS):
                await duel.room.leave()

    async def enter_bots(self, launcher: Launcher, path: Path) -> None:
        """Admits the bots of a class folder, and looks after them until this room is closed."""
        from fowlplay_client.session.bot_entrants import enter_class

        invite, host = Invite(self.server, self.room.code), self.client
        entering = enter_class(launcher, invite, path, self._report, host=host)
        entered = await self.connection.enter_async_context(entering)
        self.connection.push_async_callback(self._hear_the_last_of, entered.tasks)
        for bot in entered.played_here:
            if bot.room.seat is None:
                with suppress(Refusal):  # it is full, and the host can see who still waits
                    await self.room.act(Admit(bot.client.name))
        self.bots, self.plays_bots = path.absolute(), bool(entered.played_here)
        if self.room.state.phase != "over":
            count = len(entered.names)
            self.remarks.append(f"Bots entered: {count}. A mended file plays from its next duel.")
        self.remember()

    async def _hear_the_last_of(self, bots: list[asyncio.Task[None]]) -> None:
        """Waits for the reasons of the last round's crashes, which come after its results."""
        if bots and self.room.state.phase == "over":
            await asyncio.wait(bots, timeout=_LAST_CRASHES_SECONDS)

    def _report(self, failure: str) -> None:
        self.bot_failures.append(failure)
        if self.on_bot_failure:
            self.on_bot_failure(failure)

    @property
    def unseen_failures(self) -> list[str]:
        """The bots' failures, unless they were printed. A screen shows only the start of one."""
        return [] if self.on_bot_failure else self.bot_failures

    def _new_bookmark(self) -> Bookmark:
        return replace(super()._new_bookmark(), bots=str(self.bots) if self.bots else None)

    async def restore(self, launcher: Launcher, bookmark: Bookmark) -> None:
        if bookmark.bots:
            try:
                await self.enter_bots(launcher, Path(bookmark.bots))
            except ValueError as error:
                self.remarks.append(f"Your bots are not back. {error}")

    @property
    def quit_warning(self) -> str | None:
        state = self.room.state
        if self.is_crowded:
            return (
                f"This calls the tournament off for all who have entered ({len(state.standings)})."
            )
        if self.plays_bots and state.phase == "playing":
            return "The tournament goes on, but your bots stop until you resume it."
        return super().quit_warning

    @property
    def is_crowded(self) -> bool:
        state = self.room.state
        has_others = len(state.standings) + state.applicants > state.host_plays
        return self.is_creator and state.phase == "waiting" and has_others

    @property
    def parting_line(self) -> str | None:
        state = self.room.state
        if self.is_creator and state.phase == "over" and not state.called_off:
            results = command_line("tournament results", Invite(self.server, self.room.code))
            return "\n".join(
                [*self.unseen_failures, f"For a spreadsheet: {results} --output results.xlsx"]
            )
        return super().parting_line

    def _farewell(self) -> Awaitable[object] | None:
        """An entrant who goes withdraws until they join again, so that nobody waits for them."""
        if self.entrant and self.room.state.phase == "playing":
            return self.room.leave()
        return super()._farewell()


async def host_tournament(
    launcher: Launcher,
    breed: str | None = None,
    own_bots: Path | None = None,
    entry: Entry = "open",
    workshop: bool = False,
    **options: Any,
) -> OpenTournament:
    """Opens a tournament. `options` are those of `Launcher.create` and of the room."""

    async def create(client: Client, **options: Any) -> Room[TournamentState]:
        return await client.create_tournament(await launcher.breed(client, breed), **options)

    at_first = entry
    if own_bots and entry != "open":  # nobody has the code of a private room while they enter
        at_first = "approve" if options.get("public") else "open"
    opened = cast(OpenTournament, await launcher.create(create, True, entry=at_first, **options))
    back = command_line("join", Invite(opened.server, opened.room.code))
    opened.remarks.append(f"For a projector: {opened.link}/screen")
    opened.remarks.append(f"If this terminal closes, `{back}` gets it all back.")
    try:
        if workshop:
            secret = None if opened.server else (await local_server()).secret
            await opened.client.workshop(secret).open_to_guests(opened.room.code)
            opened.remarks.append(
                "The workshop is on: whoever has the link can write and enter code."
            )
        if own_bots:
            await opened.enter_bots(launcher, own_bots)
        if entry != at_first:
            await opened.room.act(SetEntry(entry))
    except BaseException:
        await opened.close()
        raise
    return opened
