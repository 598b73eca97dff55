"""A tournament as it is stored. Fields can be added with a default, and never renamed or removed.

It holds only who met whom and how that ended. Points and places are worked out from those, so
nothing can be counted twice.
"""

from typing import Literal

from msgspec import Struct, field

from fowlplay_protocol.common import HOST_SEAT, Phase
from fowlplay_protocol.duel import Level, Result
from fowlplay_protocol.tournament import PAUSE_FOR_BOTS, USUAL_PAUSE, TournamentOptions
from fowlplay_server.player import REMOVED, Player
from fowlplay_server.rooms.hosted import Newcomer, SavedHosted

Out = Literal["away", "left", "by_choice", "removed"]
"""Why an entrant is not paired. One who was away returns by looking, and one who left by `join`."""

BYE, STOPPED = Result(0, "bye"), Result(None, "stopped")
UNPLAYED = ("bye", "no_show", "forfeit")

_FEWEST_SWISS_ROUNDS = 3


def version_of(breed: str | None) -> str | None:
    """Returns the version of the program of a breed that is somebody's own, given its key."""
    return (breed or "").partition("@")[2] or None


class Member(Struct, omit_defaults=True):
    player: Player
    breed: str = "plain"  # its key in `BREEDS`
    level: Level | None = None  # set if the computer plays
    is_late: bool = False
    out: Out | None = None
    bot: str | None = None  # these two are as in `Newcomer`
    revisions: dict[str, int | None] | None = None

    @property
    def is_bot(self) -> bool:
        return self.player.bot or self.bot is not None

    @property
    def has_code(self) -> bool:
        """Whether they have or have had code of their own, which may change at any time."""
        return "@" in self.breed or self.bot is not None or self.revisions is not None

    @property
    def name(self) -> str:
        return REMOVED if self.out == "removed" else self.player.name


class Board(Struct, array_like=True):
    """One pairing. `first` and `second` are seats in the tournament, and a bye has no second."""

    first: int
    second: int | None
    opening: str = ""
    room: str | None = None
    result: Result | None = None

    @property
    def seats(self) -> tuple[int, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)

    @property
    def points(self) -> tuple[float, float] | None:
        if self.result is None:
            return None
        if self.result.winner is None:
            return (0, 0) if self.result.reason in UNPLAYED else (0.5, 0.5)
        return 1 - self.result.winner, self.result.winner


class SavedTournament(SavedHosted, kw_only=True):
    options: TournamentOptions
    seed: str
    seats: list[Member | None]  # from the start on, a seat is never given up
    rounds: list[list[Board]] = field(default_factory=list)  # those that have been paired
    opened: int = 0  # how many of them have their duels, and are shown
    last_round: int | None = None  # set at the start
    paused: bool = False
    stopping: bool = False  # the round's unfinished duels are being called off
    # Whether Buchholz breaks ties. Before 0.2.0 it did in a round robin too, and those that had
    # finished by then keep their places.
    by_buchholz: bool = True
    workshop: bool = False  # guests may use the workshop of a machine's own server while it lasts

    @property
    def entrants(self) -> dict[int, Member]:
        """All who play or have played, by seat."""
        members = {seat: member for seat, member in enumerate(self.seats) if member}
        if not self.options.host_plays:
            members.pop(HOST_SEAT, None)
        return members

    @property
    def entered(self) -> set[int]:
        """The seats whose bots the server runs."""
        return {seat for seat, member in enumerate(self.seats) if member and member.bot}

    @property
    def members_and_applicants(self) -> list[Member | Newcomer]:
        return [*filter(None, self.seats), *self.applicants, *self.declined]

    @property
    def pause_seconds(self) -> float:
        if self.options.pause_seconds is not None:
            return self.options.pause_seconds
        has_people = any(not member.player.bot for member in self.entrants.values())
        return USUAL_PAUSE if has_people else PAUSE_FOR_BOTS

    @property
    def to_pair(self) -> list[int]:
        return [seat for seat, member in self.entrants.items() if not member.out]

    @property
    def unfinished(self) -> dict[int, Board]:
        """The last round's boards that have no result, by number."""
        boards = enumerate(self.rounds[-1] if self.rounds else [])
        return {number: board for number, board in boards if board.result is None}

    @property
    def finished_rounds(self) -> int:
        return min(self.opened, len(self.rounds) - bool(self.unfinished))

    @property
    def planned_rounds(self) -> int:
        """A Swiss has enough rounds to leave one entrant unbeaten, if the field allows as many."""
        if rounds := self.last_round or self.options.rounds:
            return rounds
        count = max(2, len(self.entrants))
        all_meet = count - 1 + count % 2
        if self.options.format == "round_robin":
            return all_meet
        return min(all_meet, max(_FEWEST_SWISS_ROUNDS, (count - 1).bit_length()))

    @property
    def phase(self) -> Phase:
        if self.called_off or self.finished_rounds == self.last_round:
            return "over"
        return "waiting" if self.start_seq is None else "playing"
