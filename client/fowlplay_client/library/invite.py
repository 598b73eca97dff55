"""Reads server addresses and invites as people type and paste them."""

import re
from contextlib import suppress
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from fowlplay_protocol import DEFAULT_PORT
from fowlplay_protocol.codes import CODE_LENGTH, read_code
from fowlplay_protocol.text import quoted

_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}
_PASTED_COMMAND = re.compile(r".*\bfowlplay\s+(join|watch)\s+")
# A link in a message: it has a scheme or a port, and ends where a chat's markup or prose begins.
_LINK = re.compile(
    r"(?:(?:http|ws)s?://(?:\[[\w:%]+\])?|(?<![\w.:/-])[\w.-]+:\d+/)[\w.:/#?&=%~+-]+", re.A | re.I
)
_AFTER_A_LINK = re.compile(r"(?<![\W_])[\W_]+$")


class Invite(NamedTuple):
    server: str | None  # None: whichever server the player is using
    code: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads `CODE`, `[ws[s]://]HOST[:PORT]/CODE` or a page's link, or raises ValueError.

        A link may stand in a message, as a chat app delivers it.
        """
        text = _PASTED_COMMAND.sub("", text).strip().strip("\"'")
        for link in _LINK.findall(text):
            with suppress(ValueError):
                return cls._read(link)
        return cls._read(text)

    @classmethod
    def _read(cls, text: str) -> Self:
        text = _AFTER_A_LINK.sub("", text.replace("%23", "#"))
        if "#" in text:  # a link, to which a chat program may have added a query
            page, _, fragment = text.partition("#")
            server, typed = page.partition("?")[0].rstrip("/"), re.split("[/?&]", fragment)[0]
        else:
            server, _, typed = text.rpartition("/")
        code = read_code(typed)
        if code is None:
            raise ValueError(
                f"{quoted(typed)} is not a room code: an invite ends in {CODE_LENGTH} letters"
                " and digits."
            )
        return cls(server_url(server) if server else None, code)

    def __str__(self) -> str:
        if self.server is None:
            return self.code
        short = self.server.removeprefix("ws://") if urlsplit(self.server).port else self.server
        return f"{short}/{self.code}"


def page_url(server: str) -> str:
    """Returns the address of a server's web page, given its `server_url`."""
    return f"http{server.removeprefix('ws')}/"


def server_url(text: str) -> str:
    """Returns a server's canonical URL, under which its tokens are kept. Raises ValueError."""
    text = text.strip()
    try:
        parts = urlsplit(text if "://" in text else f"ws://{text}")
        scheme, host = _SCHEMES[parts.scheme], parts.hostname or ""
        port = parts.port if "://" in text else parts.port or DEFAULT_PORT
        well_formed = re.fullmatch(r"[\w.:%-]+", host) and host.encode("idna")
    except (KeyError, ValueError):
        well_formed = None
    if not well_formed or not text.isprintable() or parts.username or parts.query:
        raise ValueError(f"{quoted(text)} is not a server's address, such as ws://HOST:PORT.")
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}{f':{port}' if port else ''}{parts.path.rstrip('/')}"
