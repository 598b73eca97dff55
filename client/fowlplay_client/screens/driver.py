"""Textual's terminal driver for Linux and macOS, made to survive bad input and a lost terminal.

The stock driver exits on a byte that is not UTF-8, spins at the end of its input, and blocks for
ever once a write has failed.
"""

import codecs
import os
import select
import sys
import time
from contextlib import suppress
from typing import Any, cast

from textual._xterm_parser import BRACKETED_PASTE_END, XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.events import Resize
from textual.message import Message
from textual.messages import InBandWindowResize

from fowlplay_client.screens.alignment import aligned

_POLL_SECONDS = 0.1
_LONGEST_PAUSE_IN_A_PASTE = 2  # seconds
# Terminals that reorder right-to-left text would move the columns and squares beside it too.
_REORDERING_OFF, _REORDERING_ON = "\x1b[8l", "\x1b[8h"


class TerminalLost(Message):
    """Tells the app that its input has ended."""


class _Output:
    """Writes to the terminal, and drops what a closed one refuses. The reader reports the loss."""

    def write(self, text: str) -> None:
        assert sys.__stderr__
        with suppress(OSError):
            sys.__stderr__.write(text)

    def flush(self) -> None:
        assert sys.__stderr__
        with suppress(OSError):
            sys.__stderr__.flush()


class TerminalDriver(LinuxDriver):
    def start_application_mode(self) -> None:
        self._file = cast(Any, _Output())
        super().start_application_mode()  # type: ignore[no-untyped-call]
        if self._writer_thread:  # there is none in a background job
            self.write(_REORDERING_OFF)

    def stop_application_mode(self) -> None:
        self.write(_REORDERING_ON)
        super().stop_application_mode()

    def write(self, data: str) -> None:
        super().write(aligned(data))

    def run_input_thread(self) -> None:
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._parser, last_input = XTermParser(), time.monotonic()
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], _POLL_SECONDS)[0]:
                try:
                    data = os.read(self.fileno, 4096)
                except BlockingIOError:
                    continue
                except OSError:
                    data = b""
                if not data:
                    self._app.post_message(TerminalLost())
                    return
                self._parse(decode(data))
                last_input = time.monotonic()
            elif time.monotonic() - last_input > _LONGEST_PAUSE_IN_A_PASTE:
                self._parse(BRACKETED_PASTE_END)  # a paste with no end would swallow every key
            else:
                self._parse("")

    def _parse(self, text: str) -> None:
        """Sends the events in `text` to the app, and an Escape that nothing has followed."""
        try:
            for event in self._parser.feed(text) if text else self._parser.tick():
                if isinstance(event, Resize | InBandWindowResize):
                    self._parser.mouse_pixels = False  # only the kernel is believed about the size
                else:
                    self.process_message(event)
        except (ValueError, ArithmeticError):  # an escape sequence with impossible numbers
            self._parser = XTermParser()
