"""The messages for chat, rematches, quick matches, ratings and records."""

from typing import Literal

from msgspec import Struct


class ChatLine(Struct, frozen=True, kw_only=True):
    line: str  # unique in its room, and does not reveal how many lines are hidden
    at: float  # seconds since 1970
    player: str
    name: str
    seat: int | None  # nil for a spectator, whom the players hear only after the end
    text: str


class Speaker(Struct, frozen=True):
    """A change to all of one player's lines in a room."""

    player: str
    name: str | None  # their new one; nil if they have been removed, and their lines with them


class Chat(Struct, frozen=True):
    lines: list[ChatLine]


class Rematch(Struct, frozen=True):
    """The duel that follows a finished one."""

    next: str
    offered_by: int | None  # a seat in the finished duel; nil if the offer was withdrawn or taken
    started: bool


class Queued(Struct, frozen=True):
    room: str | None  # a quick match that the player already has, in which case they do not wait


class Rating(Struct, frozen=True, kw_only=True):
    rules: str
    rank: int
    name: str
    bot: bool
    rating: int
    provisional: bool
    wins: int
    losses: int
    draws: int


class LeaderboardPage(Struct, frozen=True):
    ratings: list[Rating]
    next: int | None


Verdict = Literal["won", "lost", "drew", "played"]


class PastGame(Struct, frozen=True, kw_only=True):
    room: str
    game: str
    at: float
    verdict: Verdict
    about: str  # a few words: "v Bob, classic"
    rating_change: int | None


class Muted(Struct, frozen=True):
    player: str
    name: str


class RecordPage(Struct, frozen=True, kw_only=True):
    ratings: list[Rating]
    games: list[PastGame]  # the newest first
    next: int | None
    muted: list[Muted]
