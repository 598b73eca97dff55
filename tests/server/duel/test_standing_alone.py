"""The rules run with no other part of the server, which a parent's `__init__` could bring in."""

import subprocess
import sys

PROGRAM = """
import sys
from fowlplay_server.duel_rules.breeds import BUILT_IN
from fowlplay_server.duel_rules.game import Game

game = Game(BUILT_IN["fried"](), BUILT_IN["rubber"](), rules="fuse")
while not game.result:
    game = Game.restore(game.after(game.legal_actions()[0]).save())
print(*(name for name in sys.modules if name.startswith("fowlplay_") and "duel_rules" not in name))
"""


def test_a_duel_is_played_saved_and_restored_with_little_of_the_protocol():
    loaded = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).split()
    parts = "common", "duel", "errors", "events", "hooks", "island", "programs"
    protocol = {f"fowlplay_protocol.{part}" for part in parts}
    assert set(loaded) == {"fowlplay_server", "fowlplay_protocol", *protocol}
