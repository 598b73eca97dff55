"""A socket from when it is accepted until it has had its page, or has become a WebSocket."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from ssl import SSLContext
from typing import cast

from websockets.http11 import Request, Response

from fowlplay_server.fairness.payer import Payer
from fowlplay_server.net.admission import Admission, Ticket
from fowlplay_server.net.connection import Connection
from fowlplay_server.net.http import MOST_HEAD_BYTES, Exchange
from fowlplay_server.net.pages import page
from fowlplay_server.net.trust import Trust
from fowlplay_server.net.websocket import answer_handshake

_LINGER_SECONDS = 1
_PAGE_US = 350  # the price of accepting a socket, reading its request and answering it
_METRICS_US = 2000
_MOST_BYTES = 4 * MOST_HEAD_BYTES  # past which it is cut off, whether it has heard why or not


class HttpConnection(asyncio.Protocol):
    """Answers one request, within `hello_seconds` for the TLS handshake, request and response."""

    def __init__(self, admission: Admission, websocket: Callable[[Ticket], Connection]) -> None:
        self._admission, self._websocket = admission, websocket
        self._exchange, self._bytes = Exchange(), 0
        self._transport: asyncio.Transport | None = None  # while the socket is this object's
        self._asked: asyncio.Future[Request | Response | None] = asyncio.Future()
        self._closed = asyncio.Event()

    async def serve(
        self, sock: socket.socket, peer: str, trust: Trust, tls: SSLContext | None
    ) -> None:
        """Serves the socket in the current task. Cancelling that closes it."""
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task
        ticket = self._admission.arrive(peer, trust, task)
        deadline = loop.call_later(self._admission.limits.hello_seconds, task.cancel)
        try:
            with suppress(OSError):  # the client has gone, or its TLS handshake has failed
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                own_address = sock.getsockname()[0]
                await loop.connect_accepted_socket(lambda: self, sock, ssl=tls)
                if isinstance(asked := await self._asked, Request):
                    asked = await self._answer(asked, ticket, own_address)
                if asked:
                    await self._send_and_linger(asked)
        finally:
            del task  # which keeps the exception that cancelled it, and so this frame
            deadline.cancel()
            self._admission.end_request(ticket)
            if self._transport:
                self._transport.abort()

    async def _answer(self, request: Request, ticket: Ticket, own_address: str) -> Response | None:
        admission, headers = self._admission, request.headers
        admission.identify(ticket, request)
        if refusal := admission.refuse_host(ticket, request):
            return refusal
        # An offer of any other protocol is ignored. `curl --http2` offers h2c.
        if any("websocket" in offer.lower() for offer in headers.get_all("Upgrade")):
            return self._upgrade(request, ticket)
        self._exchange.rest = b""  # which is not kept while the page waits
        payer = Payer(admission.service.manager.accounts, ticket.address)
        await payer.wait_for_shares()
        price = _METRICS_US if request.path.startswith("/metrics") else _PAGE_US
        payer.charge_cpu(price, 0, admission.service.manager.clock.now())
        may_monitor = ticket.trust.may_monitor(ticket.peer, own_address, headers)
        return await page(request, admission.service, admission.metrics, may_monitor)

    def _upgrade(self, request: Request, ticket: Ticket) -> Response | None:
        """Hands the socket over to a `Connection`, or returns the refusal."""
        if not (transport := self._transport) or transport.is_closing():
            return None
        response = answer_handshake(request)
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            return response
        if refusal := self._admission.admit(ticket, request):
            return refusal
        self._transport = None
        connection = self._websocket(ticket)
        connection.take_over(transport, response)
        transport.write(self._exchange.serialize(response))
        transport.resume_reading()
        if self._exchange.rest:
            connection.data_received(self._exchange.rest)
        return None

    async def _send_and_linger(self, response: Response) -> None:
        """Lets the client close first, since a reset could destroy the response (RFC 9112, 9.6)."""
        if not (transport := self._transport) or transport.is_closing():
            return
        transport.write(self._exchange.serialize(response))
        self._exchange = Exchange()  # so that the request is not kept
        if self._bytes > _MOST_BYTES:
            return
        transport.resume_reading()
        if transport.can_write_eof():
            transport.write_eof()
        else:
            transport.close()
        # A slow reader has until the deadline for what the system has not taken yet.
        with suppress(TimeoutError):
            async with asyncio.timeout(
                None if transport.get_write_buffer_size() else _LINGER_SECONDS
            ):
                await self._closed.wait()

    # asyncio.Protocol

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        assert self._transport
        self._bytes += len(data)
        if self._asked.done():
            if self._bytes > _MOST_BYTES:
                self._transport.abort()
        elif asked := self._exchange.receive(data):
            self._transport.pause_reading()
            self._asked.set_result(asked)

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None
        self._closed.set()
        if not self._asked.done():
            self._asked.set_result(None)
