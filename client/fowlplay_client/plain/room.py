"""The base of every game in plain mode: prints the room's news and runs typed commands."""

import asyncio
import shutil
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import ClassVar, Generic, TypeVar

from fowlplay_client import (
    ChatLine,
    LinkChange,
    Presence,
    Refusal,
    Rematch,
    Room,
    Unreachable,
    Update,
)
from fowlplay_client.plain.chat import CHAT_HELP, PlainChat
from fowlplay_client.plain.terminal import (
    can_show_qr,
    explain,
    is_quit,
    is_typed,
    read_line,
    say,
    show_qr,
)
from fowlplay_client.session.device_codes import directions, seat_link
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.tasks import first_of
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.narration import game_name, narrate, seat_name, sentence
from fowlplay_protocol.replies import State
from fowlplay_protocol.text import quoted

S = TypeVar("S", bound=State)
Opening = Callable[[], Awaitable[OpenRoom]]

_LAST_LINE_SECONDS = 1  # for a line typed just before `quit`
_CHAT_SECONDS = 3
_LINES_WITH_QR = 44  # in a lower window, the help and the board would scroll a QR code away


class PlainRoom(ABC, Generic[S]):
    help: ClassVar[str]
    watching_help: ClassVar[str] = f"You are watching. Words: board, rules, quit. {CHAT_HELP}"

    def __init__(self, launcher: Launcher, opened: OpenRoom) -> None:
        self.launcher, self.opened = launcher, opened
        self.room: Room[S] = opened.room
        self.wants_menu = False
        self._shown_seq = -1
        self._shown = asyncio.Event()
        self._away: set[int] = set()
        self._chat = PlainChat(opened)
        self._next: asyncio.Queue[Opening | None] = asyncio.Queue()

    @abstractmethod
    def show(self, state: S) -> None:
        """Prints the whole state."""

    @abstractmethod
    def show_update(self, update: Update[S]) -> None:
        """Prints whatever should follow the sentences for an update's events."""

    @abstractmethod
    async def run_command(self, word: str, rest: str) -> bool:
        """Runs a seated player's command. Returns False if the word is not known."""

    @abstractmethod
    async def after_script(self) -> None:
        """Waits, once piped input has ended, for whatever needs no more input."""

    async def run_common_command(self, word: str, rest: str) -> bool:
        """Like `run_command`, for the words that a spectator has too."""
        if word == "code" and rest:
            say(directions(await seat_link(self.opened, rest)))
            return True
        return await self._chat.run_command(word, rest)

    @property
    def words(self) -> str:
        seats = "\ncode NAME brings that player's seat to another device." * bool(
            self.opened.invites
        )
        return f"{self.help}\n{CHAT_HELP}{seats}"

    @property
    def afterwards(self) -> str:
        """What a person can still do at the end, if anything."""
        return ""

    def print_rematch(self) -> None:
        """Reports a change to `room.rematch`, in a game that has rematches."""

    def go_to(self, opening: Opening) -> None:
        """Leaves this room for the one that `opening` opens, such as a rematch."""
        self._next.put_nowait(opening)

    async def run(self) -> Opening | None:
        """Runs until the game is over or the player quits. Returns what `go_to` got, if any."""
        self._print_welcome()
        commands = self._follow_typing() if is_typed() else self.follow_script()
        chat = asyncio.create_task(self._catch_up_on_chat())
        try:
            opening = await first_of(self._next.get(), self.print_news(), commands)
        finally:
            chat.cancel()
        return opening if self._next.empty() else self._next.get_nowait()

    async def _catch_up_on_chat(self) -> None:
        with suppress(Refusal, Unreachable, TimeoutError):
            await asyncio.wait_for(self._chat.catch_up(), _CHAT_SECONDS)

    async def until(self, ready: Callable[[], bool]) -> None:
        """Waits until all news has been printed and `ready()`. The game's end cuts it short."""
        while not (self._shown_seq == self.room.seq and ready()):
            self._shown.clear()
            await self._shown.wait()

    def _print_welcome(self) -> None:
        opened = self.opened
        opened.tell = say
        for remark in opened.remarks:
            say(remark)
        if opened.join_lines and self.room.state.phase == "waiting":
            first, *others = opened.join_lines
            say("To join, run this in a clone (with Fowlplay installed, leave out the ./):")
            say(f"  {first}")
            if others:
                say("If that address cannot be reached, try:\n  " + "\n  ".join(others))
            say(f"Or open this in a browser, with nothing to install:\n  {opened.link}")
            if can_show_qr() and shutil.get_terminal_size().lines >= _LINES_WITH_QR:
                show_qr(opened.link)
            elif can_show_qr():
                say("Type qr to see its QR code.")
        self.print_role()

    def print_role(self) -> None:
        if self.room.seat is None:
            say(f"Watching {self.room.code}. Type quit, or press Ctrl-C, to stop.")
        elif self.room.state.phase != "over":
            say(f"You are {self.opened.client.name}, in room {self.room.code}.")
            explain(self.words)

    async def print_news(self) -> None:
        async for news in self.room.news():
            match news:
                case LinkChange(connected):
                    say(sentence("link", connected=connected))
                case ChatLine():
                    self._chat.print(news)
                case Rematch():
                    self.print_rematch()
                case Presence():
                    self._print_presence(news)
                case Update(state=state):
                    await self.print_update(news)
                    if state.phase == "over" and self.room.code != PUBLIC_ISLAND:
                        if not (self.afterwards and is_typed()):
                            await self._catch_up_on_chat()  # for what the spectators said
                            return
                        say(self.afterwards)
                        if self.room.rematch:
                            self.print_rematch()
                    self._shown_seq = news.seq
                    self._shown.set()

    async def print_update(self, update: Update[S]) -> None:
        for line in filter(None, (narrate(event, update.state) for event in update.events)):
            say(line)
        if update.events:
            self.show_update(update)
        else:
            self.show(update.state)

    def _print_presence(self, presence: Presence) -> None:
        state, away = self.room.state, {away.seat for away in presence.away}
        for seat in sorted(away - self._away):
            ms = self.room.away_ms(seat)
            countdown = "" if ms is None else f", with {round(ms / 1000)} s to come back"
            say(f"{seat_name(state, seat)} is away{countdown}.")
        for seat in sorted(self._away - away):
            say(f"{seat_name(state, seat)} is back.")
        self._away = away

    async def follow_script(self) -> None:
        """Runs piped lines in order. Each waits until the result of the last has been printed."""
        while (line := await read_line()) is not None and not is_quit(line):
            await self._run_line(line)
            await self.until(lambda: True)
        if line is None:
            await (self.until(lambda: False) if self.room.seat is None else self.after_script())
        await self.until(lambda: True)

    async def _follow_typing(self) -> None:
        """Runs each typed line at once, even if the last is stuck on a bad link.

        If lines were queued, `quit` would not work, and a turn could be played on an unseen board.
        """
        pending: set[asyncio.Task[None]] = set()
        try:
            async with asyncio.TaskGroup() as lines:
                while (line := await self._read_typed_line()) is not None:
                    pending.add(task := lines.create_task(self._run_line(line)))
                    task.add_done_callback(pending.discard)
                if pending:
                    await asyncio.wait(pending, timeout=_LAST_LINE_SECONDS)
                for task in pending:
                    task.cancel()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None  # so that the command can name the cause
        await self.until(lambda: True)

    async def _read_typed_line(self) -> str | None:
        """Returns the next line, or None if the player quits. A crowd's host is asked first."""
        line = await read_line()
        if line and is_quit(line) and self.opened.is_crowded:
            explain(f"{self.opened.quit_warning} Type quit again to do that.")
            line = await read_line()
        return None if line is None or is_quit(line) else line

    async def _run_line(self, line: str) -> None:
        word, _, rest = " ".join(line.split()).partition(" ")
        try:
            await self.run_word(word.lower(), rest)
        except (Refusal, ValueError) as error:
            say(str(error))
        except Unreachable:
            pass  # the news ends with it too, and that ends `run`

    async def run_word(self, word: str, rest: str) -> None:
        if not word or word.startswith("#"):
            return
        if word in ("help", "?"):
            explain(self.words)
        elif word == "menu":
            self.wants_menu = True
            self._next.put_nowait(None)
        elif word == "rules":
            explain(sentence(f"rules.{game_name(self.room.state)}"))
        elif word in ("board", "look"):
            self.show(self.room.state)
        elif word == "qr" and self.opened.invites:
            if can_show_qr():
                show_qr(self.opened.link)
            say(self.opened.link)
        elif await self.run_common_command(word, rest):
            pass
        elif self.room.seat is None:
            explain(self.watching_help)
        elif not await self.run_command(word, rest):
            say(f"{quoted(word)} is not a word here. Type help to see them.")
