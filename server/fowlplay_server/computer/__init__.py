"""The computer chicken. `choose` thinks where it is called; `pool` thinks in other processes."""

from fowlplay_server.computer.levels import choose

__all__ = ["choose"]
