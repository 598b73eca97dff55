"""Token buckets."""


class TokenBucket:
    """Holds up to `burst`, and refills at `per_second`."""

    __slots__ = ("_at", "_burst", "_left", "_per_second")

    def __init__(self, burst: float, per_second: float, now: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._left, self._at = burst, now

    def left(self, now: float) -> float:
        return min(self._burst, self._left + (now - self._at) * self._per_second)

    def spend(self, now: float) -> bool:
        if (left := self.left(now)) < 1:
            return False
        self._left, self._at = left - 1, now
        return True

    def charge(self, extra: float) -> None:
        """For something that turned out dearer than one. It can go into debt."""
        self._left -= extra


class PerMinute:
    """An allowance a minute for each caller: an address, or a player."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._allowances: dict[str, TokenBucket] = {}
        self._tidied_at = 0.0

    def is_spent(self, caller: str, now: float) -> bool:
        allowance = self._allowances.get(caller)
        return allowance is not None and allowance.left(now) < 1

    def spend(self, caller: str, now: float) -> bool:
        if now - self._tidied_at > 60:  # a full allowance is the same as none
            self._tidied_at = now
            self._allowances = {
                a: kept for a, kept in self._allowances.items() if kept.left(now) < self._per_minute
            }
        if caller not in self._allowances:
            self._allowances[caller] = TokenBucket(self._per_minute, self._per_minute / 60, now)
        return self._allowances[caller].spend(now)
