"""What a release stored opens whole in every later one.

Each folder of `fixtures/released` was written by the release with that schema version, and is never
written again. `contents.json` is what that release said was in its database.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from fowlplay_client.games import load_recording
from fowlplay_client.session.profile import read_profile
from fowlplay_protocol import codec, tokens
from fowlplay_protocol.codec import read_update
from fowlplay_protocol.replies import Proof
from fowlplay_server.storage.orders import Disconnect
from tests.server.workshop.rig import WorkshopServer, said
from tests.support.in_memory import Server

RELEASED = Path(__file__).parent / "fixtures/released"


@pytest.fixture(params=sorted(RELEASED.iterdir()), ids=lambda folder: folder.name)
def folder(request):
    return request.param


@pytest.fixture
def contents(folder):
    return json.loads((folder / "contents.json").read_text(encoding="utf-8"))


@pytest.fixture
def server(folder, tmp_path):
    with closing(Server(Path(shutil.copy(folder / "fowlplay.db", tmp_path)))) as server:
        yield server


@pytest.fixture
def players(server, contents):
    return [server.player(token=player["token"]) for player in contents["players"]]


def assert_kept(found, stored):
    """Asserts that all that was stored is there. A struct, at any depth, may have gained fields."""
    if isinstance(stored, dict):
        for field, value in stored.items():
            if (field, value) != ("routes", []):  # a dropped field, which held nothing
                assert_kept(found[field], value)
    elif isinstance(stored, list):
        for pair in zip(found, stored, strict=True):
            assert_kept(*pair)
    else:
        assert found == stored


def test_every_player_and_every_update_is_there(contents, players):
    for player, stored in zip(players, contents["players"], strict=True):
        assert stored.items() <= player.welcome.items()
    for code, history in contents["histories"].items():
        assert players[0].history(code) == history


def test_every_room_stands_as_it_did(contents, players):
    def essentials(state):
        """A breed's numbers may have been tuned since."""
        pieces = state.get("animals") or state["chickens"]
        kept = ("name", "row", "col", "breed", "facing", "fate", "walked")
        placed = [piece and [piece.get(field) for field in kept] for piece in pieces]
        return placed, [state.get(field) for field in ("phase", "ply", "clocks", "result", "cats")]

    for code, history in contents["histories"].items():
        snapshot = players[0].ok("join", room=code)
        assert snapshot["seq"] == history[-1]["seq"]
        assert essentials(snapshot["state"]) == essentials(history[-1]["state"])


def test_unfinished_games_play_on(server, contents, players):
    (ann, bob), rooms = players, contents["rooms"]
    duel, put_down, island = rooms["running duel"], rooms["put-down duel"], rooms["running island"]
    for room in (duel, put_down, island):
        ann.ok("join", room=room)
    bob.ok("join", room=duel)

    assert ann.act(duel, "special", ply=0)["seq"] == 3  # a repeat from before
    assert bob.act(duel, "move")["type"] == "ok"
    assert ann.act(put_down, "move")["type"] == "ok"
    server.clock.advance(5)

    assert ann.state(put_down)["ply"] == 4
    assert [a["fate"] for a in ann.state(island)["animals"]] == ["eaten", "starved", "escaped"]


def test_the_profile_keeps_its_tokens_and_seats(folder, contents, home):
    home.mkdir()
    shutil.copy(folder / "profile.json", home)

    profile = read_profile()

    assert profile.identities[0].token == contents["players"][0]["token"]
    assert profile.bookmarks[0].code == contents["rooms"]["running duel"]


def test_the_profile_signs_in_to_its_server_without_showing_its_token(folder, server, home):
    home.mkdir()
    shutil.copy(folder / "profile.json", home)
    identity, connection = read_profile().identities[0], server.connect()

    challenge = tokens.challenge_for(identity.token)
    answer = connection.ok("challenge", token_id=challenge.token_id, nonce=challenge.nonce)
    sealed = tokens.seal(identity.token, challenge, codec.read(answer, Proof))

    assert connection.ok("hello", protocol=1, name="", sealed=sealed)["player"] == identity.player


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o660, 0o660)])
def test_a_database_that_all_could_read_becomes_private(folder, tmp_path, before, after):
    (path := Path(shutil.copy(folder / "fowlplay.db", tmp_path))).chmod(before)

    with closing(Server(path)) as server:
        server.player()
        assert [file.stat().st_mode & 0o777 for file in tmp_path.glob("*.db*")] == [after] * 3


def test_ratings_past_games_mutes_and_chat_are_there(contents, players):
    for player, record in zip(players, contents["records"], strict=True):
        assert record.items() <= player.ok("record").items()
    chat = players[0].ok("chat", room=contents["rooms"]["rated duel"])
    assert [line["text"] for line in chat["lines"]] == ["Good luck"]


@pytest.mark.parametrize("game", ["duel", "island"])
def test_a_replay_file_holds_its_whole_game(folder, contents, game):
    code = contents["rooms"][f"finished {game}"]

    recording = load_recording(folder / f"{game}-replay.json")

    assert recording.updates == [read_update(code, u) for u in contents["histories"][code]]


class TestWhatVersion3Added:
    @pytest.fixture
    def folder(self):
        return RELEASED / "3"

    @pytest.fixture
    def host(self, server, contents):
        return server.player(token=contents["hosted"]["host"])

    def test_hosted_rooms_and_their_duels_stand_as_they_did(self, contents, host):
        for code, stored in contents["hosted"]["states"].items():
            state = host.ok("watch", room=code)["state"]
            same = stored.keys() - {"chickens", "clocks"}
            assert_kept(state, {field: stored[field] for field in same})

    def test_a_tournament_plays_on(self, server, contents, host):
        rooms, entrants = contents["hosted"]["rooms"], contents["hosted"]["entrants"]
        code, duel = rooms["running tournament"], rooms["its running duel"]
        assert host.ok("join", room=code)["mine"] == {"applicants": ["Applicant"]}
        (pairing,) = (each for each in host.state(code)["pairings"] if each["room"] == duel)
        loser = server.player(token=entrants[pairing["players"][1]])
        loser.ok("join", room=code)
        loser.act(duel, "resign")
        host.act(code, "pause", on=False)
        server.clock.advance(1)

        assert host.state(code)["round"] == 3

    def test_an_order_the_profile_and_a_replay_are_there(self, folder, server, home):
        orders = server.loop.finish(server.manager.store.orders.all())
        assert [type(order) for order in orders.values()] == [Disconnect]
        home.mkdir()
        shutil.copy(folder / "profile.json", home)
        profile = read_profile()
        assert profile.identities[2].bot_file == "chicken_bot_homework_ann"
        assert (profile.identities[1].renamed, profile.bookmarks[1].bots) == (
            "Annie",
            "/home/ann/bots",
        )
        assert load_recording(folder / "tournament-replay.json").state.standings[0].name == "Host"


class TestWhatVersion4Added:
    @pytest.fixture
    def folder(self):
        return RELEASED / "4"

    @pytest.fixture
    def server(self, folder, tmp_path):
        path = Path(shutil.copy(folder / "fowlplay.db", tmp_path))
        with closing(WorkshopServer(path)) as server:
            yield server

    @pytest.fixture
    def added(self, contents):
        return contents["added"]

    def test_a_second_device_finds_its_progress_and_its_slow_duel(self, server, added):
        phone, rival = (server.player(token=added["tokens"][who]) for who in ("Cy's phone", "Di"))
        progress, slow = phone.ok("progress"), added["rooms"]["slow duel"]

        assert (progress["next_rung"], progress["rivals"][0]["star"]) == (2, True)
        assert progress["solved"] == added["progress"]["solved"] > 0
        assert (progress["daily"]["solved"], progress["daily"]["streak"]) == (True, 1)
        (game,) = (game for game in rival.ok("games")["games"] if game["room"] == slow)
        assert game["my_turn"] and game["due"] - server.clock.date() > 2 * 86_400
        rival.ok("join", room=slow)
        assert rival.act(slow, "move")["type"] == "ok"

    def test_a_profile_and_a_replay_have_their_new_fields(self, folder, home):
        home.mkdir()
        shutil.copy(folder / "profile.json", home)

        assert read_profile().identities[1].room == "7K3M9XQ2"
        assert load_recording(folder / "puzzle-replay.json").state.puzzle.number == 1

    @pytest.mark.long
    def test_rooms_stand_as_they_did(self, server, added):
        for code, stored in added["states"].items():
            state = server.player().ok("watch", room=code)["state"]
            same = stored.keys() - {"chickens", "clocks", "ms_left", "due"}
            assert_kept(state, {field: stored[field] for field in same})

    @pytest.mark.long
    def test_drafts_and_output_are_there_and_stored_code_plays_on(self, server, added):
        pupil, host = (server.player(token=added["tokens"][who]) for who in ("Di", "Host"))
        duel, championship = added["rooms"]["own bot and breed"], added["rooms"]["championship"]
        assert added["draft"].items() <= pupil.ok("workshop")["bot"].items()
        assert said(pupil, added["rooms"]["run"]) == {"cluck"}

        pupil.ok("join", room=duel)
        pupil.act(duel, "move")
        assert pupil.state(duel)["ply"] == 4
        host.ok("join", room=championship)
        host.act(championship, "pause", on=False)
        server.clock.advance(60)
        assert host.state(championship)["phase"] == "over"
        assert host.state(championship)["standings"][-1]["name"] == "Ed"
