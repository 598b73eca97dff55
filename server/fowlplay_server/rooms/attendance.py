"""Who is away from a room, since when, and whose time waits for them."""

from collections.abc import Set

_AT_ONCE_SECONDS = 10  # links that fall silent together are noticed up to 7 s apart
_NOBODY: Set[int] = frozenset()  # shared, because even an empty set takes 216 bytes


class Attendance:
    """Tells an outage, which is free, from a player's own absence, which is not.

    While somebody is there, the others' time runs. If the last link is lost, the fault may be the
    server's, so everybody is excused: their time is held until they are back. Only if links were
    lost together is it sure to be an outage. A player who leaves by choice excuses nobody.
    """

    __slots__ = ("_lost_at", "away_since", "deserted_since", "excused", "here")

    def __init__(self, now: float) -> None:
        self.here = self.excused = _NOBODY
        self.away_since: dict[int, float] = {}
        self.deserted_since: float | None = now
        self._lost_at: dict[int, float] = {}

    def update(self, people: Set[int], here: Set[int], by_choice: bool, now: float) -> bool:
        """Notes which of the seats that people have are connected. True if an outage has begun."""
        lost = dict.fromkeys(() if by_choice else self.here - here, now)
        self.here = here
        self._lost_at = {seat: at for seat, at in self._lost_at.items() if seat not in here} | lost
        if here:
            self.deserted_since = None
            self.away_since = {seat: self.away_since.get(seat, now) for seat in people - here}
            self.excused = (self.excused & self.away_since.keys()) or _NOBODY
            return False
        if self.deserted_since is None:
            self.deserted_since, self.away_since = now, {}
        if not lost:
            return False
        at_once = sum(now - at <= _AT_ONCE_SECONDS for at in self._lost_at.values())
        self.excuse(people, now)
        return at_once >= min(2, len(people))

    def excuse(self, people: Set[int], now: float) -> None:
        """Takes everybody for gone, through no fault of their own."""
        self.here, self.away_since, self._lost_at = _NOBODY, {}, {}
        self.excused = frozenset(people)
        if self.deserted_since is None:
            self.deserted_since = now
