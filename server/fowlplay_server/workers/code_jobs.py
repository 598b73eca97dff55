"""Jobs that run users' code, as a worker sees them."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.programs import Crashed, Program

MOST_ROOMS = 128  # whose sandboxes one worker keeps
MOST_BYTES = 1 << 30  # of a worker's memory, past which the room that hoards most loses its own


@dataclass
class _Room:
    sandboxes: dict[object, Any] = field(default_factory=dict)
    size: int = 0  # by how many bytes its jobs have grown the worker


attached: dict[str, Program] = {}
"""The programs of the job in hand, by version."""
kept: dict[object, Any] = {}
"""Where the job in hand keeps sandboxes for its room's next job."""
_rooms: OrderedDict[str | None, _Room] = OrderedDict()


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
        for ended in self.ended:
            _rooms.pop(ended, None)
        before, room = (attached, kept), _rooms.pop(self.room, None) or _Room()
        attached, kept = self.programs, room.sandboxes
        if self.room:
            _rooms[self.room] = room
        memory = _memory()
        try:
            return self.work()
        except (Crashed, Refusal) as error:
            return error.with_traceback(None)
        finally:
            attached, kept = before
            room.size += (now := _memory()) - memory
            if len(_rooms) > MOST_ROOMS:
                _rooms.popitem(last=False)
            if _rooms and now > MOST_BYTES:
                del _rooms[max(_rooms, key=lambda code: _rooms[code].size)]


def _memory() -> int:
    import psutil  # slow to import, and only workers need it

    return psutil.Process().memory_info().rss
