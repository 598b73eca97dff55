"""Reads and prints lines without blocking the event loop, which keeps the connection alive."""

import asyncio
import atexit
import locale
import os
import shutil
import sys
import textwrap
from collections.abc import Awaitable, Callable, Sequence
from functools import cache, partial
from typing import Any, TextIO, TypeVar, overload

from click import style
from click.exceptions import Exit

from fowlplay_client import Refusal
from fowlplay_client.session.qr import qr_lines
from fowlplay_client.session.tasks import in_background
from fowlplay_protocol.errors import Code
from fowlplay_protocol.text import quoted

T = TypeVar("T")

_LONGEST_LINE = 4096  # characters; the rest of a line is skipped
_ENDLESS_LINE = 1_000_000
_WHITE, _BLACK = 231, 16  # of the 256 colours, which a terminal's own theme leaves alone


class InputEnded(ValueError):
    pass


def say(text: str = "") -> None:
    """Prints a line, or ends the command if its output has been closed or is full."""
    try:
        print(text, flush=True)
    except OSError as error:
        # A closed pipe, as in `| head`, is by custom not reported.
        _abandon_output(None if isinstance(error, BrokenPipeError) else error.strerror)
        raise Exit(1) from None


@cache
def _abandon_output(cause: str | None) -> None:
    atexit.register(_discard, sys.stdout)
    if cause:
        remark(f"Cannot write the output: {cause}.")


def _discard(stream: TextIO) -> None:
    """Points a broken stream at nothing, or Python would fail to flush it at exit."""
    with open(os.devnull, "wb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), stream.fileno())


def explain(text: str) -> None:
    """Prints prose, wrapped between words on a terminal. A pipe gets whole lines."""
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
        text = "\n".join(textwrap.fill(line, width) for line in text.split("\n"))
    say(text)


def can_show_qr() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb" and _takes_unicode()


def show_qr(link: str) -> None:
    say("\n".join(style(line, fg=_WHITE, bg=_BLACK) for line in qr_lines(link)))


def remark(text: str, end: str = "\n") -> None:
    """Prints to stderr what is not the command's result, so that stdout can be piped on."""
    try:
        print(text, end=end, file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


@cache
def shows_unicode() -> bool:
    """Whether the terminal takes UTF-8, which the screens need. If not, says so once."""
    if _takes_unicode():
        return True
    remark("This is plain mode: the screens need a UTF-8 locale, such as LC_ALL=C.UTF-8.")
    return False


def _takes_unicode() -> bool:
    # LC_ALL may name a UTF-8 locale that is not installed, as often happens over SSH.
    declared = f"{locale.getencoding()} {os.environ.get('LC_ALL', '')}".lower()
    return "utf" in sys.stderr.encoding.lower() and (os.name == "nt" or "utf" in declared)


def is_typed() -> bool:
    """Whether a person is at the keyboard, as opposed to a script in a pipe."""
    return sys.stdin is not None and sys.stdin.isatty()


def is_quit(line: str) -> bool:
    return line.lower().split()[:1] in (["quit"], ["q"], ["exit"])


def blames_input(refusal: Refusal) -> bool:
    """Returns whether a refusal was caused by the player's input, so that another may work."""
    codes = (Code.BAD_MESSAGE, Code.NO_SUCH_ROOM, Code.ILLEGAL_ACTION, Code.INVALID_OPTIONS)
    return refusal.code in codes or refusal.limit == "animals_per_island"


class _Keyboard:
    """Reads a line only when one is wanted, and keeps it if its reader has given up waiting."""

    def __init__(self) -> None:
        self._line: asyncio.Future[str | None] | None = None
        self._input: TextIO | None = None

    async def read_line(self) -> str | None:
        """Returns the next line, or None at the end of the input."""
        if self._line is None:
            self._line = in_background(self._read)
        text = await asyncio.shield(self._line)
        self._line = None
        return text

    def _read(self) -> str | None:
        if sys.stdin is None:  # it was closed at the start, so descriptor 0 is something else
            return None
        encoding = sys.stdin.encoding if is_typed() else "utf-8-sig"
        try:
            # Not sys.stdin: Python aborts at exit if a thread is still blocked inside that.
            self._input = self._input or open(  # noqa: SIM115
                0, encoding=encoding, errors="replace", closefd=False
            )
            line = self._input.readline(_LONGEST_LINE)
            if len(line) == _LONGEST_LINE and not line.endswith("\n"):
                rest = self._input.readline(_ENDLESS_LINE)
                if len(rest) == _ENDLESS_LINE:
                    raise InputEnded("The input has a line of over a million characters.")
        except OSError:
            return None
        return line.strip() if line else None


read_line = _Keyboard().read_line


@overload
async def ask(question: str, read: Callable[[str], Awaitable[T]], default: str = "") -> T: ...
@overload
async def ask(question: str, read: Callable[[str], T], default: str = "") -> T: ...
async def ask(question: str, read: Callable[[str], Any], default: str = "") -> Any:
    """Asks until `read` accepts the answer. It refuses one with a ValueError or a `Refusal`."""
    while True:
        remark(f"{question} [{default}]: " if default else f"{question}: ", end="")
        answer = await read_line()
        if answer is None or not is_typed():
            remark("")
        if answer is None:
            raise InputEnded(f"The input ended with no answer to: {question}")
        try:
            value = read(answer or default)
            return await value if isinstance(value, Awaitable) else value
        except (ValueError, Refusal) as error:
            if isinstance(error, Refusal) and not blames_input(error):
                raise
            remark(str(error))


async def choose(
    question: str, words: Sequence[str], default: str = "", optional: bool = False
) -> str:
    """Asks for one of `words`, by name or by number. If it is `optional`, nothing is an answer."""
    return await ask(question, partial(read_choice, words, optional=optional), default)


def read_choice(words: Sequence[str], answer: str, optional: bool = False) -> str:
    typed = answer.lower().replace("_", " ")
    for number, word in enumerate(words, 1):
        is_named = typed in (word.lower().replace("_", " "), str(number))
        if is_named or (word == "quit" and is_quit(answer)):
            return word
    if optional and not answer:
        return ""
    raise ValueError(f"{quoted(answer)} is not one of: {', '.join(words)}.")
