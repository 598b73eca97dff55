"""The Fowlplay client. Its public library is described in docs/program/library.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fowlplay_client.library.public import *  # noqa: F403
else:

    def __getattr__(name):
        """On first use, because asyncio and websockets would double the time of --help."""
        if name != "__all__" and not name[:1].isupper() and name != "connect":
            raise AttributeError(name)  # a submodule, perhaps
        return getattr(import_module("fowlplay_client.library.public"), name)
