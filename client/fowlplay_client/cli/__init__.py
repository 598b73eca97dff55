"""The `fowlplay` command."""

from fowlplay_client.cli.root import main

__all__ = ["main"]
