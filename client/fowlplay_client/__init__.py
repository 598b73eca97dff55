"""The Fowlplay client. Its public library is described in docs/program/library.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fowlplay_client.library.public import *  # noqa: F403
else:

    def __getattr__(name):
        """Imports the library on first use, because it would double the time that --help takes."""
        if name != "__all__" and not name[:1].isupper() and name != "connect":
            raise AttributeError(name)  # it may be a submodule
        return getattr(import_module("fowlplay_client.library.public"), name)
