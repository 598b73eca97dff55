"""What a load test is asked to do, and what it counts as it goes."""

import math
from collections import Counter
from dataclasses import dataclass, field

_STEP = 1.01


@dataclass(frozen=True)
class Plan:
    duels: int
    spectators: int
    seconds: float
    pace: float  # seconds from one turn of a duel to its next

    @property
    def connections(self) -> int:
        return 2 * self.duels + self.spectators


class Delays:
    """Kept in buckets 1% wide, so that a long run takes no more memory than a short one."""

    def __init__(self) -> None:
        self._buckets: Counter[int] = Counter()
        self._longest = 0.0

    def add(self, seconds: float) -> None:
        self._buckets[math.ceil(math.log(max(seconds, 1e-6), _STEP))] += 1
        self._longest = max(self._longest, seconds)

    def in_ms(self) -> dict[str, float] | None:
        if not self._buckets:
            return None
        shares = {"p50": 0.5, "p90": 0.9, "p99": 0.99, "max": 1}
        return {name: round(1000 * self._within(share), 2) for name, share in shares.items()}

    def _within(self, share: float) -> float:
        left = share * self._buckets.total()
        for bucket, count in sorted(self._buckets.items()):
            left -= count
            if left <= 0:
                return min(_STEP**bucket, self._longest)
        return self._longest


class Trouble(Exception):
    """`cause` is what the summary counts it under. `limit` is the server's, if it named one."""

    def __init__(self, cause: str, limit: str | None = None) -> None:
        super().__init__(cause)
        self.cause, self.limit = f"{cause} ({limit})" if limit else cause, limit


@dataclass
class Tally:
    connections: int = 0  # that were opened before play began
    turns: int = 0
    finished: int = 0  # duels that were played to their end
    given_up: int = 0  # pairs of players that an error stopped
    left_running: int = 0
    seconds: float = 0
    cpu_seconds: float = 0  # the generator's own
    to_rival: Delays = field(default_factory=Delays)
    to_spectator: Delays = field(default_factory=Delays)
    lateness: Delays = field(default_factory=Delays)  # of the generator's own timers
    errors: Counter[str] = field(default_factory=Counter)
    limits: set[str] = field(default_factory=set)

    def count(self, trouble: Trouble) -> None:
        self.errors[trouble.cause] += 1
        if trouble.limit:
            self.limits.add(trouble.limit)
