"""What the rest of the client needs to know of a game."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from fowlplay_client import Update
from fowlplay_client.plain.menu import MenuItem
from fowlplay_client.plain.replay import Describe
from fowlplay_client.plain.room import PlainRoom
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import Bookmark

if TYPE_CHECKING:
    from fowlplay_client.screens.game_screens import GameScreens


@dataclass(frozen=True, kw_only=True)
class Game:
    name: str  # as on the wire, and that of its folder
    room_class: type[OpenRoom] = OpenRoom
    plain_room: Callable[[Launcher, Any], PlainRoom[Any]]  # takes an instance of `room_class`
    plain_menu: Mapping[str, Mapping[str, MenuItem]]  # by place in `app/plain.py`, then by word
    describe: Describe
    check_update: Callable[[Update[Any]], None]  # for one from a replay file
    restore: Callable[[Any, Launcher, Bookmark], Awaitable[None]] | None = None  # for a resume
    has_coach: bool = False
    takes_latecomers: bool = False
    between_players: str = ", "  # in the lobby

    @property
    def screens(self) -> "GameScreens":
        """`SCREENS` from the game's `menus.py`. It is imported late, because Textual is slow."""
        screens: GameScreens = import_module(f"{__package__}.{self.name}.menus").SCREENS
        return screens
