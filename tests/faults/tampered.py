"""Runs `fowlplay serve` with the parts named in TAMPER changed: the product has no test hooks."""

import multiprocessing
import os
import socket
import sys
import time
from pathlib import Path
from random import Random

from fowlplay_protocol.duel import Turn
from fowlplay_server.commands import startup
from fowlplay_server.commands.cli import main
from fowlplay_server.duel import Game, jobs
from fowlplay_server.duel.computer import choose
from fowlplay_server.island import Island, waves
from fowlplay_server.net import frames, keep_alive, listener


def raising_rules():
    """A duel raises after it has played a turn to the left, and an island of 10 on any tick."""
    play, tick = Game.play, Island.tick

    def play_and_raise(game, action):
        events = play(game, action)
        if action == Turn("left"):
            raise RuntimeError("a planted fault")
        return events

    def tick_or_raise(island):
        if island.board.size == 10:
            raise RuntimeError("a planted fault")
        return tick(island)

    Game.play, Island.tick = play_and_raise, tick_or_raise


def wait_and_choose(*arguments, **options):
    answer = Path(sys.argv[sys.argv.index("--data") + 1], "answer")
    answer.with_name("thinking").touch()
    while not answer.exists():
        if (server := multiprocessing.parent_process()) and not server.is_alive():
            sys.exit()
        time.sleep(0.01)
    return choose(*arguments, **options)


def endless_thinking():
    """The computer blocks whatever it thinks in, until there is a file `answer` in the data."""
    jobs.choose = wait_and_choose


def seeded():
    """The computer plays the same game every time."""
    startup.SystemRandom = lambda: Random(1)


def known_island():
    """On the public island, no cat is ever on the way down from the first flag and then across."""
    waves.hide_cats = lambda rng: ((3, 6), (6, 8))
    waves.deal_starts = lambda rng: ((2, 2), (4, 0), (6, 2))


def quick_pings():
    """The server gives a silent connection up within 4 s."""
    keep_alive.QUIET_SECONDS = 1.3


def small_buffers():
    """On loopback the kernel would otherwise hold megabytes for a reader who has stopped."""
    bind = listener._bind

    def bind_with_small_buffers(host, port):
        sock = bind(host, port)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        return sock

    listener._bind = bind_with_small_buffers
    frames.LEAST_COMPRESSED_BYTES = sys.maxsize  # or even these buffers would hold it all


# The computer's worker processes import this file too, and so get the same changes.
globals()[os.environ["TAMPER"]]()

if __name__ == "__main__":
    del sys.argv[1 : sys.argv.index("serve")]
    main()
