"""Rate limits, as token buckets."""

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.clock import Clock
from fowlplay_server.limits import Limits

_REASONS = {
    "chat_lines_per_minute": "Slow down: at most {} messages a minute.",
    "hints_per_minute": "Too many hints for your address. Wait a moment.",
    "new_players_per_minute": "Too many new players from your address. Wait a minute.",
    "review_pages_per_minute": "Too many reviews for your address. Wait a moment.",
    "seats_per_minute": "Too many rooms opened or joined from your address. Wait a moment.",
    "wrong_codes_per_minute": "Too many wrong room codes from your address. Wait a minute.",
}


class TokenBucket:
    """Holds up to `burst` tokens, and refills at `per_second`."""

    __slots__ = ("_at", "_left", "_per_second", "burst")

    def __init__(self, burst: float, per_second: float, now: float) -> None:
        self.burst, self._per_second = burst, per_second
        self._left, self._at = burst, now

    def left(self, now: float) -> float:
        return min(self.burst, self._left + (now - self._at) * self._per_second)

    def spend(self, now: float) -> bool:
        if (left := self.left(now)) < 1:
            return False
        self._left, self._at = left - 1, now
        return True

    def charge(self, extra: float) -> None:
        """Takes more tokens for something that turned out costly. The bucket can go into debt."""
        self._left -= extra


class RateLimits:
    """A bucket for each caller under each limit a minute. A caller is an address or a player."""

    def __init__(self, limits: Limits, clock: Clock) -> None:
        self._limits, self._clock = limits, clock
        self._buckets: dict[tuple[str, str], TokenBucket] = {}
        self._pruned_at = clock.now()

    def spend(self, limit: str, caller: str) -> bool:
        now = self._clock.now()
        if now - self._pruned_at > 60:  # a full bucket is the same as none
            self._buckets = {key: b for key, b in self._buckets.items() if b.left(now) < b.burst}
            self._pruned_at = now
        if (limit, caller) not in self._buckets:
            most = getattr(self._limits, limit)
            self._buckets[limit, caller] = TokenBucket(most, most / 60, now)
        return self._buckets[limit, caller].spend(now)

    def require(self, limit: str, caller: str) -> None:
        if not self.spend(limit, caller):
            raise self.refusal(limit)

    def is_spent(self, limit: str, caller: str) -> bool:
        bucket = self._buckets.get((limit, caller))
        return bucket is not None and bucket.left(self._clock.now()) < 1

    def refusal(self, limit: str) -> Refusal:
        reason = _REASONS[limit].format(getattr(self._limits, limit))
        return Refusal(Code.RATE_LIMITED, reason, limit)
