"""The released client, through its commands and its library, against today's server."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from fowlplay_client import Resign, Start, connect
from fowlplay_server.party.layout import routes_from
from tests.faults.rig import until
from tests.support import released as releases
from tests.support.processes import FOWLPLAY, ServerProcess
from tests.support.scripts import (
    FIRST_RESULTS,
    HUNTER,
    MOVES,
    SAMPLE_ANIMALS,
    SAMPLE_ISLAND,
    SITTER,
)

pytestmark = [pytest.mark.long, pytest.mark.timeout(300)]  # the first test waits for the install

PACKAGES = ["client/fowlplay_client", "protocol/fowlplay_protocol", "server/fowlplay_server"]


@pytest.fixture
def server(released, start, tmp_path):
    """A server of today's, with the default limits and no players yet."""
    return start(tmp_path / "data", kind=ServerProcess)


@pytest.fixture
def player(released, server, start, tmp_path):
    """Starts a command of the released client, as a player with a machine of their own."""

    def player(name, *arguments, program=released.fowlplay):
        env = {"FOWLPLAY_HOME": str(tmp_path / name), "FOWLPLAY_SERVER": server.url}
        return start("--name", name, *arguments, program=program, env=env)

    return player


def output_of(process):
    assert (process.wait(), process.stderr) == (0, "")
    return process.stdout


@pytest.mark.parametrize("package", PACKAGES)
def test_the_code_that_runs_is_the_released_code(package, released, start):
    todays = releases.CLONE / package
    where = f"import {todays.name} as package; print(package.__path__[0])"
    asked = start("-c", where, program=released.python, env={"PYTHONPATH": str(todays.parent)})
    installed = Path(output_of(asked).strip())

    def git(*arguments):
        command = ["git", "-C", releases.CLONE, *arguments]
        return subprocess.check_output(command, text=True).splitlines()

    listed = git("ls-tree", "-r", "--format=%(objectname)", releases.COMMIT, package)
    files = [f for f in installed.rglob("*") if f.is_file() and f.suffix != ".pyc"]
    assert installed.is_relative_to(released.environment)
    assert sorted(git("hash-object", *files)) == sorted(listed)


def test_a_copy_without_the_history_says_what_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(releases, "COMMIT", "0" * 40)

    with pytest.raises(releases.NoHistory, match="the release is commit 0000"):
        releases.Release(tmp_path / "released")


@pytest.mark.parametrize("rival", ["released", "today's"])
def test_a_duel_from_the_lobby_with_chat_a_spectator_and_a_rematch(rival, released, player):
    bobs = {"program": released.fowlplay if rival == "released" else FOWLPLAY}
    lobby = player("Cy", "rooms", "--follow")
    lobby.expect("ISLAND")
    ann = player("Ann", "host", "--public")
    code = lobby.expect(r"^(\w{8}) +duel +waiting")[1]
    bob = player("Bob", "join", code, **bobs)
    cy = player("Cy", "watch", code)
    cy.expect(r"A: Ann")
    ann.type("say good luck", *HUNTER)
    bob.expect("> Ann: good luck")
    bob.type("say and you")
    ann.expect("> Bob: and you")
    bob.type(*SITTER)

    for process in (ann, bob, cy):
        assert "Ann wins by a knock-out." in output_of(process)
        assert process.stdout.count("Ann fires and hits!") == 10

    again = [player("Ann", "rematch", code), player("Bob", "rematch", code, **bobs)]
    again[1].type("move")
    again[0].type("resign")
    for process in again:
        assert "Bob wins: Ann resigned." in output_of(process)
    assert "Ann wins by a knock-out." in output_of(player("Ann", "replay", code))


def test_a_quick_match_is_rated_and_on_the_record(player):
    ann, bob = player("Ann", "match"), player("Bob", "match")
    ann.type("move", "move", "move")
    bob.type("move", "move", "resign")
    code = ann.expect(r"in room (\w+)")[1]

    assert all("Ann wins: Bob resigned." in output_of(process) for process in (ann, bob))
    board = json.loads(output_of(player("Cy", "leaderboard", "--json")))
    assert [(row["name"], row["wins"]) for row in board] == [("Ann", 1), ("Bob", 0)]
    record = output_of(player("Ann", "record"))
    assert code in record
    assert "won +132" in record


def test_an_island_gives_the_first_sample(player):
    flags = *SAMPLE_ISLAND, *SAMPLE_ANIMALS, "--moves", MOVES / "ok-clean.txt"

    assert output_of(player("Ann", "island", "run", *flags)) == FIRST_RESULTS


def test_a_party_is_played_in_both_roles(player):
    solo = player("Solo", "island", "party", "--alone", "--rounds", 2, "--tick-ms", 0)
    solo.type("start")
    at = tuple(map(int, solo.expect(r"You start at (\d),(\d)").groups()))
    route = routes_from(at)[0].moves
    solo.type(f"route {route}", "cats 0,0 8,0")
    solo.popen.stdin.close()

    said = output_of(solo)
    for told in (f"Walked: Solo {route[0]}", "The cats were at 0,0 and 8,0.", "Scores:\n  1. "):
        assert told in said


@pytest.mark.parametrize("scenario", ["duel", "computer", "quick_match", "island", "party"])
def test_the_library(scenario, released, server, start):
    script = Path(__file__).with_name("released_library.py")

    output_of(start(script, scenario, server.url, program=released.python))


async def test_its_lists_work_on_a_server_with_a_tournament_and_it_can_play_a_duel_of_one(
    server, player
):
    ann = player("Ann", "record")
    output_of(ann)
    token = json.loads((server.data.parent / "Ann/profile.json").read_text())["identities"][0][
        "token"
    ]
    async with connect(server.url, "Host") as host, connect(server.url, "", token=token) as today:
        options = {"public": True, "host_plays": True, "pause_seconds": 0}
        tournament = await host.create_tournament(**options)
        await today.join(tournament.code)
        await tournament.act(Start())
        await until(lambda: tournament.my_pairing)
        duel = await host.join(tournament.my_pairing.room)
        assert re.search(rf"{tournament.code} +tournament", output_of(player("Ann", "rooms")))
        ann = player("Ann", "join", duel.code)
        await until(lambda: not duel.presence.away)
        await duel.act(Resign())
        await until(lambda: tournament.state.phase == "over")

    assert "Ann wins: Host resigned." in output_of(ann)
    assert "place 1 of 2" in output_of(player("Ann", "record"))
    output_of(player("Ann", "leaderboard"))
