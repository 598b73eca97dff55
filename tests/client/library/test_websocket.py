"""Proxies, certificates and servers that hang up, all played by mocks on loopback."""

import asyncio
import os
import shutil
import socket
import ssl
import subprocess
from contextlib import AsyncExitStack

import pytest
import trustme
from websockets.asyncio.server import serve

from fowlplay_client.library.websocket import Unreachable, open_websocket

BEHIND_PROXY = "wss://game.test"  # only a mock proxy ever sees this name


@pytest.fixture(autouse=True)
def no_real_proxy(monkeypatch):
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)


@pytest.fixture
async def listen():
    """Starts a TCP server, or with `tls` a WebSocket server, and gives its port."""
    async with AsyncExitStack() as stack:

        async def listen(handler=None, tls=None):
            if tls:
                server = await serve(lambda client: client.send("hi"), "127.0.0.1", 0, ssl=tls)
            else:
                server = await asyncio.start_server(handler, "127.0.0.1", 0)
            stack.callback(server.close)
            return server.sockets[0].getsockname()[1]

        yield listen


@pytest.fixture
async def secure(listen, tmp_path):
    """The port of a wss:// server, and the file of its authority."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("game.test", "127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(ca_file := tmp_path / "ca.pem")
    return await listen(tls=context), ca_file


async def greeting(url, ca_file=None):
    async with await open_websocket(url, ca_file) as connection:
        return await connection.recv()


def answering(reply):
    async def answer(reader, writer):
        await reader.read(4096)
        writer.write(reply)
        writer.close()

    return answer


async def copy(reader, writer):
    while data := await reader.read(4096):
        writer.write(data)
    writer.close()


@pytest.mark.parametrize("scheme", ["socks5h://", "http://", ""])
async def test_a_proxy_is_used(listen, secure, monkeypatch, scheme):
    port, ca_file = secure
    socks = [b"\5\0", b"\5\0\0\1" + bytes(6)]

    async def proxy(reader, writer):
        for reply in socks if "socks" in scheme else [b"HTTP/1.1 200 OK\r\n\r\n"]:
            await reader.read(4096)
            writer.write(reply)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    monkeypatch.setenv("https_proxy", f"{scheme}127.0.0.1:{await listen(proxy)}")

    assert await greeting(BEHIND_PROXY, ca_file) == "hi"


@pytest.mark.parametrize(
    ("scheme", "reply", "cause"),
    [
        ("http", None, "the proxy cannot be reached"),
        ("socks5h", None, "the proxy cannot be reached"),
        ("http", b"HTTP/1.1 407 No\r\n\r\n", "the proxy wants a valid user name and password"),
        ("http", b"HTTP/1.1 502 No\r\n\r\n", "the proxy answered HTTP 502"),
        ("http", b"", "the proxy failed"),
        ("socks5h", b"\5\xff", "the proxy failed"),
        ("gopher", None, "the proxy setting is not a URL"),
    ],
)
async def test_a_proxys_failure_is_blamed_on_it(listen, monkeypatch, scheme, reply, cause):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        port = dead.getsockname()[1] if reply is None else await listen(answering(reply))
        monkeypatch.setenv("https_proxy", f"{scheme}://ann:hunter2@127.0.0.1:{port}")

        with pytest.raises(Unreachable, match=cause) as failure:
            await open_websocket(BEHIND_PROXY, None)

    assert "hunter2" not in str(failure.value)


@pytest.mark.parametrize("scheme", ["ws", "wss"])
@pytest.mark.parametrize("hang_up", [lambda reader, writer: writer.close(), answering(b"")])
async def test_a_server_that_hangs_up_may_be_overloaded(listen, scheme, hang_up):
    with pytest.raises(Unreachable, match="may be overloaded"):
        await open_websocket(f"{scheme}://127.0.0.1:{await listen(hang_up)}", None)


async def test_a_server_of_another_protocol_is_not_ours(listen):
    port = await listen(answering(b"SSH-2.0\r\n"))

    with pytest.raises(Unreachable, match="not a Fowlplay server"):
        await open_websocket(f"ws://127.0.0.1:{port}", None)


async def test_the_systems_authorities_are_trusted_and_no_others(secure, monkeypatch):
    port, ca_file = secure
    with pytest.raises(Unreachable, match="certificate is not trusted"):
        await open_websocket(f"wss://127.0.0.1:{port}", None)

    def system_store(protocol):
        return ssl.create_default_context(cafile=ca_file)

    monkeypatch.setattr("truststore.SSLContext", system_store)

    assert await greeting(f"wss://127.0.0.1:{port}") == "hi"


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")
async def test_an_authority_from_plain_openssl_is_trusted(listen, tmp_path, monkeypatch):
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    (tmp_path / "names").write_text("subjectAltName=IP:127.0.0.1")
    for command in (
        f"req -x509 {key} -subj /CN=authority -keyout ca.key -out ca.pem",
        f"req {key} -subj /CN=server -keyout key.pem -out request.pem",
        "x509 -req -in request.pem -CA ca.pem -CAkey ca.key -set_serial 1 -extfile names -out crt",
    ):
        subprocess.run(["openssl", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "crt", tmp_path / "key.pem")
    default_context = ssl.create_default_context

    def as_in_python_3_13(**options):
        strict = default_context(**options)
        strict.verify_flags |= ssl.VERIFY_X509_STRICT
        return strict

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    port = await listen(tls=context)

    assert await greeting(f"wss://127.0.0.1:{port}", tmp_path / "ca.pem") == "hi"
