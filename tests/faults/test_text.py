"""Names that try to act on a terminal or on the screen."""

import pytest
from rich.cells import cell_len

from fowlplay_client import AddAnimal, Move, Refusal
from tests.faults.rig import play

REFUSED = ["\x1b[2Jx", "\x1b]0;x\x07", "\x9b31mx", "a\u202eb", "a\u2066b", "a\nb", "a\rb", "a\0"]
SHOWN = "[/[@click=app.quit]鶏鶏"


async def test_controls_and_direction_overrides_are_refused_and_reach_no_log(rig, server):
    island = await (await rig.client(server)).create_island(cats=[[3, 5], [4, 1]])

    for name in REFUSED:
        with pytest.raises(Refusal, match="control or invisible"):
            await rig.client(server, name)
        with pytest.raises(Refusal, match="control or invisible"):
            await island.act(AddAnimal(name, 0, 0, "RRRR"))
        wire = await rig.wire(server, "Eve")
        for reply in await wire.ask("join", room=name), await wire.ask(name):
            assert reply["message"].isprintable()

    assert all(line.isprintable() for line in server.stderr.split("\n"))


async def test_markup_and_wide_characters_are_text_in_plain_mode_and_on_the_screen(rig):
    server = await rig.server()
    screen, bob = await rig.screen_duel(server, server, name=SHOWN)
    fan = await rig.terminal("watch", bob.code, "--server", server.url)
    await fan.sees("'s turn")

    async with screen as ann:
        await ann.sees("YOUR TURN")
        await ann.press("down")
        await ann.click(f"{SHOWN} turns down.")
        await play(bob, Move())
        await ann.sees("YOUR TURN", "turn 3")
        assert {cell_len(line) for line in ann.lines} == {80}

    await fan.sees("Bob moves")
    assert f"\n{SHOWN} turns down.\n" in fan.text
    assert "\n 0  Av .  .  .  .  .  .  .  .  .\n" in fan.text
