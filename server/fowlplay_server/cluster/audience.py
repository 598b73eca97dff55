"""A room's audience as one node has it, whichever node has the room."""

import asyncio
from collections import defaultdict
from collections.abc import Set
from operator import attrgetter
from typing import NamedTuple

from fowlplay_server.cluster import messages
from fowlplay_server.cluster.rpc import Rpc, Reply
from fowlplay_server.rooms.audience import Audience, Viewer
from fowlplay_server.storage.store import Log, StorageError

_PAGE = 100
_PING_SECONDS = 3  # longer than a socket has to answer
_RETRY_SECONDS = 0.5


class RemoteSocket(NamedTuple):
    """The line of a session on another node, for as long as one of its requests is here."""

    node: int
    session: int
    free_bytes: int
    reply: Reply

    def send(self, message: bytes) -> None:
        self.reply(messages.Done(message, None))

    def hold(self, message: bytes) -> None:
        self.send(message)

    def release(self) -> None:
        pass

    def space(self) -> int:
        return self.free_bytes

    async def ping(self) -> bool:
        return True

    def disconnect(self) -> None:
        self.reply(messages.Moved(in_doubt=True))


class ClusterAudience(Audience):
    """Viewers are this node's own. They stay while the room moves, and miss none of its updates.

    Visitors are those of other nodes, and are here only while the room is.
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
        if isinstance(line := viewer.line, RemoteSocket):
            self.add_remote(line.node, line.session, viewer.player.id)
        else:
            self.add_at(viewer, self.seq)

    def add_at(self, viewer: Viewer, seq: int) -> None:
        """It has been given a snapshot with that seq."""
        super().add(viewer)
        self._seen[viewer] = seq
        if seq != self.seq:
            self.reach(seq)

    def remove(self, viewer: Viewer) -> None:
        if isinstance(line := viewer.line, RemoteSocket):
            self.remove_remote(line.node, line.session)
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
        self._pass_on(messages.Dismiss(self._code))
        self.remove_all_remote()
        super().dismiss()

    def roster(self) -> dict[int, str]:
        return {id(viewer): viewer.player.id for viewer in self._viewers}

    # Telling

    def show(self, seq: int, update: bytes, is_last: bool) -> None:
        self._pass_on(messages.Show(self._code, seq, update, is_last))
        self.has_ended |= is_last
        self.seq = max(self.seq, seq)
        if self._hand_out(seq, update):
            self.reach(seq)

    def tell(self, message: bytes, unless: Set[str] = frozenset()) -> None:
        self._pass_on(messages.Tell(self._code, message, frozenset(unless)))
        super().tell(message, unless)

    def _pass_on(self, message: messages.Message) -> None:
        for node in self.remote_viewers:
            self._rpc.send(node, message)

    def _hand_out(self, seq: int, update: bytes) -> bool:
        """To those for whom it is the next. Says whether any are further behind."""
        is_gap = False
        for viewer, seen in self._seen.items():
            if seen == seq - 1:
                self._seen[viewer] = seq
                viewer.line.send(update)
            elif seen < seq:
                is_gap = True
        return is_gap

    def reach(self, seq: int) -> None:
        """The log goes at least that far. Whoever is behind gets the rest from there."""
        self.seq = max(self.seq, seq)
        if not self._filling and self._hindmost() < self.seq:
            self._filling = asyncio.create_task(self._fill())

    def start_over(self) -> None:
        """The viewers have seen what the log does not hold, so they need a new snapshot.

        That is the public island on a new owner, or a database put back from a backup.
        """
        self.disconnect(list(self._viewers))
        self.seq = 0

    async def _fill(self) -> None:
        try:
            while (seen := self._hindmost()) < self.seq:
                try:
                    missed = min(_PAGE, self.seq - seen)
                    updates = await self._audiences.log.updates(self._code, seen, missed)
                except StorageError:
                    await asyncio.sleep(_RETRY_SECONDS)
                    continue
                self._audiences.filled += len(updates)
                for seq, update in enumerate(updates, seen + 1):
                    self._hand_out(seq, update)
                if not updates:  # the public island has no log, so they have to ask afresh
                    for viewer in [v for v, at in self._seen.items() if at == seen]:
                        viewer.line.disconnect()
                    return
        finally:
            self._filling = None

    def _hindmost(self) -> int:
        return min(self._seen.values(), default=self.seq)

    # Outages

    async def drop_if_cut_off(self, players: Set[str]) -> bool:
        """A player's node falling silent is an outage too, even if their rival is fine."""
        players = frozenset(players)
        nodes = [node for node, far in self.remote_viewers.items() if players & set(far.values())]
        if not nodes:
            return await super().drop_if_cut_off(players)
        ping, read = messages.Ping(self._code, players), attrgetter("is_any_there")
        breaks = self._audiences.breaks
        is_any_here, *answers = await asyncio.gather(
            self.is_any_there(players),
            *(self._rpc.ask(node, ping, _PING_SECONDS, read) for node in nodes),
            return_exceptions=True,
        )
        lost = [n for n, said in zip(nodes, answers, strict=True) if isinstance(said, Exception)]
        if not (lost or is_any_here or any(answers)):
            self._pass_on(messages.HangUp(self._code, players))
            self.disconnect(self.of(players))
            lost = nodes
        for node in lost:  # its next roster brings back whoever is still there
            self.remove_all_remote(node)
        return bool(lost) or self._audiences.breaks != breaks


class ClusterAudiences(dict[str, ClusterAudience]):
    """One for each room that this node has, or follows."""

    def __init__(self, rpc: Rpc, log: Log) -> None:
        self.rpc, self.log = rpc, log
        self.watched_from: defaultdict[int, set[str]] = defaultdict(set)  # codes, by remote_viewers' node
        self.filled = 0  # updates read from the log
        self.breaks = 0  # in the ways between nodes

    def __missing__(self, code: str) -> ClusterAudience:
        audience = self[code] = ClusterAudience(code, self)
        return audience
