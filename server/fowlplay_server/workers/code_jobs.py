"""Jobs that run users' code, as a worker sees them."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.programs import Crashed, Program

MOST_ROOMS = 128  # whose sandboxes one worker keeps

attached: dict[str, Program] = {}
"""The programs of the job in hand, by version."""
kept: dict[object, Any] = {}
"""Where the job in hand keeps sandboxes for its room's next job."""
_kept_by_room: OrderedDict[str | None, dict[object, Any]] = OrderedDict()


class Work(Protocol):
    def __call__(self) -> Any: ...


class CodeJob(NamedTuple):
    """A room's job that needs stored programs, and is charged to their author."""

    work: Work
    versions: Sequence[str]
    author: str | None = None


class Attached(NamedTuple):
    """A job with its programs. It returns a crash or a refusal, so that its type is not lost."""

    work: Work
    programs: dict[str, Program]
    room: str | None = None
    ended: Sequence[str] = ()  # rooms whose sandboxes can go

    def __call__(self) -> Any:
        global attached, kept
        for room in self.ended:
            _kept_by_room.pop(room, None)
        before = attached, kept
        attached, kept = self.programs, _kept_by_room.pop(self.room, {})
        if self.room:
            _kept_by_room[self.room] = kept
        if len(_kept_by_room) > MOST_ROOMS:
            _kept_by_room.popitem(last=False)
        try:
            return self.work()
        except (Crashed, Refusal) as error:
            return error.with_traceback(None)
        finally:
            attached, kept = before
