"""The first screen, from which everything can be reached."""

from collections.abc import Awaitable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Vertical
from textual.widgets import OptionList

from fowlplay_client.app.help import Help
from fowlplay_client.app.invite_forms import join_form, replay_form, review_form, watch_form
from fowlplay_client.app.lobby import Lobby
from fowlplay_client.app.ratings import Leaderboard, Record
from fowlplay_client.games import GAMES
from fowlplay_client.screens import palette
from fowlplay_client.screens.app import BaseApp
from fowlplay_client.screens.canvas import Box, Canvas
from fowlplay_client.screens.dialog import BACK
from fowlplay_client.screens.game_screens import MenuEntry
from fowlplay_client.screens.identity import (
    ServerForm,
    ShowCode,
    ShowKey,
    name_form,
    server_name,
    use_key_form,
)
from fowlplay_client.screens.mutes import MuteForm
from fowlplay_client.screens.page import HELP, QUIT, Page
from fowlplay_client.screens.settings import SettingsForm
from fowlplay_client.screens.sprites import CHICKENS, INKS, TITLE
from fowlplay_client.screens.widgets import Key, KeyBar, Rows, TextView, error_text
from fowlplay_client.session.launcher import CLIENT_ERRORS
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import ProfileError
from fowlplay_protocol.text import printable

_REDRAW_SECONDS = 0.25
_MOST_RESUMES = 2  # more are grouped, or they would push the rest off a small screen


class Menu(Page):
    AUTO_FOCUS = "OptionList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j,s", "step(1)"),
        Binding("k,w", "step(-1)"),
        Binding("right,l,d", "open"),
        Binding("escape,backspace,left,h,a", "back"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._games: list[MenuEntry] = []
        self._entries: list[MenuEntry] = []
        self._group: str | None = None  # the title of the one that is open
        self._list, self._keys = Rows(), KeyBar()
        self._title, self._who = TextView(id="title"), TextView(id="who")
        self._place, self._outcome = TextView(id="place"), TextView(id="outcome")

    def lay_out(self) -> ComposeResult:
        with Vertical(id="front"):
            yield Center(self._title)
            yield self._who
            yield Center(self._place)
            yield Center(self._list, id="entries")
        yield self._outcome
        yield self._keys

    def on_mount(self) -> None:
        self._fill()
        self.set_interval(_REDRAW_SECONDS, self._show_games)

    def on_screen_resume(self) -> None:
        self._fill()  # the name, the server or the look may have changed
        self.run_worker(self._ask_the_server())

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_active and event.option in self._list.options:  # not from before a refill
            self.workers.cancel_group(self, "enter")
            self._outcome.show("")
            entry = self._entries[event.option_index]
            if callable(entry.choice):
                self._run(entry.choice())
            else:
                self._group = entry.title
                self._fill()

    def action_step(self, by: int) -> None:
        self._list.step(by)

    def action_go(self) -> None:
        self._list.action_select()

    def action_open(self) -> None:
        if not callable(self._picked.choice):
            self.action_go()

    def action_back(self) -> None:
        if group := self._group:
            self._group = None
            self._fill(group)

    @property
    def _picked(self) -> MenuEntry:
        return self._entries[self._list.highlighted or 0]

    async def _ask_the_server(self) -> None:
        try:
            await self.fowlplay.wait_until_closed()
            await self.fowlplay.own_games.refresh()
            self._show_games()
            await self.fowlplay.own_games.refresh_progress()
        except CLIENT_ERRORS as error:
            self._outcome.show(error_text(error))
        self._fill()

    def _show_games(self) -> None:
        own = self.fowlplay.own_games
        before, self._games = (
            self._games,
            [
                MenuEntry(f"Resume {e.game.room}", e.about, partial(own.resume, e))
                for e in own.listed
            ],
        )
        if [entry[:2] for entry in before] != [entry[:2] for entry in self._games]:
            # A cursor that has been moved stays on its entry.
            self._fill(None if self._list.highlighted or self._group else "")

    def _fill(self, cursor_on: str | None = None) -> None:
        if cursor_on is None and self._entries:
            cursor_on = self._picked.title
        launcher = self.fowlplay.launcher
        try:
            name = printable(launcher.shown_name)
        except ProfileError:  # the search for unfinished games reports it
            name = "nobody"
        before = [entry.title for entry in self._entries]
        self._entries = self._resumable() + _entries(self.fowlplay, name)
        for entry in self._entries:
            if entry.title == self._group and not callable(entry.choice):
                self._entries = [*entry.choice, MenuEntry("Back", "", self.action_back)]
        titles = [entry.title for entry in self._entries]
        cursor = titles.index(cursor_on) if cursor_on in titles else 0
        if titles == before:  # only a time has changed, and a refill could drop a press of Enter
            for index, entry in enumerate(self._entries):
                self._list.replace_option_prompt_at_index(index, _row(entry))
        else:
            self._list.refill(map(_row, self._entries), cursor)
        self._title.show(_title_art(self.app.no_color))
        you = name, f"bold {palette.CHALK}"
        self._who.show(Text.assemble("You are ", you, f", on {server_name(launcher.server)}"))
        self._place.show(self._group or "")
        keys = Key("↑↓", "choose", "step(1)"), Key("enter", "go", "go")
        self._keys.show_keys(*keys, *([BACK] if self._group else []), HELP, QUIT)

    def _resumable(self) -> list[MenuEntry]:
        games = self._games
        if len(games) > _MOST_RESUMES:
            return [
                games[0],
                MenuEntry("Your other games", f"{len(games) - 1} more", games[1:]),
            ]
        return games

    def _run(self, result: Page | Awaitable[OpenRoom] | None) -> None:
        async def enter(opening: Awaitable[OpenRoom]) -> None:
            try:
                self.fowlplay.enter(await opening)
            except CLIENT_ERRORS as error:
                self._outcome.show(error_text(error))

        if isinstance(result, Page):
            self.app.push_screen(result)
        elif result:
            self._outcome.show(Text("One moment…", palette.MUTED))
            self.run_worker(enter(result), group="enter")


def _entries(app: BaseApp, name: str) -> list[MenuEntry]:
    """Returns the menu, with each game's entries in their places. The quickest ways come first."""
    launcher = app.launcher
    menus = [game.screens.menu(launcher) for game in GAMES.values()]

    def place(name: str) -> list[MenuEntry]:
        return [entry for menu in menus for entry in menu.get(name, ())]

    watch = [
        *place("watch"),
        MenuEntry("Watch by invite", "any game under way", partial(watch_form, launcher)),
        MenuEntry("Replay a game", "by invite, or from a file", partial(replay_form, launcher)),
        MenuEntry("Review a duel", "the coach marks the mistakes", partial(review_form, launcher)),
    ]
    ratings = [
        MenuEntry("Your record", "past games, to replay or review", Record),
        MenuEntry("Leaderboard", "the best at quick matches", Leaderboard),
    ]
    you = [
        MenuEntry("Change your name", name, partial(name_form, launcher, name)),
        MenuEntry("Change the server", server_name(launcher.server), ServerForm),
        MenuEntry("Look and feel", "colours, animations, the bell", SettingsForm),
        MenuEntry("Muted players", "hear them again", MuteForm),
        MenuEntry(
            "Show a code",
            "to be you on another device",
            partial(ShowCode, "Scan to be you", launcher.device_link),
        ),
        MenuEntry("Show your key", "to keep somewhere safe", ShowKey),
        MenuEntry("Use a code or key", "from your other device", partial(use_key_form, launcher)),
        *place("you"),
    ]
    return [
        *place("first"),
        *place("play"),
        *place("match"),
        MenuEntry("Lobby", "public games, to join or watch", Lobby),
        MenuEntry("Join by invite", "paste a friend's line", partial(join_form, launcher)),
        MenuEntry("Host a game", "duel, party, island, tournament", place("host")),
        MenuEntry("Watch and replay", "games under way, or over", watch),
        MenuEntry("Record and ratings", "your games, the leaderboard", ratings),
        MenuEntry("Settings and you", "name, server, look, key", you),
        MenuEntry("Help", "rules, breeds and keys", Help),
        MenuEntry("Quit", "", app.action_ask_and_quit),
    ]


def _row(entry: MenuEntry) -> Text:
    title = entry.title if callable(entry.choice) else f"{entry.title} ►"
    width = 17 if title.startswith("Resume") else 25
    return Text.assemble(f" {title:<{width}}", (printable(entry.about), "italic"))


def _title_art(mono: bool) -> Text:
    canvas = Canvas(75, 4, mono)
    canvas.paint(Box(0, 0, 9, 4), CHICKENS[4]["right"].sprite, {**INKS, "B": palette.BLUE})
    canvas.paint(Box(0, 1, 75, 3), TITLE, INKS)
    canvas.paint(Box(66, 0, 9, 4), CHICKENS[4]["left"].sprite, {**INKS, "B": palette.ORANGE})
    return canvas.text()
