"""The program that `BotProcess` runs. It loads one bot, and answers each state with a line."""

import io
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import msgspec

from fowlplay_protocol.bots import BotError, NotABot, load_bot
from fowlplay_protocol.duel import DuelState, TurnAction

_MOST_ERROR_CHARACTERS = 8_000


class Answer(msgspec.Struct):
    """The outcome of loading the file, or of a turn."""

    action: TurnAction | None = None
    error: str | None = None
    is_bot: bool = True


class PrintingNotAllowed(Exception):
    pass


class _NoOutput(io.TextIOBase):
    def write(self, text: str) -> int:
        raise PrintingNotAllowed("A bot may not print during a tournament's duel.")


def main(file: Path) -> None:
    # The pipes move out of the bot's way: `input()` gets nothing, and fd 1 leads nowhere.
    states, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    if sys.platform != "win32":
        with suppress(OSError):
            os.nice(10)
    lines: SimpleQueue[bytes] = SimpleQueue()

    def read_until_closed() -> None:
        for line in states:
            lines.put(line)
        os._exit(0)  # even if the bot is in an endless loop, and its parent was killed

    def send(answer: Answer) -> None:
        answers.write(msgspec.json.encode(answer) + b"\n")
        answers.flush()

    threading.Thread(target=read_until_closed, daemon=True).start()
    try:
        bot = load_bot(file)
        send(Answer())
        sys.stdout = _NoOutput()
        while True:
            send(Answer(bot.choose(msgspec.json.decode(lines.get(), type=DuelState))))
    except (BotError, NotABot, OSError) as error:
        text = str(error)[-_MOST_ERROR_CHARACTERS:].encode(errors="replace").decode()
        send(Answer(error=text, is_bot=not isinstance(error, NotABot)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
