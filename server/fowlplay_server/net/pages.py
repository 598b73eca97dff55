"""The plain HTTP pages that a server has beside its WebSockets."""

from http import HTTPStatus

from websockets.http11 import Response
from websockets.server import ServerProtocol

from fowlplay_server.net.metrics import Metrics
from fowlplay_server.net.service import Service


async def page(path: str, http: ServerProtocol, service: Service, metrics: Metrics) -> Response:
    if path == "/healthz":
        if problem := await service.health_problem():
            return http.reject(HTTPStatus.SERVICE_UNAVAILABLE, f"{problem}\n")
        return http.reject(HTTPStatus.OK, "ok\n")
    if path == "/metrics":
        response = http.reject(HTTPStatus.OK, metrics.render())
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = metrics.content_type
        return response
    reason = "This is a Fowlplay server. Play on it with: fowlplay --server ADDRESS\n"
    return http.reject(HTTPStatus.UPGRADE_REQUIRED, reason)
