"""A duel as it is stored."""

from collections.abc import Sequence

from msgspec import Struct

from fowlplay_protocol.common import Abort, Action
from fowlplay_protocol.duel import (
    Claim,
    Draw,
    Fire,
    Level,
    Move,
    PlayOut,
    Puzzle,
    Resign,
    Result,
    Shot,
    Special,
    Turn,
    TurnAction,
)
from fowlplay_protocol.programs import Output
from fowlplay_server.duel import (
    Direction,
    SavedGame,
)
from fowlplay_server.duel.referee import Report
from fowlplay_server.player import COMPUTER, FormerName, Player


class Series(Struct, frozen=True):
    """What a rematch takes over from the duel before it. Its lists are by the new seats."""

    code: str
    players: list[str]  # the seats are kept for them
    wins: tuple[int, int]


class Proof(Struct, frozen=True):
    """Who is certain to win a walled-off duel, and how."""

    winner: int
    plan: str  # a letter for each of the winner's turns

    def after(self, seat: int, action: TurnAction) -> "Proof | None":
        """Returns what is left of it after a turn, or None if the winner has left the plan."""
        if seat != self.winner:
            return self
        return Proof(seat, self.plan[1:]) if self.plan.startswith(letter(action)) else None


class SavedPuzzle(Struct, frozen=True):
    number: int | None
    start: SavedGame  # with the player to move, in the first seat
    turns: int
    day: int | None = None  # since 1970, if it was opened as that day's puzzle

    def shown_at(self, ply: int) -> Puzzle:
        return Puzzle(self.number, self.turns, self.turns - (ply + 1) // 2, self.day is not None)


class SavedDuel(Struct, kw_only=True, omit_defaults=True):
    """A stored format. Fields can be added with a default, and never renamed or removed."""

    rules: str
    shot: Shot | None
    public: bool
    seats: list[Player | None]
    breeds: list[str]  # their keys in `BREEDS`
    first_seat: int  # the one given out first, so the creator's
    level: Level | None = None  # set if the computer plays
    seed: int = 0
    seconds_left: list[float] | None = None
    initial: float | None = None
    increment: float = 0
    rated: bool = False
    follows: Series | None = None  # set in a rematch
    host: str | None = None  # in a rematch, the `host_id` of the first duel
    game: SavedGame | None = None  # from the start on
    ending: Result | None = None  # a result that the rules did not give: time, resignation...
    draw_offer: int | None = None
    dodged_by: list[str] = []  # the players who ended a quick match before both had acted
    # A letter and a seq for each turn played, by which a repeated action is known.
    turns: str = ""
    turn_seqs: list[int] = []
    proof: Proof | None = None
    playing_out: tuple[int, ...] = ()  # the seats whose turns the server plays
    tournament: str | None = None  # its code
    levels: dict[int, Level] = {}  # by seat, of a tournament's computer entrants
    opening: str = ""  # the first of `turns`, if they were played at random before the start
    days: int | None = None  # for each turn of a slow duel
    due: float | None = None  # its deadline, as an uptime
    former_names: list[FormerName] = []
    rung: int | None = None
    is_practice: bool = False  # the rung's rival does not have its own breed
    is_hinted: bool = False
    puzzle: SavedPuzzle | None = None
    # Users' code
    bots: dict[int, str] = {}  # by seat, the version of the bot that the server runs
    authors: dict[int, str] = {}  # by seat, the player who pays for its code and reads its output
    overseer: str | None = None  # a tournament's host, who reads all output
    has_opening: bool = False  # a random one, which is made at the start
    report: Report | None = None  # if it has a user's breed
    output: list[Output] = []  # from the end on, or every turn would store it again

    def has_taken(self, seat: int, action: Action) -> bool:
        """Says whether an action that uses no turn has already had its effect."""
        match action:
            case Resign(crashed):
                return self.ending == Result(1 - seat, "crashed" if crashed else "resigned")
            case Claim():
                return self.ending == Result(seat, "abandoned")
            case Abort():
                return self.ending == Result(None, "aborted")
            case Draw():
                return self.ending == Result(None, "agreed") or self.draw_offer == seat
        return isinstance(action, PlayOut) and seat in self.playing_out

    def take_opening(self, turns: Sequence[TurnAction]) -> None:
        self.opening = self.turns = "".join(map(letter, turns))
        self.turn_seqs = [1] * len(turns)

    @property
    def parent(self) -> str | None:
        return self.follows.code if self.follows else self.tournament

    @property
    def host_id(self) -> str | None:
        """Whoever invited a friend to it. Strangers, who meet in public, have no host."""
        if self.public or self.parent:
            return self.host
        return creator.id if (creator := self.seats[self.first_seat]) else None

    @property
    def has_computer(self) -> bool:
        return bool(self.level or self.levels)

    @property
    def served_seats(self) -> list[int]:
        """The seats that the server plays: the computer's, and those of the bots that it runs."""
        computers = [seat for seat, who in enumerate(self.seats) if who and who.id == COMPUTER.id]
        return sorted({*computers, *self.levels, *self.bots})

    @property
    def is_refereed(self) -> bool:
        """Whether it has a user's breed, so that a worker has to play its turns."""
        return "@" in self.breeds[0] or "@" in self.breeds[1]

    @property
    def counts(self) -> bool:
        """Whether it goes on the ladder, where a user's own breed might be anything."""
        return bool(self.rung) and not (self.is_practice or self.is_refereed)

    @property
    def is_rated(self) -> bool:
        return self.rated and not self.dodged_by


def letter(action: TurnAction) -> str:
    """Returns u, r, d or l for a change of direction, and M, F or S for the rest."""
    return action.direction[0] if isinstance(action, Turn) else type(action).__name__[0]


_ACTIONS: list[TurnAction] = [Move(), Fire(), Special(), *(Turn(way.word) for way in Direction)]
BY_LETTER = {letter(action): action for action in _ACTIONS}
