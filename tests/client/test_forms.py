"""The forms that set a game up: their data, and how both terminal clients show them."""

from pathlib import Path

import pytest

from fowlplay_client.cli.options import given, read_clock
from fowlplay_client.games import GAMES, GameLauncher
from fowlplay_client.plain.setup import setup_item
from fowlplay_client.screens.setup import setup_entry
from fowlplay_client.session.profile import edit_profile, read_profile
from fowlplay_protocol.duel import TimeControl
from fowlplay_protocol.forms import FORMS
from tests.client.screens.driving import playing

TOURNAMENT = FORMS["tournament"]


@pytest.fixture
def typed(monkeypatch):
    """The lines that plain mode will read. After them it gets Enter."""
    lines = []

    async def read_line():
        return lines.pop(0) if lines else ""

    monkeypatch.setattr("fowlplay_client.plain.terminal.read_line", read_line)
    return lines


async def options_asked(server, name):
    async def start(_, **options):
        return options

    return await setup_item(name, "", start)[1](GameLauncher(server.url, "Robin"))


@pytest.mark.parametrize("name", FORMS)
def test_a_default_is_among_its_choices_and_they_are_within_its_range(name):
    for field in FORMS[name].fields:
        values = [choice.value for choice in field.choices]
        assert field.kind != "choice" or field.default in values
        if field.bounds:
            assert all(field.bounds[0] <= n <= field.bounds[1] for n in values if n is not None)


def test_a_field_that_does_not_apply_is_not_sent():
    answers = {"rounds": 3, "computers": 2, "level": "hard", "breed": "fried"}

    swiss = TOURNAMENT.options(answers)
    people = TOURNAMENT.options(answers | {"format": "round_robin", "bots": False})

    assert (swiss["rounds"], swiss["computers"]) == (3, ["hard", "hard"])
    assert not {"level", "breed"} & set(swiss)
    assert not {"rounds", "computers", "level", "own_bots"} & set(people)


@pytest.mark.parametrize("name", FORMS)
async def test_plain_mode_shows_every_field(server, typed, capsys, name):
    if name == "tournament":  # these answers bring in the breed and the level
        typed += ["", "", "I play too", "", "computers", "1"]

    await options_asked(server, name)

    shown = "".join(capsys.readouterr())
    assert [field.label for field in FORMS[name].fields if field.label not in shown] == []


async def test_the_screens_show_every_field_and_all_its_choices(server):
    async with playing(GameLauncher(server.url, "Robin")) as player:
        for name, form in FORMS.items():
            await player.app.push_screen(setup_entry(name, "", None).choice())
            if form is TOURNAMENT:
                await player.click("15")
                await player.click("I play too")
            fields = [field for field in form.fields if field.kind != "breed" or not field.unless]
            await player.sees(*(f" {field.short or field.label} " for field in fields))
            await player.sees(*(choice.label for field in fields for choice in field.choices))
            if form is TOURNAMENT:
                await player.press("enter")
                await player.sees("Your breed", "fried")
            await player.app.pop_screen()


async def test_plain_mode_asks_again_after_a_wrong_answer(server, typed, capsys):
    typed += ["13", "10", "3,5", "5,9 1,1", "3,5 (4, 1)", "steps", "65", "8"]

    options = await options_asked(server, "island_alone")

    assert options == {"size": 10, "cats": [(3, 5), (4, 1)], "hidden_cats": False, "steps": 8}
    errors = capsys.readouterr().err
    assert all(cause in errors for cause in ("Give a number from 9", "both cats", "bridge", "64."))


async def test_plain_mode_hosts_a_tournament_with_a_clock_and_computers(server, typed):
    typed += ["round_robin", "", "", "clock", "1", "computers", "2", "level", "easy"]
    _, host = GAMES["tournament"].plain_menu["last"]["tournament"]

    opened = await host(GameLauncher(server.url, "Robin"))
    state = opened.room.state
    await opened.close()

    assert (state.format, state.rules, state.clock) == ("round_robin", "fuse", TimeControl(60, 1))
    assert [entrant.bot for entrant in state.standings] == [True, True]


async def test_a_folder_is_read_as_a_path(server, typed):
    typed += ["", "", "", "own_bots", "~/pupils"]

    assert (await options_asked(server, "tournament"))["own_bots"] == Path.home() / "pupils"


async def test_the_screens_start_on_the_last_rules_and_remember_new_ones(server):
    with edit_profile() as profile:
        profile.rules = "eggs"
    async with playing(GameLauncher(server.url, "Robin")) as player:
        await player.click("Host a game")
        await player.click("Host a tournament")
        await player.sees("classic")
        await player.press("down", "down", "left")
        await player.click("15")
        await player.press("enter")
        await player.until(lambda: player.app.opened)
        state = player.app.opened.room.state

    assert (state.rules, read_profile().rules, len(state.standings)) == ("classic", "classic", 15)


async def test_a_slow_duel_has_days_in_place_of_a_clock(server, typed):
    typed += ["", "", "days", "5"]

    options = await options_asked(server, "duel")

    assert options["days"] == 5 and "clock" not in options
    assert FORMS["duel"].options({})["clock"] == TimeControl(300, 3)
    assert given(read_clock("3D")) == {"days": 3}
