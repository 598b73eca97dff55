"""A bot or a breed as the sandbox runs it, and what comes back for its author."""

import hashlib

from msgspec import Struct

MOST_BYTES = 256 * 1024
"""The size of a program, with all its helpers and data."""
MOST_FILES = 50
MOST_PRINTED = 2000
"""The letters that are kept of what a program prints in one turn."""


class Program(Struct, frozen=True):
    """A copy of somebody's files, so that what is checked is also what is played. It is stored."""

    main: str  # the file that has the bot's `choose`, or the breed's class
    files: dict[str, bytes]  # by relative path, with slashes. Python files are UTF-8

    @property
    def version(self) -> str:
        """The name under which it is stored, which changes with any of its files."""
        whole = repr((self.main, sorted(self.files.items())))
        return hashlib.sha256(whole.encode()).hexdigest()[:32]


class Fault(Struct, frozen=True):
    """Why a program cannot go on. Only its author and their tournament's host may see it."""

    text: str  # a sentence or two that a beginner can act on
    file: str | None = None
    line: int | None = None  # counted from 1
    traceback: str = ""

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.text}" if self.line else self.text


class Crashed(Exception):
    """A program raised, exited, broke a rule, or used up its fuel or its memory."""

    seat = 0  # of the breed, if it was in a duel

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class Output(Struct, frozen=True, omit_defaults=True):
    """What one side's bot and breed printed in one turn, and the fault if they crashed in it."""

    ply: int  # as the state had it before that turn
    seat: int
    text: str = ""
    fault: Fault | None = None
