"""A watcher's pick and score on the public island. The server knows of neither."""

from fowlplay_client import IslandState
from fowlplay_protocol.island import AnimalState
from fowlplay_protocol.narration import sentence

KEYS = "1234567890"
"""The key that backs each animal, which is also its number on the board."""


class Backing:
    """The animal that a watcher backs to escape, and how many of their picks have escaped."""

    def __init__(self) -> None:
        self._index = self._escapes = self._picks = 0
        self._routes: tuple[str, ...] = ()  # identify the round, since a restart reuses numbers
        self._is_scored = False

    def back(self, state: IslandState, index: int) -> None:
        """Backs an animal in place of any other. Raises ValueError once the walk has begun."""
        if state.ms_left is None:
            raise ValueError(sentence("backing.late"))
        self._index, self._routes, self._is_scored = index, state.routes, False

    def backed(self, state: IslandState) -> AnimalState | None:
        """Returns the animal that is backed in the round that `state` shows."""
        is_same_round = state.routes and state.routes == self._routes
        return state.animals[self._index] if is_same_round else None

    def settle(self, state: IslandState) -> None:
        """Scores the pick if it has met its fate. Each pick counts once."""
        if (animal := self.backed(state)) and animal.fate and not self._is_scored:
            self._is_scored = True
            self._picks += 1
            self._escapes += animal.fate == "escaped"

    def describe(self, state: IslandState) -> str:
        """Returns a sentence on how the pick stands, or nothing if there is no pick."""
        animal = self.backed(state)
        return sentence("backing.pick", name=animal.name, fate=animal.fate) if animal else ""

    def score(self) -> str:
        return sentence("backing.score", escapes=self._escapes, picks=self._picks)


def in_fours(route: str) -> str:
    """Returns a route with a space after every fourth move, so that the eye keeps its place."""
    return " ".join(route[at : at + 4] for at in range(0, len(route), 4))
