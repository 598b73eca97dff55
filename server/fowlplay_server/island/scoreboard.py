"""The points of the public island's watchers. They are kept in memory alone."""

from collections.abc import Mapping, Set

from fowlplay_protocol.island import Leader
from fowlplay_server.player import Player

MOST_KEPT = 10_000
_BEST_SHOWN = 5


class Scoreboard:
    """When it is full, it forgets whoever has gone longest without sending an animal."""

    def __init__(self) -> None:
        self._scores: dict[str, tuple[Player, int]] = {}  # by id, the latest last

    def points(self, id: str) -> int:
        return self._scores[id][1] if id in self._scores else 0

    def add(self, player: Player, points: int) -> None:
        """Adds points, or takes them away. Nobody has fewer than none."""
        total = max(0, self.points(player.id) + points)
        self.forget(player.id)
        self._scores[player.id] = player, total
        if len(self._scores) > MOST_KEPT:
            self.forget(next(iter(self._scores)))

    def forget(self, id: str) -> None:
        self._scores.pop(id, None)

    def rename(self, player: Player) -> None:
        if player.id in self._scores:
            self._scores[player.id] = player, self.points(player.id)

    def players(self, present: Set[str]) -> dict[str, Player]:
        return {id: self._scores[id][0] for id in present & self._scores.keys()}

    def shown(self, present: Set[str], stakes: Mapping[str, int]) -> tuple[Leader, ...]:
        """Returns the best of those present, and all of them who have an animal at stake."""
        scores = (self._scores[id] for id in present & self._scores.keys())
        ranked = sorted(scores, key=lambda score: (-score[1], score[0].name))
        return tuple(
            Leader(player.name, points, stakes.get(player.id))
            for place, (player, points) in enumerate(ranked)
            if place < _BEST_SHOWN or player.id in stakes
        )
