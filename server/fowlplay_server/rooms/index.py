"""A sorted index of rooms' summaries, so that a page of the lobby costs only its own size."""

from bisect import bisect_left, bisect_right, insort
from collections import deque
from itertools import islice

from fowlplay_protocol.replies import RoomSummary

REMEMBERED_CHANGES = 1000


class RoomIndex:
    """Summaries in the order of their codes, and which of them have changed lately."""

    def __init__(self) -> None:
        self.summaries: dict[str, RoomSummary] = {}
        self.version = 0  # how many changes there have been
        self._codes: list[str] = []
        self._changed: deque[str] = deque(maxlen=REMEMBERED_CHANGES)

    def put(self, code: str, summary: RoomSummary | None) -> None:
        """Adds or replaces a room's summary. None takes it out."""
        if summary == (old := self.summaries.get(code)):
            return
        if summary is None:
            del self.summaries[code], self._codes[bisect_left(self._codes, code)]
        else:
            self.summaries[code] = summary
            if old is None:
                insort(self._codes, code)
        self._changed.append(code)
        self.version += 1

    def after(self, code: str, most: int) -> list[RoomSummary]:
        start = bisect_right(self._codes, code)
        return [self.summaries[code] for code in self._codes[start : start + most]]

    def changed_since(self, version: int) -> set[str] | None:
        """Returns the codes that have changed, or None if that version is too old to tell."""
        count = self.version - version
        is_known = 0 <= count <= len(self._changed)
        return set(islice(reversed(self._changed), count)) if is_known else None


def permanent_summary(code: str, game: str, watchers: int) -> RoomSummary:
    """Returns the summary of a permanent room, which reads the same all through its rounds."""
    return RoomSummary(code, game, "playing", [], watchers, 0)
