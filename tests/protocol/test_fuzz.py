"""Whatever a client sends gets exactly one reply, and never the code `internal`."""

import copy
import json
from contextlib import closing

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz.targets import DUEL, GOOD_REQUESTS, ISLAND, check_decoder, check_frame
from tests.support.in_memory import Server

AWKWARD = [
    *(None, True, -1, 0, 2**63 - 1, 2**64 - 1, -(2**63), 5e-324, 1e308, float("nan")),
    *("", "\0", "\x1b[2J", "x" * 5000, DUEL, ISLAND, b"\xff", msgpack.Timestamp(2**62)),
    *([], [[], []], {}, {b"kind": 1}, {"kind": []}, {1: 2}),
]
VALUES = st.recursive(
    st.sampled_from(AWKWARD) | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


def places(value, path=()):
    """The path to every field and item, however deep."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def with_value(request, path, value, encode=msgpack.packb):
    changed = holder = copy.deepcopy(request)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return encode(changed)


PLACES = [(request, path) for request in GOOD_REQUESTS for path in places(request)]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzz") / "server.db"
    with closing(
        Server(path, new_players_per_minute=10**6, rooms_per_address=10**6, seats_per_minute=10**6)
    ) as server:
        yield server


@settings(max_examples=50)
@given(st.binary() | st.text() | VALUES.map(msgpack.packb))
def test_any_frame_gets_one_reply(server, data):
    check_frame(server, data)


@settings(max_examples=200)
@given(st.sampled_from(PLACES), VALUES)
def test_any_value_in_any_field_gets_one_reply(server, place, value):
    check_frame(server, with_value(*place, value))


@settings(max_examples=50)
@given(st.sampled_from(GOOD_REQUESTS), st.integers(0, 150), st.binary(min_size=1, max_size=2))
def test_a_damaged_request_gets_one_reply(server, request, at, junk):
    data = msgpack.packb(request)
    at %= len(data)
    check_frame(server, data[:at] + junk + data[at + len(junk) :])


def test_the_decoder_reads_or_refuses_every_awkward_value_in_every_field():
    for place in PLACES:
        for value in AWKWARD:
            check_decoder(with_value(*place, value))


@pytest.mark.parametrize("unseen", ["\xa0", "\u200b", "\U000e0fff"])
def test_an_invisible_character_in_an_unknown_option_is_marked(server, unseen):
    error = server.player().ask("create", game="duel", options={f"clock{unseen}": 1})
    assert "`clock\ufffd`" in error["message"]


@pytest.mark.parametrize("depth", [500, 1020, 5000])
def test_deep_nesting_gets_one_reply(server, depth):
    request = msgpack.packb({"type": "create", "id": 1, "game": "duel", "options": {"clock": 0}})
    check_frame(server, request[:-1] + b"\x91" * depth + b"\0")


JSON_VALUES = st.recursive(
    st.sampled_from([None, True, 2**64, -(2**63) - 1, 10**400, 1e308, float("nan"), "\ud800", DUEL])
    | st.integers()
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)


@settings(max_examples=100)
@given(st.sampled_from(PLACES), JSON_VALUES)
def test_any_json_value_in_any_field_gets_one_reply(server, place, value):
    check_frame(server, with_value(*place, value, json.dumps), as_json=True)


@settings(max_examples=50)
@given(st.sampled_from(GOOD_REQUESTS), st.integers(0, 150), st.text(min_size=1, max_size=2))
def test_a_damaged_json_request_gets_one_reply(server, request, at, junk):
    text = json.dumps(request)
    at %= len(text)
    check_frame(server, text[:at] + junk + text[at + len(junk) :], as_json=True)


@pytest.mark.parametrize(
    "data", ["[" * 8000 + "]" * 8000, '{"id": 1e999}', '{"id": %s}' % ("9" * 5000), b"{}", "", "[]"]
)
def test_awkward_json_is_refused(server, data):
    check_frame(server, data, as_json=True)
