"""What the client imports as it starts."""

import subprocess
import sys

SCRIPT = """
import sys
from fowlplay_client.cli import games, island, social
print(*sys.modules)
"""


def test_the_commands_and_plain_mode_do_not_import_textual():
    modules = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).split()

    assert "fowlplay_client.games.party.plain" in modules
    assert "textual" not in modules
