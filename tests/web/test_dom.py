"""The keyed patch of lib/dom.js, in a real browser."""

import random

import pytest
from playwright.async_api import expect

from tests.web.browsers import no_time_passing

pytestmark = pytest.mark.long

SHOW = """async () => {
  const dom = await import(new URL("lib/dom.js", document.querySelector("script").src));
  Object.assign(window, dom, { state: %s });
  live(fill(byId("page")), () => %s);
}"""


@pytest.fixture
async def show(web):
    """Shows a view of a state, both in JavaScript, and returns the page."""

    async def show(state, view):
        page = await web.page(await web.server())
        await expect(page.locator(".home")).to_be_visible()
        await page.evaluate(SHOW % (state, view))
        return page

    return show


async def change(page, **fields):
    await page.evaluate("(fields) => { Object.assign(state, fields); redraw(); }", fields)


async def test_a_keyed_row_keeps_its_element_and_the_focus_in_any_order(show):
    row = "h('button', {key, onnew: (button) => { button.madeFor = key; }}, key)"
    page = await show("{keys: ['a']}", f"state.keys.map((key) => {row})")
    await page.get_by_role("button").focus()
    shuffler = random.Random(1)
    for _ in range(60):
        keys = ["a", *shuffler.sample("bcdefgh", shuffler.randrange(8))]
        shuffler.shuffle(keys)
        await change(page, keys=keys)
        rows = await page.evaluate("[...byId('page').children].map((b) => b.madeFor + b.innerText)")
        assert rows == [key * 2 for key in keys]
        assert await page.evaluate("document.activeElement.innerText") == "a"


async def test_what_the_player_is_doing_survives_a_part_that_comes_before_it(show):
    view = """h("div", {},
      state.warns && [h("input", {id: "other"}), h("details"), h("p", {}, "Look out")],
      h("input", {id: "draft"}),
      h("details", {id: "more"}, h("summary", {}, "More")),
      h("p", {id: "list", style: "height: 20px; overflow: auto"}, "row ".repeat(500)))"""
    page = await show("{warns: false}", view)
    await page.get_by_text("More").click()
    await page.locator("#draft").fill("hello")
    await page.evaluate(
        "draft.setSelectionRange(1, 3); list.scrollTop = 40; list.animate([{opacity: 0}], 1e6); 0"
    )
    found = """[document.activeElement.id, draft.value, draft.selectionStart, draft.selectionEnd,
      more.open, list.scrollTop, list.getAnimations().length]"""
    for warns in True, False:
        await change(page, warns=warns)
        assert await page.locator("#other").count() == warns
        assert await page.evaluate(found) == ["draft", "hello", 1, 3, True, 40, 1]


async def test_attributes_listeners_and_values_follow_the_state_and_text_stays_text(show):
    view = """[
      state.count < 2
        ? h("button", {title: "+", onclick: ((n) => () => { state.count = n + 1; })(state.count)})
        : h("button", {}, "<b>done</b>"),
      h("input", {value: state.text, oninput: ({target}) => { state.text = target.value; }})]"""
    page = await show("{count: 0, text: ''}", view)
    for _ in range(3):
        await page.get_by_role("button").click()
    assert await page.evaluate("state.count") == 2
    button = await page.evaluate("document.querySelector('button').outerHTML")
    assert button == "<button>&lt;b&gt;done&lt;/b&gt;</button>"
    await page.get_by_role("textbox").fill("typed")
    await change(page, text="")
    await expect(page.get_by_role("textbox")).to_have_value("")


async def test_once_draws_for_each_key_or_version_and_an_open_dialog_is_redrawn(show):
    view = "h('p', {}, once(state.key, () => h('b', {}, ++state.made), state.version))"
    page = await show("{key: 'a', version: 0, made: 0}", view)
    await page.evaluate("dialog('Key', () => h('p', {}, state.key))")
    for key, version, made in ("a", 0, "1"), ("b", 0, "2"), ("b", 0, "2"), ("b", 1, "3"):
        await change(page, key=key, version=version)
        await expect(page.locator("#page b")).to_have_text(made)
        await expect(page.locator("dialog[open] p")).to_have_text(key)


async def test_a_control_that_came_under_the_pointer_takes_a_click_once_it_is_aimed_at_anew(show):
    button = "h('button', {key: state.key, onclick: () => state.clicks++}, 'Go')"
    page = await show("{key: 0, clicks: 0}", button)
    box = await page.get_by_role("button").bounding_box()
    here, elsewhere = (box["x"] + 5, box["y"] + 5), (box["x"] + 5, box["y"] + 300)
    async with no_time_passing(page):
        for key, pointer, clicks in (1, here, 0), (2, elsewhere, 1):
            await page.mouse.move(*pointer)
            await change(page, key=key)
            await page.mouse.click(*here)
            assert await page.evaluate("state.clicks") == clicks
