import asyncio
from contextlib import closing

import pytest

from fowlplay_server.commands.ban import change_bans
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
