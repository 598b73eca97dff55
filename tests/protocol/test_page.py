"""docs/protocol.md keeps up with the protocol."""

import json
import re
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest

from fowlplay_protocol import (
    coach,
    duel,
    island,
    party,
    progress,
    replies,
    social,
    tournament,
    workshop,
)
from fowlplay_protocol.errors import Code
from fowlplay_protocol.events import Event
from fowlplay_protocol.requests import AnyAction, AnyRequest
from tests.support.in_memory import Server


def sections(name):
    page = (Path(__file__).parents[2] / "docs" / name).read_text(encoding="utf-8")
    return dict(section.split("\n", 1) for section in page.split("\n## ")[1:])


SECTIONS = sections("protocol.md")
SECTIONS["Party state"] += SECTIONS["Island state"]
for game in "Island", "Party", "Tournament":  # the paragraph on the options that they all take
    SECTIONS[f"{game} options"] += SECTIONS["Duel options"].partition("|")[0]

FIELDS = {
    "Requests": [
        *(
            replies.Welcome,
            replies.Proof,
            replies.Sealed,
            replies.ServerInfo,
            replies.BreedInfo,
            replies.RuleSetInfo,
        ),
        *(replies.Snapshot, replies.Standing, replies.Accepted, replies.Shared),
        *(replies.LoadedBreed, replies.Invitation, replies.ExportPage),
        *(tournament.Scorecard, tournament.RoundScore),
        *(replies.RoomPage, replies.RoomSummary, replies.HistoryPage),
        *(social.Queued, social.Chat, social.LeaderboardPage, social.Rating),
        *(social.RecordPage, social.PastGame, social.Muted),
        *(workshop.Workshop, workshop.Draft, workshop.Checked, workshop.Ran, workshop.OutputPage),
        *(progress.Progress, progress.Rung, progress.Daily),
        *(workshop.StoredProgram, workshop.Fault, workshop.Output),
    ],
    "The coach": [coach.Advice, coach.Mark, coach.ReviewPage],
    "Notices": [replies.Presence, replies.Away, social.ChatLine, social.Rematch],
    "Duel options": [duel.DuelOptions, duel.TimeControl],
    "Island options": [island.IslandOptions],
    "Duel state": [duel.DuelState, duel.ChickenState, duel.Result, duel.Puzzle],
    "Island state": [island.IslandState, island.AnimalState],
    "Party options": [party.PartyOptions],
    "Party state": [party.PartyState, party.Score],
    "Tournament options": [tournament.TournamentOptions],
    "Tournament state": [tournament.TournamentState, tournament.Pairing, tournament.Entrant],
}


def rows(heading):
    """A section's table rows, by the name that each begins with."""
    return dict(re.findall(r"^\| `(\w+)` \|(.*)$", SECTIONS[heading], re.MULTILINE))


def missing_fields(shape, text):
    return [field for field in shape.__struct_fields__ if f"`{field}`" not in text]


def test_every_code_is_listed_in_its_order():
    assert list(rows("Errors")) == list(Code)


@pytest.mark.parametrize(
    ("heading", "shapes"),
    [
        ("Requests", get_args(AnyRequest)),
        ("Actions", get_args(AnyAction)),
        ("Events", Event.__subclasses__()),
    ],
)
def test_every_request_action_and_event_has_a_row_with_its_fields(heading, shapes):
    table, by_name = rows(heading), {shape.__struct_config__.tag: shape for shape in shapes}
    assert table.keys() == by_name.keys()
    for name, shape in by_name.items():
        assert missing_fields(shape, table[name]) == [], name


@pytest.mark.parametrize("heading", FIELDS)
def test_every_field_of_a_reply_an_option_or_a_state_is_in_its_section(heading):
    for shape in FIELDS[heading]:
        assert missing_fields(shape, SECTIONS[heading]) == [], shape.__name__


def abridged(real, shown):
    """`real` with only the fields that `shown` has."""
    if isinstance(shown, dict):
        return {key: abridged(real[key], value) for key, value in shown.items()}
    if isinstance(shown, list):
        return [abridged(*pair) for pair in zip(real, shown, strict=True)]
    return shown if shown == "..." else real


def test_the_example_is_a_real_conversation(tmp_path):
    lines = re.findall(r"^([<>]) (.*)$", SECTIONS["An example"], re.MULTILINE)
    room, shown = "7K3M9XQ2", []
    with closing(Server(tmp_path / "example.db")) as server:
        client = server.connect()
        for direction, line in lines:
            message = json.loads(line.replace("7K3M9XQ2", room))
            if direction == ">":
                room = client.raw(message).get("room", room)
            else:
                shown.append(message)
    assert len(shown) == 6
    assert abridged(client.received, shown) == shown
