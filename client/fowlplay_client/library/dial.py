"""Opens one WebSocket, and says in a sentence why it would not open."""

import socket
import ssl
from pathlib import Path

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException

from fowlplay_protocol.codec import MAX_SERVER_MESSAGE
from fowlplay_protocol.text import printable

PATIENCE_SECONDS = 6


class Unreachable(ConnectionError):
    """The server cannot be reached, or has been given up on. The text is fit to show a person."""


async def dial(url: str, ca_file: Path | str | None) -> ClientConnection:
    try:
        secure = url.startswith("wss:")
        return await connect(
            url,
            ssl=_trusting(ca_file) if secure else None,
            # A web proxy cannot reach this machine or its network, which is where ws:// is used.
            proxy=True if secure and not _is_this_machine(url) else None,
            compression=None,
            max_size=MAX_SERVER_MESSAGE,
            max_queue=256,
            open_timeout=PATIENCE_SECONDS,
            # A silent link is noticed within the sum of these three.
            ping_interval=3,
            ping_timeout=5,
            close_timeout=0.5,
        )
    except Unreachable:
        raise
    except (OSError, EOFError, ValueError, WebSocketException) as error:
        raise Unreachable(f"Cannot reach {url}: {_cause(error)}.") from None


def _trusting(ca_file: Path | str | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError:
        raise Unreachable(f"Cannot read a certificate from {ca_file}.") from None


def _is_this_machine(url: str) -> bool:
    return url.removeprefix("wss://").startswith(("localhost", "127.", "[::1]"))


def _cause(error: Exception) -> str:
    match error:
        case ConnectionRefusedError():
            return "no server is listening there"
        case TimeoutError():
            return "it does not answer, so check the address and any firewall"
        case socket.gaierror():
            return "that host name is not known"
        case ssl.SSLCertVerificationError():
            return f"its certificate is not trusted ({error.verify_message.rstrip('.')})"
        case ssl.SSLError():
            return "it does not speak TLS, so try ws://"
        case InvalidStatus(response=response) if response.status_code in (429, 503):
            said = printable(bytes(response.body).decode(errors="replace").strip()[:200])
            return said.rstrip(".") if "<" not in said else "it is not taking players now"
        case InvalidStatus(response=response):
            return f"it answered HTTP {response.status_code}, not as a Fowlplay server"
        case OSError():
            return (error.strerror or "no server is listening there").lower()
    return "what answers there is not a Fowlplay server"
