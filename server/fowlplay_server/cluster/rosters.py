"""Keeps a room's owner and the nodes that follow it in step, whichever messages are lost.

Every second each node tells each other node all who follow its rooms. The owner corrects its own
list, and answers with what the follower has wrong, such as the seq of an update that never came.
"""

from collections.abc import Set
from functools import partial

from fowlplay_protocol import codec
from fowlplay_server.cluster import messages
from fowlplay_server.cluster.manager import ClusterRoomManager
from fowlplay_server.cluster.rpc import Respond
from fowlplay_server.rooms.live_room import LiveRoom


class Rosters:
    def __init__(self, manager: ClusterRoomManager, busy: Set[int]) -> None:
        self._manager, self._busy = manager, busy
        self._audiences, self._rpc = manager.audiences, manager.rpc
        self._missed_messages: set[int] = set()
        rpc = manager.rpc
        rpc.bus.on_break = self._on_messages_lost
        rpc.on(messages.Show, self._show)
        rpc.on(messages.Tell, self._tell)
        rpc.on(messages.Dismiss, self._dismiss)
        rpc.answer(messages.Ping, self._ping)
        rpc.on(messages.Disconnect, self._disconnect)
        rpc.on(messages.Corrections, self._take_corrections)
        rpc.on(messages.Unsubscribe, self._unsubscribe)
        rpc.on(messages.Roster, self._take_roster)

    def _on_messages_lost(self, node: int) -> None:
        self._missed_messages.add(node)
        self._audiences.breaks += 1
        self._note_outage(node, has_gone=False)

    # As a follower

    def send(self, nodes: Set[int]) -> None:
        followed: dict[int, dict[str, tuple[int, dict[int, str]]]] = {node: {} for node in nodes}
        for code, audience in list(self._audiences.items()):
            if code in self._manager.rooms:
                pass
            elif not audience:
                del self._audiences[code]
            elif audience.owner in followed:
                followed[audience.owner][code] = audience.seq, audience.roster()
                if audience.is_paused:
                    audience.is_paused = False
                    self._missed_messages.add(audience.owner)
        for node, rooms in followed.items():
            missed = node in self._missed_messages
            self._rpc.send(node, messages.Roster(rooms, frozenset(self._busy), missed))
        self._missed_messages.clear()

    def without_owner(self, nodes: Set[int]) -> list[str]:
        """Returns the rooms that are followed here, and that none of these is known to own."""
        codes = []
        for code, audience in self._audiences.items():
            if audience.owner not in nodes and code not in self._manager.rooms and audience:
                audience.owner = None
                codes.append(code)
        return codes

    def _show(self, sender: int, message: messages.Show) -> None:
        if audience := self._audiences.get(message.room):
            audience.show(message.seq, message.update, message.is_last, message.urgent_for)

    def _tell(self, sender: int, message: messages.Tell) -> None:
        if audience := self._audiences.get(message.room):
            audience.tell(message.notice, message.unless)

    def _dismiss(self, sender: int, message: messages.Dismiss) -> None:
        if (audience := self._audiences.get(message.room)) and audience.owner == sender:
            audience.dismiss()

    async def _ping(self, sender: int, ping: messages.Ping, respond: Respond) -> None:
        audience = self._audiences.get(ping.room)
        respond(messages.Pong(audience is not None and await audience.ping_any(ping.players)))

    def _disconnect(self, sender: int, message: messages.Disconnect) -> None:
        if (audience := self._audiences.get(message.room)) and audience.owner == sender:
            audience.disconnect(audience.of(message.players))

    def _take_corrections(self, sender: int, message: messages.Corrections) -> None:
        for code in {*message.seqs, *message.ended, *message.ahead_of_log, *message.not_mine}:
            if (audience := self._audiences.get(code)) and audience.owner == sender:
                audience.catch_up_to(message.seqs.get(code, 0))
                audience.has_ended |= code in message.ended
                if code in message.ahead_of_log:
                    audience.start_over()
                if code in message.not_mine:
                    audience.owner = None

    # As an owner

    def forget_all_but(self, nodes: Set[int]) -> None:
        watched_from = self._audiences.watched_from
        for node in watched_from.keys() - nodes:
            self._note_outage(node, has_gone=True)
            if not watched_from[node]:
                del watched_from[node]

    def _note_outage(self, node: int, has_gone: bool) -> None:
        """Counts it as an outage for a node's players that it has gone, or lost messages."""

        def note_outage(live: LiveRoom) -> None:
            audience = self._audiences[live.code]
            there = audience.remote_viewers.get(node, {}).values()
            has_seat = any(who and who.id in there for who in live.room.seats)
            if has_gone:
                audience.remove_all_remote(node)
            if has_seat:
                live.note_outage()
            else:
                self._tell_again(node, live)

        for code in list(self._audiences.watched_from[node]):
            self._manager.change_audience(code, note_outage)

    def _unsubscribe(self, sender: int, message: messages.Unsubscribe) -> None:
        def remove_remote(live: LiveRoom) -> None:
            self._audiences[live.code].remove_remote(sender, message.session)
            live.update_presence()

        self._manager.change_audience(message.room, remove_remote)

    def _take_roster(self, sender: int, roster: messages.Roster) -> None:
        manager, wrong = self._manager, messages.Corrections({}, set(), set(), set())
        for code in self._audiences.watched_from[sender] - roster.rooms.keys():
            manager.change_audience(code, partial(self._correct, sender, {}, roster))
        for code, (seq, players) in roster.rooms.items():
            if (live := manager.rooms.get(code)) is None:
                wrong.not_mine.add(code)
                continue
            audience = self._audiences[code]
            if seq < audience.seq:
                wrong.seqs[code] = audience.seq
            elif seq > live.room.seq:
                wrong.ahead_of_log.add(code)
            if live.has_ended:
                wrong.ended.add(code)
            if roster.missed_messages or audience.remote_viewers.get(sender) != players:
                manager.change_audience(code, partial(self._correct, sender, players, roster))
        self._rpc.send(sender, wrong)

    def _correct(
        self, node: int, players: dict[int, str], roster: messages.Roster, live: LiveRoom
    ) -> None:
        audience = self._audiences[live.code]
        known = audience.remote_viewers.get(node, {})
        changed = {session for session, _ in known.items() ^ players.items()} - roster.busy
        for session in changed:
            audience.remove_remote(node, session)
            if session in players:
                audience.add_remote(node, session, players[session])
        if changed or roster.missed_messages:
            self._tell_again(node, live)

    def _tell_again(self, node: int, live: LiveRoom) -> None:
        """Sends a room's notices again, since some may not have reached that node."""
        live.update_presence()
        if node in self._audiences[live.code].remote_viewers:
            self._rpc.send(node, messages.Tell(live.code, live.resumed_notice()))
            for kind, details in live.room.notices().items():
                notice = codec.encode_notice(kind, details, room=live.code)
                self._rpc.send(node, messages.Tell(live.code, notice))
