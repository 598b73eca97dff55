"""Runs a user's own Python file, a bot or a breed, and formats its errors for its author."""

import itertools
import linecache
import sys
import traceback
from pathlib import Path
from types import ModuleType

_PREFIX = "user_code_"
_numbers = itertools.count(1)


class UserCodeError(Exception):
    """The user's own code failed. The text is for its author, and may run over several lines."""


def run_module(path: Path, code: str) -> ModuleType:
    """Runs the code as a new module. Raises `UserCodeError` if it fails."""
    try:
        return run_as_it_is(path, code)
    except (Exception, SystemExit) as error:
        raise with_own_traceback(error) from None


def run_as_it_is(path: Path, code: str) -> ModuleType:
    name = f"{_PREFIX}{next(_numbers)}"  # two files may share a name, or be called `random`
    module = sys.modules[name] = ModuleType(name)  # where dataclasses and pickle look for it
    module.__file__ = file = str(path)
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    exec(compile(code, file, "exec"), vars(module))
    return module


def with_own_traceback(error: BaseException) -> UserCodeError:
    """Returns the error with a traceback that starts in the user's code."""
    frames = error.__traceback__
    while frames and not frames.tb_frame.f_globals.get("__name__", "").startswith(_PREFIX):
        frames = frames.tb_next
    return UserCodeError("".join(traceback.format_exception(type(error), error, frames)).rstrip())
