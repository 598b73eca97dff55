from contextlib import suppress
from typing import get_args

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import fields

from fowlplay_protocol import codec, requests
from fowlplay_protocol.codes import read_code
from fowlplay_protocol.duel import DuelOptions, TimeControl, Turn
from fowlplay_protocol.errors import Refusal
from fowlplay_protocol.events import Ended
from fowlplay_protocol.island import AddAnimal, IslandOptions
from fowlplay_protocol.party import PartyOptions

REQUESTS = [
    requests.Hello(1, "Ann", "token"),
    requests.Create("duel", {"clock": None}, "fried", "key"),
    requests.Act("ROOM", Turn("up"), 0),
    requests.Check("ROOM", AddAnimal("Duck", 1, 1, "DDDD")),
    requests.History("ROOM", 7),
    requests.ListRooms(),
]


def test_a_request_is_read_as_it_was_written():
    for request in REQUESTS:
        message = codec.decode(codec.encode_request(5, request))
        assert (codec.request_id(message), codec.read_request(message)) == (5, request)


@settings(max_examples=150)
@given(st.sampled_from(REQUESTS), st.integers(0, 80), st.integers(0, 3), st.binary(max_size=4))
def test_a_damaged_request_is_read_or_refused_and_nothing_else(request, at, cut, junk):
    data = codec.encode_request(5, request)
    with suppress(Refusal):
        read = codec.read_request(codec.decode(data[:at] + junk + data[at + cut :]))
        assert isinstance(read, requests.Request)


def test_a_client_skips_the_events_and_fields_of_a_newer_server():
    state = {"game": "island", "phase": "over", "size": 9, "cats": [], "bridge": [4, 8]}
    state |= {"step": 0, "animals": [], "weather": "wet"}
    events = [{"kind": "rained"}, {}, {"kind": "ended", "winner": None, "reason": "flood", "x": 1}]
    message = codec.decode(msgpack.packb({"seq": 3, "events": events, "state": state}))
    assert codec.read_update("ROOM", message).events == [Ended(None, "flood")]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("7k3m-9xq2", "7K3M9XQ2"),
        (" 7K3M9XQ2\n", "7K3M9XQ2"),
        ("oOiIlL01", "00111101"),
        ("Island", "ISLAND"),
        ("7K3M9XQ", None),
        ("7K3M9XQU", None),
    ],
)
def test_a_code_is_read_as_a_person_means_it(text, code):
    assert read_code(text) == code


@pytest.mark.parametrize("shape", get_args(requests.AnyRequest))
def test_nil_counts_as_left_out_for_every_optional_field(shape):
    values = {
        "protocol": 1,
        "ply": 0,
        "game": "duel",
        "page": "http://a/",
        "action": {"kind": "resign"},
    }
    values |= {"table": "games", "token_id": "ab" * 8, "nonce": "cd" * 16, "proof": "ef" * 16}
    values |= {"part": 0, "kind": "bot", "revision": 0}
    given = {"type": shape.__struct_config__.tag, "id": 1}
    given |= {field.name: values.get(field.name, "x") for field in fields(shape) if field.required}
    nils = dict.fromkeys(field.name for field in fields(shape))

    assert codec.read_request(nils | given) == codec.read_request(given)


def read_options(shape, options):
    message = {"type": "create", "id": 1, "game": "duel", "options": options}
    return codec.read(codec.read_request(message).options, shape)


@pytest.mark.parametrize("usual", [DuelOptions(clock=None), IslandOptions(), PartyOptions()])
def test_nil_counts_as_left_out_for_every_option_but_the_clock(usual):
    assert read_options(type(usual), dict.fromkeys(usual.__struct_fields__)) == usual


def test_nil_counts_as_left_out_inside_a_clock():
    options = {"clock": {"initial": 5, "increment": None}}
    assert read_options(DuelOptions, options).clock == TimeControl(5)
