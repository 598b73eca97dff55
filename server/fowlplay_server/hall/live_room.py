"""A room in memory, with its log and its audience: decide, then commit, then send."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from fowlplay_protocol import codec
from fowlplay_protocol.codes import PUBLIC_ISLAND
from fowlplay_protocol.events import Ended, Event
from fowlplay_protocol.replies import HistoryPage, Presence, RoomSummary, Snapshot, State, Update
from fowlplay_protocol.requests import Act
from fowlplay_protocol.social import Rematch
from fowlplay_server.clock import Clock, Timer
from fowlplay_server.hall.audience import Audience, Viewer
from fowlplay_server.rooms import GAMES
from fowlplay_server.rooms.room import COMPUTER, Player, Repeat, Room
from fowlplay_server.storage.store import Entry, Key, Log, Status, StoredRoom

log = logging.getLogger(__name__)

_PAGE_UPDATES = 100
_PAGE_BYTES = codec.MAX_SERVER_MESSAGE - 1024  # less the reply's own fields
_LISTED_PLAYERS = 4

OnCommit = Callable[["LiveRoom", list[Event]], None]


class LiveRoom:
    """Used only inside `Hall.enter`, so nobody can look between a change and its commit."""

    def __init__(
        self,
        code: str,
        room: Room,
        audience: Audience,
        log: Log,
        clock: Clock,
        on_commit: Sequence[OnCommit],
    ) -> None:
        self.code = code
        self.room = room
        self.audience = audience
        self._log = log
        self._clock = clock
        self._on_commit = on_commit
        self._mark_committed(room.save())

        self.final_state: State | None = None
        """For a game that ended before it was loaded: its last state as it was stored."""

        self.rematch: Rematch | None = None

        # The hall's own notes on this room.
        self.opened_from: str | None = None
        self.announced: Rematch | None = None  # to the room that this one follows
        self.alarm: tuple[float, Timer] | None = None
        self.thinking: asyncio.Task[None] | None = None
        self.announce_at: float | None = None
        self.retry_at = 0.0
        self.failures = 0

    # Commands

    async def join(self, player: Player, breed: str | None, key: Key | None = None) -> None:
        now = self._clock.now()
        if events := self.room.join(player, breed, now):
            # A room can come with somebody already in it, such as the first of a quick match.
            seated = [player] if self.room.seq else [who for who in self.room.seats if who]
            ids = [who.id for who in seated if who != COMPUTER]
            self._show(await self._commit(events, now, key, ids))

    async def leave(self, viewer: Viewer) -> None:
        now = self._clock.now()
        events = self.room.leave(viewer.player, now)
        update = await self._commit(events, now) if events else None
        self.unsubscribe(viewer, by_choice=True)
        if update:
            self._show(update)

    async def act(self, player: Player, request: Act, accept: Callable[[int], None]) -> None:
        """Calls `accept` with the action's seq, ahead of its update."""
        now = self._clock.now()
        outcome = self.room.act(player, request.action, request.ply, now)
        if isinstance(outcome, Repeat):
            accept(outcome.seq)
        else:
            update = await self._commit(outcome, now)
            accept(self.room.seq)
            self._show(update)

    async def change(self, command: Callable[[float], list[Event]]) -> None:
        """A command that no player gave, such as a deadline."""
        now = self._clock.now()
        if events := command(now):
            self._show(await self._commit(events, now))

    def _show(self, update: bytes) -> None:
        self.audience.show(self.room.seq, update, self.has_ended)

    async def _commit(
        self, events: list[Event], now: float, key: Key | None = None, seated: Sequence[str] = ()
    ) -> bytes:
        room = self.room
        room.seq += 1
        update = codec.encode(Update(self.code, room.seq, events, room.view(now)))
        stored = StoredRoom(self.code, room.game, self.status, room.seq, room.save())
        entry = Entry(stored, update, self._clock.date(), key, seated)
        if stored.status == "over":
            entry = entry._replace(outcomes=room.outcomes(), rated_rules=room.rated_rules)
        elif room.phase == "playing" and (self._phase == "waiting" or room.seq == 1):
            people = [who.id for who in room.seats if who and who != COMPUTER]
            entry = entry._replace(starting=people, rated_rules=room.rated_rules)
        await self._log.append(entry)
        self._mark_committed(stored.saved)
        if self.has_ended and isinstance(last := events[-1], Ended):
            log.info("room %s ended: %s, winner %s", self.code, last.reason, last.winner)
        for listener in self._on_commit:
            try:
                listener(self, events)
            except Exception:  # the update is stored, so it has to be acknowledged and sent
                log.exception("a listener failed after a commit of room %s", self.code)
        return update

    def _mark_committed(self, saved: bytes) -> None:
        room = self.room
        self._saved, self._seq, self._phase = saved, room.seq, room.phase
        # The computer is seated before the first commit, when there is nothing to show yet.
        self._seats = room.seats.copy() if room.seq else []

    def roll_back(self) -> None:
        """Forgets whatever is not in the log, so that memory never runs ahead of disk."""
        self.room.seq = self._seq
        self.room.load(self._saved, self._clock.now())
        self.attend()

    def rehearsal(self) -> Room:
        """A copy on which to find out whether a command would be refused."""
        room = self.room
        return GAMES[room.game](self._saved, self._seq, room.limits, self._clock.now())

    @property
    def status(self) -> Status:
        return (
            "over" if self.room.phase == "over" else "resting" if self.room.resting else "running"
        )

    @property
    def has_ended(self) -> bool:
        """For good, and in the log. Safe to ask from outside `Hall.enter`."""
        return self._phase == "over" and self.code != PUBLIC_ISLAND

    # Looking

    def subscribe(self, viewer: Viewer) -> Snapshot:
        """The caller sends the snapshot before it awaits anything, so no update can overtake it."""
        self.audience.add(viewer)
        self.attend()
        room = self.room
        return Snapshot(
            self.code,
            room.seat_of(viewer.player),
            room.seq,
            self._state(),
            self._presence(),
            room.secrets_of(viewer.player),
            self.rematch,
        )

    def resumed(self) -> bytes:
        """The notice for those who have stayed subscribed while its clocks were put back."""
        return codec.encode_notice(
            "resumed", room=self.code, seq=self.room.seq, state=self._state()
        )

    def _state(self) -> State:
        return self.final_state or self.room.view(self._clock.now())

    def unsubscribe(self, viewer: Viewer, by_choice: bool = False) -> None:
        self.audience.remove(viewer)
        self.attend(by_choice)

    async def notice_outage(self) -> bool:
        """Asked before a forfeit, which an outage must not cause."""
        players = {who.id for who in self.room.seats if who}
        if is_outage := await self.audience.drop_if_cut_off(players):
            self.excuse_the_absent()
        return is_outage

    def excuse_the_absent(self) -> None:
        """To a room, an outage is everybody going at once. Those who have not are straight back."""
        self.room.note_outage(self._clock.now())
        self.attend()
        self.audience.tell(self.resumed())

    def attend(self, by_choice: bool = False) -> None:
        """After any change in the audience."""
        now = self._clock.now()
        self.room.attend(self.audience.present, now, by_choice)
        if self.announce_at is None:
            # A crowd arriving gets a few notices between them, not one each for each.
            self.announce_at = now + 0.2

    def announce_presence(self) -> None:
        self.announce_at = None
        self.audience.tell(codec.encode_notice("presence", self._presence(), room=self.code))

    def _presence(self) -> Presence:
        return Presence(self.room.away(self.audience.present, self._clock.now()), self._watchers())

    def _watchers(self) -> int:
        present = self.audience.present
        return len(present) - sum(1 for who in self.room.seats if who and who.id in present)

    def summary(self) -> RoomSummary:
        """Safe to call from outside `Hall.enter`: it shows the game as last committed."""
        names = [who.name for who in self._seats if who]
        listed, game = names[:_LISTED_PLAYERS], self.room.game
        return RoomSummary(self.code, game, self._phase, listed, self._watchers(), len(names))

    async def history(self, after: int, space: int) -> HistoryPage:
        """Pages shrink with a reader's `space`, or catching up would get it dropped again."""
        most_bytes = min(_PAGE_BYTES, space // 2)
        messages = await self._log.updates(self.code, after, _PAGE_UPDATES, most_bytes)
        updates = [
            {field: update[field] for field in ("seq", "events", "state")}
            for update in map(codec.decode, messages)
        ]
        return HistoryPage(updates, more=bool(updates) and updates[-1]["seq"] < self.room.seq)
