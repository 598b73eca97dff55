"""A tournament on the screens, as its entrants, its host and a watcher see it."""

import asyncio

import pytest

from fowlplay_client import Admit, Finish, Invite, Resign, Start, connect
from fowlplay_client.games import GameLauncher, load_recording, replay_screen
from fowlplay_client.games.tournament import boards, screen
from fowlplay_client.games.tournament.open_tournament import host_tournament
from fowlplay_client.games.tournament.panel import entrant_row, game_row
from fowlplay_client.games.tournament.text import scorecard_table, standings_table
from fowlplay_client.session.recording import save
from fowlplay_protocol.tournament import Entrant, Pairing, RoundScore, Scorecard, TournamentState
from tests.client.screens.driving import HOSTILE_NAMES, playing
from tests.support.processes import PATIENCE


@pytest.fixture(autouse=True)
def no_lingering(monkeypatch):
    monkeypatch.setattr(boards, "_LINGER_SECONDS", 0.3)
    monkeypatch.setattr(screen, "_RESULT_SECONDS", 0)


async def enter(server, host, *names):
    invite = Invite(None, host.room.code)
    return [await GameLauncher(server.url, name).join(invite) for name in names]


async def resign(opened):
    async with asyncio.timeout(PATIENCE):
        while not (code := opened.duel_to_play):
            await asyncio.sleep(0.01)
    await (await opened.visit(code)).room.act(Resign())


@pytest.mark.long
async def test_an_entrant_is_taken_to_each_duel_even_from_another_board(server, tmp_path):
    options = {"format": "round_robin", "rounds": 2, "pause_seconds": 0}
    host = await host_tournament(GameLauncher(server.url, "Teacher"), **options)
    me, *others = await enter(server, host, "Robin", "[/b]Ann", "Bob", "Cy")
    async with playing(GameLauncher(server.url, "Robin"), me) as player:
        await player.sees("4 entered", "Bots may enter")
        await host.room.act(Start())
        await player.sees("Round 1: Fuse duel", "r resign")
        rival = next(o for o in others if o.client.name in me.room.my_pairing.players)
        await resign(rival)
        await player.sees("1 IN PLAY", "You are in place 1 of 4, with 1 point.")

        await player.press("w", "enter")
        await player.sees("Round 1: Fuse duel", "esc standings")
        await player.press("question_mark")
        await resign(next(o for o in others if o is not rival))
        await player.sees("Round 2: Fuse duel", "space fire")
        await host.room.act(Finish(at_once=True))
        await player.sees("Final standings", "★")

        await player.press("i", "enter")
        await player.sees(f"{rival.client.name} (resigned)", "Sum    1.5")
        save(await me.recording(), tmp_path / "event.json")
        player.app.push_screen(replay_screen(load_recording(tmp_path / "event.json")))
        await player.sees("Replay: Tournament of")
        await player.press("end")
        await player.sees("Final standings")
    for opened in (host, *others):
        await opened.close()


@pytest.mark.long
async def test_a_host_sees_names_only_on_asking_and_has_a_board_in_a_large_window(server):
    launcher = GameLauncher(server.url, "Teacher")
    host = await host_tournament(launcher, entry="approve", rounds=2)
    rude, ann, bob = await enter(server, host, "Rudeword", "Ann", "Bob")
    async with playing(launcher, host, size=(140, 44)) as player:
        await player.sees("n approve (3)")
        assert "Rudeword" not in player.screen
        await player.press("n")
        await player.sees("Rudeword")
        await player.press("x")
        await player.sees("Rudeword (turned down)")
        await player.press("escape", "h", "down", "down", "enter")
        await player.sees("This admits all who wait (2)")
        await player.press("escape", "n")
        await player.sees("Rudeword (turned down)")
        await player.press("a")
        await player.sees("2 entered", "s start")
        await player.press("ctrl+c")
        await player.sees("This calls the tournament off")
        await player.press("n", "s")
        await player.sees("1 IN PLAY", f"{ann.client.name}: ", " HP", host.link)
        await player.press("h", "enter")
        await player.sees("A pause follows.", "s go on")
        assert rude.room.seat is None
    for opened in (rude, ann, bob):
        await opened.close()


@pytest.mark.long
async def test_a_newcomer_sees_the_bots_first_and_takes_back_an_application_by_leaving(server):
    host = await host_tournament(GameLauncher(server.url, "Teacher"), entry="approve")
    async with connect(server.url, "Tin", bot=True) as bot:
        await bot.join(host.room.code)
        await host.room.act(Admit(bot.name))
        async with playing(GameLauncher(server.url, "Robin")) as player:
            await player.click("Join by invite")
            await player.paste(host.room.code)
            await player.press("enter")
            await player.sees("Bots may enter", f"1 of 1 so far: {bot.name}")
            await player.press("enter")
            await player.sees("The host has been asked")
        assert await host.room.applicants() == []
    await host.close()


@pytest.mark.parametrize("name", HOSTILE_NAMES)
@pytest.mark.parametrize("width", [22, 30, 46])
def test_no_name_bends_a_row_or_hides_that_it_is_a_bot(name, width):
    ties = {"buchholz_cut": 20.5, "buchholz": 24, "sonneborn_berger": 12.25}
    entrant = Entrant(name=name, place=128, points=10.5, bot=True, breed="", sits_out=True, **ties)
    row = entrant_row(entrant, list(ties), name, width)
    assert row.cell_len == width and " bot out" in row.plain and "10½" in row.plain
    assert game_row(64, Pairing("X", (name, name), None), None, width).cell_len == width


def test_a_round_robin_shows_only_the_tie_break_that_counts():
    ties = {"buchholz_cut": 0, "buchholz": 0, "sonneborn_berger": 1.5}
    ann = Entrant(name="Ann", place=1, points=2, bot=False, breed="", sits_out=False, **ties)
    counts = ("sonneborn_berger",)
    state = TournamentState(
        phase="over", round=1, rounds=1, pairings=[], standings=[ann], tie_breaks=counts
    )
    won = RoundScore(
        round=1, rival="Bob", room=None, reason="forfeit", points=1, buchholz=1.5, adds=(1, 1.5)
    )

    assert " ".join(standings_table(state).split()) == "PLACE POINTS S-B ENTRANT 1 2 1.5 Ann"
    assert entrant_row(ann, counts, None, 46).plain.split() == ["1", "Ann", "2", "1.5"]
    assert " ".join(scorecard_table(Scorecard("Ann", [won], counts, (1, 1.5))).split()) == (
        "ROUND POINTS S-B RIVAL 1 1 1.5 Bob (forfeit) Sum 1 1.5"
    )
