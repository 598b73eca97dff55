"""A chess clock."""


class DuelClock:
    def __init__(self, seconds_left: list[float], increment: float) -> None:
        self._left = list(seconds_left)
        self._increment = increment
        self._running: int | None = None
        self._since = 0.0

    def seconds_left(self, now: float) -> list[float]:
        left = list(self._left)
        if self._running is not None:
            left[self._running] = max(0.0, left[self._running] - (now - self._since))
        return left

    def run(self, seat: int | None, now: float) -> None:
        """Charges the clock that was running, then runs `seat`'s, or none."""
        self._left = self.seconds_left(now)
        self._running, self._since = seat, now

    def add_increment(self, seat: int) -> None:
        self._left[seat] += self._increment

    def stored(self) -> list[float]:
        """The time left when the clock was last touched, which is what a restart goes back to."""
        return list(self._left)

    def runs_out(self) -> float | None:
        return None if self._running is None else self._since + self._left[self._running]
