"""The code that only Windows runs, simulated on Unix. Nothing here has been run on Windows."""

import os
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from fowlplay_client.cli import root
from fowlplay_server.commands import cli

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="simulates Windows on Unix")

SLOW_TO_STOP = """
import signal, sys, time
signal.signal(signal.SIGINT, lambda *_: (time.sleep(0.6), print("stopped"), sys.exit(7)))
print("running", flush=True)
time.sleep(30)
"""
HAND_OVER = """
import signal, subprocess, sys
from fowlplay_client.cli import root
signal.signal(signal.SIGINT, signal.default_int_handler)
root.SERVER_COMMAND = [sys.executable, "-m", "slow_to_stop"]
sys.platform, sys.argv = "win32", ["fowlplay", "serve"]
root.main()
"""
LAUNCHER = f"""
import os, signal, sys, types
sys.path.insert(0, {str(Path(__file__).parents[2] / ".setup")!r})
import environment
signal.signal(signal.SIGINT, signal.default_int_handler)
environment.os = types.SimpleNamespace(name="nt", fsencode=os.fsencode)
environment.PYTHON, environment.is_ready = sys.executable, lambda *_: True
environment.run("slow_to_stop", [])
"""


@pytest.mark.long
@pytest.mark.parametrize("parent", [HAND_OVER, LAUNCHER], ids=["fowlplay serve", "the launcher"])
def test_ctrl_c_leaves_the_child_time_to_stop(parent, start, tmp_path):
    (tmp_path / "slow_to_stop.py").write_text(SLOW_TO_STOP)
    process = start(
        program=[sys.executable, "-c", parent],
        env={"PYTHONPATH": str(tmp_path)},
        start_new_session=True,
    )
    process.expect("running")

    os.killpg(process.popen.pid, signal.SIGINT)  # a console tells every process that it holds

    assert (process.wait(), process.stdout) == (7, "running\nstopped\n")


@pytest.fixture
def click_on_windows(monkeypatch, tmp_path):
    """Makes Click act as on Windows, in a folder where `*` matches a file."""
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").touch()


def test_the_client_hands_over_a_star_as_typed_and_expands_the_home_folder(
    click_on_windows, monkeypatch
):
    typed, handed = ["fowlplay", "serve", "--allow-origin", "*", "--data", "~/barn"], []
    windows = SimpleNamespace(platform="win32", argv=typed, stdout=None, exit=sys.exit)
    monkeypatch.setattr(sys, "argv", typed)
    monkeypatch.setattr(root, "sys", windows)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("subprocess.call", handed.extend)

    with pytest.raises(SystemExit):
        root.main()

    assert handed[-4:] == ["--allow-origin", "*", "--data", str(Path.home() / "barn")]


def test_the_server_takes_a_star_as_typed(click_on_windows, monkeypatch):
    given = {}
    monkeypatch.setattr(sys, "argv", ["fowlplay", "serve", "--allow-origin", "*"])
    monkeypatch.setattr(cli, "logging", SimpleNamespace(**vars(cli.logging)))
    monkeypatch.setattr(cli.logging, "basicConfig", lambda **_: None)
    monkeypatch.setattr(cli.serve, "callback", given.update)

    with pytest.raises(SystemExit):
        cli.main()

    assert given["allow_origin"] == ["*"]
