"""`--breed FILE.py` and `serve --breeds`, as a player types them."""

import json
import os
import re
import signal

import pytest

from tests.server.duel.arena.test_command import SEARCHER
from tests.support.own_breeds import NINJA, VAMPIRE, write_breed  # noqa: F401
from tests.support.processes import ServerProcess, run

# ruff: noqa: F811

pytestmark = pytest.mark.long

STRONGER = NINJA.replace("max_hp = 4", "max_hp = 9")


def test_edit_and_rerun_while_a_hosted_duel_keeps_its_code(write_breed, start, tmp_path):
    host = start("host", "--breed", write_breed(name="Ninja.py"), "--name", "Ann")
    invite = host.expect(r"fowlplay join (\S+:\S+)")[1]
    elsewhere = {"FOWLPLAY_HOME": str(tmp_path / "friend")}

    refused = run("join", invite, "--breed", write_breed(VAMPIRE, "v.py"), env=elsewhere)
    again = run("play", "--breed", write_breed(STRONGER, "Ninja.py"), input="move\nresign\n")
    friend = run("join", invite, input="resign\n", env=elsewhere)

    assert refused.returncode == 2 and "is not sent to others" in refused.stderr
    assert re.search(r"\(ninja.*9/9", again.stdout), again
    assert re.search(r"\(ninja.*4/4", friend.stdout), friend


def test_a_duel_keeps_its_code_through_a_restart_and_the_last_breed_is_no_obstacle(
    write_breed, home
):
    code = re.search(r"join (\w{8})", str(run("play", "--breed", write_breed(), input="move\n")))[1]
    os.kill(json.loads((home / "local/address.json").read_text())["pid"], signal.SIGTERM)
    write_breed(STRONGER)

    other = run("play", input="resign\n")
    resumed = run("join", code, input="resign\n")

    assert other.returncode == 0 and "(plain, you)" in other.stdout
    assert resumed.returncode == 0 and "4/4" in resumed.stdout


def test_an_exception_is_shown_as_its_own_traceback(write_breed):
    broken = run("play", "--breed", write_breed(NINJA.replace("return 2", "return two")))

    assert (broken.returncode, broken.stdout) == (1, "")
    assert re.findall(r'(\w+\.py)", line (\d+)', broken.stderr) == [("ninja.py", "10")]


def test_a_bot_looks_ahead_with_its_own_breed(write_breed):
    flags = "--breed", write_breed(), "--rules", "fuse", "--level", "easy"

    played = run("bot", write_breed(SEARCHER, "searcher.py"), *flags)

    assert played.returncode == 0 and " wins" in played.stdout, played


def test_a_server_offers_a_folder_and_leaves_out_its_bad_files(write_breed, start, tmp_path):
    write_breed(), write_breed(STRONGER, "other.py"), write_breed("1 / 0", "broken.py")
    server = start(tmp_path / "data", "--breeds", tmp_path, kind=ServerProcess)

    flags = "--server", server.url, "--breed", "ninja", "--computer-breed", "ninja"
    played = run("play", *flags, input="move\nhint\nresign\n")

    assert played.returncode == 0 and played.stdout.count("4/4") >= 2
    assert "ZeroDivisionError" in server.stderr and "has the name ninja" in server.stderr
    assert server.stderr.count("Traceback") == 1
    assert run("serve", "--breeds", tmp_path / "broken.py", "--port", 0).returncode == 1
