"""HTTP/1.1 messages, with no I/O. A socket carries one request, which `h11` parses.

The parser of `websockets` would keep a megabyte of headers, and hangs up on a request with a body.
Its `Request` and `Response` are used all the same, since its handshake takes them.
"""

import re
from email.utils import formatdate
from http import HTTPMethod, HTTPStatus
from urllib.parse import urlsplit

import h11
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

MOST_HEAD_BYTES = 16_384  # as in Node.js. A browser behind a proxy sends 1 KB, and its cookies
_MOST_LINES = 128  # because a parsed header takes far more memory and time than its bytes

_HOST = re.compile(r"(\[[\w:.%~-]+\]|[\w.~%!$&'()*+,;=-]*)(:\d*)?", re.ASCII)  # RFC 3986, 3.2.2
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none';"
    " form-action 'none'; frame-ancestors 'none'; connect-src 'self'"
)


class Exchange:
    """One request and its response. Only the request's head is read: no page takes a body."""

    def __init__(self) -> None:
        self._h11 = h11.Connection(h11.SERVER, max_incomplete_event_size=MOST_HEAD_BYTES)
        self._bytes = self._lines = 0
        self._is_head = False
        self.rest = b""  # what came behind the head

    def receive(self, data: bytes) -> Request | Response | None:
        """Returns the request once its head is whole, or the refusal once it is known to be bad."""
        if not self._bytes:
            data = data.removeprefix(b"\r\n")  # RFC 9112, section 2.2
            self._is_head = data.startswith(b"HEAD ")
        part = data[: MOST_HEAD_BYTES - self._bytes]
        self._bytes += len(part)
        self._lines += part.partition(b"\r\n\r\n")[0].count(b"\n")
        if self._lines > _MOST_LINES:
            return self._too_large(f"{_MOST_LINES} headers")
        if not part:  # which `h11` would take for the end of the input
            return None
        self._h11.receive_data(part)
        try:
            event = self._h11.next_event()
        except h11.RemoteProtocolError as error:
            error.__traceback__ = None  # whose frames refer back to it
            reason = str(error).partition(": bytearray")[0]  # without the line that it quotes
            return text(HTTPStatus(error.error_status_hint), f"Bad request: {reason}.")
        if isinstance(event, h11.Request):
            self._is_head = event.method == b"HEAD"
            self.rest = self._h11.trailing_data[0] + data[len(part) :]
            return _checked(event)
        if self._bytes == MOST_HEAD_BYTES:
            return self._too_large(f"{MOST_HEAD_BYTES} bytes of address and headers")
        return None

    def serialize(self, response: Response) -> bytes:
        if self._is_head:
            response.body = b""
        return response.serialize()

    def _too_large(self, limit: str) -> Response:
        reason = f"The server takes at most {limit} in a request."
        if not self._lines:
            return text(HTTPStatus.REQUEST_URI_TOO_LONG, reason)
        advice = "In a browser, clear this site's cookies."
        return text(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, f"{reason} {advice}")


def _checked(event: h11.Request) -> Request | Response:
    """Returns the request with a path as its target, or its refusal (RFC 9112, section 3.2)."""
    method, target, version = map(bytes.decode, (event.method, event.target, event.http_version))
    headers = Headers((name.decode(), value.decode("latin-1")) for name, value in event.headers)
    if not version.startswith("1."):
        return text(HTTPStatus.HTTP_VERSION_NOT_SUPPORTED, "This server speaks HTTP/1.1.")
    if not (_HOST.fullmatch(headers["Host"]) if "Host" in headers else version == "1.0"):
        return text(HTTPStatus.BAD_REQUEST, "Bad request: the Host header names no host.")
    if method not in ("GET", "HEAD"):
        is_known = method in HTTPMethod.__members__
        status = HTTPStatus.METHOD_NOT_ALLOWED if is_known else HTTPStatus.NOT_IMPLEMENTED
        refusal = text(status, "This server takes only GET and HEAD.")
        refusal.headers["Allow"] = "GET, HEAD"
        return refusal
    if "Transfer-Encoding" in headers or int(headers.get("Content-Length", 0)):
        return text(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "This server takes no request's body.")
    if not target.startswith("/"):
        if not (absolute := _read_absolute(target)):
            return text(HTTPStatus.BAD_REQUEST, "Bad request: the target is no path or http URL.")
        headers.pop("Host", None)
        headers["Host"], target = absolute
    return Request(target, headers, method, "HTTP/1.0" if version == "1.0" else "HTTP/1.1")


def _read_absolute(target: str) -> tuple[str, str] | None:
    """Returns the host and the path of a target that is a whole URL."""
    try:
        url = urlsplit(target)
    except ValueError:
        return None
    if url.scheme in ("http", "https") and url.hostname and _HOST.fullmatch(url.netloc):
        return url.netloc, url.path or "/"
    return None


def prefers_gzip(request: Request) -> bool:
    """Says whether it takes gzip, and likes it no less than none (RFC 9110, section 12.5.3)."""
    weights = {}
    for offer in ",".join(request.headers.get_all("Accept-Encoding")).lower().split(","):
        if found := re.fullmatch(r"(?:x-)?([\w*-]+)\s*(?:;\s*q=([01](?:\.\d*)?))?", offer.strip()):
            weights[found[1]] = float(found[2] or 1)
    others = weights.get("*", 0)
    return 0 < weights.get("gzip", others) >= weights.get("identity", others)


def page_policy(request: Request) -> str:
    """Returns a policy that names the page's WebSocket, which 'self' leaves out in Safari 15."""
    host = request.headers.get("Host", "")
    if re.fullmatch(r"[\w.:-]+", host):
        return f"{_POLICY} ws://{host} wss://{host}"
    return f"{_POLICY} ws: wss:" if host.startswith("[") else _POLICY  # it cannot name an IPv6 one


def text(status: HTTPStatus, line: str) -> Response:
    return response(status, "text/plain; charset=utf-8", f"{line}\n".encode())


def response(
    status: HTTPStatus, content_type: str, body: bytes, more: dict[str, str] | None = None
) -> Response:
    headers = {
        "Date": formatdate(usegmt=True),
        "Connection": "close",
        "Cache-Control": "no-store",
        "Content-Length": str(len(body)),
        "Content-Type": content_type,
        "Content-Security-Policy": _POLICY,
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status.value, status.phrase, Headers(headers | (more or {})), body)
