"""How far a player has come on the ladder and with the puzzles."""

from msgspec import Struct


class Rung(Struct, frozen=True, kw_only=True):
    rung: int
    name: str
    breed: str
    line: str  # about its character
    beaten: bool
    star: bool  # for a win without hints


class Daily(Struct, frozen=True, kw_only=True):
    """Today's puzzle, which is the same for everybody. A day begins at midnight in UTC."""

    number: int
    day: str  # as in 2027-01-31
    turns: int
    tries: int  # so far, or up to the one that solved it
    solved: bool
    streak: int  # days solved in a row, up to today or yesterday
    share: str | None  # a line that gives nothing away, once it is solved


class Progress(Struct, frozen=True, kw_only=True):
    rivals: list[Rung]
    next_rung: int  # above the highest that is beaten, or the top one
    puzzles: int
    solved: int
    next_puzzle: int  # the first that is not solved
    daily: Daily
