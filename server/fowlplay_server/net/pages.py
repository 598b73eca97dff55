"""What a server sends over plain HTTP: the browser client, and two pages for operators."""

import asyncio
from http import HTTPStatus
from urllib.parse import unquote

from websockets.http11 import Request, Response

from fowlplay_protocol.codes import read_code
from fowlplay_server.net.http import prefers_gzip, response, text
from fowlplay_server.net.metrics import Metrics
from fowlplay_server.net.service import Service
from fowlplay_server.net.web_files import WebFile, web_files


async def page(request: Request, service: Service, metrics: Metrics, may_monitor: bool) -> Response:
    path = request.path.partition("?")[0]
    if file := web_files().get(path):
        return _file(file, prefers_gzip(request))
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


def _file(file: WebFile, in_gzip: bool) -> Response:
    headers = {"Cache-Control": file.caching, "Vary": "Accept-Encoding"}
    if in_gzip:
        headers["Content-Encoding"] = "gzip"
    body = file.gzipped if in_gzip else file.body
    return response(HTTPStatus.OK, file.content_type, body, headers)
