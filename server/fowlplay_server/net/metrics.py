"""What `/metrics` shows. Nothing in it names a player or a room."""

from collections import Counter
from collections.abc import Iterator

from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    Metric,
    SummaryMetricFamily,
)
from prometheus_client.registry import Collector

from fowlplay_server.net.service import Service


class Metrics(Collector):
    """Reads plain counters when asked, so that a turn pays for no locks or labels."""

    content_type = CONTENT_TYPE_PLAIN_0_0_4

    def __init__(self, service: Service) -> None:
        self.dropped: Counter[str] = Counter()
        self._service = service
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def render(self) -> str:
        return generate_latest(self._registry).decode()

    def collect(self) -> Iterator[Metric]:
        service = self._service
        yield GaugeMetricFamily("fowlplay_connections", "Open connections.", len(service.sessions))

        yield GaugeMetricFamily(
            "fowlplay_queued", "Players in the queue.", service.context.queue.size
        )

        rooms = GaugeMetricFamily("fowlplay_rooms", "Rooms in memory.", labels=["game", "phase"])
        for labels, codes in service.manager.codes_by_phase.items():
            if codes:
                rooms.add_metric(labels, len(codes))
        yield rooms

        yield _by("limit", self.dropped, "fowlplay_dropped", "Connections refused or ended.")
        yield _by("code", service.dispatcher.replies, "fowlplay_replies", "Requests answered.")

        yield from service.extra_metrics()

        stats = service.manager.store.stats
        yield CounterMetricFamily("fowlplay_updates", "Updates stored.", stats.updates)
        yield CounterMetricFamily(
            "fowlplay_failed_commits", "Writes refused.", stats.failed_commits
        )
        yield SummaryMetricFamily(
            "fowlplay_commit_seconds", "Time in commits.", stats.commits, stats.commit_seconds
        )


def _by(label: str, counts: Counter[str], name: str, about: str) -> Metric:
    family = CounterMetricFamily(name, about, labels=[label])
    for value, count in counts.items():
        family.add_metric([value], count)
    return family
