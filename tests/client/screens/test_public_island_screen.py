"""The public island in the screens and in plain mode."""

from random import Random

import pytest
from rich.cells import cell_len

from fowlplay_client import AddAnimal, Client, Update
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.island.plain import plain_island
from fowlplay_client.games.island.public_picture import PublicPicture, shows_emoji
from fowlplay_protocol.island import FARM_ANIMALS
from fowlplay_protocol.requests import Act
from fowlplay_server.island import waves
from fowlplay_server.island.public_island import PublicIsland
from fowlplay_server.limits import Limits
from fowlplay_server.player import Player
from tests.client.screens.driving import playing


class Turned:
    """A real public island that the test turns, and shows in a quiet room, so as not to wait."""

    def __init__(self, opened):
        self.room, self.player = opened.room, Player("id", opened.client.name)
        self.island, self.now, self.sent = PublicIsland.start(Random(1), Limits(), 0), 0, []
        self.island.attend({self.player.id}, 0)
        self.room.act = self.act
        self.show([])

    def show(self, events):
        self.island.seq += 1
        update = Update(self.room.code, self.room.seq + 1, events, self.island.view(self.now))
        self.room._set_state(update)
        return update

    async def act(self, action):
        self.sent.append(action)
        self.show(self.island.act(self.player, Act("ISLAND", action), self.now))

    def finish(self):
        updates = []
        while self.island.phase != "over":
            self.now = self.island.deadline()
            updates.append(self.show(self.island.expire(self.now)))
        return updates


@pytest.fixture
async def watching(server, monkeypatch):
    monkeypatch.setenv("FOWLPLAY_EMOJI", "1")
    monkeypatch.setattr(waves, "hide_cats", lambda rng: ((3, 6), (6, 8)))
    monkeypatch.setattr(waves, "deal_starts", lambda rng: ((2, 2), (4, 0), (6, 2)))
    launcher = GameLauncher(server.url, "Robin")
    opened = await launcher.create(Client.create_island)
    return launcher, opened, Turned(opened)


async def test_keys_and_clicks_draw_a_route_and_an_escape_scores(watching):
    launcher, opened, island = watching
    async with playing(launcher, opened) as player:
        await player.sees("Draw a way", "Your score: 0")
        await player.press("enter")
        await player.sees("Reach the bridge first.")
        await player.press("left")
        await player.sees("That way is the sea.")
        await player.press("space", "up", "up", "up", "backspace")
        await player.sees("10 of 12 moves left")
        await player.click("BRID")
        await player.sees("That way crosses long grass.")
        await player.press("enter")
        await player.sees("Your animal goes with the next")
        assert island.sent == [AddAnimal("", 6, 2, "UURRRRRR")]
        island.finish()
        await player.sees("escaped: +100", "Your score: 100", "100 Robin", "The cats were at 3,6")


async def test_plain_mode_prints_the_clues_once_a_wave_takes_a_route_and_keeps_score(
    watching, capsys
):
    launcher, opened, island = watching
    plain = plain_island(launcher, opened)
    for line in "send RR", "send 0,0 RR", "send (4, 0): rrrr rrrr":
        await plain._run_line(line)
    for update in island.finish():
        plain.show_update(update)
    await opened.close()

    out = capsys.readouterr().out
    assert "Give a start and moves" in out and "starts at (2, 2) or (4, 0) or (6, 2)" in out
    assert out.count("Shivers (!)") == 4 and "4,6" in out.split("Shivers (!)")[-1].replace(" ", "")
    assert "Your animal escaped: +100!" in out
    assert out.endswith(f"Your score: 100. The best here: {opened.client.name} 100.\n")


@pytest.mark.parametrize("emoji", [True, False])
@pytest.mark.parametrize("space", [(45, 13), (45, 21), (85, 37), (125, 50)])
def test_an_animal_shows_its_kind_and_the_board_stays_straight(space, emoji):
    island = PublicIsland.start(Random(1), Limits(), 0)
    island.seq = 1
    state = island.view(0)
    canvas = PublicPicture(state, emoji=emoji).draw(*space)
    text = canvas.text().plain
    assert {cell_len(line) for line in text.split("\n")} == {canvas.width}
    for animal in state.animals:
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
