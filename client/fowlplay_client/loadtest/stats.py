"""A load test's settings, and the counts and timings that it collects."""

import math
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate

_BUCKET_RATIO = 1.01


@dataclass(frozen=True)
class Plan:
    duels: int
    spectators: int
    seconds: float
    pace: float  # seconds from one turn of a duel to its next

    @property
    def connections(self) -> int:
        return 2 * self.duels + self.spectators


class Histogram:
    """Counts durations in buckets 1% wide, so that a long run needs no more memory."""

    def __init__(self) -> None:
        self._buckets: Counter[int] = Counter()
        self._longest = 0.0

    def add(self, seconds: float) -> None:
        self._buckets[math.ceil(math.log(max(seconds, 1e-6), _BUCKET_RATIO))] += 1
        self._longest = max(self._longest, seconds)

    def percentiles_ms(self) -> dict[str, float] | None:
        if not self._buckets:
            return None
        buckets = sorted(self._buckets)
        totals = list(accumulate(self._buckets[bucket] for bucket in buckets))
        percentiles = {}
        for name, share in {"p50": 0.5, "p90": 0.9, "p99": 0.99, "max": 1}.items():
            bucket = buckets[bisect_left(totals, share * totals[-1])]
            percentiles[name] = round(1000 * min(_BUCKET_RATIO**bucket, self._longest), 2)
        return percentiles


class Failure(Exception):
    """An error that the summary counts under `cause`. `limit` is the one that the server named."""

    def __init__(self, cause: str, limit: str | None = None) -> None:
        super().__init__(cause)
        self.cause, self.limit = f"{cause} ({limit})" if limit else cause, limit


@dataclass
class Stats:
    connections: int = 0  # that were opened before play began
    turns: int = 0
    finished: int = 0  # duels that were played to their end
    stopped_pairs: int = 0  # pairs of players that an error stopped
    left_running: int = 0  # duels that could not be ended
    interrupted: bool = False
    seconds: float = 0
    cpu_seconds: float = 0  # the generator's own
    latency: Histogram = field(default_factory=Histogram)
    spectator_latency: Histogram = field(default_factory=Histogram)
    timer_lag: Histogram = field(default_factory=Histogram)  # of the generator's own timers
    errors: Counter[str] = field(default_factory=Counter)
    limits: set[str] = field(default_factory=set)

    def count(self, failure: Failure) -> None:
        self.errors[failure.cause] += 1
        if failure.limit:
            self.limits.add(failure.limit)
