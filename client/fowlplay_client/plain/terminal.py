"""Lines in and lines out, without ever blocking the event loop that keeps the link alive."""

import asyncio
import shutil
import sys
import textwrap
from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from typing import TextIO, TypeVar

from fowlplay_client import Refusal
from fowlplay_client.background import in_background
from fowlplay_protocol.errors import Code
from fowlplay_protocol.text import quoted

T = TypeVar("T")

_LONGEST_LINE = 4096


class InputEnded(ValueError):
    pass


def say(text: str = "") -> None:
    print(text, flush=True)


def explain(text: str) -> None:
    """For prose, which a terminal would break in mid-word. A pipe gets whole lines."""
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
        text = "\n".join(textwrap.fill(line, width) for line in text.split("\n"))
    say(text)


def remark(text: str, end: str = "\n") -> None:
    """For what is not the command's result, so that stdout can be piped on."""
    print(text, end=end, file=sys.stderr, flush=True)


def is_typed() -> bool:
    """Whether a person is at the keyboard, as opposed to a script in a pipe."""
    return sys.stdin is not None and sys.stdin.isatty()


def is_quit(line: str) -> bool:
    return line.lower().split()[:1] in (["quit"], ["q"], ["exit"])


def blames_input(refusal: Refusal) -> bool:
    """Whether another answer would do better."""
    codes = (Code.BAD_MESSAGE, Code.NO_SUCH_ROOM, Code.ILLEGAL_ACTION, Code.INVALID_OPTIONS)
    return refusal.code in codes or refusal.limit == "animals_per_island"


class _Keyboard:
    """Reads a line only when one is wanted, and keeps it if its reader has given up waiting."""

    def __init__(self) -> None:
        self._line: asyncio.Future[str | None] | None = None
        self._input: TextIO | None = None

    async def read_line(self) -> str | None:
        if self._line is None:
            self._line = in_background(self._read)
        text = await asyncio.shield(self._line)
        self._line = None
        return text

    def _read(self) -> str | None:
        try:
            # Not sys.stdin: Python aborts at exit if a thread is still blocked inside that.
            self._input = self._input or open(  # noqa: SIM115
                0, encoding="utf-8-sig", errors="replace", closefd=False
            )
            line = rest = self._input.readline(_LONGEST_LINE)
            while len(rest) == _LONGEST_LINE and not rest.endswith("\n"):
                rest = self._input.readline(_LONGEST_LINE)
        except OSError:
            return None
        return line.strip() if line else None


@cache
def _keyboard() -> _Keyboard:
    return _Keyboard()


async def read_line() -> str | None:
    """The next line, or None at the end of the input."""
    return await _keyboard().read_line()


async def ask(question: str, read: Callable[[str], Awaitable[T]], default: str = "") -> T:
    """Asks until `read` accepts the answer. It refuses one with a ValueError or a `Refusal`."""
    while True:
        remark(f"{question} [{default}]: " if default else f"{question}: ", end="")
        answer = await read_line()
        if answer is None or not is_typed():
            remark("")
        if answer is None:
            raise InputEnded(f"The input ended with no answer to: {question}")
        try:
            return await read(answer or default)
        except (ValueError, Refusal) as error:
            if isinstance(error, Refusal) and not blames_input(error):
                raise
            remark(str(error))


async def choose(question: str, words: Sequence[str], default: str = "") -> str:
    """One of `words`, picked by itself or by its number."""

    async def read(answer: str) -> str:
        for number, word in enumerate(words, 1):
            if answer.lower() in (word, str(number)) or (word == "quit" and is_quit(answer)):
                return word
        raise ValueError(f"{quoted(answer)} is not one of: {', '.join(words)}.")

    return await ask(question, read, default)
