"""A duel's time: the two clocks, who is away, and which deadline comes first."""

from collections.abc import Set
from math import inf

from msgspec import Struct

from fowlplay_server.duel.terms import Terms
from fowlplay_server.limits import Limits
from fowlplay_server.rooms.attendance import Attendance

LAPSED = "lapsed"  # not a result: an absent player gives up the seat that was kept for them


class Ending(Struct, frozen=True, gc=False):
    """When and how a duel ends if nobody does anything."""

    at: float
    reason: str
    loser: int | None = None


class DuelClock:
    """A chess clock that waits for a player whom an outage has cut off."""

    def __init__(self, terms: Terms, limits: Limits, now: float) -> None:
        self._terms, self._limits = terms, limits
        self.attendance = Attendance(now)
        # By seat, the seconds that its next turn is given back.
        self.lags = [inf if seat in terms.untimed_seats else 0.0 for seat in (0, 1)]
        self.reset(None, 0, now)

    def reset(self, seconds_left: list[float] | None, increment: float, now: float) -> None:
        """Starts afresh, from clocks as they were stored. None is for an untimed duel."""
        self._left = seconds_left and list(seconds_left)
        self._increment = increment
        self._running: int | None = None
        self._since = self.changed_at = now
        self._is_turn_seen = False  # whether the player to move has been there in this turn

    def seconds_left(self, now: float) -> list[float] | None:
        if self._left is None:
            return None
        left = self._left.copy()
        if self._running is not None:
            left[self._running] = max(0.0, left[self._running] - (now - self._since))
        return left

    def stored(self) -> list[float] | None:
        """Returns the time left when the clocks last changed. A restart goes back to it."""
        return self._left

    def run(self, turn: int | None, now: float) -> None:
        """Charges the clock that was running, and runs that of `turn` unless it is held."""
        running = None if turn in self.attendance.excused else turn
        if running != self._running:
            self._left, self._since, self._running = self.seconds_left(now), now, running

    def postpone(self, seconds: float) -> None:
        """Gives the running clock back the time for which its turn could not be shown."""
        self._since += seconds

    def give_back(self, now: float) -> bool:
        """Starts the running clock's turn again. Returns False if no clock is running."""
        self._since = now
        return bool(self._left) and self._running is not None

    def has_run_out(self, now: float) -> bool:
        seat, left = self._running, self._left
        return seat is not None and left is not None and self._flag_falls(seat, left) <= now

    def _flag_falls(self, seat: int, left: list[float]) -> float:
        return self._since + left[seat] + self.lags[seat]

    def press(self, seat: int, turn: int | None, now: float) -> None:
        """Ends the turn of `seat`, whose action shows that it is back from any outage."""
        if seat in self.attendance.excused:
            self.attendance.excused -= {seat}
        self._since = min(now, self._since + self.lags[seat])
        self.run(turn, now)
        self.changed_at, self._is_turn_seen = now, turn in self.attendance.here
        if self._left:
            self._left[seat] += self._increment

    def attend(
        self, people: Set[int], here: Set[int], by_choice: bool, turn: int | None, now: float
    ) -> bool:
        """Notes who is there. Returns True if an outage has begun."""
        if turn in here and not self._is_turn_seen and self._terms.rest_seconds is None:
            self.changed_at, self._is_turn_seen = now, True  # an untimed turn begins only now
        by_choice |= not self._terms.waits_for_lost_links
        is_outage = self.attendance.update(people, here, by_choice, now)
        self.run(turn, now)
        return is_outage

    def ms_to_return(self, seat: int, now: float) -> int | None:
        """Returns how long it is until an absent player can lose for that."""
        since = self.attendance.away_since.get(seat)
        if since is None or self._terms.rest_seconds is not None:
            return None
        return max(0, round((since + self._terms.away_seconds - now) * 1000))

    def next_ending(self, turn: int | None, has_players: bool) -> Ending:
        """Returns how the duel ends if nobody acts. `turn` is None before the start."""
        terms, limits, attendance = self._terms, self._limits, self.attendance
        if turn is None:
            first = Ending(self.changed_at + limits.waiting_seconds, "expired")
            if terms.kept_for and has_players and attendance.deserted_since is not None:
                lapse = Ending(attendance.deserted_since + terms.away_seconds, LAPSED)
                return lapse if lapse.at < first.at else first
            return first
        if terms.rest_seconds is not None:
            return Ending(self.changed_at + terms.rest_seconds, "expired")
        if self._left and self._running is not None:
            first = Ending(self._flag_falls(turn, self._left), "timeout", turn)
        elif turn in attendance.here and not self._left:
            first = Ending(self.changed_at + limits.idle_seconds, "idle", turn)
        else:  # no clock shows them a deadline, so nobody wins by waiting
            since = max(self.changed_at, attendance.away_since.get(turn, inf))
            first = Ending(since + limits.idle_seconds, "expired")
        if attendance.deserted_since is not None:
            deserted = Ending(attendance.deserted_since + terms.deserted_seconds, "deserted")
            return first if first.at < deserted.at else deserted
        for seat, since in attendance.away_since.items() if terms.absence_loses else ():
            if since + terms.away_seconds <= first.at:
                first = Ending(since + terms.away_seconds, "abandoned", seat)
        return first
