"""Enters bots in a tournament: for its server to run if it takes code, or else for this process."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fowlplay_client import Client, Invite, Refusal, Room, SitOut, TournamentState
from fowlplay_client.session.bot_duel import TRY_AGAIN
from fowlplay_client.session.bot_runners import Runner, play_or_crash
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.local_server import build_sandbox, local_server
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.pupils import Pupil, Report
from fowlplay_client.session.sent_bots import SentBots
from fowlplay_client.session.tasks import in_background
from fowlplay_protocol.class_folder import Entry, read_again, read_class
from fowlplay_protocol.programs import Crashed, Fault
from fowlplay_sandbox.bot import SandboxedBot


class Entered(NamedTuple):
    """Bots in a tournament. `played_here` is empty if the server runs them."""

    names: list[str]
    rooms: list[Room[TournamentState]]
    tasks: list[asyncio.Task[None]]  # which end with the tournament
    played_here: list[OpenRoom]


@asynccontextmanager
async def enter_class(
    launcher: Launcher,
    invite: Invite,
    path: Path,
    report: Report,
    breed: str | None = None,
    host: Client | None = None,
) -> AsyncIterator[Entered]:
    """Enters a class folder. Unless its `host` does so, each bot asks for a seat as a player."""
    entries = await in_background(partial(read_class, path := path.absolute()))
    server = launcher.server_of(invite)
    secret = None if server else (await local_server()).secret
    async with AsyncExitStack() as stack:
        clients: dict[str, Client] = {}
        # A second connection, so that the host's own requests never wait behind a breed's trial.
        again = host and await stack.enter_async_context(launcher.connect_again(server, host))

        async def client_for(entry: Entry) -> Client:
            if not again and entry.source not in clients:
                connecting = as_bot(launcher, entry).connect(invite)
                clients[entry.source] = await stack.enter_async_context(connecting)
            return again or clients[entry.source]

        first = await client_for(next((entry for entry in entries if entry.bot), entries[0]))
        is_over = bool(host) and (await first.peek(invite.code)).phase == "over"
        if await _takes_code(first, secret):
            there = Invite(server, invite.code)
            sent = SentBots(path, there, secret, client_for, report, breed, bool(host), is_over)
            await sent.enter_all(entries)
            room = await first.watch(invite.code)
            task = _start(stack, sent.follow(room, first), lambda why: report(f"The folder {why}"))
            yield Entered(list(sent.entered), [room], [task], [])
            return
    if is_over:
        yield Entered([], [], [], [])
        return
    await in_background(build_sandbox)
    if any(entry.breed for entry in entries):
        report("The pupils' own breeds are left out: they need `serve --workshop` on that server.")
    pupils = [pupil for entry in entries if (pupil := Pupil(entry, path, report)).has_bot()]
    bots = [BotEntrant(p, as_bot(launcher, p.entry), partial(sandboxed, p)) for p in pupils]
    async with enter_here(bots, invite, breed) as entered:
        yield entered


def as_bot(launcher: Launcher, entry: Entry) -> Launcher:
    return replace(
        launcher, name=entry.name, bot=True, bot_file=re.sub(r"(?i)\.py$", "", entry.source)
    )


def sandboxed(pupil: Pupil, seed: str) -> SandboxedBot:
    """Returns the pupil's bot as their files are now. Raises `Crashed`."""
    entry = read_again(pupil.path, pupil.entry)
    if entry.bot is None:
        raise Crashed(Fault(entry.problem or "The bot is gone."))
    return SandboxedBot(entry.bot, seed)


async def _takes_code(client: Client, secret: str | None) -> bool:
    try:
        await client.workshop(secret).drafts()
    except Refusal as refusal:
        return refusal.code in TRY_AGAIN
    return True


def _start(
    stack: AsyncExitStack, work: Coroutine[Any, Any, None], tell: Report
) -> asyncio.Task[None]:
    async def run() -> None:
        try:
            await work
        except CLIENT_ERRORS as error:
            tell(f"has stopped: {error}")

    task = asyncio.create_task(run())
    stack.push_async_callback(asyncio.wait, [task])
    stack.callback(task.cancel)
    return task


@asynccontextmanager
async def enter_here(
    bots: list["BotEntrant"], invite: Invite, breed: str | None
) -> AsyncIterator[Entered]:
    """Enters bots that this process plays. A broken one counts, since its author can mend it."""
    async with AsyncExitStack() as stack:
        seats, tasks = [], []
        for bot in bots:
            try:
                await in_background(bot.load)
            except Crashed as crash:
                bot.pupil.tell_fault("does not load", crash.fault)
            try:
                seats.append(opened := await bot.launcher.join(invite, breed))
            except Refusal as refusal:
                bot.pupil.tell(f"is not entered: {refusal}")
            else:
                stack.push_async_callback(opened.close)
                tasks.append(_start(stack, bot.play_all(opened), bot.pupil.tell))
        yield Entered([s.client.name for s in seats], [s.room for s in seats], tasks, seats)


@dataclass
class BotEntrant:
    """A bot that this process plays through a tournament, afresh in each duel."""

    pupil: Pupil
    launcher: Launcher
    start: Callable[[str], Runner]  # from a seed
    show: Report | None = None  # is given what it prints
    _played: str | None = None  # its last duel, whose result the tournament may yet lack

    def load(self) -> None:
        self.start("").load()

    async def play_all(self, opened: OpenRoom) -> None:
        tournament = opened.room
        async for _ in tournament.updates():
            is_waiting = tournament.seat is None and await tournament.applicants()
            if not is_waiting and tournament.seat is None:  # which may have changed meanwhile
                self.pupil.tell("has been turned away by the host.")
                return
            while not await self._try_round(opened):
                await asyncio.sleep(1)

    async def _try_round(self, opened: OpenRoom) -> bool:
        """Does what the state asks of it. Returns False if the server cannot take that just now."""
        state, pairing, name = opened.room.state, opened.room.my_pairing, opened.client.name
        try:
            if state.phase != "playing":
                return True
            if any(line.sits_out and line.name == name for line in state.standings):
                await opened.room.act(SitOut(on=False))
            if pairing and (code := pairing.room) and not pairing.result and code != self._played:
                duel = await opened.client.join(code)
                outputs = await play_or_crash(duel, partial(self.start, code + name), self.show)
                self.pupil.tell_crash(state.round, Invite(opened.server, code), outputs)
                self._played = code
                await duel.leave()
        except Refusal as refusal:
            return refusal.code not in TRY_AGAIN
        return True
