"""The base class of rooms that have a host, who starts the game and decides who is in it."""

from abc import abstractmethod
from collections.abc import Mapping, Set
from math import inf
from typing import Any, ClassVar, get_args

from msgspec import Struct
from msgspec.structs import replace

from fowlplay_protocol.common import (
    HOST_SEAT,
    Abort,
    Action,
    Admit,
    Entry,
    Finish,
    HostAction,
    Offers,
    Pause,
    Remove,
    SetEntry,
    Start,
)
from fowlplay_protocol.errors import Code, Refusal
from fowlplay_protocol.events import (
    ApplicantsChanged,
    EntryChanged,
    Event,
    HostChanged,
    Joined,
    Left,
    Removed,
)
from fowlplay_protocol.narration import sentence
from fowlplay_protocol.requests import Act, Create, Join
from fowlplay_protocol.text import name_key, quoted
from fowlplay_server.limits import Limits
from fowlplay_server.player import FormerName, Player
from fowlplay_server.rooms.room import Progress, Repeat, Room, illegal

HOST_ACTIONS = Abort, *get_args(HostAction)
_MOST_APPLICANTS = 200


class Removal(Struct, frozen=True):
    """Who was sent away, and in which update. It is a stored format."""

    player: Player
    seq: int


class Newcomer(Struct, frozen=True, omit_defaults=True):
    """A player who asks for a seat. It is a stored format."""

    player: Player
    breed: str | None = None
    bot: str | None = None  # the version of a program with which the server plays for them
    revisions: dict[str, int | None] | None = None  # of the drafts that they have entered, by kind


class SavedHosted(Struct, kw_only=True, omit_defaults=True):
    """The base of a hosted room's saved state. It is a stored format."""

    host: str | None
    deputy: str | None = None  # who is host beside the creator, while the creator is away
    entry: Entry = "open"
    applicants: list[Newcomer] = []
    removals: list[Removal] = []
    declined: list[Newcomer] = []  # applicants among the removals, whom the host can still admit
    former_names: list[FormerName] = []
    start_seq: int | None = None
    called_off: str | None = None


class HostedRoom(Room):
    """Members join until the host starts. Seat 0 is kept for the creator, who is the host.

    If the creator is gone from a waiting room, a member is the host until they are back. A host who
    does not play, such as a teacher, is never replaced: their room waits for them.
    """

    noun: ClassVar[str]
    """What refusals call the game, as in "The party has started"."""
    has_rounds: ClassVar[bool] = True
    """Whether its host can pause it, and finish it early."""
    own_offers: ClassVar[tuple[type[Action], ...]] = ()
    """The game's own actions that its `_objection` answers for."""
    _saved: SavedHosted

    def __init__(self, saved: bytes, seq: int, limits: Limits, now: float) -> None:
        self._present: Set[str] = frozenset()
        self._host_gone_since = inf
        super().__init__(saved, seq, limits, now)

    # What a game has to define

    @property
    @abstractmethod
    def _capacity(self) -> tuple[int, str | None]:
        """The most players, and the name of the limit that sets that, if one does."""

    @abstractmethod
    def _seat(self, seat: int, newcomer: Newcomer, now: float) -> None:
        """Fills a seat, which may be one past the last."""

    @abstractmethod
    def _unseat(self, seat: int) -> None:
        """Frees a seat before the start."""

    @abstractmethod
    def _drop_member(self, member: Player, now: float) -> None:
        """Takes one of `players` out of the game for good, before or after the start."""

    @abstractmethod
    def _begin(self, now: float) -> list[Event]:
        """Starts the game, which includes setting `start_seq`."""

    @abstractmethod
    def _play(self, player: Player, seat: int, action: Action, now: float) -> list[Event] | Repeat:
        """Takes the game's own actions, and the host's `Pause` and `Finish` while it is played."""

    @abstractmethod
    def _game_deadline(self) -> float: ...

    @abstractmethod
    def _game_expire(self, now: float) -> list[Event]: ...

    # What it may

    @property
    def _host_plays(self) -> bool:
        return True

    def _why_too_late(self) -> str | None:
        """Returns why a game that is not over takes no more players, if it does not."""
        return None if self.phase == "waiting" else f"That {self.noun} has already started."

    def _first_free_seat(self) -> int:
        return [*self.seats, None].index(None, HOST_SEAT + 1)

    def _vet(self, player: Player, request: Create | Join) -> Newcomer:
        """Refuses a player whom the game will not have."""
        return Newcomer(player)

    # Coming and going

    def free_seat(self, player: Player) -> int | None:
        return None if self.why_no_seat(player) else self._require_free_seat(player)

    def why_no_seat(self, player: Player) -> str | None:
        try:
            self._require_free_seat(player)
        except Refusal as refusal:
            return str(refusal)
        return None

    def _require_free_seat(self, player: Player) -> int:
        if any(each.player.id == player.id for each in self._declined):
            raise Refusal(Code.NOT_ALLOWED, sentence("declined"))
        if self._was_removed(player):
            raise Refusal(Code.NOT_ALLOWED, "The host has removed you from that room.")
        return self._require_space(player)

    def _require_space(self, player: Player) -> int:
        if why := f"That {self.noun} is over." if self.phase == "over" else self._why_too_late():
            raise Refusal(Code.ROOM_FULL, why)
        if player.id == self._saved.host:
            return HOST_SEAT
        if self._saved.entry == "closed" and not player.is_computer:  # whom the host brings
            raise Refusal(Code.ROOM_FULL, "The host has closed that room to newcomers.")
        (most, limit), seat = self._capacity, self._first_free_seat()
        if seat >= most + (not self._host_plays):
            raise Refusal(Code.ROOM_FULL, f"That {self.game} is full, with {most} players.", limit)
        return seat

    def join(self, player: Player, request: Create | Join, now: float) -> list[Event]:
        seat = self._require_free_seat(player)
        return self._receive(seat, self._vet(player, request), now)

    def _receive(self, seat: int, newcomer: Newcomer, now: float) -> list[Event]:
        """Seats a newcomer, or has them wait for the host."""
        saved, player = self._saved, newcomer.player
        if saved.entry != "approve" or seat == HOST_SEAT or player.is_computer:
            self._seat(seat, newcomer, now)
            return [Joined(seat, player.name)]
        if any(each.player.id == player.id for each in saved.applicants):
            return []
        if len(saved.applicants) >= _MOST_APPLICANTS:
            raise Refusal(Code.ROOM_FULL, "Too many are waiting for the host. Try again later.")
        saved.applicants.append(newcomer)
        return [ApplicantsChanged()]

    def leave(self, player: Player, now: float) -> list[Event]:
        if (seat := self.seat_of(player)) is None:
            return self._drop_applicant(player)
        if self.phase != "waiting":
            return []
        self._remember_name(player, self.seq + 1)
        self._unseat(seat)
        self._relieve(player)
        return [Left(seat, player.name)]

    def expel(self, player: Player, now: float) -> list[Event]:
        self._saved.removals.append(Removal(player, self.seq + 1))
        if events := self._drop_applicant(player):  # whose name is never shown
            return events
        self._drop_member(player, now)
        self._relieve(player)
        if player.id == self._saved.host and self.phase == "waiting":  # nobody else can start it
            return [Removed(player.name), *self.call_off("aborted", now)]
        return [Removed(player.name)]

    def may_chat(self, player: Player) -> bool:
        """A line shows its speaker's name, so it must be no way round the host."""
        is_let_in = self._is_open and not self._was_removed(player)
        return is_let_in or self.seat_of(player) is not None

    @property
    def _is_open(self) -> bool:
        return self._saved.entry == "open"

    def _was_removed(self, player: Player) -> bool:
        return any(removal.player.id == player.id for removal in self._saved.removals)

    # Names

    @property
    def everybody(self) -> list[Player]:
        return self.players + [each.player for each in self._applicants + self._declined]

    @property
    def former_names(self) -> list[FormerName]:
        return self._saved.former_names

    @property
    def removed(self) -> dict[str, FormerName]:
        removals = ((each.player, each.seq) for each in self._saved.removals)
        return {who.id: FormerName(who.name, who.id, seq) for who, seq in removals}

    def rename(self, present: Mapping[str, Player], now: float) -> list[Event]:
        events = super().rename(present, now)
        for listed in self._applicants, self._declined:
            renamed = [replace(e, player=present.get(e.player.id, e.player)) for e in listed]
            if renamed != listed:
                listed[:] = renamed
                events.append(ApplicantsChanged())
        return events

    # Applicants

    @property
    def _applicants(self) -> list[Newcomer]:
        return [] if self.phase == "over" or self._why_too_late() else self._saved.applicants

    @property
    def _declined(self) -> list[Newcomer]:
        return [] if self.phase == "over" or self._why_too_late() else self._saved.declined

    def secrets_of(self, player: Player) -> dict[str, Any] | None:
        is_host = self._is_host(player)
        names = [e.player.name for e in self._applicants if is_host or e.player.id == player.id]
        lists = {
            "applicants": names,
            "declined": [e.player.name for e in self._declined if is_host],
        }
        return {key: names for key, names in lists.items() if names} or None

    def progress(self, seat: int, now: float) -> Progress:
        """Describes a waiting room, in which it is the host's turn while somebody asks to enter."""
        player, about = self.seats[seat], f"{len(self.people())} here, waiting for the start"
        is_asked = bool(self._applicants and player and self._is_host(player))
        return Progress(is_asked, about, self._game_deadline())

    def _drop_applicant(self, player: Player) -> list[Event]:
        others = [each for each in self._applicants if each.player.id != player.id]
        if len(others) == len(self._applicants):
            return []
        self._saved.applicants = others
        return [ApplicantsChanged()]

    def _admit(self, applicant: Newcomer, now: float) -> list[Event]:
        saved, seat = self._saved, self._require_space(applicant.player)
        (saved.declined if applicant in saved.declined else saved.applicants).remove(applicant)
        saved.removals = [each for each in saved.removals if each.player.id != applicant.player.id]
        self._seat(seat, applicant, now)
        return [Joined(seat, applicant.player.name)]

    def _set_entry(self, entry: Entry, now: float) -> list[Event]:
        """Opening a room admits its applicants, as far as they fit. Closing it sends them away."""
        self._saved.entry = entry
        events: list[Event] = [EntryChanged(entry)]
        for applicant in self._applicants.copy():
            if self.free_seat(applicant.player) is not None:
                events += self._admit(applicant, now)
        self._saved.applicants = []
        return events

    # What members may do

    def _objection(self, kind: type[Action], seat: int) -> str | None:
        """Returns why a member who has the right to that kind of action cannot take it now.

        It gives both the refusals and the offers, so that the two cannot disagree.
        """
        phase = self.phase
        if kind in (Pause, Finish) and not self.has_rounds:
            return f"A {self.noun} cannot be paused or finished early."
        if phase == "over":
            return f"The {self.noun} is over."
        if kind in (Start, Abort) and phase != "waiting":
            return f"The {self.noun} has started."
        if kind in (Pause, Finish) and phase == "waiting":
            return f"The {self.noun} has not started."
        return self._why_too_late() if kind is Admit else None

    def _require(self, kind: type[Action], seat: int) -> None:
        if reason := self._objection(kind, seat):
            raise illegal(reason)

    @property
    def offers(self) -> Offers:
        def to(seat: int, *kinds: type[Action]) -> tuple[str, ...]:
            open_now = (kind for kind in kinds if not self._objection(kind, seat))
            return *(str(kind.__struct_config__.tag) for kind in open_now), "say"

        host = to(HOST_SEAT, *HOST_ACTIONS, *self.own_offers)
        return host, to(HOST_SEAT + 1, *self.own_offers), ("say",) if self._is_open else ()

    # The host's actions

    def act(self, player: Player, request: Act, now: float) -> list[Event] | Repeat:
        seat, action = self.require_seat(player), request.action
        if isinstance(action, HOST_ACTIONS):
            if not self._is_host(player):
                raise illegal("Only the host can do that.")
            if (seq := self._taken_at(action)) is not None:
                return Repeat(seq)
            self._require(type(action), seat)
        match action:
            case Start():
                return self._begin(now)
            case Abort():
                return self.call_off("aborted", now)
            case Remove(name):
                return self._remove(name, now)
            case Admit(name) if applicant := _called(name, self._applicants + self._declined):
                return self._admit(applicant, now)
            case Admit(name):
                raise illegal(f"Nobody called {quoted(name)} is waiting.")
            case SetEntry(entry):
                return self._set_entry(entry, now)
        return self._play(player, seat, action, now)

    def _taken_at(self, action: Action) -> int | None:
        """Returns the seq for a host's action that has had its effect already."""
        saved = self._saved
        match action:
            case Start():
                return saved.start_seq
            case Remove(name) if not (self._applicant_called(name) or self._member_called(name)):
                named = (e for e in saved.removals if name_key(e.player.name) == name_key(name))
                return next((removal.seq for removal in named), None)
            case Abort() if saved.called_off == "aborted":
                return self.seq
            case Admit(name) if self._member_called(name) and not self._applicant_called(name):
                return self.seq
            case SetEntry(saved.entry):
                return self.seq
        return self.seq if isinstance(action, Finish) and self.phase == "over" else None

    def _remove(self, name: str, now: float) -> list[Event]:
        applicant = self._applicant_called(name)
        member = applicant.player if applicant else self._member_called(name)
        if member is None:
            raise illegal(f"No member here is called {quoted(name)}.")
        if member.id == self._saved.host:
            raise illegal("The host cannot be removed.")
        events = self.expel(member, now)
        if applicant:
            self._saved.declined = [*self._declined, applicant][-_MOST_APPLICANTS:]
        return events

    def _member_called(self, name: str) -> Player | None:
        everybody = *self.players, *filter(None, self.seats)
        return next((who for who in everybody if name_key(who.name) == name_key(name)), None)

    def _applicant_called(self, name: str) -> Newcomer | None:
        return _called(name, self._applicants)

    # Who the host is

    @property
    def host_id(self) -> str | None:
        return self._saved.host

    def _is_host(self, player: Player) -> bool:
        return player.id in (self._saved.host, self._saved.deputy)

    def _relieve(self, player: Player) -> None:
        if player.id == self._saved.deputy:
            self._saved.deputy = None

    def _hosted_fields(self) -> dict[str, Any]:
        """Returns the fields that every hosted room's state has."""
        seats = (seat for seat, id in self.people().items() if id == self._saved.deputy)
        host = next(seats, HOST_SEAT) if self._saved.deputy else HOST_SEAT
        unremovable = (seat for seat, who in enumerate(self.seats) if seat == HOST_SEAT or not who)
        return {
            "host": host,
            "entry": self._saved.entry,
            "applicants": len(self._applicants),
            "offers": self.offers,
            "unremovable": tuple(unremovable),
        }

    def attend(self, present: Set[str], now: float, by_choice: bool = False) -> None:
        self._present = present
        is_there = (self._saved.deputy or self._saved.host) in present
        self._host_gone_since = inf if is_there else min(self._host_gone_since, now)

    def _next_host(self) -> tuple[float, int]:
        """Returns when the host changes, and to which seat."""
        if self._saved.deputy and self._saved.host in self._present and self.seats[HOST_SEAT]:
            return -inf, HOST_SEAT
        if self.phase != "waiting" or not self._host_plays:
            return inf, HOST_SEAT
        for seat, who in enumerate(self.seats):
            if who and who.id in self._present and not who.bot:
                return self._host_gone_since + self.limits.away_seconds, seat
        return inf, HOST_SEAT

    def deadline(self) -> float:
        return min(self._next_host()[0], self._game_deadline())

    def expire(self, now: float) -> list[Event]:
        when, seat = self._next_host()
        if when > now:
            return self._game_expire(now)
        self._saved.deputy = None if seat == HOST_SEAT else self.people()[seat]
        self._host_gone_since = inf
        return [HostChanged(seat)]


def _called(name: str, among: list[Newcomer]) -> Newcomer | None:
    return next((each for each in among if name_key(each.player.name) == name_key(name)), None)
