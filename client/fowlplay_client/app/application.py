"""The full-screen client. It sends commands and draws states, and holds no rules."""

from collections.abc import AsyncIterator

from fowlplay_client.games.duel.quick_match import QueueDialog
from fowlplay_client.screens.app import FowlplayApp
from fowlplay_client.screens.replay import ReplayScreen
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.open_room import OpenRoom
from fowlplay_client.session.recording import Recording
from fowlplay_protocol.coach import ReviewPage


async def show(launcher: Launcher, opened: OpenRoom | None = None) -> OpenRoom | None:
    """Opens on `opened`, or else on the menu. Closes every visit, and returns the last one."""
    return await _play(FowlplayApp(launcher, opened))


async def show_match(launcher: Launcher, breed: str | None, rules: str) -> OpenRoom | None:
    """Like `show`, but opens in the queue for a quick match, and raises what ends the wait."""
    waiting = QueueDialog(breed, rules, is_command=True)
    last = await _play(FowlplayApp(launcher, first=waiting))
    if waiting.error:
        raise waiting.error
    return last


async def _play(app: FowlplayApp) -> OpenRoom | None:
    by_choice = False
    try:
        await app.play()
        by_choice = not app.return_code
    finally:
        await app.close_rooms(by_choice)
    return app.last_room


async def show_walk(opened: OpenRoom) -> None:
    """Shows an island that has started until shortly after its end. The visit stays open."""
    await FowlplayApp(Launcher(), opened, walk_only=True).play()


async def show_replay(recording: Recording, review: AsyncIterator[ReviewPage] | None) -> None:
    await FowlplayApp(Launcher(), only=ReplayScreen(recording, review)).play()
