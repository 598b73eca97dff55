"""The catalogue of sentences, and how it is filled in."""

import json
import re

import pytest
from msgspec.structs import replace

from fowlplay_protocol import events
from fowlplay_protocol.duel import Result
from fowlplay_protocol.narration import describe_pairing, narrate, sentence
from fowlplay_protocol.sentences import SENTENCES
from fowlplay_protocol.tournament import Pairing
from tests.client.screens.test_layout import crowded_party
from tests.client.screens.test_pictures import DUEL, HEN, RIVAL

PAIR = replace(DUEL, chickens=[replace(HEN, name="Ann"), replace(RIVAL, name="{hp}")])
WINS = [
    "knockout",
    "round_limit",
    "exhausted",
    "resigned",
    "timeout",
    "abandoned",
    "idle",
    "forfeit",
]
CALLED_OFF = ["aborted", "expired", "deserted", "server_error"]


def result(winner, reason):
    return sentence("result", replace(PAIR, phase="over", result=Result(winner, reason)))


def test_every_kind_of_event_has_an_entry():
    kinds = {f"event.{kind.__struct_config__.tag}" for kind in events.Event.__subclasses__()}
    assert kinds == {key for key in SENTENCES if key.startswith("event.")}


def test_every_reason_has_a_sentence_of_its_own():
    wins = [result(0, reason) for reason in WINS]
    draws = [result(None, reason) for reason in ["round_limit", "agreed", *CALLED_OFF]]
    party = [sentence("result", replace(crowded_party(0), called_off=r)) for r in CALLED_OFF]

    assert len({*wins, *draws}) == len(wins + draws) and party == draws[2:]
    assert all(text and "(" not in text for text in wins + draws)


def test_an_unknown_reason_is_shown_as_it_is():
    assert (result(0, "luck"), result(None, "rain")) == ("Ann wins (luck).", "Nobody wins (rain).")


def test_the_catalogue_is_json_and_refers_only_to_its_own_entries():
    text = json.dumps(SENTENCES)
    assert json.loads(text) == SENTENCES
    assert set(re.findall(r"\{>([\w.]+)\}", text)) <= SENTENCES.keys()


@pytest.mark.parametrize(
    ("event", "said"),
    [
        (events.Moved(0, (0, 0), (0, 2)), "Ann moves to 0,2."),
        (events.Moved(0, (0, 0), (0, 0)), "Ann is blocked."),
        (events.Hit(1, 2, 0, 8), "{hp} loses 2 HP, 8 left."),  # a name is never a template
        (events.Hit(0, 2, 1, 0), "Ann loses 2 HP (1 absorbed), 0 left."),
        (events.Idled(0, 0, 9), ""),
        (events.PlayingOut(0), "Ann lets the computer finish for them."),
        (events.Removed("Rude"), "A player is removed."),
        (events.OfferedDraw(7), "Somebody offers a draw."),
        (events.Ended(1, "resigned"), "{hp} wins: Ann resigned."),
    ],
)
def test_the_fields_choose_the_variant(event, said):
    assert narrate(event, replace(PAIR, result=Result(1, "resigned"))) == said


def test_a_party_won_with_one_point_says_so():
    assert sentence("result", game="party", winners="Ann", points=[1]) == "Ann wins with 1 point."


def test_a_double_forfeit_is_not_called_a_draw():
    pairing = Pairing(None, ("Ann", "Bob"), Result(None, "forfeit"), (0, 0))
    assert describe_pairing(pairing) == "Ann and Bob both forfeit."
