"""What all the connections of a server have in common."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import asdict
from math import inf
from typing import TYPE_CHECKING, Any, get_args

from prometheus_client import Metric

from fowlplay_protocol.duel import Level, Shot
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.island_layout import SIZES
from fowlplay_protocol.replies import RuleSetInfo, ServerInfo, Shared
from fowlplay_protocol.requests import Request, Share
from fowlplay_server.duel import BREEDS, RULE_SETS
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.rooms.retention import expire_put_down, expire_unplayed, forget_old_games
from fowlplay_server.duel.handlers import Coaching
from fowlplay_server.net.rate_limits import PerMinute
from fowlplay_server.social.chat import Chat
from fowlplay_server.social.lobby import Lobby
from fowlplay_server.social.matchmaker import Matchmaker
from fowlplay_server.social.pairing import Queue
from fowlplay_server.storage.store import StorageError

if TYPE_CHECKING:
    from fowlplay_server.net.session import Session

Answer = Callable[["Session", Any], Awaitable[None]]

_TIDY_SECONDS = 3600
_PROBE_SECONDS = 1


class Service:
    def __init__(self, manager: RoomManager, lobby: Lobby | None = None, queue: Queue | None = None) -> None:
        self.manager = manager
        self.sessions: set[Session] = set()
        self.closed = 0
        self.replies: Counter[str] = Counter()  # by error code, or "ok"
        self.wrong_codes = PerMinute(manager.limits.wrong_codes_per_minute)
        self.new_players = PerMinute(manager.limits.new_players_per_minute)
        self.seats_taken = PerMinute(manager.limits.seats_per_minute)
        self.chat_lines = PerMinute(manager.limits.chat_lines_per_minute)
        self.lobby = lobby or Lobby(manager)
        self.matchmaker = Matchmaker(manager) if queue is None else queue
        self.chat = Chat(manager)
        self.coaching = Coaching(manager)
        self.share: Callable[[Share], Awaitable[Shared]] = _cannot_share
        self.info = ServerInfo(
            breeds=[breed.info() for breed in BREEDS.values()],
            rules=[RuleSetInfo(name, rules.description) for name, rules in RULE_SETS.items()],
            limits=asdict(manager.limits),
        )
        self._probed_at = -inf
        self._trouble: str | None = None
        manager.scheduler.every(_TIDY_SECONDS, self._tidy)

    def carry_out(self, answer: Answer, session: "Session", request: Request) -> Awaitable[None]:
        return answer(session, request)

    async def stop(self) -> None:
        """From now on no deadline falls."""
        await self.manager.scheduler.stop()

    def figures(self) -> Iterator[Metric]:
        """Any that it adds to the metrics."""
        yield from ()

    async def _tidy(self) -> None:
        await expire_unplayed(self.manager, {s.player.id for s in self.sessions if s.greeted})
        await expire_put_down(self.manager)
        await forget_old_games(self.manager)

    async def enforce_bans(self) -> None:
        """Those who are hung up on learn why when they say hello again."""
        try:
            banned = await self.manager.store.bans.all()
        except StorageError:  # it is asked again so soon that this is not worth a line of the log
            return
        if banned:
            for session in self.sessions:
                if session.greeted and (session.player.id in banned or session.address in banned):
                    session.line.disconnect()
            await self.manager.expel(banned.keys())

    async def trouble(self) -> str | None:
        """Why the server could not take a turn now, if it could not."""
        now = self.manager.clock.now()
        if now - self._probed_at >= _PROBE_SECONDS:  # anybody may ask, and a probe is a commit
            self._probed_at = now
            try:
                await self.manager.store.probe()
                self._trouble = None
            except StorageError as error:
                self._trouble = f"The database cannot be written: {error}."
        return self._trouble


async def _cannot_share(request: Share) -> Shared:
    raise Refusal(Code.NOT_ALLOWED, "This server listens only where its operator says.")
