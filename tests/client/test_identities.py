"""Which player the client is on a server, and what it remembers about them."""

import asyncio
import json
import stat
import subprocess

import pytest

from fowlplay_client import Invite, Refusal, Resign, Unreachable, connect
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.open_duel import play_computer
from fowlplay_client.session import identities
from fowlplay_client.session.profile import Identity, ProfileError, edit_profile, read_profile
from fowlplay_protocol.folders import LocalAddress
from tests.support.own_games import unfinished
from tests.support.processes import FOWLPLAY, ServerProcess, run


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
        assert await unfinished(launcher) == []
        assert await player_of(launcher) != opened.client.player
        with pytest.raises(Refusal, match="no longer has that game"):
            await launcher.join(Invite(None, opened.room.code))

        server = serve("right", server)
        assert await player_of(launcher) == opened.client.player
        assert await unfinished(launcher) == [opened.room.code]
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


async def test_no_newcomers_key_is_exported_in_place_of_one_that_is_refused(server):
    with edit_profile() as profile:
        profile.identities.append(Identity(server.url, "Ann", "somebody", "not-this-server's"))
    before = read_profile()

    with pytest.raises(Refusal, match="does not know you as Ann"):
        await GameLauncher(server.url, "Ann").export_identity()

    assert read_profile() == before


@pytest.mark.long
def test_only_its_owner_can_read_an_exported_key(server, tmp_path):
    export = "identity", "export", "--server", server.url
    saved, redirected = tmp_path / "saved.txt", tmp_path / "redirected.txt"
    subprocess.run([*FOWLPLAY, *export, "--output", saved], umask=0, check=True)
    with redirected.open("w") as output:
        redirected.chmod(0o666)
        subprocess.run([*FOWLPLAY, *export], stdout=output, check=True)

    assert [stat.S_IMODE(file.stat().st_mode) for file in (saved, redirected)] == [0o600, 0o600]
    assert "already there" in run(*export, "--output", saved).stderr
    assert saved.read_text() == redirected.read_text()
    assert "You are now" in run("identity", "import", input=saved.read_text()).stdout


@pytest.mark.long
def test_only_the_operator_can_read_a_key_that_they_issue(tmp_path):
    run("breeds", "--name", "Ann")
    with (file := tmp_path / "key.txt").open("w") as output:
        file.chmod(0o666)
        subprocess.run([*FOWLPLAY, "admin", "key", "Ann"], stdout=output, check=True)

    assert file.read_text().startswith("fowlplay-key-1:")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


@pytest.mark.long
def test_no_other_user_can_read_what_is_kept_even_in_folders_that_are_open(home, browser_log):
    (home / "local").mkdir(parents=True)
    for command in ("web", "breeds"):
        subprocess.run([*FOWLPLAY, command], umask=0, check=True, capture_output=True)

    kept = [file for file in home.rglob("*") if file.is_file() and file.stat().st_size]
    kept.append(home / "local/server.log")
    assert {"profile.json", "fowlplay.db", "page.json", "secret"} <= {file.name for file in kept}
    assert [file.name for file in kept if file.stat().st_mode & 0o077] == []


async def test_whoever_takes_the_own_servers_port_as_it_stops_gets_no_secret(server, monkeypatch):
    stopping = LocalAddress(server.url, "secret", pid=1)  # the shared server plays the stranger
    runs = iter([stopping, stopping, LocalAddress(server.url, "secret", pid=2)])
    monkeypatch.setattr(identities, "local_server", lambda: asyncio.sleep(0, next(runs)))

    with pytest.raises(Unreachable, match="stopped just then"):
        await player_of(GameLauncher(None, "Ann"))

    assert read_profile().identities == []


@pytest.mark.long
async def test_a_record_is_whole_or_says_that_it_is_not(server):
    async with GameLauncher(server.url, "Busy").connect() as client:
        for _ in range(51):
            await (await client.create_duel(opponent="computer")).act(Resign())

    whole, latest = (run("record", "--server", server.url, flag) for flag in ("--json", "--plain"))

    assert (len(json.loads(whole.stdout)["games"]), whole.stderr) == (51, "")
    assert "add --all" in latest.stderr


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


@pytest.fixture
def unwritable(home):
    """Puts a file where the home folder should be, which stops even root from saving."""
    home.write_text("")


async def test_with_a_profile_that_cannot_be_saved_one_run_is_one_player(server, unwritable):
    launcher = GameLauncher(server.url, "Ann")

    await (opened := await play_computer(launcher, None)).close()

    assert await player_of(launcher) == opened.client.player
    assert await unfinished(launcher) == [opened.room.code]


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
