"""An evening on a shared server, in plain mode, from the queue to a replay on another machine."""

import json

import pytest

from fowlplay_client.cli.root import COMMANDS, fowlplay
from fowlplay_client.session.profile import read_profile
from tests.support.processes import ServerProcess, run

pytestmark = pytest.mark.long


def test_a_quick_match_with_chat_a_rating_a_rematch_and_a_replay(start, tmp_path, monkeypatch):
    server = start(tmp_path / "data", kind=ServerProcess)
    monkeypatch.setenv("FOWLPLAY_SERVER", server.url)
    bobs, new_laptop = ({"FOWLPLAY_HOME": str(tmp_path / name)} for name in ("bob", "laptop"))
    lobby = start("rooms", "--follow", "--name", "Cy", env=bobs)
    lobby.expect("ISLAND")
    ann = start("match", "--name", "Ann", "--breed", "fried")
    bob = start("match", "--name", "Bob", env=bobs)
    code = lobby.expect(r"^(\w{8}) +duel +playing")[1]

    cy = start("watch", code, "--name", "Cy", env=bobs)
    cy.type("say fire now!")
    cy.expect(r"> Cy \(watching\): fire now!")
    ann.type("say [/ good luck")
    bob.expect(r"> Ann: \[/ good luck")
    assert "fire now" not in bob.stdout
    ann.type("move"), bob.type("move")  # whoever is second has it played when their turn comes
    cy.expect(" moves to "), cy.expect(" moves to ")
    bob.type("mute ann", "unmute Ann", "resign")
    assert [process.wait() for process in (ann, bob, cy)] == [0, 0, 0]
    assert bob.stdout.endswith("Game over.\n> Cy (watching): fire now!\n")

    again = [start("rematch", code), start("rematch", code, "--name", "Bob", env=bobs)]
    again[0].type("resign")
    again[1].expect("Game over. Score: (Ann 1, Bob 1|Bob 1, Ann 1)")

    reading = [
        start("leaderboard", "--json"),
        start("identity", "export"),
        start("replay", code, "--export", tmp_path / "duel.json"),
    ]
    assert [process.wait() for process in reading] == [0, 0, 0]
    assert [(r["name"], r["wins"]) for r in json.loads(reading[0].stdout)] == [
        ("Ann", 1),
        ("Bob", 0),
    ]
    run("identity", "import", input=reading[1].stdout, env=new_laptop)
    record = run("record", env=new_laptop).stdout
    assert f"{code}  " in record
    assert "won +132" in record
    assert (read_profile().breed, read_profile().servers) == ("fried", [server.url])

    server.kill()
    replay = run("replay", tmp_path / "duel.json")
    assert "Ann (fried)" in replay.stdout
    assert "Ann wins: Bob resigned." in replay.stdout


def test_the_shell_completes_commands_and_choices():
    def offered(line):
        typed = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        done = run(env={"_FOWLPLAY_COMPLETE": "bash_complete", **typed})
        return [offer.partition(",")[2] for offer in done.stdout.split()]

    assert offered("fowlplay lea") == ["leaderboard"]
    assert offered("fowlplay play --level h") == ["hard"]
    assert "_FOWLPLAY_COMPLETE" in run("completion", "zsh").stdout


def test_help_lists_commands_that_exist_and_loads_no_network_library():
    done = run("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})

    assert "click" in done.stderr
    assert not any(slow in done.stderr for slow in ("asyncio", "websockets", "textual"))
    for name in COMMANDS:
        assert f"\n  {name} " in done.stdout
        assert fowlplay.get_command(None, name).name == name
