"""What a game gives the full-screen client: its screen, its menu entries and its help."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

from rich.text import Text

from fowlplay_client.screens.page import Page
from fowlplay_client.screens.palette import YOLK
from fowlplay_client.screens.replay import ReplayScreen
from fowlplay_client.screens.room import RoomScreen
from fowlplay_client.screens.widgets import TextView
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom


class MenuEntry(NamedTuple):
    title: str
    about: str
    choice: "Callable[[], Page | Awaitable[OpenRoom] | None] | list[MenuEntry]"
    """A function that gives a page to show or a room to enter, or else a group to open."""


class GameScreens(NamedTuple):
    room: Callable[[Any], RoomScreen[Any]]  # takes an instance of the game's `room_class`
    replay: type[ReplayScreen[Any]]
    help: Callable[[], list[TextView]]
    menu: Callable[[Launcher], Mapping[str, list[MenuEntry]]]
    """Gives the game's entries by their place in the menu. `app/menu.py` names the places."""


def help_section(title: str, keys: Mapping[str, str], rules: str = "") -> list[TextView]:
    table = Text("\n").join(Text.assemble((f"{k:<12}", YOLK), does) for k, does in keys.items())
    paragraphs = filter(None, [table, *map(Text, rules.splitlines())])
    heading = TextView(title, classes="heading")
    return [heading, *(TextView(text, classes="paragraph") for text in paragraphs)]
