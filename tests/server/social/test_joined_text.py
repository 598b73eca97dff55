"""Joiners, tags and variation selectors stay where they have an effect, and hide nothing."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fowlplay_protocol.lookalikes import look_alike, skeletons
from fowlplay_protocol.text import clean_line, clean_name, name_key, printable, quoted, shortened
from tests.support.joined_text import FARMER, SCOTLAND, SRI, WHOLE, tags

PARTS = [*"a 🐔🏴\u0647\u064eක\u0dd9\u0dca\u200c\u200d\ufe0f", tags("gbsct")]


@pytest.mark.parametrize("text", WHOLE)
def test_joined_text_is_whole(text):
    assert clean_name(text, 24) == clean_line(text, 200, "A message") == printable(text) == text


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("An\u200dn", "Ann"),
        ("An\u200cn\u200d\u200c\u200c\u200d", "Ann"),
        ("\u200dAnn \u200d", "Ann"),
        ("🐔\u200d", "🐔"),
        ("🐔" + "\U000e0158\U000e0159\u200c" * 50, "🐔"),  # bytes, as variation selectors
        ("A\ufe01n\u034fn", "Ann"),
        ("❤\ufe0f\ufe0e\ufe0f", "❤\ufe0f"),
        ("🏴" + tags("secret"), "🏴"),
        (SRI.replace("\u200d", "\u200d\u200c\u200d"), SRI),
    ],
)
def test_what_has_no_effect_is_dropped(sent, kept):
    assert clean_name(sent, 24) == clean_line(sent, 200, "A message") == kept


@pytest.mark.parametrize("text", ["Ann" + tags("secret"), SCOTLAND + tags("x"), "A\u200bnn"])
def test_other_hidden_text_is_refused_and_never_printed(text):
    with pytest.raises(ValueError, match="invisible"):
        clean_line(text, 200, "A message")
    assert "\ufffd" in printable(text)


def test_joiners_do_not_let_accents_pile_up():
    with pytest.raises(ValueError, match="piled-up"):
        clean_name("ක" + "\u0dca\u200d" * 5, 24)


@pytest.mark.parametrize(("name", "bare"), [(FARMER, "🧑🌾"), (SCOTLAND, "🏴"), (SRI, "ශ්රී")])
def test_a_joined_name_has_the_stored_keys_of_its_bare_twin(name, bare):
    assert (skeletons(name), name_key(name)) == (skeletons(bare), name_key(bare))


def test_text_is_cut_between_whole_letters():
    cuts = [shortened(f"A{FARMER}{SCOTLAND}", most) for most in range(1, 12)]
    assert cuts == ["A"] * 3 + [f"A{FARMER}"] * 7 + [f"A{FARMER}{SCOTLAND}"]
    assert quoted(f"Ann{FARMER}", 5) == "'Ann...'"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PARTS)))
def test_a_clean_name_is_printed_as_it_is_and_counts_as_the_one_asked_for(parts):
    name = None
    with suppress(ValueError):
        name = clean_name(asked := "".join(parts), 200)
    if name:
        assert printable(name) == name
        assert look_alike(name, asked)


def test_the_server_keeps_names_and_chat_whole(server):
    players = [server.player(name, address=f"192.0.2.{n}") for n, name in enumerate(WHOLE)]
    assert [player.welcome["name"] for player in players] == WHOLE
    room = players[0].ok("create", game="duel")["room"]
    players[0].ok("say", room=room, text=" ".join(WHOLE))
    (line,) = players[0].ok("chat", room=room)["lines"]
    assert (line["name"], line["text"]) == (WHOLE[0], " ".join(WHOLE))
    assert server.player("🧑🌾").welcome["name"] == "🧑🌾 2"
    server.player(longest := "x" * 20 + FARMER)
    assert server.player(longest).welcome["name"] == "x" * 20 + " 2"
