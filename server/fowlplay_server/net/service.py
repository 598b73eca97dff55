"""`Service`, a whole server but for its sockets."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from math import inf

from prometheus_client import Metric

from fowlplay_protocol.replies import ServerInfo
from fowlplay_server.background import Periodic
from fowlplay_server.net.dispatcher import Dispatcher
from fowlplay_server.net.orders import OrderTaker
from fowlplay_server.net.plugin import GamePlugin, match_rules
from fowlplay_server.net.session import Context, Session
from fowlplay_server.rooms.manager import RoomManager
from fowlplay_server.rooms.retention import expire_old_data
from fowlplay_server.rooms.timekeeper import note_alive
from fowlplay_server.slices import in_slices
from fowlplay_server.social.chat import Chat
from fowlplay_server.social.lobby import Lobby
from fowlplay_server.social.matchmaker import Matchmaker
from fowlplay_server.social.pairing import Queue
from fowlplay_server.storage.store import StorageError

_RETENTION_SECONDS = 3600
_PROBE_SECONDS = 1
_MOST_PROXIES = 1000


class Service:
    """Plugs the games into the core, and keeps the sessions and the periodic work.

    A cluster's node passes its own lobby, queue and dispatcher.
    """

    def __init__(
        self,
        manager: RoomManager,
        games: Sequence[GamePlugin],
        lobby: Lobby | None = None,
        queue: Queue | None = None,
        dispatcher: Dispatcher | None = None,
    ) -> None:
        manager.types = {game.room.game: game.room for game in games}
        manager.permanent = {room.code: room for game in games for room in game.permanent_rooms}
        self.manager = manager
        self.dispatcher = dispatcher or Dispatcher(games)
        self.context: Context = Context(
            manager,
            lobby or Lobby(manager),
            queue or Matchmaker(manager, match_rules(games)),
            Chat(manager),
            lambda: ServerInfo(
                limits=asdict(manager.limits),
                choices={game.room.game: dict(game.room.choices) for game in games},
                workshop=self.context.has_workshop(),
                **{field: value for game in games for field, value in game.info().items()},
            ),
        )
        self.sessions: set[Session] = set()
        self._proxies: OrderedDict[str, None] = OrderedDict()  # the latest last
        self.take_orders = OrderTaker(manager, self.sessions, self._proxies).take_orders
        self._periodics = [self.context.lobby.refreshes, self.context.queue.pairing]
        self._retention = self.every(_RETENTION_SECONDS, self._expire_old_data)
        self._probed_at = -inf
        self._probe_error: str | None = None

    async def start(self) -> None:
        await note_alive(self.manager, was_down=True)
        await self.manager.recover()
        self._retention.hurry()

    async def stop(self) -> None:
        """Stops all deadlines and periodic work."""
        await asyncio.gather(self.manager.scheduler.stop(), *(p.stop() for p in self._periodics))

    def every(self, seconds: float, work: Callable[[], Awaitable[None]]) -> Periodic:
        """Repeats the work until the service stops."""
        self._periodics.append(periodic := Periodic(self.manager.clock, seconds, work))
        periodic.start()
        return periodic

    async def close_session(self, session: Session) -> None:
        self.context.lobby.unfollow(session)
        with suppress(StorageError):  # it is out of the queue even if that cannot be stored yet
            await self.context.queue.dequeue(session)
        await self.manager.unsubscribe(session, session.rooms)
        session.payer.close()
        self.sessions.discard(session)

    def note_proxy(self, address: str) -> None:
        """Remembers an address that stands for other people, so that `ban` can refuse it."""
        self._proxies[address] = None
        self._proxies.move_to_end(address)
        if len(self._proxies) > _MOST_PROXIES:
            self._proxies.popitem(last=False)

    async def enforce_bans(self) -> None:
        """Disconnects banned players, who learn why at their next hello, and frees their seats."""
        if banned := await self.manager.store.bans.ids_and_addresses():
            async for sessions in in_slices(self.sessions):
                for each in sessions:
                    if each.greeted and (each.player.id in banned or each.address in banned):
                        each.socket.disconnect()
            await self.manager.expel(banned)

    async def health_problem(self) -> str | None:
        """Returns why the server could not take a turn now, if it could not."""
        now = self.manager.clock.now()
        if now - self._probed_at >= _PROBE_SECONDS:  # anybody may ask, and a probe is a commit
            self._probed_at = now
            try:
                await self.manager.store.probe()
                self._probe_error = None
            except StorageError as error:
                self._probe_error = f"The database cannot be written: {error}."
        return self._probe_error

    def extra_metrics(self) -> Iterator[Metric]:
        yield from ()

    async def _expire_old_data(self) -> None:
        connected: set[str] = set()
        async for sessions in in_slices(self.sessions):
            connected.update(each.player.id for each in sessions if each.greeted)
        await expire_old_data(self.manager, connected)
