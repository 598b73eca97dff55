"""The full-screen client's application, and the functions that start it."""

from collections.abc import AsyncIterator

from fowlplay_client.app.help import Help
from fowlplay_client.app.menu import Menu
from fowlplay_client.games import GameLauncher, game_of, replay_screen
from fowlplay_client.screens.app import BaseApp
from fowlplay_client.screens.dialog import Confirm
from fowlplay_client.screens.page import Page
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.recording import Recording
from fowlplay_protocol.coach import ReviewPage


class FowlplayApp(BaseApp):
    def __init__(
        self,
        launcher: Launcher,
        opened: OpenRoom | None = None,
        board_only: bool = False,
        only: Page | None = None,
        first: Page | None = None,
    ) -> None:
        """Starts on `opened` or the menu, under `first`. With `only`, shows that and exits."""
        super().__init__(launcher, opened, board_only)
        self._only, self._first = only, first

    def page(self) -> Page:
        return game_of(self.opened.room.state).screens.room(self.opened) if self.opened else Menu()

    def on_mount(self) -> None:
        if self._only:
            self.push_screen(self._only, lambda _: self.exit())
        else:
            self.push_screen(self.page())
            if self._first:
                self.push_screen(self._first)

    def action_help(self) -> None:
        if not isinstance(self.screen, Help):
            self.push_screen(Help())

    def action_ask_and_quit(self) -> None:
        """Quits, but asks first if that would call a game off. A started game keeps the seat."""
        if not (warning := self.opened and self.opened.quit_warning):
            self.exit()
        elif not isinstance(self.screen, Confirm):
            self.push_screen(Confirm("quit", f"{warning} Quit?", self.exit))

    def action_interrupt(self) -> None:
        """Quits at once, unless that would send a crowd away. Then it asks, or keeps the room."""
        if self.opened and self.opened.is_crowded:
            if not isinstance(self.screen, Confirm):
                self.action_ask_and_quit()
                return
            self.opened.keeps_seat = True
        self.exit()


async def show(
    launcher: Launcher, opened: OpenRoom | None = None, first: Page | None = None
) -> OpenRoom | None:
    """Runs the full-screen client. Closes every room, and returns the last one."""
    app, by_choice = FowlplayApp(launcher, opened, first=first), False
    try:
        await app.play()
        by_choice = not app.return_code
    finally:
        await app.close_rooms(by_choice)
    return app.last_room


async def show_walk(opened: OpenRoom) -> None:
    """Shows an island that has started until shortly after its end. The room stays open."""
    await FowlplayApp(GameLauncher(), opened, board_only=True).play()


async def show_replay(recording: Recording, review: AsyncIterator[ReviewPage] | None) -> None:
    await FowlplayApp(GameLauncher(), only=replay_screen(recording, review)).play()
