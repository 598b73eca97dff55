"""Opens one WebSocket, or explains in a sentence why it could not."""

import socket
import ssl
from pathlib import Path
from typing import Any

import truststore
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import (
    InvalidMessage,
    InvalidProxy,
    InvalidProxyStatus,
    InvalidStatus,
    ProxyError,
    WebSocketException,
)
from websockets.proxy import get_proxy, parse_proxy
from websockets.uri import parse_uri

from fowlplay_protocol.codec import MAX_SERVER_MESSAGE
from fowlplay_protocol.text import printable

TIMEOUT_SECONDS = 6


class Unreachable(ConnectionError):
    """The server cannot be reached, or has been given up on. The text is fit to show a person."""


async def open_websocket(url: str, ca_file: Path | str | None) -> ClientConnection:
    route, proxy = url, None
    try:
        tls: dict[str, Any] = {"ssl": tls_context(ca_file)} if url.startswith("wss:") else {}
        if proxy := _proxy_for(url):
            parts = parse_proxy(proxy)
            route += f" through the proxy {printable(parts.host)}:{parts.port}"
            if parts.scheme == "https":
                tls["proxy_ssl"] = tls_context(None)
        return await connect(
            url,
            proxy=proxy,
            max_size=MAX_SERVER_MESSAGE,
            max_queue=256,
            open_timeout=TIMEOUT_SECONDS,
            # A dead connection is noticed within the sum of these three.
            ping_interval=3,
            ping_timeout=5,
            close_timeout=0.5,
            **tls,
        )
    except Unreachable:
        raise
    except (OSError, EOFError, ValueError, WebSocketException) as error:
        cause = (proxy and _proxy_cause(error)) or _cause(error)
        raise Unreachable(f"Cannot reach {route}: {cause}.") from None


def tls_context(ca_file: Path | str | None) -> ssl.SSLContext:
    """Returns a context that trusts only `ca_file`, or else what the operating system trusts."""
    if ca_file is None:  # python.org's Python for macOS has no root certificates of its own
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        context = ssl.create_default_context(cafile=ca_file)
    except OSError:
        raise Unreachable(f"Cannot read a certificate from {ca_file}.") from None
    # From Python 3.13 this flag is on, and refuses an authority made by plain `openssl req -x509`.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def _proxy_for(url: str) -> str | None:
    """Returns the system's proxy for `url`, if it should be used.

    A proxy cannot reach this machine or its network, which is where ws:// is used.
    """
    is_loopback = url.removeprefix("wss://").startswith(("localhost", "127.", "[::1]"))
    if is_loopback or not url.startswith("wss:"):
        return None
    proxy = get_proxy(parse_uri(url))
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy  # as curl reads it


def _proxy_cause(error: Exception) -> str | None:
    """Returns the cause of a failure that is the proxy's. It never quotes the proxy's password."""
    match error:
        case InvalidProxyStatus(response=response) if response.status_code == 407:
            return "the proxy wants a valid user name and password (HTTP 407)"
        case InvalidProxyStatus(response=response):
            return f"the proxy answered HTTP {response.status_code}"
        case ProxyError():
            return f"the proxy failed ({printable(str(error.__cause__ or error)[:200])})"
        case ssl.SSLError() | ConnectionResetError():
            return None
        case InvalidProxy() | ValueError():
            return "the proxy setting is not a URL such as http://HOST:PORT or socks5h://HOST:PORT"
        case TimeoutError():
            return "the proxy or the server does not answer"
        case OSError():
            return "the proxy cannot be reached, so check https_proxy"
    return None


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
        # A server that is out of open files accepts a connection and closes it at once.
        case ConnectionError() | ssl.SSLEOFError():
            return "it hung up without answering, so it may be overloaded"
        case InvalidMessage(__cause__=EOFError() | OSError()):
            return "it hung up without answering, so it may be overloaded, or expect wss://"
        case ssl.SSLError():
            return "it does not speak TLS, so try ws://"
        case InvalidStatus(response=response) if response.status_code in (429, 503):
            body = printable(bytes(response.body).decode(errors="replace").strip()[:200])
            return body.rstrip(".") if "<" not in body else "it is not taking players now"
        case InvalidStatus(response=response):
            return f"it answered HTTP {response.status_code}, not as a Fowlplay server"
        case OSError():
            return (error.strerror or "no server is listening there").lower()
    return "what answers there is not a Fowlplay server"
