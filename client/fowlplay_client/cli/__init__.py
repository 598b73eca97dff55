"""The `fowlplay` command."""

from fowlplay_client.cli.commands import main

__all__ = ["main"]
