"""The full-screen client's application, and the functions that start it."""

from contextlib import suppress

from textual.widgets import Input

from fowlplay_client.app.help import Help
from fowlplay_client.app.menu import Menu
from fowlplay_client.games import GameLauncher, game_of
from fowlplay_client.screens.app import BaseApp
from fowlplay_client.screens.dialog import Confirm
from fowlplay_client.screens.page import Page
from fowlplay_client.session.launcher import CLIENT_ERRORS, Launcher
from fowlplay_client.session.open_room import OpenRoom

_CHECK_SECONDS = 0.25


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
        if not (self._only or self.board_only):
            self.run_worker(self.own_games.follow())
            self.set_interval(_CHECK_SECONDS, self._mind_rooms)

    def _mind_rooms(self) -> None:
        """Tells the server which rooms are out of sight, and the player what happens in them."""
        if not self.screen_stack:
            return
        self.own_games.tell_news()
        for opened in self.own_games.open_rooms:
            room = opened.room
            is_hidden = room.code != self.room_in_sight
            if is_hidden != room.hidden and room.seat is not None and not opened.news:
                self.run_worker(_hide(opened, is_hidden))
            if opened.calls_player and not (self.opened or isinstance(self.focused, Input)):
                self.enter(opened)

    def action_help(self) -> None:
        if not isinstance(self.screen, Help):
            self.push_screen(Help())

    def action_ask_and_quit(self) -> None:
        """Quits, but asks first if that would call a game off. A started game keeps the seat."""
        if not (
            warning := next(filter(None, (o.quit_warning for o in self.own_games.open_rooms)), None)
        ):
            self.exit()
        elif not isinstance(self.screen, Confirm):
            self.push_screen(Confirm("quit", f"{warning} Quit?", self.exit))

    def action_interrupt(self) -> None:
        """Quits at once, unless that would send a crowd away. Then it asks, or keeps the room."""
        for opened in filter(lambda opened: opened.is_crowded, self.own_games.open_rooms):
            if not isinstance(self.screen, Confirm):
                self.action_ask_and_quit()
                return
            opened.keeps_seat = True
        self.exit()


async def _hide(opened: OpenRoom, on: bool) -> None:
    with suppress(*CLIENT_ERRORS):  # the room reports a lost link itself
        await opened.room.hide(on)


async def show(
    launcher: Launcher,
    opened: OpenRoom | None = None,
    first: Page | None = None,
    only: Page | None = None,
) -> list[OpenRoom]:
    """Runs the full-screen client. Closes every room, and returns those kept and the last one."""
    app, by_choice = FowlplayApp(launcher, opened, only=only, first=first), False
    try:
        await app.play()
        by_choice = not app.return_code
    finally:
        await app.close_rooms(by_choice)
    kept, last = app.own_games.kept, app.last_room
    return kept if last is None or last in kept else [*kept, last]


async def show_walk(opened: OpenRoom) -> None:
    """Shows an island that has started until shortly after its end. The room stays open."""
    await FowlplayApp(GameLauncher(), opened, board_only=True).play()
