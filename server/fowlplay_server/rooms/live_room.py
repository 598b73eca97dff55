"""A room in memory, with its log and its audience: decide, then commit, then send."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence, Set
from functools import partial
from math import inf
from typing import Any, NamedTuple

from msgspec import Raw, Struct, msgpack, structs

from fowlplay_protocol import codec
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.events import ApplicantsChanged, Ended, Entered, EntryChanged, Event, Removed
from fowlplay_protocol.replies import HistoryPage, Presence, RoomSummary, Snapshot, State, Update
from fowlplay_protocol.requests import Act
from fowlplay_server.clock import Clock, Timer
from fowlplay_server.fairness.payer import Payer
from fowlplay_server.player import Player
from fowlplay_server.rooms.audience import Audience, Viewer
from fowlplay_server.rooms.index import permanent_summary
from fowlplay_server.rooms.room import PermanentRoom, Repeat, Room
from fowlplay_server.storage.deadlines import Deadline
from fowlplay_server.storage.programs import ProgramUses
from fowlplay_server.storage.store import Key, Log, LogEntry, Status, StoredRoom, limit_bytes
from fowlplay_server.workers.code_jobs import CodeJob
from fowlplay_server.workers.programs import Programs

log = logging.getLogger(__name__)

_PAGE_UPDATES = 100
_PAGE_BYTES = codec.MAX_SERVER_MESSAGE - 1024  # less the reply's own fields
_LISTED_PLAYERS = 4
_PRESENCE_SECONDS = 0.2  # so that a crowd arriving shares a few notices
_PRESENCE_SECONDS_PER_ABSENTEE = 0.1  # since a notice lists them all
_SMALL_ROOM_BYTES = 2000
_UPDATE_US, _VIEWER_US = 70, 10  # the price of making an update, and of sending it to one viewer
_LEAST_VIEWERS_CHARGED = 16  # or a few viewers could each be sent a player's whole share
_MOST_VIEWERS_CHARGED = 200  # or one action in a famous room would use up a share for long
# These concern those with no seat, or a room's `programs`.
_NOTABLE_EVENTS = Removed, ApplicantsChanged, EntryChanged, Entered
_STRANGER = Player("stranger", "")

Change = Callable[[float], list[Event]]
"""Changes a room, given the time, and returns what happened."""

CommitListener = Callable[["LiveRoom", LogEntry], None]
"""Is told of each stored update that has changed a room's phase or who is in it."""


class _StoredUpdate(Struct):
    """An update as `history` gives it. Its parts are copied, and not decoded and encoded again."""

    seq: int
    events: Raw
    state: Raw


_decode_stored = msgpack.Decoder(_StoredUpdate).decode


class Opener(NamedTuple):
    """Whom a room counts against, and who pays for what it does by itself."""

    address: str
    player: str


class Opening(NamedTuple):
    """How a new room came to be opened."""

    key: Key | None = None
    opener: Opener | None = None
    queued_for: str | None = None  # the rule set, if its players come from the quick-match queue


class LiveRoom:
    """A loaded room. It is changed only inside `RoomManager.enter`, by one caller at a time.

    That is why nobody can look at it between a change and the commit of that change.
    """

    def __init__(
        self,
        code: str,
        room: Room,
        audience: Audience,
        log: Log,
        clock: Clock,
        listeners: Sequence[CommitListener],
        programs: Programs,
    ) -> None:
        self.code = code
        self.room = room
        self.audience = audience
        self.is_permanent = isinstance(room, PermanentRoom)
        self.final_state: State | None = None  # as stored, if it ended before it was loaded
        self.is_summary_stale = True  # so that an ordinary turn does nothing for the lobby
        self.opener: Opener | None = None
        self.own_payer: Payer | None = None  # the opener's, for ticks and the computer's turns
        self.payer: Payer | None = None  # of the change in hand
        self.removed: Set[str] = frozenset()  # here or in its `host_room`, as far as it has heard
        self.speakers: dict[str, str] = {}  # by id, the names on the chat that it has sent
        self._log = log
        self._clock = clock
        self._listeners = listeners
        self._referee = programs

        # The room as it was last committed. Before its first update it shows nobody.
        self._saved, self._seq, self._phase = room.save(), room.seq, room.phase
        self._seats = room.seats.copy() if room.seq else []
        self._programs = room.programs if room.seq else None
        self.has_ended = room.phase == "over" and not self.is_permanent  # and so is over for good
        self._urgent_for = self._players_on_the_clock()
        self._absentees = 0  # in the last notice of presence

        # The scheduler's notes.
        self.timer: tuple[float, Timer] | None = None
        self.computer_task: asyncio.Task[None] | None = None
        self.presence_due_at = inf
        self.children_read: Mapping[str, object] = {}
        self.children_rest_until = -inf
        self.children_due_at = -inf if room.children(code) else inf
        self.retry_at = -inf
        self.failures = 0

    @property
    def status(self) -> Status:
        room = self.room
        return "over" if room.phase == "over" else "resting" if room.resting else "running"

    # Changing

    def lend_to(self, payer: Payer | None) -> None:
        """Notes who pays for what follows. Whatever that is, it takes longer in a large room."""
        self.payer = payer = payer or self.own_payer
        if payer and len(self._saved) > _SMALL_ROOM_BYTES:
            payer.charge_cpu(0, len(self._saved), self._clock.now())

    async def apply(self, command: Change, opening: Opening | None = None) -> None:
        """Runs the command. If that changes the room, the update is stored and then sent."""
        self.require_share()
        now = self._clock.now()
        if (events := command(now)) or self.room.pending:
            (await self._commit(events, now, opening))()

    def amend(self, command: Change) -> bool:
        """Changes a finished room in memory alone, and returns whether anything changed."""
        if events := command(self._clock.now()):
            self._saved = self.room.save()
        return bool(events)

    async def act(
        self, player: Player, request: Act, lag: float, now: float
    ) -> tuple[int, Callable[[], None] | None]:
        """Returns the action's seq and a function that sends its update, so `ok` can go first."""
        if not self._urgent_for:
            self.require_share()
        self.room.note_lag(player, lag)
        outcome = self.room.act(player, request, now)
        if isinstance(outcome, Repeat):
            return outcome.seq, None
        seats = self._seats
        send = await self._commit(outcome, now)
        if self._seats is not seats and self._seats != seats:  # a host has seated or removed one
            self.update_presence()
        return self._seq, send

    async def leave(self, viewer: Viewer) -> None:
        if self.room.seat_of(viewer.player) is not None or self.room.secrets_of(viewer.player):
            self.require_share()
        now = self._clock.now()
        events = self.room.leave(viewer.player, now)
        send = await self._commit(events, now) if events else None
        self.unsubscribe(viewer, by_choice=True)
        if send:
            send()

    async def _commit(
        self, events: list[Event], now: float, opening: Opening | None = None
    ) -> Callable[[], None]:
        """Stores the room's next update, and returns the function that sends it."""
        room = self.room
        if room.pending:
            events += await self._settle(room.pending, now)
        room.seq += 1
        update = codec.encode(Update(self.code, room.seq, events, room.view(now)))
        stored = StoredRoom(self.code, room.game, self.status, room.seq, room.save())
        entry = LogEntry(stored, update, self._clock.date())
        is_notable = room.phase != self._phase or room.seats != self._seats
        if is_notable := is_notable or bool(opening) or type(events[0]) in _NOTABLE_EVENTS:
            entry = self._with_details(entry, opening or Opening())
        if (is_notable or stored.status == "resting") and (due := room.due) is not None:
            entry = structs.replace(entry, deadline=self._deadline(due, now))
        if not self._urgent_for:
            self.charge_for(update)
        await self._log.append(entry)
        self._saved, self._seq = stored.saved, stored.seq
        room.note_delay((stored_at := self._clock.now()) - now)
        if self.payer:
            self.payer.charge_disk(len(update), stored_at)
            price = _UPDATE_US + _VIEWER_US * len(self.audience.present)
            self.payer.charge_cpu(price, len(update), stored_at)
        if is_notable:
            self._phase, self._seats, self._programs = room.phase, room.seats.copy(), room.programs
            self.has_ended = room.phase == "over" and not self.is_permanent
            self._urgent_for = self._players_on_the_clock()
            self.is_summary_stale = True
            self._tell_listeners(entry, events[-1])
        return partial(self.audience.show, stored.seq, update, self.has_ended, self._urgent_for)

    async def _settle(self, job: CodeJob, now: float) -> list[Event]:
        try:
            answer = await self._referee.run_for(self.code, job, "referee", self.payer)
        except Refusal:  # after which nobody else would undo the command
            self.roll_back()
            raise
        return self.room.settle(answer, now)

    def _deadline(self, due: float, now: float) -> Deadline:
        room, lines = self.room, []
        for seat, player in room.people().items() if room.is_listed else ():
            progress = room.progress(seat, now)
            lines.append((player, progress.my_turn, progress.about))
        nobodys = [("", False, "")]  # a room in nobody's list still has to end
        return Deadline(due, room.phase, [] if room.phase == "over" else lines or nobodys)

    def _players_on_the_clock(self) -> tuple[str, ...]:
        room = self.room
        return tuple(room.people().values()) if room.has_clocks and room.phase != "waiting" else ()

    def require_share(self) -> None:
        """Makes a request wait if its player or address has lately made rooms send too much."""
        if sender := self._sender:
            sender.require_sending()

    def charge_for(self, message: bytes) -> None:
        """Charges a request for a message that it sends to all the others here."""
        if (sender := self._sender) and (others := len(self.audience.present) - 1) > 0:
            viewers = min(max(others, _LEAST_VIEWERS_CHARGED), _MOST_VIEWERS_CHARGED)
            sender.charge_sending(len(message) * viewers, self._clock.now())

    @property
    def _sender(self) -> Payer | None:
        """Who pays for what is sent now. A running duel and a room's own work never wait."""
        return None if self.payer is self.own_payer or self._urgent_for else self.payer

    def _with_details(self, entry: LogEntry, opening: Opening) -> LogEntry:
        """Adds what a change of phase or seats means for the players' own records."""
        room = self.room
        people = [who for who in room.seats if who and not who.is_computer]
        starts = room.phase == "playing" and (self._phase == "waiting" or room.seq == 1)
        needs, needed = room.programs, self._programs or set()
        return structs.replace(
            entry,
            programs=ProgramUses(needs - needed, needed - needs) if needs != needed else None,
            key=opening.key,
            queued_for=opening.queued_for,
            seated=[who.id for who in people if who not in self._seats],
            starting=list(room.people().values()) if starts else [],
            outcomes=room.outcomes() if room.phase == "over" else (),
        )

    def _tell_listeners(self, entry: LogEntry, last: Event) -> None:
        if self.has_ended and isinstance(last, Ended):
            how = last.reason + self.room.remark
            log.info("room %s ended: %s, winner %s", self.code, how, last.winner)
        for listener in self._listeners:
            try:
                listener(self, entry)
            except Exception:  # the update is stored, so it has to be acknowledged and sent
                log.exception("a listener failed after a commit of room %s", self.code)

    def roll_back(self) -> None:
        """Forgets whatever is not in the log, so that memory never runs ahead of disk."""
        self.room.seq = self._seq
        self.room.load(self._saved, self._clock.now())
        self.update_presence()

    def copy(self) -> Room:
        """Returns a copy of the room, on which a command can be tried."""
        copy = type(self.room)(self._saved, self._seq, self.room.limits, self._clock.now())
        copy.calendar = self.room.calendar
        return copy

    # Viewers

    def subscribe(self, viewer: Viewer, is_hidden: bool = False) -> Snapshot:
        """Adds a viewer. Send the snapshot before awaiting anything, or an update may pass it."""
        room, player = self.room, viewer.player
        if room.note_look(player, not is_hidden, self._clock.now()):
            self.audience.tell(self.resumed_notice())
        self.audience.add(viewer)
        self.update_presence()
        room.note_lag(player, viewer.socket.lag())
        notices: dict[str, Any] = room.notices()
        shown = self.state(), self._presence(), room.secrets_of(player)
        return Snapshot(self.code, room.seat_of(player), room.seq, *shown, **notices)

    def unsubscribe(self, viewer: Viewer, by_choice: bool = False) -> None:
        self.audience.remove(viewer)
        # This may be the one connection that was looking, and then nobody has seen the start.
        if viewer.socket.fell_silent() or self.room.phase == "waiting":
            self.room.note_look(viewer.player, False, self._clock.now())
        self.update_presence(by_choice)

    def update_presence(self, by_choice: bool = False) -> None:
        """Tells the room who is there, and the audience soon after. Call it after any change."""
        now = self._clock.now()
        self.room.attend(self.audience.present, now, by_choice)
        self.is_summary_stale = True
        seconds = max(_PRESENCE_SECONDS, _PRESENCE_SECONDS_PER_ABSENTEE * self._absentees)
        self.presence_due_at = min(self.presence_due_at, now + seconds)

    def announce_presence(self) -> None:
        presence = self._presence()
        self.presence_due_at, self._absentees = inf, len(presence.away)
        self.audience.tell(codec.encode_notice("presence", presence, room=self.code))

    async def detect_outage(self) -> bool:
        """Pings the players before a forfeit. If none answers, that is handled as an outage."""
        if is_outage := await self.audience.drop_if_cut_off(set(self.room.people().values())):
            self.note_outage()
        return is_outage

    def note_outage(self) -> None:
        """Gives back the time that an outage may have cost, and shows the audience the clocks."""
        self.room.note_outage(self._clock.now())
        self.update_presence()
        self.audience.tell(self.resumed_notice())

    def resumed_notice(self) -> bytes:
        seq, state = self.room.seq, self.state()
        return codec.encode_notice("resumed", room=self.code, seq=seq, state=state)

    def state(self) -> State:
        if self.final_state and (offers := self.room.offers):  # an earlier release stored none
            return structs.replace(self.final_state, offers=offers)
        return self.final_state or self.room.view(self._clock.now())

    def _presence(self) -> Presence:
        away = self.room.away(self.audience.present, self._clock.now())
        return Presence(away, self._watchers(), self.room.away_seconds)

    def _watchers(self) -> int:
        present = self.audience.present
        return len(present) - sum(1 for who in self.room.seats if who and who.id in present)

    # Reading

    def summary(self) -> RoomSummary | None:
        """Returns its line in the lobby, as last committed, or None if it is not listed."""
        if self.is_permanent:
            return permanent_summary(self.code, self.room.game, self._watchers())
        if not self.room.public or self._phase == "over" or not any(self._seats):
            return None
        names = [who.name for who in self._seats if who]
        room, people = self.room, (names[:_LISTED_PLAYERS], self._watchers(), len(names))
        is_shut = self._phase == "waiting" and room.free_seat(_STRANGER) is None
        return RoomSummary(self.code, room.game, self._phase, *people, room.about, is_shut)

    async def history(
        self, after: int, space: int, correct: Callable[[bytes], bytes]
    ) -> HistoryPage:
        """Returns a page of the log that fits the reader's `space`, so that it is not dropped."""
        most_bytes = min(_PAGE_BYTES, space // 2)
        messages = await self._log.updates(self.code, after, _PAGE_UPDATES, most_bytes)
        updates: list[Any] = list(
            map(_decode_stored, limit_bytes(map(correct, messages), most_bytes))
        )
        return HistoryPage(updates, more=bool(updates) and updates[-1].seq < self.room.seq)
