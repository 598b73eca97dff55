"""Lets several bots and breeds in one process each run as if it were alone in its own folder."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType

_lock = threading.Lock()
_visits: list["_Visit"] = []  # the one that is going on, if any


class OwnFolder:
    """A program's folder, and the modules that it has imported from there."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.modules: dict[str, ModuleType] = {}

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Makes it the working folder and lets Python import from it, until the block ends.

        A bot that was abandoned in its thread may never leave, so the next one ends its visit.
        """
        with _lock:
            outer = _visits.pop() if _visits else None
            if outer:
                outer.end()
            (visit := _Visit(self)).begin()
        try:
            yield
        finally:
            with _lock:
                if visit in _visits:
                    _visits.pop().end()
                    if outer and outer.thread is visit.thread:  # a bot that asked a breed
                        outer.begin()


class _Visit:
    def __init__(self, folder: OwnFolder) -> None:
        self._folder, self.thread = folder, threading.current_thread()

    def begin(self) -> None:
        folder = self._folder
        self._came_from, self._modules_before = Path.cwd(), len(sys.modules)
        with suppress(OSError):
            os.chdir(folder.path)
        sys.path.append(str(folder.path))  # last, so that a classmate's `random.py` hides nothing
        sys.modules.update(folder.modules)
        _visits.append(self)

    def end(self) -> None:
        folder = self._folder
        if len(sys.modules) != self._modules_before + len(folder.modules):
            folder.modules = {n: m for n, m in sys.modules.copy().items() if self._is_own(n, m)}
        for name in folder.modules:
            sys.modules.pop(name, None)
        with suppress(ValueError):
            sys.path.remove(str(folder.path))
        os.chdir(self._came_from)

    def _is_own(self, name: str, module: ModuleType) -> bool:
        """Goes by the name too, because a virtual environment may be in the folder."""
        top = f"{self._folder.path}{os.sep}{name.partition('.')[0]}"
        spec = getattr(module, "__dict__", {}).get("__spec__")
        places = [spec.origin] if spec and spec.origin else spec and spec.submodule_search_locations
        return any(f"{at}{os.sep}".startswith((f"{top}.", top + os.sep)) for at in places or ())
