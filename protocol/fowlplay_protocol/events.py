"""The events in an update. They say what just happened, for a client's log and animations."""

from msgspec import Struct

from fowlplay_protocol.common import Entry, Square
from fowlplay_protocol.duel import Facing
from fowlplay_protocol.island import Fate


class Event(Struct, frozen=True, tag_field="kind"):
    pass


# In any room


class Joined(Event, frozen=True, tag="joined"):
    seat: int
    name: str


class Left(Event, frozen=True, tag="left"):
    seat: int
    name: str


class Started(Event, frozen=True, tag="started"):
    countdown_ms: int = 0


class Ended(Event, frozen=True, tag="ended"):
    winner: int | None
    reason: str


class Renamed(Event, frozen=True, tag="renamed"):
    name: str  # the new one


# In a room that has a host


class HostChanged(Event, frozen=True, tag="host_changed"):
    seat: int


class EntryChanged(Event, frozen=True, tag="entry_changed"):
    entry: Entry


class ApplicantsChanged(Event, frozen=True, tag="applicants_changed"):
    """Somebody has applied or been turned down. Only the host may see their name, by `peek`."""


class Paused(Event, frozen=True, tag="paused"):
    on: bool


class Shortened(Event, frozen=True, tag="shortened"):
    """The host has made this round the last."""


# In a duel. `seat` is the chicken that acted or, for Burned, Hit and Pushed, that it happened to.


class Moved(Event, frozen=True, tag="moved"):
    seat: int
    start: Square
    end: Square


class Turned(Event, frozen=True, tag="turned"):
    seat: int
    direction: Facing


class Fired(Event, frozen=True, omit_defaults=True, tag="fired"):
    seat: int
    squares: list[Square]
    hit: bool
    splash: Square | None = None  # the egg that it splashed off, if it hit only by that


class Burned(Event, frozen=True, omit_defaults=True, tag="burned"):
    seat: int
    struck: Square  # where the shot met the fuse, or the chicken itself
    squares: list[Square]  # the eggs that are gone, the nearest to `struck` first
    path: tuple[Square, ...] = ()  # those that led from `struck` to the chicken
    joined: bool = False  # its rival laid one of those


class Hit(Event, frozen=True, tag="hit"):
    seat: int
    damage: int
    absorbed: int
    hp: int


class Pushed(Event, frozen=True, tag="pushed"):
    seat: int
    start: Square
    end: Square


class UsedSpecial(Event, frozen=True, tag="special"):
    seat: int
    name: str


class Healed(Event, frozen=True, tag="healed"):
    seat: int
    amount: int
    hp: int


class Idled(Event, frozen=True, tag="idled"):
    seat: int
    damage: int  # 0 for the free idle turn
    hp: int


class OfferedDraw(Event, frozen=True, tag="draw_offered"):
    seat: int


class Hinted(Event, frozen=True, tag="hinted"):
    """The player has taken a first hint on the ladder, so a win earns no star."""


class Refuted(Event, frozen=True, tag="refuted"):
    """Why a puzzle that still had turns left can no longer be won."""

    hp: int | None  # the least that the rival can be brought to, or None if it can win in that time
    damage: int  # how far that is below its hit points now


class PlayingOut(Event, frozen=True, tag="playing_out"):
    seat: int  # whose remaining turns the server plays


class WalledOff(Event, frozen=True, tag="walled_off"):
    winner: int  # the seat that wins if it plays right, whatever the other does


# On an island


class AnimalAdded(Event, frozen=True, tag="animal_added"):
    name: str
    seat: int | None  # the public island has no seats


class AnimalRemoved(Event, frozen=True, tag="animal_removed"):
    name: str
    seat: int


class Stepped(Event, frozen=True, tag="stepped"):
    name: str
    move: str


class MetFate(Event, frozen=True, tag="fate"):
    name: str
    fate: Fate


class WaveBegan(Event, frozen=True, tag="wave_began"):
    wave: int


class Shivered(Event, frozen=True, tag="shivered"):
    """An animal is the first to stand on this square, which is right beside a cat."""

    name: str
    at: Square


class CatFound(Event, frozen=True, tag="cat_found"):
    at: Square


class Removed(Event, frozen=True, tag="removed"):
    name: str


# At an island party


class RoundBegan(Event, frozen=True, tag="round_began"):
    round: int
    keeper: int


class GotReady(Event, frozen=True, tag="ready"):
    seat: int


class WalkBegan(Event, frozen=True, tag="walk_began"):
    stand_ins: list[int]  # the seats that chose nothing


class RoundScored(Event, frozen=True, tag="round_scored"):
    round: int


# In a tournament


class RoundPaired(Event, frozen=True, tag="round_paired"):
    """The next round is stored. It is shown once its duels are open."""


class RoundOpened(Event, frozen=True, tag="round_opened"):
    round: int


class RoundOverran(Event, frozen=True, tag="round_overran"):
    """The round has lasted far longer than its clocks, so its unfinished duels are being drawn."""


class BoardScored(Event, frozen=True, tag="board_scored"):
    board: int  # its index in `pairings`


class Entered(Event, frozen=True, tag="entered"):
    """An entrant has a new copy of their code, for the duels that have yet to start."""

    seat: int


class SatOut(Event, frozen=True, tag="sat_out"):
    seat: int
    on: bool
