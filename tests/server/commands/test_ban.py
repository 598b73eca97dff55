import asyncio
from contextlib import closing

import pytest

from fowlplay_server.commands.ban import change_bans
from fowlplay_server.commands.startup import own_folder
from fowlplay_server.storage.store import StorageError
from tests.support.in_memory import Server


def test_a_name_that_is_somebody_elses_id_or_an_address_is_not_guessed_at(tmp_path):
    with closing(Server(tmp_path / "test.db")) as server:
        victim = server.player("Ann").welcome["player"]
        trolls = {name: server.player(name).welcome["player"] for name in (victim, "10.0.0.7")}

    def run(who, exactly=False):
        return asyncio.run(change_bans(server.path, who, lift=False, exactly=exactly))

    for name, troll in trolls.items():
        with pytest.raises(ValueError, match=f"--id {troll} for the player '{name}'"):
            run(name)
    assert run(None) == "Nobody is banned."
    assert run(victim, exactly=True) == "Banned the player 'Ann'."
    assert run("10.0.0.7", exactly=True) == "Banned the address 10.0.0.7."


def test_an_address_that_no_server_can_vouch_for_is_not_banned(tmp_path, monkeypatch):
    monkeypatch.setattr("fowlplay_server.commands.database._ANSWER_SECONDS", 0)
    (server := Server(tmp_path / "test.db")).close()

    def run(who, force=False):
        return asyncio.run(change_bans(server.path, who, lift=False, exactly=False, force=force))

    for loopback in "127.0.0.1", "::1":
        with pytest.raises(ValueError, match="is this machine"):
            run(loopback)
    with own_folder(tmp_path), pytest.raises(StorageError, match="No answer came"):
        run("192.0.2.7")
    assert run(None) == "Nobody is banned."
    assert run("127.0.0.1", force=True) == "Banned the address 127.0.0.1."
