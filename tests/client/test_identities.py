"""Which player the client is on a server, and what it remembers about them."""

import asyncio

import pytest

from fowlplay_client import Invite, Refusal, Resign, connect
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.open_duel import open_rematch, play_computer
from fowlplay_client.session.profile import Identity, ProfileError, edit_profile, read_profile
from tests.support.processes import ServerProcess, run


async def player_of(launcher):
    async with launcher.connect() as client:
        return client.player


@pytest.mark.long
async def test_an_identity_and_its_game_outlast_another_server_at_that_address(start, tmp_path):
    def serve(data, instead_of):
        instead_of.kill()
        return start(tmp_path / data, kind=ServerProcess, port=instead_of.port)

    server = start(tmp_path / "right", kind=ServerProcess)
    launcher = GameLauncher(server.url, "Ann")
    opened = await play_computer(launcher, None)
    await opened.close()
    second_terminal = Identity(server.url, "Ann", *await new_player(server.url, "Ann"))
    with edit_profile() as profile:
        profile.identities.append(second_terminal)

    for _ in range(2):
        server = serve("wrong", server)
        assert await launcher.unfinished() == []
        assert await player_of(launcher) != opened.client.player
        with pytest.raises(Refusal, match="no longer has that game"):
            await launcher.resume(opened.bookmark)

        server = serve("right", server)
        assert await player_of(launcher) == opened.client.player
        assert await launcher.unfinished() == [opened.bookmark]
    assert len(read_profile().identities) == 3


async def new_player(url, name):
    async with connect(url, name) as client:
        return client.player, client.token


@pytest.mark.parametrize("bot", [False, True])
@pytest.mark.parametrize("way_in", ["play", "join"])
async def test_a_refused_token_is_kept_and_only_one_new_player_is_made(server, bot, way_in):
    refused = Identity(server.url, "Ann", "somebody", "not-this-server's", bot)
    with edit_profile() as profile:
        profile.identities.append(refused)
    launcher = GameLauncher(server.url, "Ann", bot=bot)

    async with connect(server.url, "Bob") as bob:
        invite = Invite(None, (await bob.create_duel()).code)
        first = await (play_computer(launcher, None) if way_in == "play" else launcher.join(invite))
        await first.close()
    await (second := await play_computer(launcher, None)).close()

    assert refused in read_profile().identities
    assert second.client.player == first.client.player
    assert "start afresh" in first.remarks[0] and second.remarks == []


async def test_an_imported_key_replaces_no_namesake(server, monkeypatch, tmp_path):
    key = await GameLauncher(server.url, "Namesake").export_identity()
    monkeypatch.setenv("FOWLPLAY_HOME", str(tmp_path / "other"))
    here = await player_of(GameLauncher(server.url, "Namesake"))

    imported = await GameLauncher().import_identity(key)

    assert [i.player for i in read_profile().identities] == [imported.player, here]


async def test_a_bots_name_looks_up_the_bots_record_and_changes_nothing(server):
    await player_of(GameLauncher(server.url, "Ann"))
    bot = await player_of(GameLauncher(server.url, "look", bot=True))
    before = read_profile()

    assert await player_of(GameLauncher(server.url, "look")) == bot
    await (await GameLauncher(server.url, "look").watch()).close()

    assert read_profile() == before


async def test_a_person_never_plays_as_their_bot(server):
    bot = await player_of(GameLauncher(server.url, "look", bot=True))

    await (opened := await play_computer(GameLauncher(server.url, "look"), None)).close()

    assert opened.client.player != bot


async def test_an_offered_rematch_is_remembered_by_the_rivals_name(server):
    async with connect(server.url, "Ann") as ann:
        duel, launcher = await ann.create_duel(), GameLauncher(server.url, "Bob")
        opened = await launcher.join(Invite(None, duel.code))
        await opened.room.act(Resign())
        offered = await open_rematch(launcher, opened)
        await asyncio.gather(opened.close(), offered.connection.aclose())

    assert [b.title for b in read_profile().bookmarks] == [f"Duel against {ann.name}"]


@pytest.fixture
def unwritable(home):
    """Puts a file where the home folder should be, which stops even root from saving."""
    home.write_text("")


async def test_with_a_profile_that_cannot_be_saved_one_run_is_one_player(server, unwritable):
    launcher = GameLauncher(server.url, "Ann")

    await (opened := await play_computer(launcher, None)).close()

    assert await player_of(launcher) == opened.client.player
    assert await launcher.unfinished() == [opened.bookmark]


async def test_importing_a_key_fails_if_it_cannot_be_stored(server, unwritable):
    key = await GameLauncher(server.url, "Ann").export_identity()

    with pytest.raises(ProfileError, match="has not been stored"):
        await GameLauncher().import_identity(key)


@pytest.mark.long
@pytest.mark.parametrize(("command", "said"), [("breeds", "fried"), ("play", "resigned")])
def test_a_profile_that_cannot_be_saved_costs_one_warning(server, unwritable, command, said):
    done = run(command, "--server", server.url, input="move\nresign\n")

    assert done.returncode == 0 and said in done.stdout
    assert done.stderr.count("Warning: Cannot write") == 1
