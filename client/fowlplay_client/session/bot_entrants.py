"""Enters bots in a tournament, and plays all their duels unattended."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

from fowlplay_client import Invite, Refusal, Resign, Room, SitOut, TournamentState
from fowlplay_client.session.bot_duel import TRY_AGAIN, play_duel
from fowlplay_client.session.bot_process import BotProcess
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.open_room import OpenRoom, command_line
from fowlplay_protocol.bots import BotError, NotABot
from fowlplay_protocol.text import printable

NAME_LENGTH = 20


def bot_files(path: Path) -> list[Path]:
    """Returns that file, or a folder's Python files, but for those that start with `.` or `_`."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise ValueError(f"There is no such file or folder as {path}.")
    files = sorted(file for file in path.glob("[!._]*.[pP][yY]") if file.is_file())
    if not files:
        raise ValueError(f"There are no .py files in {path}.")
    return files


def bot_names(files: list[Path]) -> list[str]:
    """Returns a different name for each file: the start of its own, or else the end."""
    for part in slice(NAME_LENGTH), slice(-NAME_LENGTH, None):
        if len(set(names := [file.stem[part] for file in files])) == len(files):
            return names
    return [f"{number} {file.stem}"[:NAME_LENGTH] for number, file in enumerate(files, 1)]


@asynccontextmanager
async def enter_bots(
    launcher: Launcher,
    invite: Invite,
    path: Path,
    report: Callable[[str], object],
    breed: str | None = None,
) -> AsyncIterator[list["BotEntrant"]]:
    """Enters the bots at `path` and gives them, playing. `report` is told of each failure."""
    cores = asyncio.Semaphore(max(2, os.cpu_count() or 1))
    files = bot_files(path)
    bots = [BotEntrant(BotProcess(file, cores), report) for file in files]
    if launcher.bot and launcher.name:  # `fowlplay bot --name`, for one file
        launchers = [launcher]
    else:
        launchers = [
            replace(launcher, name=name, bot=True, bot_file=file.stem)
            for file, name in zip(files, bot_names(files), strict=True)
        ]
    async with AsyncExitStack() as stack:
        for bot in bots:
            stack.push_async_callback(bot.close)
        are_bots = await asyncio.gather(*(bot.load() for bot in bots))
        for bot, own_launcher, is_bot in zip(bots, launchers, are_bots, strict=True):
            if is_bot:
                await bot.enter(own_launcher, invite, breed)
        yield [bot for bot in bots if bot.playing]


class BotEntrant:
    """One bot in one tournament. Its errors are added to a file beside its own."""

    opened: OpenRoom

    def __init__(self, process: BotProcess, report: Callable[[str], object]) -> None:
        self._process, self._report = process, report
        self.playing: asyncio.Task[None] | None = None  # which ends with the tournament
        self._played: str | None = None  # its last duel, whose result the tournament may yet lack

    async def load(self) -> bool:
        """Says whether the file is a bot. A broken one counts, since its author can mend it."""
        try:
            await self._process.start()
        except NotABot as error:
            self._keep_error("is not entered", error)
            return False
        except BotError as error:
            self._keep_error("does not load", error)
        return True

    async def enter(self, launcher: Launcher, invite: Invite, breed: str | None) -> None:
        try:
            self.opened = await launcher.join(invite, breed)
        except Refusal as refusal:
            self._tell(f"is not entered: {refusal}")
        else:
            self.playing = asyncio.create_task(self._play_all(self.opened.room))

    async def close(self) -> None:
        if self.playing:
            self.playing.cancel()
            await asyncio.wait([self.playing])
            await self.opened.close()
        await self._process.stop()

    async def _play_all(self, tournament: Room[TournamentState]) -> None:
        try:
            async for _ in tournament.updates():
                is_waiting = tournament.seat is None and await tournament.applicants()
                if not is_waiting and tournament.seat is None:  # which may have changed meanwhile
                    self._tell("has been turned away by the host.")
                    return
                while not await self._try_round(tournament):
                    await asyncio.sleep(1)
        except CLIENT_ERRORS as error:
            self._tell(f"has stopped: {error}")

    async def _try_round(self, tournament: Room[TournamentState]) -> bool:
        """Does what the state asks of it. Returns False if the server cannot take that just now."""
        state, pairing, name = tournament.state, tournament.my_pairing, self.opened.client.name
        try:
            if state.phase != "playing":
                return True
            if any(line.sits_out and line.name == name for line in state.standings):
                await tournament.act(SitOut(on=False))
            if pairing and pairing.room and not pairing.result and pairing.room != self._played:
                await self._play(pairing.room, state.round)
                self._played = pairing.room
        except Refusal as refusal:
            return refusal.code not in TRY_AGAIN
        return True

    async def _play(self, code: str, round: int) -> None:
        duel = await self.opened.client.join(code)
        try:
            await play_duel(duel, self._process.choose)
        except (BotError, NotABot) as error:
            replay = command_line("replay", Invite(self.opened.server, code))
            self._keep_error(f"loses round {round}", error, f" To see that duel: {replay}")
            await duel.act(Resign())
        await duel.leave()

    def _keep_error(self, outcome: str, error: Exception, advice: str = "") -> None:
        file, last_line = self._process.file, str(error).rpartition("\n")[2][:200]
        errors, where = file.with_suffix(".errors.txt"), ""
        with suppress(OSError), errors.open("a", encoding="utf-8", errors="replace") as kept:
            kept.write(f"{file.name} {outcome}.{advice}\n{error}\n\n")
            where = f" (see {errors.name})"
        self._tell(f"{outcome}: {last_line}{where}")

    def _tell(self, news: str) -> None:
        self._report(printable(f"{self._process.file.name} {news}"))
