"""What a server sends over plain HTTP: the browser client, and two pages for operators."""

import asyncio
import re
from http import HTTPStatus
from urllib.parse import unquote

from websockets.http11 import Request, Response

from fowlplay_protocol.codes import read_code
from fowlplay_server.net.http import page_policy, prefers_gzip, response, text
from fowlplay_server.net.metrics import Metrics
from fowlplay_server.net.service import Service
from fowlplay_server.net.web_files import WebFile, web_files

_COOKIE = re.compile(r"(\w{1,32})(?:=([\w-]{1,256}))?", re.ASCII)
_COOKIE_TERMS = f"Path=/; Secure; HttpOnly; SameSite=Strict; Max-Age={400 * 86_400}"


async def page(request: Request, service: Service, metrics: Metrics, may_monitor: bool) -> Response:
    path = request.path.partition("?")[0]
    if file := web_files().get(path):
        return _file(file, request)
    if path == "/cookie" and (found := _COOKIE.fullmatch(_header(request, "Fowlplay-Cookie"))):
        return _cookie(request, f"__Host-fowlplay-{found[1]}", found[2])
    if path == "/healthz":
        # Shielded, because other callers are given this probe's result too.
        if problem := await asyncio.shield(service.health_problem()):
            return text(HTTPStatus.SERVICE_UNAVAILABLE, problem if may_monitor else "unavailable")
        return text(HTTPStatus.OK, "ok")
    if path == "/metrics" and may_monitor:
        return response(HTTPStatus.OK, metrics.content_type, metrics.render().encode())
    if code := read_code(unquote(path).strip("/#.,;:!)")):  # as a terminal or a chat has it
        return response(HTTPStatus.FOUND, "text/plain", b"", {"Location": f"./#{code}"})
    return text(HTTPStatus.NOT_FOUND, "This Fowlplay server has no such page. The game is at /")


def _cookie(request: Request, name: str, value: str | None) -> Response:
    """Sets the cookie in which a page keeps its identity, or without a value reads it back.

    After seven days without a visit, Safari erases all that a script has stored, but no cookie that
    a server has set. A page from another origin cannot send the header that asks for this.
    """
    if value:
        cookie = {"Set-Cookie": f"{name}={value}; {_COOKIE_TERMS}"}
        return response(HTTPStatus.OK, "text/plain", b"", cookie)
    kept = re.search(rf"(?:^|; ){name}=([\w-]+)", _header(request, "Cookie"))
    return response(HTTPStatus.OK, "text/plain", kept[1].encode() if kept else b"")


def _header(request: Request, name: str) -> str:
    return "; ".join(request.headers.get_all(name))


def _file(file: WebFile, request: Request) -> Response:
    headers = {"Cache-Control": file.caching, "Vary": "Accept-Encoding"}
    headers["Content-Security-Policy"] = page_policy(request)
    if in_gzip := prefers_gzip(request):
        headers["Content-Encoding"] = "gzip"
    body = file.gzipped if in_gzip else file.body
    return response(HTTPStatus.OK, file.content_type, body, headers)
