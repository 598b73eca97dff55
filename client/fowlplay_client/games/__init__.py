"""The list of games. To add one, give it a folder that defines a `Game`, and name it here."""

from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from fowlplay_client import Invite
from fowlplay_client.games import duel, island, party, tournament
from fowlplay_client.games.game import Game
from fowlplay_client.session.files import exists, read_path
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.profile import Bookmark
from fowlplay_client.session.recording import Recording, load
from fowlplay_client.session.tasks import in_background
from fowlplay_protocol.coach import ReviewPage
from fowlplay_protocol.narration import game_name
from fowlplay_protocol.replies import State

if TYPE_CHECKING:
    from fowlplay_client.screens.page import Page

GAMES = {game.name: game for game in (duel.GAME, party.GAME, island.GAME, tournament.GAME)}
"""By name, in the order of the menus and the help."""


def game_of(state: State) -> Game:
    return GAMES[game_name(state)]


class GameLauncher(Launcher):
    """A launcher that opens each room with its game's own class."""

    def room_class(self, state: State) -> type[OpenRoom]:
        return game_of(state).room_class

    async def restore(self, opened: OpenRoom, bookmark: Bookmark) -> None:
        if restore := game_of(opened.room.state).restore:
            await restore(opened, self, bookmark)


def load_recording(path: Path) -> Recording:
    return load(path, lambda update: game_of(update.state).check_update(update))


async def find_recording(launcher: Launcher, text: str) -> Recording:
    """Loads the file that `text` names if there is one, and otherwise takes it as an invite."""
    if invite := invite_unless_file(text):
        return await launcher.recording(invite)
    return await in_background(lambda: load_recording(read_path(text)))


def invite_unless_file(text: str) -> Invite | None:
    with suppress(ValueError):
        if not exists(read_path(text)):
            return Invite.parse(text)
    return None


def replay_screen(recording: Recording, review: AsyncIterator[ReviewPage] | None = None) -> "Page":
    return game_of(recording.state).screens.replay(recording, review)
