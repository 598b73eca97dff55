"""The real client on a pseudo-terminal: bad bytes, locales, signals and a terminal that goes."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import pytest

from tests.support.processes import FOWLPLAY, PATIENCE

termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals")
pytestmark = pytest.mark.long

SWITCHED_ON = rb"\x1b\[\?(1049|1000|1003|1006|1004|2004)h"


class Terminal:
    """The client on a terminal that does not control it, so that closing it sends no SIGHUP."""

    def __init__(self, *arguments, env=None, **streams):
        self.master, self.slave = os.openpty()
        termios.tcsetwinsize(self.slave, (24, 80))
        self.modes = termios.tcgetattr(self.slave)
        self.output, self.is_read = b"", True
        os.set_blocking(self.master, False)
        # A shell's background jobs ignore these, and pass that on unless they are handled here.
        before = {
            number: signal.signal(number, signal.default_int_handler)
            for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP)
        }
        self.popen = subprocess.Popen(
            [*FOWLPLAY, *arguments],
            env={**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **(env or {})},
            start_new_session=True,
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave) | streams,
        )
        for number, handler in before.items():
            signal.signal(number, handler)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        while self.is_read:
            try:
                self.output += os.read(self.master, 65536)
            except BlockingIOError:
                time.sleep(0.01)

    def sees(self, text):
        deadline = time.monotonic() + PATIENCE
        while text.encode() not in self.output:
            assert time.monotonic() < deadline, self.output[-2000:]
            time.sleep(0.02)

    def type(self, data):
        os.write(self.master, data)

    def stop_reading(self):
        self.is_read = False
        self._reader.join()

    def close(self):
        if self.master is not None:
            self.stop_reading()
            os.close(self.master)
            os.close(self.slave)
            self.master = None

    def wait(self):
        return self.popen.wait(PATIENCE)

    def kill(self):
        self.popen.kill()
        self.popen.wait()
        self.close()

    def assert_restored(self):
        self.sees("The game is not over" if self.wait() == 0 else "To go back")
        for mode in re.findall(SWITCHED_ON, self.output):
            assert self.output.rfind(b"?%bl" % mode) > self.output.rfind(b"?%bh" % mode), mode
        assert self.output.rfind(b"?25h") > self.output.rfind(b"?25l")
        assert self.output.rfind(b"\x1b[8h") > self.output.rfind(b"\x1b[8l") > 0
        assert termios.tcgetattr(self.slave) == self.modes


@pytest.fixture
def play(server, start):
    def play(*flags, sees="YOUR TURN", **options):
        terminal = start("play", "--server", server.url, *flags, kind=Terminal, **options)
        terminal.sees(sees)
        return terminal

    return play


def test_a_newcomer_is_asked_for_a_name_once_and_picks_a_breed_to_join(server, start):
    host = start(
        "host",
        "--server",
        server.url,
        "--name",
        "Ann",
        "--plain",
        kind=Terminal,
        env={"FOWLPLAY_HOME": os.environ["FOWLPLAY_HOME"] + "-host"},
    )
    host.sees("Waiting")
    friend = start("join", re.search(rb"join (\S+)\r", host.output)[1].decode(), kind=Terminal)
    friend.sees("Your name")
    friend.type(b"Linnet\r")
    friend.sees("weathercock")
    assert b"Linnet" not in host.output
    friend.type(b"\r")
    host.sees("Linnet joins")

    start("--server", server.url, kind=Terminal).sees("Linnet")


def test_a_host_who_comes_back_to_their_tournament_is_asked_nothing(server, start):
    host = start("tournament", "host", "--server", server.url)
    invite = host.expect(r"For a projector: (\S+)/screen")[1]
    host.kill()

    start("join", invite, kind=Terminal).sees("s to start")


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGQUIT", "SIGINT"])
def test_a_signal_restores_the_terminal_and_keeps_the_seat(play, name):
    terminal = play()

    terminal.popen.send_signal(number := signal.Signals[name])

    terminal.assert_restored()
    if name != "SIGINT":  # that is Ctrl-C, the usual way to quit
        assert terminal.wait() == 128 + number
        terminal.sees(f"stopped by {name}")


def test_a_signal_ends_a_client_whose_terminal_has_stopped_taking_output(play):
    terminal = play()
    termios.tcflow(terminal.slave, termios.TCOOFF)

    terminal.popen.terminate()

    assert terminal.wait() == 128 + signal.SIGTERM


@pytest.mark.parametrize(("flags", "sees"), [((), "YOUR TURN"), (("--plain",), "Your turn.")])
def test_the_client_ends_when_its_terminal_closes_without_a_signal(play, flags, sees):
    terminal = play(*flags, sees=sees)

    terminal.close()

    assert terminal.wait() == 1


def test_play_goes_on_after_bytes_that_are_no_keys(play):
    terminal = play()
    terminal.type(b"t")
    terminal.sees("Say:")

    terminal.type(b"caf\xe9 ok\r")
    terminal.sees("\ufffd ok")
    for junk in b"\xff\xfe", b"\x1b[99999999u", b"\x1b[1:2u", b"\x1b[48;0;0;0;0t\x1b[<35;5;5M":
        terminal.type(junk)
        time.sleep(0.3)
    terminal.type(b"\x1b[200~a paste with no end")
    time.sleep(3)
    assert terminal.popen.poll() is None
    terminal.type(b"\x03")

    terminal.assert_restored()


def test_plain_mode_goes_on_after_bad_bytes_and_a_sentence_that_starts_with_resign(play):
    terminal = play("--plain", sees="Your turn.")

    terminal.type(b"\xe9 \x00\xff\n")
    terminal.sees("is not a word here")
    terminal.type(b"resign yourself\n")
    terminal.sees("type that word alone")
    terminal.type(b"MOVE\n")

    terminal.sees("moves to")


@pytest.mark.parametrize(
    "env",
    [
        {"LC_ALL": "en_US.ISO-8859-1"},
        {"LC_ALL": "C"},
        {"LC_ALL": "POSIX"},
        {"PYTHONIOENCODING": "latin-1"},
    ],
    ids=str,
)
def test_a_terminal_without_utf_8_gets_plain_mode_and_the_reason(play, env):
    terminal = play(env=env, sees="Your turn.")

    assert b"need a UTF-8 locale" in terminal.output
    assert terminal.output.isascii() and b"\\u" not in terminal.output


def test_a_closed_pipe_ends_the_game_without_a_traceback(server, start):
    terminal = start("play", "--server", server.url, kind=Terminal, stdout=subprocess.PIPE)
    with terminal.popen.stdout as lines:
        assert b"Your turn.\n" in lines

    terminal.type(b"board\n")

    assert terminal.wait() == 1
    with suppress(BlockingIOError):
        terminal.stop_reading()
        terminal.output += os.read(terminal.master, 65536)
    assert terminal.output == b"board\r\n"


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
@pytest.mark.parametrize(
    ("redirection", "status", "said"),
    [
        ("</dev/null >/dev/full", 1, "Cannot write the output: No space left on device.\n"),
        ("</dev/zero", 2, "The input has a line of over a million characters.\n"),
        ("</dev/null", 0, ""),
        ("<&-", 0, ""),
    ],
)
def test_plain_mode_ends_with_the_cause_when_a_stream_is_unusable(
    server, redirection, status, said
):
    command = [*FOWLPLAY, "play", "--server", server.url, "--name", f"Streams {len(redirection)}"]

    ended = subprocess.run(
        ["sh", "-c", f'exec "$@" {redirection}', "sh", *command],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )

    assert (ended.returncode, ended.stderr) == (status, said)
