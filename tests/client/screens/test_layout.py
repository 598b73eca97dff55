"""What has to stay in sight and in line at 80x24, whatever the crowd, the names or the message."""

import re
import unicodedata
from contextlib import AsyncExitStack

import pytest
from msgspec.structs import replace
from rich.cells import cell_len

from fowlplay_client import Client, DuelState, IslandState, PartyState, Refusal, Update, connect
from fowlplay_client.app.lobby import Lobby
from fowlplay_client.app.ratings import Leaderboard
from fowlplay_client.games import GameLauncher, load_recording, replay_screen
from fowlplay_client.games.duel.panel import heading_text
from fowlplay_client.games.duel.quick_match import QueueDialog
from fowlplay_client.games.island.panel import animal_list
from fowlplay_client.games.party.plain import PlainParty
from fowlplay_client.plain.tables import rooms_table
from fowlplay_client.screens.alignment import aligned
from fowlplay_client.screens.breeds import BreedForm
from fowlplay_client.session.recording import Recording
from fowlplay_protocol.errors import Code
from fowlplay_protocol.island import AnimalState
from fowlplay_protocol.party import Score
from fowlplay_protocol.replies import RoomSummary
from fowlplay_protocol.social import Rating, RecordPage
from tests.client.screens.driving import playing
from tests.client.test_plain import SAMPLE

NAMES = [
    "鶏" * 40,
    "❤️" * 3,
    "👍🏽 Ann",
    "👨‍👩‍👧",
    "किताब",
    "Zo\u0308e\u0323\u0301",
    "שלום",
    "[/b]" * 10,
]
LONG_MESSAGE = "First. " + "This goes on for a while. " * 9 + "Last."


def crowded_party(viewer):
    """Thirty players, of whom the one in seat `viewer` is 29th and has animal 3."""
    seats = [seat for seat in range(30) if seat != viewer]
    seats.insert(28, viewer)
    members = [NAMES[seat % len(NAMES)] for seat in range(30)]
    members[viewer] = "Robin"
    runners = [*seats[1:3], viewer, *seats[3:28], seats[29]]
    rest = {"gained": 0, "escape_moves": 0, "computer": False, "ready": False, "idle": False}
    return PartyState(
        phase="playing",
        stage="scores",
        round=2,
        rounds=5,
        keeper=seats[0],
        size=9,
        cats=[(0, 0), (1, 1)],
        bridge=(4, 8),
        step=8,
        steps=8,
        members=members,
        animals=[AnimalState(name=members[s], row=2, col=4, fate=None, seat=s) for s in runners],
        scores=[
            Score(seat=seat, points=300 - 10 * at, place=at + 1, **rest)
            for at, seat in enumerate(seats)
        ],
    )


async def test_the_29th_of_30_sees_their_own_row_with_the_place_first(server):
    launcher = GameLauncher(server.url, "Robin")
    opened = await launcher.create(Client.create_party)
    opened.room.state = crowded_party(0)
    async with playing(launcher, opened) as player:
        await player.sees("Place", "Animal Points", "29.▸Robin")
        assert re.search(r"29\.▸Robin +3 +20 ", player.screen)
        assert {cell_len(line) for line in player.lines} == {80}
        await player.press("pagedown")
        await player.sees("28.", "30.")
        await player.until(lambda: player.screen.count("▸Robin") == 1)


async def test_a_replay_of_a_crowded_party_shows_the_viewers_row_too():
    recording = Recording("ABCDEF", [Update("ABCDEF", 1, [], crowded_party(7))], 7)
    async with playing(GameLauncher(), only=replay_screen(recording, None)) as player:
        await player.sees("29.▸Robin")


def test_a_crowded_island_lists_the_viewers_animals_first_under_their_own_numbers():
    state: IslandState = crowded_party(7)

    assert animal_list(state, 7).plain.split()[:2] == ["3", "Robin"]


async def test_the_leaderboard_shows_a_player_who_is_below_the_best_hundred(server, monkeypatch):
    def rating(rank, name):
        figures = {"rating": 2000 - rank, "wins": 1, "losses": 1, "draws": 1}
        return Rating(
            rules="classic", rank=rank, name=name, bot=False, provisional=False, **figures
        )

    async def leaderboard(client, rules):
        return [rating(rank, NAMES[rank % len(NAMES)]) for rank in range(1, 101)]

    async def record(client):
        return RecordPage(ratings=[rating(731, client.name)], games=[], next=None, muted=[])

    monkeypatch.setattr(Client, "leaderboard", leaderboard)
    monkeypatch.setattr(Client, "record", record)
    async with playing(GameLauncher(server.url, "Robin"), first=Leaderboard()) as player:
        await player.sees(" 731  Robin", "you")
        rows = [found[0] for line in player.lines if (found := re.match(r".* 1\d{3} ", line))]
        assert len(rows) > 10 and len(set(map(cell_len, rows))) == 1


@pytest.mark.long
async def test_the_lobby_counts_a_whole_party(server):
    async with AsyncExitStack() as stack:
        host, *guests = [
            await stack.enter_async_context(connect(server.url, f"Pupil {n}")) for n in range(26)
        ]
        party = await host.create_party(public=True)
        for guest in guests:
            await guest.join(party.code)
        listed = [room for room in await host.rooms() if room.room == party.code]
        assert re.search("26: Pupil 0.* and 22 more", rooms_table(listed))
        async with playing(GameLauncher(server.url, "Robin"), first=Lobby()) as player:
            await player.sees("26: Pupil 0")


def test_a_room_is_listed_with_the_servers_count_if_it_gives_one():
    party = RoomSummary("ABCDEF", "party", "waiting", [*"ABCD"], 0, seated=26)
    assert rooms_table([party]).endswith("26: A, B, C, D and 22 more")
    assert rooms_table([RoomSummary("ABCDEF", "duel", "playing", ["A", "B"], 0, 2)]).endswith(
        "A, B"
    )


async def refuse(*arguments):
    raise Refusal(Code.RATE_LIMITED, LONG_MESSAGE)


async def test_the_menu_shows_the_whole_of_a_long_message(server, monkeypatch):
    monkeypatch.setattr("fowlplay_client.games.duel.menus.guided_duel", refuse)
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.press("enter")
        await player.sees("First.", "Last.", "q quit", "You are")


async def test_a_tall_form_shows_the_whole_of_a_long_message(server):
    async with playing(GameLauncher(server.url, "Robin"), size=(76, 20)) as player:
        player.app.push_screen(BreedForm("Join", "join", refuse))
        await player.sees("rocket")
        await player.press("enter")
        await player.sees("First.", "Last.", "esc back")


async def test_a_refused_place_in_the_queue_is_explained(server, monkeypatch):
    monkeypatch.setattr(Client, "quick_match", refuse)
    async with playing(
        GameLauncher(server.url, "Robin"), first=QueueDialog(None, "classic")
    ) as player:
        await player.sees("First.", "Last.", "no longer in the queue")


@pytest.mark.parametrize(
    ("reason", "turns_played"),
    [
        *((reason, 0) for reason in ("resigned", "agreed", "timeout", "abandoned", "aborted")),
        *((reason, 1) for reason in ("knockout", "round_limit", "exhausted")),
    ],
)
def test_the_heading_keeps_its_turn_when_the_duel_ends(reason, turns_played):
    last = load_recording(SAMPLE).updates[-1].state
    assert isinstance(last, DuelState)
    before = replace(last, phase="playing", result=None, ply=4)
    after = replace(last, result=replace(last.result, reason=reason), ply=4 + turns_played)

    assert heading_text(after) == heading_text(before)
    assert heading_text(after).endswith("turn 5")


def shown_by_a_terminal(output):
    """Returns the cells of a stale line after `output`, with each code point measured alone."""
    cells, at = ["#"] * 120, 0
    for column, character in re.findall(r"\x1b\[(?:\d+;)?(\d+)[GH]|\x1b\[[\d;]*m|(.)", output):
        if column:
            at = int(column) - 1
        elif character and unicodedata.category(character) not in ("Mn", "Cf"):
            width = 2 if unicodedata.east_asian_width(character) == "W" else 1
            cells[at : at + width] = [character, ""][:width]
            at += width
    return cells


@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_a_name_moves_nothing_on_a_terminal_that_measures_it_differently(name):
    line = f"\x1b[1;3H│\x1b[1m{name}\x1b[0m\x1b[2m{' ' * (90 - cell_len(name))}1500\x1b[0m│"

    cells = shown_by_a_terminal(aligned(line))

    assert cells[93:99] == [*"1500│#"]
    assert "".join(cells[3:93]).rstrip() == "".join(shown_by_a_terminal(name)).rstrip("#")


def test_an_emoji_that_a_dialog_cuts_in_half_keeps_its_second_column():
    assert shown_by_a_terminal(aligned("\x1b[1;1H╯\x1b[0m\ufe0f x║"))[:6] == [*"╯  x║#"]


async def test_plain_mode_ends_a_long_scoreboard_with_the_players_own_place(server, capsys):
    launcher = GameLauncher(server.url, "Robin")
    opened = await launcher.create(Client.create_party)
    opened.room.state = crowded_party(0)

    await PlainParty(launcher, opened).run_command("scores", "")

    assert capsys.readouterr().out.endswith("You are in place 29 of 30, with 20 points.\n")
    await opened.close()
