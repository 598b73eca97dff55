"""A room's audience as one node has it, whichever node has the room."""

import asyncio
from collections import defaultdict
from collections.abc import Set
from operator import attrgetter
from typing import NamedTuple

from fowlplay_server.cluster import messages
from fowlplay_server.cluster.rpc import Rpc
from fowlplay_server.rooms.audience import Audience, Viewer
from fowlplay_server.storage.store import Log, StorageError

_PAGE = 100
_PING_SECONDS = 3  # longer than a socket has to answer
_RETRY_SECONDS = 0.5


class RemoteSocket(NamedTuple):
    """Names a session on another node. Nothing is sent through it, since its own node does that."""

    node: int
    session: int
    free_bytes: int
    delay: float

    def send(self, message: bytes) -> None: ...

    def push(self, room: str, message: bytes, is_urgent: bool = False) -> None: ...

    def flush_room(self, room: str) -> None: ...

    def hold(self, message: bytes) -> None: ...

    def flush(self) -> None: ...

    def disconnect(self) -> None: ...

    def measure_lag(self) -> None: ...

    def fell_silent(self) -> bool:
        return False

    def lag(self) -> float:
        return self.delay

    def space(self) -> int:
        return self.free_bytes

    async def ping(self) -> bool:
        return True


class ClusterAudience(Audience):
    """This node's viewers of a room and, if the room is here, those of the other nodes.

    Local viewers stay while the room moves from node to node, and miss none of its updates.
    """

    def __init__(self, code: str, audiences: "ClusterAudiences") -> None:
        super().__init__(code)
        self.owner: int | None = None  # the other node that has the room, if that is known
        self.seq = 0  # the newest that is known to be in the log
        self.has_ended = False
        self.is_paused = False  # its viewers have been told so, and wait to hear that it is not
        self.remote_viewers: dict[int, dict[int, str]] = {}  # by node and session, the player's id
        self._audiences = audiences
        self._rpc = audiences.rpc
        self._seen: dict[Viewer, int] = {}
        self._filling: asyncio.Task[None] | None = None

    # Coming and going

    def add(self, viewer: Viewer) -> None:
        if isinstance(socket := viewer.socket, RemoteSocket):
            self.add_remote(socket.node, socket.session, viewer.player.id)
        else:
            self.add_at(viewer, self.seq)

    def add_at(self, viewer: Viewer, seq: int) -> None:
        """Adds a local viewer who has been given a snapshot with that seq."""
        super().add(viewer)
        self._seen[viewer] = seq
        if seq != self.seq:
            self.catch_up_to(seq)

    def remove(self, viewer: Viewer) -> None:
        if isinstance(socket := viewer.socket, RemoteSocket):
            self.remove_remote(socket.node, socket.session)
        else:
            super().remove(viewer)
            self._seen.pop(viewer, None)

    def add_remote(self, node: int, session: int, player: str) -> None:
        self.remove_remote(node, session)
        self.remote_viewers.setdefault(node, {})[session] = player
        self._connections[player] += 1
        self._audiences.watched_from[node].add(self._code)

    def remove_remote(self, node: int, session: int) -> None:
        if session in (sessions := self.remote_viewers.get(node, {})):
            self._count_out(sessions.pop(session))
            if not sessions:
                del self.remote_viewers[node]
                self._audiences.watched_from[node].discard(self._code)

    def remove_all_remote(self, node: int | None = None) -> None:
        for each in list(self.remote_viewers) if node is None else [node]:
            for session in list(self.remote_viewers.get(each, ())):
                self.remove_remote(each, session)

    def dismiss(self) -> None:
        self._send_to_followers(messages.Dismiss(self._code))
        self.remove_all_remote()
        super().dismiss()

    def roster(self) -> dict[int, str]:
        return {id(viewer): viewer.player.id for viewer in self._viewers}

    # Telling

    def show(self, seq: int, update: bytes, is_last: bool, urgent_for: tuple[str, ...]) -> None:
        self._send_to_followers(messages.Show(self._code, seq, update, is_last, urgent_for))
        self.has_ended |= is_last
        self.seq = max(self.seq, seq)
        if self._deliver(seq, update, urgent_for):
            self.catch_up_to(seq)

    def tell(self, message: bytes, unless: Set[str] = frozenset()) -> None:
        self._send_to_followers(messages.Tell(self._code, message, frozenset(unless)))
        super().tell(message, unless)

    def _send_to_followers(self, message: messages.Message) -> None:
        for node in self.remote_viewers:
            self._rpc.send(node, message)

    def _deliver(self, seq: int, update: bytes, urgent_for: tuple[str, ...] = ()) -> bool:
        """Sends an update to those for whom it is the next. Says whether any are further behind."""
        is_gap = False
        for viewer, seen in self._seen.items():
            if seen == seq - 1:
                self._seen[viewer] = seq
                viewer.socket.push(self._code, update, viewer.player.id in urgent_for)
            elif seen < seq:
                is_gap = True
        return is_gap

    def catch_up_to(self, seq: int) -> None:
        """Notes that the log goes that far, and sends what they lack to those who are behind."""
        self.seq = max(self.seq, seq)
        if not self._filling and self._lowest_seen() < self.seq:
            self._filling = asyncio.create_task(self._fill())

    def start_over(self) -> None:
        """Disconnects viewers who have seen what the log does not hold, so that they ask afresh.

        That happens to a permanent room on a new owner, and after a backup is restored.
        """
        self.disconnect(list(self._viewers))
        self.seq = 0

    async def _fill(self) -> None:
        try:
            while (seen := self._lowest_seen()) < self.seq:
                try:
                    missed = min(_PAGE, self.seq - seen)
                    updates = await self._audiences.log.updates(self._code, seen, missed)
                except StorageError:
                    await asyncio.sleep(_RETRY_SECONDS)
                    continue
                self._audiences.filled += len(updates)
                for seq, update in enumerate(updates, seen + 1):
                    self._deliver(seq, update)
                if not updates:  # a permanent room has no log, so they have to ask afresh
                    for viewer in [v for v, at in self._seen.items() if at == seen]:
                        viewer.socket.disconnect()
                    return
        finally:
            self._filling = None

    def _lowest_seen(self) -> int:
        return min(self._seen.values(), default=self.seq)

    # Outages

    async def drop_if_cut_off(self, players: Set[str]) -> bool:
        """Also counts it as an outage if a player's node is silent, even if their rival is fine."""
        players = frozenset(players)
        nodes = [node for node, far in self.remote_viewers.items() if players & set(far.values())]
        if not nodes:
            return await super().drop_if_cut_off(players)
        ping, read = messages.Ping(self._code, players), attrgetter("is_any_there")
        breaks = self._audiences.breaks
        is_any_here, *answers = await asyncio.gather(
            self.ping_any(players),
            *(self._rpc.ask(node, ping, _PING_SECONDS, read) for node in nodes),
            return_exceptions=True,
        )
        lost = [n for n, said in zip(nodes, answers, strict=True) if isinstance(said, Exception)]
        if not (lost or is_any_here or any(answers)):
            self._send_to_followers(messages.Disconnect(self._code, players))
            self.disconnect(self.of(players))
            lost = nodes
        for node in lost:  # its next roster brings back whoever is still there
            self.remove_all_remote(node)
        return bool(lost) or self._audiences.breaks != breaks


class ClusterAudiences(dict[str, ClusterAudience]):
    """The audience of each room that this node owns or follows, by code."""

    def __init__(self, rpc: Rpc, log: Log) -> None:
        self.rpc, self.log = rpc, log
        self.watched_from: defaultdict[int, set[str]] = defaultdict(set)  # codes, by node
        self.filled = 0  # updates read from the log
        self.breaks = 0  # how often messages between nodes have been lost

    def __missing__(self, code: str) -> ClusterAudience:
        audience = self[code] = ClusterAudience(code, self)
        return audience
