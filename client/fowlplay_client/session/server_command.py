"""How the client runs the server package, which it never imports."""

import sys

# -P: a file in the player's folder must not shadow a module.
SERVER_COMMAND = [sys.executable, "-P", "-m", "fowlplay_server"]
