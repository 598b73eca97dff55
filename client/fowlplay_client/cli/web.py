"""`fowlplay web`, which opens a server's page in the player's browser."""

import asyncio
import os
import secrets
import subprocess
import sys

import click
import msgspec

from fowlplay_client.cli.client_options import ClientOptions, client_command
from fowlplay_client.library.invite import page_url
from fowlplay_client.library.websocket import open_websocket
from fowlplay_client.plain.terminal import remark, say
from fowlplay_client.session.launcher import Launcher
from fowlplay_client.session.local_server import local_folder, local_server
from fowlplay_protocol.folders import PAGE_FILE, PageAccess, read_page_access, write_private

_REDIRECT = """<!doctype html>
<meta http-equiv="refresh" content="0; url={0}">
<title>Fowlplay</title>
<a href="{0}">Open Fowlplay</a>
"""


@click.command()
@client_command
def web(chosen: ClientOptions) -> None:
    """Play in your browser, on this machine's own server or on --server."""
    address, to_open = asyncio.run(_find_page(chosen.launcher))
    remark("Opening your browser. If the game does not appear there, open this address:")
    say(address)
    # In a process of its own, since `webbrowser` waits for some browsers until they are closed.
    subprocess.Popen(
        [sys.executable, "-P", "-m", "webbrowser", "-t", to_open],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={name: value for name, value in os.environ.items() if name != "TERM"},  # not lynx
        start_new_session=True,
    )


async def _find_page(launcher: Launcher) -> tuple[str, str]:
    """Returns the page's address, and what to give the browser.

    The local page's address holds the key with which it hosts. Other users can read a command
    line, so the browser is given a private file that leads there, as Jupyter does.
    """
    if server := launcher.server:
        await (await open_websocket(server, launcher.ca_file)).close()  # or says why it cannot
        return page_url(server), page_url(server)
    url, folder = (await local_server()).url, local_folder()
    access = read_page_access(folder)
    key = access.key if access else secrets.token_urlsafe(16)
    listen = os.environ.get("FOWLPLAY_LISTEN") or None
    write_private(folder / PAGE_FILE, msgspec.json.encode(PageAccess(key, listen)))
    address = f"{page_url(url)}#/key/{key}"
    write_private(redirect := folder / "open.html", _REDIRECT.format(address).encode())
    return address, redirect.as_uri()
