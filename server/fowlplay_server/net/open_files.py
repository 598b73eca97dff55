"""How many connections the system's limit on open files allows, and what is logged at it."""

import logging
import sys
import time
from math import inf

log = logging.getLogger(__name__)

_RESERVE = 128  # for the database, the workers, and the sockets that are being refused
_WARNING_SECONDS = 60


def room_for_connections() -> int:
    """Returns how many connections fit under the limit, with files to spare for everything else."""
    if sys.platform != "win32":
        import resource

        files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        if files != resource.RLIM_INFINITY:
            return max(files - _RESERVE, files // 2)
    return sys.maxsize


class ThrottledWarning:
    """A warning that is logged at most once a minute, because every caller may set it off."""

    def __init__(self, message: str) -> None:
        self._message = message
        self._logged_at = -inf

    def log(self, *arguments: object) -> None:
        if (now := time.monotonic()) - self._logged_at >= _WARNING_SECONDS:
            self._logged_at = now
            log.warning(self._message, *arguments)
