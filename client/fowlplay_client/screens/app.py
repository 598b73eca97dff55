"""The part of the Textual application that knows no game: the terminal and the open room."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.filter import LineFilter, NoColor
from textual.screen import Screen
from textual.worker import WorkerFailed

from fowlplay_client.plain.terminal import remark
from fowlplay_client.screens.keystrokes import Keystrokes, key_name
from fowlplay_client.screens.palette import TEXTUAL_THEME
from fowlplay_client.screens.signals import stopping_on_signals
from fowlplay_client.screens.themes import DAYLIGHT, preferences
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.own_games import OwnGames
from fowlplay_protocol.replies import ServerInfo
from fowlplay_protocol.text import can_be_typed, printable

_NEWS_SECONDS = 10


class BaseApp(App[None]):
    TITLE = "Fowlplay"
    CSS_PATH = Path(__file__).with_name("fowlplay.tcss")
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True)]

    def __init__(self, launcher: Launcher, opened: OpenRoom | None, board_only: bool) -> None:
        super().__init__()
        self._stopped_by: str | None = None
        self.keystrokes = Keystrokes()
        self.colours = "night"
        self.launcher = launcher
        self.opened = self.last_room = opened
        self.board_only = board_only
        self._entering: OpenRoom | None = None  # until its screen is up
        self.own_games = OwnGames(launcher, self.tell)
        self.own_games.shown = opened
        self._close_tasks: list[asyncio.Task[None]] = []
        self.register_theme(TEXTUAL_THEME)
        self.theme = TEXTUAL_THEME.name
        self.apply_settings()

    async def play(self) -> None:
        """Runs until the player quits. A crash is raised once the terminal is itself again."""
        with stopping_on_signals(self._stop):
            await self.run_async()
        if self._stopped_by:
            line = self.opened and self.opened.resume_line
            remark(self._stopped_by + (f" To go back to the game: {line}" if line else ""))
            sys.exit(self.return_code)
        if crash := self._exception:
            cause = crash.error if isinstance(crash, WorkerFailed) else crash
            # Wrapped, or a ValueError of ours would pass for a mistake of the player's.
            raise RuntimeError(f"the screen failed: {type(cause).__name__}: {cause}") from cause

    def on_terminal_lost(self) -> None:
        self._stop("Fowlplay has lost its terminal.", 1)

    def _stop(self, cause: str, status: int) -> None:
        if not self._stopped_by:
            self._stopped_by = cause
            self.exit(return_code=status)

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from fowlplay_client.screens.driver import TerminalDriver

        return TerminalDriver

    async def on_event(self, event: events.Event) -> None:
        """Makes keys work on any layout, and lets text fields take joiners and the newest emoji."""
        if isinstance(event, events.Key):
            event.key = key_name(event)  # text fields read `character`, which stays as it is
            typed = event.character
            if typed and not event.is_printable and can_be_typed(typed):
                event = events.Paste(typed)
        await super().on_event(event)

    def on_key(self, event: events.Key) -> None:
        self.keystrokes.note(event)

    def _print_error_renderables(self) -> None:
        """Suppresses Textual's crash report, which would print tokens among the locals."""

    def get_line_filters(self) -> list[LineFilter]:
        """Returns the theme's filters. Under NO_COLOR, Textual's own would still paint greys."""
        if self.no_color:
            return [NoColor()]
        return [*super().get_line_filters(), *([DAYLIGHT] if self.colours == "day" else [])]

    def on_text_selected(self) -> None:
        """Copies text as soon as it is selected, because Ctrl-C quits."""
        if text := self.screen.get_selected_text():
            self.copy_to_clipboard(text)

    def apply_settings(self) -> None:
        """Puts the remembered settings in force. NO_COLOR and FOWLPLAY_ANIMATIONS overrule them."""
        profile = preferences()
        moving = profile.animations and os.environ.get("FOWLPLAY_ANIMATIONS") != "0"
        self.animation_level = "full" if moving else "none"
        self.show_theme(profile.look)

    def show_theme(self, look: str) -> None:
        self.colours = look
        self.no_color = look == "mono" or "NO_COLOR" in os.environ
        if self.screen_stack:
            self.refresh_css(animate=False)
            for screen in self.screen_stack:
                screen.query("*").refresh()
                screen.refresh()

    async def info(self) -> ServerInfo:
        return await (self.opened.client if self.opened else self.launcher).info()

    def tell(self, code: str, news: str) -> None:
        """Says that a room wants the player, unless they are looking at it."""
        if code != self.room_in_sight:
            self.notify(printable(news), title=f"Room {code}", timeout=_NEWS_SECONDS, markup=False)
            if preferences().bell:
                self.bell()

    @property
    def room_in_sight(self) -> str | None:
        room = getattr(self._entering or self.screen, "room", None)
        return room.code if room else None

    def enter(self, opened: OpenRoom) -> None:
        self._put_room_aside()
        for finished in self.own_games.take_back(opened):
            self._close_later(finished)
        self.call_later(self.clear_notifications)  # after any that are on their way
        self.opened = self.last_room = self._entering = opened
        self.call_later(self._switch_page)

    def leave(self, for_good: bool = False) -> None:
        """Goes to the menu. The player stays in their game, unless they leave it for good."""
        if self.board_only:
            self.exit()
        elif self.opened:
            self.opened.keeps_seat &= not for_good
            self._put_room_aside(keep=not for_good)
            self.call_later(self._switch_page)

    async def wait_until_closed(self) -> None:
        """Waits until every room that the player has left is closed."""
        if self._close_tasks:
            await asyncio.wait(self._close_tasks)

    async def close_rooms(self, by_choice: bool) -> None:
        """Closes every room. After a crash it only disconnects, which keeps the seat."""
        if self.opened and not by_choice:
            await self.opened.connection.aclose()
        else:
            self._put_room_aside(keep=False)
        await self.own_games.close(by_choice)
        await self.wait_until_closed()

    def _put_room_aside(self, keep: bool = True) -> None:
        opened, self.opened, self.own_games.shown = self.opened, None, None
        if opened and keep and opened.is_worth_keeping:
            self.own_games.keep(opened)
        elif opened:
            self._close_later(opened)

    def _close_later(self, opened: OpenRoom) -> None:
        self._close_tasks.append(asyncio.create_task(_close(opened)))

    def action_ask_and_quit(self) -> None:
        raise NotImplementedError

    def page(self) -> Screen[None]:
        """Returns the screen of the open room, or the menu if there is none."""
        raise NotImplementedError

    async def _switch_page(self) -> None:
        with self.batch_update():
            while len(self.screen_stack) > 1:
                await self.pop_screen()
            await self.push_screen(self.page())
        self._entering = None


async def _close(opened: OpenRoom) -> None:
    with suppress(*CLIENT_ERRORS):  # at worst a bookmark stays, and the menu drops it later
        await opened.close()
