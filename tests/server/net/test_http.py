"""HTTP as RFC 9110 and 9112 have it, and the limits on a request's head."""

import time
from email.utils import parsedate_to_datetime

import pytest

from fowlplay_server.net.http import MOST_HEAD_BYTES
from tests.node.wire import UPGRADE, Server


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    server = Server("asyncio-ws", tmp_path_factory.mktemp("data"))
    yield server
    server.stop()


@pytest.fixture
def server(running, caplog):
    with running.left_clean(caplog):
        yield running


def ask(server, *lines, body=b""):
    """Returns the status, headers and body. An answer must be dated, and as long as it says."""
    peer = server.peer()
    peer.send("\r\n".join([*lines, "", ""]).encode() + body)
    head, _, body = peer.file.read().partition(b"\r\n\r\n")
    status, *fields = head.decode().split("\r\n")
    headers = dict(field.split(": ", 1) for field in fields)
    assert abs(parsedate_to_datetime(headers["Date"]).timestamp() - time.time()) < 60
    assert int(headers["Content-Length"]) == len(body)
    return int(status.split()[1]), headers, body


@pytest.mark.parametrize(
    ("accepted", "coding"),
    [
        ("gzip, deflate, br, zstd", "gzip"),
        ("br;q=1.0, GZIP ; Q=0.001", "gzip"),
        ("x-gzip", "gzip"),
        ("*", "gzip"),
        ("gzip, *;q=0", "gzip"),
        ("gzip;q=0", None),
        ("*, gzip; q=0.000", None),
        ("gzip;q=0.5, identity", None),
        ("gzip;q=maybe", None),
        ("notgzip, br", None),
        ("", None),
    ],
)
def test_gzip_goes_only_to_those_who_want_it(server, accepted, coding):
    _, headers, body = ask(server, "GET / HTTP/1.1", "Host: barn", f"Accept-Encoding: {accepted}")

    assert (headers.get("Content-Encoding"), headers["Vary"]) == (coding, "Accept-Encoding")
    assert body.startswith(b"\x1f\x8b" if coding else b"<!")


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        (["GET / HTTP/1.1"], 400),
        (["GET / HTTP/1.2"], 400),
        (["GET / HTTP/1.0"], 200),  # as HAProxy's checks ask
        (["GET / HTTP/1.2", "Host: barn"], 200),
        (["GET / HTTP/2.0", "Host: barn"], 505),
        (["GET / HTTP/1.1", "Host: barn", "Host: coop"], 400),
        (["GET / HTTP/1.1", "Host: ann@barn/"], 400),
        (["GET / HTTP/1.1", "Host : barn"], 400),
        (["GET / HTTP/1.1", "Host: [::1]:8765", "Cookie: name=Zoë"], 200),
        (["", "GET / HTTP/1.1", "Host: barn"], 200),
        (["GET http://barn/healthz?now HTTP/1.1", "Host: barn"], 200),
        (["GET HTTPS://barn:8765 HTTP/1.1", "Host: barn"], 200),
        (["GET http://barn/other HTTP/1.1", "Host: barn"], 404),
        (["GET http://barn/ HTTP/1.1"], 400),
        (["GET http://ann@barn/ HTTP/1.1", "Host: barn"], 400),
        (["GET http://[/ HTTP/1.1", "Host: barn"], 400),
        (["GET http:/// HTTP/1.1", "Host: barn"], 400),
        (["GET healthz HTTP/1.1", "Host: barn"], 400),
        (["GET / HTTP/1.1", "Host: barn", "Content-Length: 0"], 200),
        (["GET / HTTP/1.1", "Host: barn", "Content-Length: -1"], 400),
        (["GET / HTTP/1.1", "Host: barn", "Content-Length: 5"], 413),
        (["GET / HTTP/1.1", "Host: barn", "Transfer-Encoding: chunked"], 413),
        (["PECK / HTTP/1.1", "Host: barn"], 501),
        (["nonsense"], 400),
        ([*UPGRADE.decode().replace("Host", "Guest").splitlines()[:-1]], 400),
    ],
    ids=str,
)
def test_a_request_gets_the_status_that_the_standard_gives(server, lines, status):
    assert ask(server, *lines)[0] == status


def test_an_absolute_target_overrides_the_host_header(server):
    assert ask(server, "GET http://localhost/metrics HTTP/1.1", "Host: barn.example")[0] == 200
    assert ask(server, "GET http://barn.example/metrics HTTP/1.1", "Host: localhost")[0] == 404


@pytest.mark.parametrize("start", ["POST /", "PUT /healthz", "OPTIONS *", "CONNECT barn:443"])
@pytest.mark.parametrize("sent", [0, 30_000])
def test_other_methods_are_refused_without_waiting_for_their_bodies(server, start, sent):
    lines = f"{start} HTTP/1.1", "Host: barn", "Content-Length: 1000000000"

    status, headers, _ = ask(server, *lines, body=b"\n" * sent)

    assert (status, headers["Allow"]) == (405, "GET, HEAD")


def test_a_head_may_fill_its_limit_and_no_more(server):
    def with_cookie(size):
        lines = "GET / HTTP/1.1", "Host: barn", "Cookie: "
        return ask(server, *lines[:2], lines[2] + "c" * (size - len("\r\n".join(lines)) - 4))

    assert with_cookie(MOST_HEAD_BYTES)[0] == 200
    status, _, body = with_cookie(MOST_HEAD_BYTES + 1)
    assert status == 431 and b"at most 16384 bytes" in body


def test_a_head_has_room_for_a_hundred_headers_but_not_for_thousands(server):
    assert ask(server, "GET / HTTP/1.1", "Host: barn", *["A: b"] * 100)[0] == 200
    assert ask(server, "GET / HTTP/1.1", "Host: barn", *["A: b"] * 2000)[0] == 431


@pytest.mark.parametrize(("start", "status"), [(b"GET /", 414), (b"GET / HTTP/1.1\r\nA: ", 431)])
def test_a_head_past_its_limit_is_refused_before_it_ends(server, start, status):
    peer = server.peer()

    peer.send(start + b"a" * MOST_HEAD_BYTES)

    assert peer.status() == status


@pytest.mark.parametrize("stranger", [["Host: barn.example"], ["Host: localhost", "Via: 1.1 a"]])
def test_a_stranger_gets_no_metrics_and_only_the_status_of_health(server, monkeypatch, stranger):
    async def problem():
        return "The disk is full."

    monkeypatch.setattr(server.service, "health_problem", problem)

    def get(path, *headers):
        return ask(server, f"GET {path} HTTP/1.1", *headers)[::2]

    assert get("/healthz", "Host: localhost") == (503, b"The disk is full.\n")
    assert get("/healthz", *stranger) == (503, b"unavailable\n")
    assert b"fowlplay_connections" in get("/metrics", "Host: localhost")[1]
    assert get("/metrics", *stranger) == get("/other", *stranger)
