"""The forms that set a game up, in the browser."""

import json

import pytest
from playwright.async_api import expect

from fowlplay_protocol.duel import TimeControl
from fowlplay_protocol.forms import FORMS
from tests.web.browsers import PHONE, code_of, needs_scrolling, press, serious_faults

pytestmark = pytest.mark.long

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
ADDRESSES = {
    "computer": "#/duel/computer",
    "duel": "#/duel/host",
    "match": "#/duel/match",
    "island": "#/island/host",
    "party": "#/party/host",
    "tournament": "#/tournament/host",
}
BUTTON_IS_CLEAR = """() => {
  const fields = document.querySelector(".fields").getBoundingClientRect();
  return fields.bottom <= document.querySelector(".primary").getBoundingClientRect().top;
}"""


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
async def test_every_field_is_shown_and_the_button_covers_none(web, device):
    assert set(ADDRESSES) == {name for name in FORMS if not name.endswith("_alone")}
    server = await web.server()
    for name, address in ADDRESSES.items():
        page, form = await web.page(server, address, device), FORMS[name]
        if name == "tournament":  # these answers bring in the breed and the level
            await page.get_by_label("I play too").check()
            await page.get_by_label("15", exact=True).check()

        labels = [f.label for f in form.fields if f.kind != "folder" and f.name != "internet"]
        await expect(page.locator("legend, .field")).to_contain_text(["Your name", *labels])
        await expect(page.get_by_role("button", name=form.button)).to_be_in_viewport(ratio=1)
        assert await page.evaluate(BUTTON_IS_CLEAR)
        assert not await needs_scrolling(page)
        assert await serious_faults(page) == []


@pytest.mark.parametrize("height", [640, 300])
async def test_a_wrong_answer_and_its_error_are_in_view(web, height):
    device = PHONE | {"viewport": {"width": 360, "height": height}}
    page = await web.page(await web.server(), ADDRESSES["island"], device)
    cats = page.get_by_role("textbox", name="Cats")
    await page.get_by_label("Your name").fill("Ann")
    await cats.fill("3,5 and")
    await page.get_by_label("Anybody, in the lobby").check()

    await press(page, "Open the island")

    await expect(page.locator(".problem")).to_be_in_viewport(ratio=0.9)
    await expect(cats).to_be_focused()
    if height == 640:
        await expect(cats).to_be_in_viewport()


async def test_answers_that_an_earlier_release_remembered_still_apply(web):
    server = await web.server()
    page = await web.page(server)
    choices = {
        "Format": "round_robin",
        "Rules": "eggs",
        "Each player's clock": {"initial": 60, "increment": 1},
        "Computer chickens": 2,
        "Level": "a level that is gone",
        "Newcomers": "approve",
    }
    stored = json.dumps({"choices": choices})
    await page.evaluate("(stored) => localStorage.setItem('fowlplay /', stored)", stored)
    await page.goto(page.url + ADDRESSES["tournament"])
    await page.get_by_label("Your name").fill("Tess")
    await expect(page.get_by_label("Normal")).to_be_checked()
    await expect(page.get_by_text("Number of rounds")).to_be_hidden()

    await press(page, "Open the tournament")

    state = (await (await web.client(server, "Bob")).watch(await code_of(page))).state
    assert (state.format, state.rules, state.entry) == ("round_robin", "eggs", "approve")
    assert (state.clock, len(state.standings)) == (TimeControl(60, 1), 2)
