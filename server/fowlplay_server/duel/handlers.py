"""Requests to the coach: their limits, and their way to a worker."""

from functools import partial

from fowlplay_protocol.coach import Advice, ReviewPage
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.duel.coach import analysis
from fowlplay_server.duel import SavedGame
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.net.rate_limits import PerMinute
from fowlplay_server.duel.results import Transcript


class Coaching:
    """It is given copies of what it needs, so that no room is held while the coach thinks."""

    def __init__(self, manager: RoomManager) -> None:
        self._manager = manager
        self._hints = PerMinute(manager.limits.hints_per_minute)
        self._pages = PerMinute(manager.limits.review_pages_per_minute)

    async def hint(self, address: str, game: SavedGame) -> Advice:
        if not self._hints.spend(address, self._manager.clock.now()):
            reason = "Too many hints for your address. Wait a moment."
            raise Refusal(Code.RATE_LIMITED, reason, "hints_per_minute")
        return await self._manager.scheduler.engine.analyse(partial(analysis.hint, game))

    async def review(self, address: str, code: str, duel: Transcript, ply: int) -> ReviewPage:
        manager = self._manager
        if not self._pages.spend(address, manager.clock.now()):
            reason = "Too many reviews for your address. Wait a moment."
            raise Refusal(Code.RATE_LIMITED, reason, "review_pages_per_minute")
        log = await manager.store.updates(code, after=0, most=max(duel.seqs, default=0))
        page = await manager.scheduler.engine.analyse(partial(analysis.review, duel, log, ply))
        if page is None:
            reason = "That duel cannot be reviewed: its breeds have changed since it was played."
            raise Refusal(Code.NOT_ALLOWED, reason)
        return page
