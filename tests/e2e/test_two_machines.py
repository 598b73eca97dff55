"""A duel between two network namespaces, which is two machines as far as the game can tell."""

import os
import shutil
import subprocess

import pytest

from tests.support.scripts import HUNTER, SITTER


def ip(command):
    subprocess.run(["ip", *command.split()], check=True, capture_output=True)


@pytest.fixture
def machines():
    names = here, there = [f"fowlplay-{os.getpid()}-{end}" for end in "ab"]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", here]).returncode:
        pytest.skip("needs root and iproute2")
    try:
        ip(f"netns add {there}")
        ip(f"link add wire netns {here} type veth peer name wire netns {there}")
        for number, name in enumerate(names, 1):
            ip(f"-n {name} address add 10.77.0.{number}/24 dev wire")
            ip(f"-n {name} link set wire up")
            ip(f"-n {name} link set lo up")
        yield [["ip", "netns", "exec", name] for name in names]
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name])


def test_a_friend_on_another_machine_joins_with_the_printed_line(
    machines, start, tmp_path, monkeypatch
):
    monkeypatch.delenv("FOWLPLAY_LISTEN")
    ann = start("host", "--name", "Ann", under=machines[0])
    ann.expect("Listening on the network")
    line = ann.expect(r"\./fowlplay (join \S+)")[1]
    assert line.startswith("join 10.77.0.1:")

    bob = start(*line.split(), under=machines[1], env={"FOWLPLAY_HOME": str(tmp_path / "bob")})
    ann.type(*HUNTER)
    bob.type(*SITTER)

    assert (ann.wait(), bob.wait()) == (0, 0)
    assert "Ann wins by a knock-out." in bob.stdout
