"""Who is away from a duel, since when, and whose clock waits for them."""

from collections.abc import Set


class Attendance:
    """One player going away is their own problem: their clock runs, and they can be timed out.

    Everybody going away at once is an outage, and so is a restart. Then each player is excused:
    their clock is held until they are back, and their time to return starts with the first return.
    """

    def __init__(self, now: float) -> None:
        self.away_since: dict[int, float] = {}
        self.excused: set[int] = set()
        self.deserted_since: float | None = now

    def update(self, people: Set[int], here: Set[int], now: float) -> None:
        """`people` are the seats that people have, and `here` those of them who are connected."""
        if not here:
            if self.deserted_since is None:
                self.deserted_since = now
            self.away_since = {}
            self.excused = set(people)
            return
        self.deserted_since = None
        self.away_since = {seat: self.away_since.get(seat, now) for seat in people - here}
        self.excused &= self.away_since.keys()
