"""A host's link and its QR code, as the screens draw them."""

import pytest
import segno

from fowlplay_client import connect
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.open_duel import host_duel
from fowlplay_client.session.profile import edit_profile
from tests.client.screens.driving import playing


def pixels(player):
    """Returns the screen as rows of "1" for dark and "0" for light, two rows to a line."""
    app, rows = player.app, []
    for strip in app.screen._compositor.render_strips():
        for inked in ("█▀", "█▄"):
            colours = (
                style.color if letter in inked else style.bgcolor
                for text, style, _ in strip
                for letter in text
            )
            rows.append("".join(str(int(sum(c.get_truecolor()) < 384)) for c in colours))
    return rows


def shows_qr(player, link):
    wanted = ["".join(map(str, row)) for row in segno.make_qr(link).matrix_iter(border=3)]
    rows = pixels(player)
    return any(
        all(want in row for want, row in zip(wanted, rows[top:], strict=False))
        for top in range(len(rows) - len(wanted) + 1)
    )


@pytest.mark.parametrize("theme", ["night", "day"])
async def test_a_small_window_shows_the_qr_code_by_a_key_until_the_game_starts(server, theme):
    with edit_profile() as profile:
        profile.look = theme
    opened = await host_duel(launcher := GameLauncher(server.url, "Robin"), None)
    link = f"{server.url.replace('ws', 'http')}/#{opened.room.code}"
    async with playing(launcher, opened) as player, connect(server.url, "Bob") as bob:
        await player.sees(link, "z: its QR code")
        await player.press("z")
        await player.until(lambda: shows_qr(player, link))
        await bob.join(opened.room.code)
        await player.until(lambda: not shows_qr(player, link))
        await player.sees("YOUR TURN")


async def test_a_tall_window_shows_the_qr_code_at_once(server):
    opened = await host_duel(launcher := GameLauncher(server.url, "Robin"), None)
    async with playing(launcher, opened, size=(100, 46)) as player:
        await player.until(lambda: shows_qr(player, opened.link))
        await player.sees("1►")
