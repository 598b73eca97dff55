"""Keeps a room's owner and the nodes that follow it in step, whichever letters are lost.

Every second each node tells each other node all who follow its rooms. The owner puts its visitors
right, and answers with what the follower has wrong, such as the seq of an update that never came.
"""

from collections.abc import Set
from functools import partial

from fowlplay_protocol import codec
from fowlplay_server.cluster import letters
from fowlplay_server.cluster.exchange import Reply
from fowlplay_server.cluster.shared_hall import SharedHall
from fowlplay_server.hall.live_room import LiveRoom
from fowlplay_server.net.errands import Errands


class Rosters:
    def __init__(self, hall: SharedHall, busy: Set[int]) -> None:
        self._hall, self._busy = hall, busy
        self._galleries, self._exchange = hall.galleries, hall.exchange
        self._missed_letters: set[int] = set()
        exchange = hall.exchange
        exchange.post.on_break = self._mend
        exchange.on(letters.Show, self._show)
        exchange.on(letters.Tell, self._tell)
        exchange.on(letters.Dismiss, self._dismiss)
        exchange.answer(letters.Ping, self._ping)
        exchange.on(letters.HangUp, self._hang_up)
        exchange.on(letters.Corrections, self._take_corrections)
        exchange.on(letters.Gone, self._gone)
        exchange.on(letters.Roster, self._take_roster)

    def _mend(self, node: int) -> None:
        self._missed_letters.add(node)
        self._galleries.breaks += 1
        self._excuse(node, has_gone=False)

    # As a follower

    def send(self, nodes: Set[int]) -> None:
        followed: dict[int, dict[str, tuple[int, dict[int, str]]]] = {node: {} for node in nodes}
        for code, gallery in list(self._galleries.items()):
            if code in self._hall.rooms:
                pass
            elif not gallery:
                del self._galleries[code]
            elif gallery.owner in followed:
                followed[gallery.owner][code] = gallery.seq, gallery.roster()
                if gallery.is_paused:
                    gallery.is_paused = False
                    self._missed_letters.add(gallery.owner)
        for node, rooms in followed.items():
            missed = node in self._missed_letters
            self._exchange.send(node, letters.Roster(rooms, frozenset(self._busy), missed))
        self._missed_letters.clear()

    def without_owner(self, nodes: Set[int]) -> list[str]:
        """The rooms that are followed here, and that none of these nodes is known to have."""
        codes = []
        for code, gallery in self._galleries.items():
            if gallery.owner not in nodes and code not in self._hall.rooms and gallery:
                gallery.owner = None
                codes.append(code)
        return codes

    def _show(self, sender: int, letter: letters.Show) -> None:
        if gallery := self._galleries.get(letter.room):
            gallery.show(letter.seq, letter.update, letter.is_last)

    def _tell(self, sender: int, letter: letters.Tell) -> None:
        if gallery := self._galleries.get(letter.room):
            gallery.tell(letter.notice, letter.unless)

    def _dismiss(self, sender: int, letter: letters.Dismiss) -> None:
        if (gallery := self._galleries.get(letter.room)) and gallery.owner == sender:
            gallery.dismiss()

    def _ping(self, sender: int, ping: letters.Ping, reply: Reply) -> None:
        async def pong() -> None:
            gallery = self._galleries.get(ping.room)
            reply(letters.Pong(gallery is not None and await gallery.is_any_there(ping.players)))

        Errands().add(pong())

    def _hang_up(self, sender: int, letter: letters.HangUp) -> None:
        if (gallery := self._galleries.get(letter.room)) and gallery.owner == sender:
            gallery.hang_up_on(gallery.of(letter.players))

    def _take_corrections(self, sender: int, letter: letters.Corrections) -> None:
        for code in {*letter.seqs, *letter.ended, *letter.never_were, *letter.not_mine}:
            if (gallery := self._galleries.get(code)) and gallery.owner == sender:
                gallery.reach(letter.seqs.get(code, 0))
                gallery.has_ended |= code in letter.ended
                if code in letter.never_were:
                    gallery.start_over()
                if code in letter.not_mine:
                    gallery.owner = None

    # As an owner

    def forget_all_but(self, nodes: Set[int]) -> None:
        visited = self._galleries.visited
        for node in visited.keys() - nodes:
            self._excuse(node, has_gone=True)
            if not visited[node]:
                del visited[node]

    def _excuse(self, node: int, has_gone: bool) -> None:
        """Nobody is to blame for their node or the way to it, so that counts as an outage."""

        def excuse(live: LiveRoom) -> None:
            gallery = self._galleries[live.code]
            there = gallery.visitors.get(node, {}).values()
            has_seat = any(who and who.id in there for who in live.room.seats)
            if has_gone:
                gallery.let_all_out(node)
            if has_seat:
                live.excuse_the_absent()
            else:
                self._tell_again(node, live)

        for code in list(self._galleries.visited[node]):
            self._hall.look_in(code, excuse)

    def _gone(self, sender: int, letter: letters.Gone) -> None:
        def let_out(live: LiveRoom) -> None:
            self._galleries[live.code].let_out(sender, letter.session)
            live.attend()

        self._hall.look_in(letter.room, let_out)

    def _take_roster(self, sender: int, roster: letters.Roster) -> None:
        hall, wrong = self._hall, letters.Corrections({}, set(), set(), set())
        for code in self._galleries.visited[sender] - roster.rooms.keys():
            hall.look_in(code, partial(self._put_right, sender, {}, roster))
        for code, (seq, players) in roster.rooms.items():
            if (live := hall.rooms.get(code)) is None:
                wrong.not_mine.add(code)
                continue
            gallery = self._galleries[code]
            if seq < gallery.seq:
                wrong.seqs[code] = gallery.seq
            elif seq > live.room.seq:
                wrong.never_were.add(code)
            if live.has_ended:
                wrong.ended.add(code)
            if roster.missed_letters or gallery.visitors.get(sender) != players:
                hall.look_in(code, partial(self._put_right, sender, players, roster))
        self._exchange.send(sender, wrong)

    def _put_right(
        self, node: int, players: dict[int, str], roster: letters.Roster, live: LiveRoom
    ) -> None:
        gallery = self._galleries[live.code]
        known = gallery.visitors.get(node, {})
        changed = {session for session, _ in known.items() ^ players.items()} - roster.busy
        for session in changed:
            gallery.let_out(node, session)
            if session in players:
                gallery.let_in(node, session, players[session])
        if changed or roster.missed_letters:
            self._tell_again(node, live)

    def _tell_again(self, node: int, live: LiveRoom) -> None:
        """All that notices say of a room, since some may not have reached that node."""
        live.attend()
        if node in self._galleries[live.code].visitors:
            self._exchange.send(node, letters.Tell(live.code, live.resumed()))
            if live.rematch:
                notice = codec.encode_notice("rematch", live.rematch, room=live.code)
                self._exchange.send(node, letters.Tell(live.code, notice))
