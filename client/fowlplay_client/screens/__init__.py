"""The full-screen client. It sends commands and draws states, and holds no rules."""

from collections.abc import AsyncIterator

from fowlplay_client.recording import Recording
from fowlplay_client.screens.app import FowlplayApp
from fowlplay_client.screens.quick_match import Waiting
from fowlplay_client.screens.replay import ReplayScreen
from fowlplay_client.usher import Usher
from fowlplay_client.visit import Visit
from fowlplay_protocol.coach import ReviewPage

__all__ = ["show", "show_match", "show_replay", "show_walk"]


async def show(usher: Usher, visit: Visit | None = None) -> Visit | None:
    """Opens on `visit`, or else on the menu. Closes every visit, and returns the last one."""
    return await _play(FowlplayApp(usher, visit))


async def show_match(usher: Usher, breed: str | None, rules: str) -> Visit | None:
    """Like `show`, but opens in the queue for a quick match, and raises what ends the wait."""
    waiting = Waiting(breed, rules, is_command=True)
    last = await _play(FowlplayApp(usher, first=waiting))
    if waiting.trouble:
        raise waiting.trouble
    return last


async def _play(app: FowlplayApp) -> Visit | None:
    by_choice = False
    try:
        await app.play()
        by_choice = not app.return_code
    finally:
        await app.close_visits(by_choice)
    return app.last_visit


async def show_walk(visit: Visit) -> None:
    """Shows an island that has started until shortly after its end. The visit stays open."""
    await FowlplayApp(Usher(), visit, walk_only=True).play()


async def show_replay(recording: Recording, review: AsyncIterator[ReviewPage] | None) -> None:
    await FowlplayApp(Usher(), only=ReplayScreen(recording, review)).play()
