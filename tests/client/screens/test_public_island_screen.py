"""Backing an animal on the public island, in the screens and in plain mode."""

from random import Random

import pytest
from msgspec.structs import replace
from rich.cells import cell_len

from fowlplay_client import Client, Update
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.island.backing import KEYS, Backing
from fowlplay_client.games.island.panel import STEP_ARROWS
from fowlplay_client.games.island.plain import plain_island
from fowlplay_client.games.island.public_screen import PublicPicture, shows_emoji
from fowlplay_protocol.island import FARM_ANIMALS
from fowlplay_server.island.public_island import PublicIsland
from fowlplay_server.limits import Limits
from tests.client.screens.driving import playing


def public_round(seed):
    """Returns the states of a round, from the time for backing to the results."""
    island = PublicIsland.start(Random(seed), Limits(), now=0)
    states = [island.view(0)]
    while island.phase != "over":
        island.expire(0)
        states.append(island.view(0))
    return states


def first_with(fate, states):
    return next((at, a.name) for at, a in enumerate(states[-1].animals) if a.fate == fate)


def send(room, *states):
    for state in states:
        room._set_state(Update(room.code, room.seq + 1, [], state))


ONE, TWO = public_round(1), public_round(2)


@pytest.fixture
async def watching(server, monkeypatch):
    """A launcher and a quiet room, which the test sends rounds to, so that it need not wait."""
    monkeypatch.setenv("FOWLPLAY_EMOJI", "1")
    launcher = GameLauncher(server.url, "Robin")
    opened = await launcher.create(Client.create_island)
    send(opened.room, ONE[0])
    return launcher, opened


async def test_a_key_or_a_click_backs_an_animal_and_the_score_runs_on(watching):
    room = watching[1].room
    (winner, name), (loser, other) = first_with("escaped", ONE), first_with("eaten", ONE)
    async with playing(*watching) as player:
        await player.sees("STARTING IN", "No score yet", "Trace the routes")
        for route in ONE[0].routes:
            assert route.translate(STEP_ARROWS) in player.screen.replace(" ", "")
        await player.press(KEYS[winner])
        await player.sees(f"You back {name}.", f"★{FARM_ANIMALS[name]}")
        await player.click(f"{KEYS[loser]}{FARM_ANIMALS[other]}")
        await player.sees(f"You back {other}.")
        await player.click(f" {name} ")
        await player.sees(f"You back {name}.")
        send(room, ONE[1])
        await player.press(KEYS[loser])
        await player.sees("Too late")
        send(room, *ONE[2:], TWO[0])
        await player.sees("Your score: 1 of 1.")
        assert "★" not in player.screen
        loser, other = first_with("drowned", TWO)
        await player.press(KEYS[loser])
        send(room, *TWO[1:])
        await player.sees(f"Your {other} drowned.", "Your score: 1 of 2.")


async def test_plain_mode_lists_the_routes_takes_a_name_and_keeps_score(watching, capsys):
    plain, (_, name) = plain_island(*watching), first_with("escaped", ONE)
    plain.show(ONE[0])
    for line in "back unicorn", "11", "1", name.upper():
        await plain._run_line(line)
    send(plain.room, ONE[1])
    await plain._run_line("back 1")
    plain.show(ONE[-1])
    await watching[1].close()

    out = capsys.readouterr().out
    assert all(route in out.replace(" ", "") for route in ONE[0].routes)
    assert (out.count("is no animal here"), out.count("You back"), out.count("Too late")) == (
        2,
        2,
        1,
    )
    assert out.endswith(f"Your {name} escaped. A point for you! Your score: 1 of 1.\n")


def test_a_pick_does_not_carry_over_to_a_restarted_servers_round_of_the_same_number():
    backing = Backing()
    backing.back(ONE[0], 0)
    assert ONE[0].round == TWO[-1].round
    backing.settle(TWO[-1])
    assert (backing.backed(TWO[-1]), backing.score()) == (None, "No score yet.")


@pytest.mark.parametrize("emoji", [True, False])
@pytest.mark.parametrize("space", [(45, 13), (45, 21), (85, 37), (125, 50)])
def test_every_animal_shows_its_kind_and_the_board_stays_straight(space, emoji):
    canvas = PublicPicture(replace(ONE[0], size=12), emoji=emoji).draw(*space)
    text = canvas.text().plain
    assert {cell_len(line) for line in text.split("\n")} == {canvas.width}
    for animal in ONE[0].animals:
        assert (FARM_ANIMALS[animal.name] in text) == emoji
        assert emoji or animal.name[:2] in text


@pytest.mark.parametrize(
    ("term", "setting", "shown"),
    [("xterm", "", True), ("linux", "", False), ("xterm", "0", False), ("linux", "1", True)],
)
def test_a_terminal_without_emoji_gets_letters(monkeypatch, term, setting, shown):
    monkeypatch.setenv("WT_SESSION", "1")
    monkeypatch.setenv("TERM", term)
    monkeypatch.setenv("FOWLPLAY_EMOJI", setting)
    assert shows_emoji() == shown
