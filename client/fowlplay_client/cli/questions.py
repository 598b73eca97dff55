"""What a command asks before it starts. Pipes and flags are asked nothing."""

import sys

import click

from fowlplay_client.cli.client_options import ClientOptions
from fowlplay_client.plain.terminal import is_typed
from fowlplay_client.session.profile import edit_profile, read_profile
from fowlplay_protocol.text import clean_name

_LONGEST_NAME = 24


def may_ask() -> bool:
    """Returns whether a person is at the terminal, and gave the command no flag but --plain.

    The menu is not a command, so it asks whatever its flags are.
    """
    context = click.get_current_context()
    flags = {flag.name for flag in context.command.params if isinstance(flag, click.Option)}
    has_flags = context.parent and any(
        context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
        for name in flags - {"plain"}
        if name
    )
    return is_typed() and sys.stdout.isatty() and not has_flags


def ask_name_once(chosen: ClientOptions) -> None:
    """Asks for the name of somebody who has neither given one nor played a duel."""
    if chosen.launcher.name or not may_ask():
        return
    if (profile := read_profile()).name or profile.breed:
        return
    name = click.prompt(
        "Welcome to Fowlplay. Your name", chosen.launcher.player_name, value_proc=_read_name
    )
    with edit_profile() as profile:
        profile.name = name


def _read_name(text: str) -> str:
    try:
        return clean_name(text, _LONGEST_NAME)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
