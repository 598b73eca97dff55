"""The way into a new party, for both the screens and plain mode."""

from functools import partial

from fowlplay_client import Client
from fowlplay_client.session.launcher import Launcher

open_party = partial(Launcher.create, create=Client.create_party)
