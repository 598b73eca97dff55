"""What a server sends over plain HTTP: the browser client, and two pages for operators."""

from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from fowlplay_protocol.codes import read_code
from fowlplay_server.net.metrics import Metrics
from fowlplay_server.net.service import Service
from fowlplay_server.net.web_files import WebFile, web_files

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


async def page(request: Request, service: Service, metrics: Metrics) -> Response:
    path = request.path.partition("?")[0]
    if file := web_files().get(path):
        return _file(file, takes_gzip="gzip" in "".join(request.headers.get_all("Accept-Encoding")))
    if path == "/healthz":
        problem = await service.health_problem()
        return _text(HTTPStatus.SERVICE_UNAVAILABLE if problem else HTTPStatus.OK, problem or "ok")
    if path == "/metrics":
        return _response(HTTPStatus.OK, metrics.content_type, metrics.render().encode())
    if code := read_code(path[1:]):  # an invite for the terminal, typed into a browser
        return _response(HTTPStatus.FOUND, "text/plain", b"", {"Location": f"./#{code}"})
    return _text(HTTPStatus.NOT_FOUND, "This Fowlplay server has no such page. The game is at /")


def _file(file: WebFile, takes_gzip: bool) -> Response:
    headers = {"Cache-Control": file.caching, "Vary": "Accept-Encoding"}
    if takes_gzip:
        headers["Content-Encoding"] = "gzip"
    body = file.gzipped if takes_gzip else file.body
    return _response(HTTPStatus.OK, file.content_type, body, headers)


def _text(status: HTTPStatus, line: str) -> Response:
    return _response(status, "text/plain; charset=utf-8", f"{line}\n".encode())


def _response(
    status: HTTPStatus, content_type: str, body: bytes, more: dict[str, str] | None = None
) -> Response:
    headers = {
        "Connection": "close",
        "Content-Length": str(len(body)),
        "Content-Type": content_type,
        "Content-Security-Policy": _POLICY,
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status.value, status.phrase, Headers(headers | (more or {})), body)
