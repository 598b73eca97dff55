"""Who has the workshop, and how drafts and uploads are kept. No code runs here."""

import base64
import hmac

import msgpack
import msgspec
import pytest

from fowlplay_protocol.folders import PAGE_FILE, PageAccess
from fowlplay_protocol.workshop import MOST_DRAFT_BYTES
from fowlplay_server.net.session import Owner
from fowlplay_server.workshop.access import has_tournament_with_workshop
from tests.server.workshop.rig import packed

REQUESTS = {
    "workshop": {},
    "upload": {"text": "", "part": 0},
    "save_draft": {"kind": "bot", "revision": 0, "text": ""},
    "check_breed": {},
    "run": {},
    "enter": {"room": "AAAAAAAA"},
    "put_program": {"text": ""},
    "enter_for": {"room": "AAAAAAAA", "name": "Ivy", "bot": ""},
    "open_workshop": {"room": "AAAAAAAA", "key": ""},
}
DRAFT = REQUESTS["save_draft"]


def make_own(server, folder):
    """Makes it this machine's own server, as `serve_locally` does."""
    (folder / PAGE_FILE).write_bytes(msgspec.json.encode(PageAccess("page key")))
    server.service.context.owner = Owner("secret", folder, None, None, None)
    server.service.context.has_workshop = lambda: has_tournament_with_workshop(server.manager)


def test_it_is_off_for_everybody_unless_it_is_turned_on(start_server, tmp_path):
    server = start_server()
    make_own(server, tmp_path)
    for address, key in [("127.0.0.1", ""), ("127.0.0.1", "guess"), ("192.0.2.1", "secret")]:
        guest = server.player(address=address)
        assert guest.ok("info")["workshop"] is False
        for request, fields in REQUESTS.items():
            assert guest.refused(request, **fields | {"key": key}) == "not_allowed", request


@pytest.mark.parametrize("key", ["secret", hmac.digest(b"page key", b"workshop", "sha256").hex()])
def test_it_is_on_for_the_owners_terminal_and_page(start_server, tmp_path, key):
    make_own(server := start_server(), tmp_path)
    assert server.player(address="127.0.0.1").ok("save_draft", **DRAFT, key=key)["revision"] == 1


def test_the_owner_opens_it_for_as_long_as_a_tournament_lasts(start_server, tmp_path):
    make_own(server := start_server(), tmp_path)
    host = server.player("Host", address="127.0.0.1")
    room = host.ok("create", game="tournament")["room"]
    host.ok("open_workshop", room=room, key="secret")
    server.restart()
    make_own(server, tmp_path)
    guest = server.player("Guest")
    assert guest.ok("info")["workshop"] and guest.ok("save_draft", **DRAFT)
    own = guest.ok("create", game="tournament")["room"]
    assert guest.refused("open_workshop", room=own, key="") == "not_allowed"
    host.again(room).act(room, "abort")
    assert guest.refused("save_draft", **DRAFT) == "not_allowed"


def test_a_draft_outlives_a_restart_and_no_tab_overwrites_a_newer_one(server):
    ann = server.player("Ann")
    starters = ann.ok("workshop")
    assert ann.ok("save_draft", kind="bot", revision=0, text="néw")["revision"] == 1
    assert ann.ok("save_draft", kind="bot", revision=0, text="néw")["revision"] == 1
    assert ann.again().refused("save_draft", kind="bot", revision=0, text="old tab") == "stale"
    server.restart()
    drafts = ann.again().ok("workshop")
    assert (drafts["bot"], drafts["breed"]) == ({"text": "néw", "revision": 1}, starters["breed"])
    assert server.player("Bob").ok("workshop")["bot"] == starters["bot"]


def test_a_long_draft_comes_in_pieces_up_to_its_limit(server):
    ann, half = server.player("Ann"), "x" * (MOST_DRAFT_BYTES // 2)
    ann.ok("upload", text=half, part=0)
    assert ann.refused("save_draft", **DRAFT | {"text": half[1:] + "é"}, parts=1) == "limit_reached"
    ann.ok("upload", text=half, part=0)
    assert ann.again().refused("save_draft", **DRAFT, parts=1) == "stale"
    ann.ok("save_draft", **DRAFT | {"text": half.upper()}, parts=1)
    assert ann.ok("workshop")["bot"]["text"] == half + half.upper()


@pytest.mark.parametrize(("address", "is_held_up"), [("127.0.0.1", False), ("192.0.2.1", True)])
def test_long_replies_hold_up_only_guests(server, tmp_path, address, is_held_up):
    """So a teacher's download of a whole class goes as fast as their laptop can."""
    make_own(server, tmp_path)
    server.service.context.has_workshop = lambda: True
    ann = server.player(address=address)
    ann.ok("save_draft", **DRAFT | {"text": "x" * 15_000})
    limits = set()
    for _ in range(150):
        server.clock.advance(0.002)
        limits.add(ann.ask("workshop").get("limit"))
    assert ("messages_per_second" in limits) == is_held_up


def test_an_upload_cannot_grow_for_ever(server):
    ann = server.player("Ann")
    replies = [ann.ask("upload", text="x" * 16_000, part=part) for part in range(25)]
    assert [each.get("code") for each in replies] == [None] * 24 + ["limit_reached"]


@pytest.mark.parametrize("path", ["../bot.py", "/bot.py", "a//b", "C:x", "a\\b", "a/.. /b", "\0"])
def test_a_program_has_only_paths_inside_its_folder(server, path):
    program = msgpack.packb({"main": "bot.py", "files": {"bot.py": b"", path: b""}})
    text = base64.b64encode(program).decode()
    assert server.player().refused("put_program", text=text) == "bad_message"


@pytest.mark.parametrize("text", ["", "é", "AAAA", packed("missing.py", bot="")])
def test_what_is_no_program_is_refused(server, text):
    assert server.player().refused("put_program", text=text) == "bad_message"
