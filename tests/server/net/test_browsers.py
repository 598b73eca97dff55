"""What a browser gets from a server: the page's files, JSON, and a look at a room before hello."""

import gzip
import json
import re

import pytest

from fowlplay_protocol import codec
from fowlplay_server.net.web_files import web_files
from tests.node.wire import TEXT, UPGRADE, Server, frame, request
from tests.support.in_memory import start_duel
from tests.web import message_types

JSON_UPGRADE = UPGRADE[:-2] + b"Sec-WebSocket-Protocol: other, fowlplay.json\r\n\r\n"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    server = Server("asyncio-ws", tmp_path_factory.mktemp("data"), connections_per_address=4)
    yield server
    server.stop()


@pytest.fixture
def site(running, caplog):
    with running.left_clean(caplog):
        yield running


def get(site, path, *headers):
    peer = site.peer()
    peer.send("\r\n".join([f"GET {path} HTTP/1.1", "Host: 127.0.0.1", *headers, "", ""]).encode())
    head, _, body = peer.file.read().partition(b"\r\n\r\n")
    status, *lines = head.decode().splitlines()
    return int(status.split()[1]), dict(line.split(": ", 1) for line in lines), body


def ask_in_json(peer, **message):
    peer.send(frame(TEXT, json.dumps({"id": 1, **message}).encode()))
    return hear_json(peer)


def hear_json(peer):
    opcode, data = peer.frame()
    assert opcode == TEXT
    return json.loads(data)


def test_the_page_is_never_cached_and_its_files_are_for_ever_under_a_hash(site):
    status, headers, page = get(site, "/?from=mail")
    assert (status, headers["Cache-Control"]) == (200, "no-cache")
    assert "default-src 'none'; script-src 'self';" in headers["Content-Security-Policy"]
    paths = re.findall(r'(?:href|src)="([^"]+)"', page.decode())
    assert any(path.endswith("/lib/connection.js") for path in paths)
    for path in paths:  # more sockets than the limit, and none is closed
        assert re.match(r"static/[0-9a-f]{12}/", path)
        status, headers, body = get(site, f"/{path}", "Accept-Encoding: gzip, br")
        assert (status, gzip.decompress(body)) == (200, web_files()[f"/{path}"].body)
        assert "immutable" in headers["Cache-Control"]
        assert headers["Content-Type"].startswith("text/javascript") == path.endswith(".js")
    site.peer().greet()


@pytest.mark.parametrize(
    "path", ["__init__.py", "../../pyproject.toml", "%2e%2e/main.js", "tsconfig.json", "lib/", ""]
)
def test_only_the_packaged_files_are_served(site, path):
    folder = next(name for name in web_files() if name.endswith("/main.js")).removesuffix("main.js")
    assert get(site, folder + path)[0] == get(site, "/static/000000000000/main.js")[0] == 404


def test_a_terminals_invite_leads_to_the_link(site):
    status, headers, _ = get(site, "/7k3m-9xq2")
    assert (status, headers["Location"]) == (302, "./#7K3M9XQ2")


def test_an_update_becomes_json_once_and_only_if_somebody_needs_it(site, monkeypatch):
    turned, as_json = [], codec.as_json
    monkeypatch.setattr(codec, "as_json", lambda m: turned.append(m) or as_json(m))
    host = site.peer().greet()
    host.send(request("create", 1, game="duel"))
    host.frame()  # the ping that measures its lag
    room = host.message()["room"]
    assert not turned

    watchers = [site.peer() for _ in range(2)]
    for watcher in watchers:
        watcher.send(JSON_UPGRADE)
        assert watcher.status() == 101
        assert ask_in_json(watcher, type="ping") == {"type": "ok", "id": 1}
        ask_in_json(watcher, type="hello", protocol=1, name="Zo\u00eb")
        assert ask_in_json(watcher, type="watch", room=room)["state"]["phase"] == "waiting"
    host.send(request("act", 2, room=room, action={"kind": "abort"}))
    for watcher in watchers:
        while (update := hear_json(watcher))["type"] != "update":
            pass
        assert update["events"] == [{"kind": "ended", "winner": None, "reason": "aborted"}]
    assert [codec.decode(message)["type"] for message in turned].count("update") == 1


def test_a_preview_needs_no_name_takes_no_seat_and_counts_wrong_codes(start_server):
    server = start_server(wrong_codes_per_minute=1)
    room = server.player().ok("create", game="duel")["room"]
    stranger = server.connect()
    preview = stranger.ok("preview", room=room.lower())
    assert (preview["standing"]["free_seat"], preview["state"]["phase"]) == (True, "waiting")
    assert preview["info"] == stranger.ok("preview")["info"] and preview["info"]["breeds"]
    assert server.stored("SELECT count(*) FROM players") == [(1,)]
    assert stranger.refused("preview", room="00000000") == "no_such_room"
    assert stranger.refused("preview", room=room) == "rate_limited"


def test_a_banned_address_gets_no_preview(server):
    _, _, room = start_duel(server)
    server.damage("INSERT INTO bans VALUES ('192.0.2.9', 0)")
    assert server.connect("192.0.2.9").refused("preview", room=room) == "banned"


def test_the_browsers_message_types_are_those_of_the_protocol():
    written = message_types.FILE.read_text(encoding="utf-8")
    assert written == message_types.declarations(), "run python -m tests.web.message_types"
