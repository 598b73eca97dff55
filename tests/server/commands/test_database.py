"""Which database an operator's command is for."""

import os
import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from fowlplay_client.session.server_command import SERVER_COMMAND
from fowlplay_server.commands.cli import commands
from fowlplay_server.commands.startup import own_folder
from tests.support.in_memory import Server, start_duel
from tests.support.processes import PATIENCE

COMMANDS = ["backup copy.db", "ban", "admin rooms", "admin games"]
CLUSTER = "postgresql://127.0.0.1:1/nothing"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make_database(folder):
    """Makes one with a duel in it, and returns that duel's code."""
    folder.mkdir(parents=True)
    with closing(Server(folder / "fowlplay.db")) as server:
        return start_duel(server)[2]


def invoke(command, **env):
    return CliRunner().invoke(commands, command.split(), env=env)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("folder", ["server", "local"])
def test_every_command_uses_the_only_database_and_says_which(home, command, folder):
    make_database(home / folder)
    done = invoke(command)
    assert done.exit_code == 0 and done.stderr.startswith(f"Using {home / folder} (")


@pytest.mark.parametrize("command", [*COMMANDS, f"migrate --database {CLUSTER}"])
def test_with_two_databases_and_no_terminal_it_refuses_and_names_both(home, tmp_path, command):
    for folder in "server", "local":
        make_database(home / folder)
    with own_folder(home / "local"):
        done = invoke(command)
    assert (done.exit_code, done.stdout) == (2, "")
    assert f"{home / 'server'} (for `fowlplay serve`)" in done.stderr
    assert f"{home / 'local'} (for this machine's own server, running)" in done.stderr
    assert not (tmp_path / "copy.db").exists()


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_with_two_databases_it_asks_at_a_terminal_and_keeps_that_out_of_the_output(home):
    _, code = (make_database(home / folder) for folder in ("server", "local"))
    keyboard, terminal = os.openpty()
    with os.fdopen(keyboard, "r+b", buffering=0) as person, os.fdopen(terminal) as tty:
        person.write(b"3\n2\n")
        command = [*SERVER_COMMAND, "admin", "rooms"]
        output = subprocess.check_output(command, stdin=tty, stderr=tty, timeout=PATIENCE)
        assert b"Which one" in person.read(4096)
    assert output.startswith(b"CODE") and code.encode() in output


@pytest.mark.parametrize("command", COMMANDS)
def test_a_typed_folder_outranks_a_cluster_in_the_environment(tmp_path, command):
    make_database(tmp_path / "data")
    assert invoke(f"{command} --data data", FOWLPLAY_DATABASE=CLUSTER).exit_code == 0


def test_a_clusters_old_file_is_not_backed_up_in_its_place(tmp_path):
    make_database(tmp_path / "data")
    refused = invoke("backup copy.db", FOWLPLAY_DATA="data", FOWLPLAY_DATABASE=CLUSTER)
    assert refused.exit_code == 2 and "pg_dump" in refused.stderr


def test_a_folder_and_a_cluster_are_not_both_typed():
    assert "not both" in invoke(f"ban --data data --database {CLUSTER}").stderr
