from fowlplay_client import AddAnimal, Client, Invite, Start
from fowlplay_client.games import GameLauncher
from tests.client.screens.driving import HOSTILE_NAMES, playing

SAMPLE = {"size": 9, "cats": [(3, 5), (4, 1)], "tick_ms": 0}


async def test_a_file_adds_all_or_nothing_and_the_sample_gives_its_results(server, tmp_path):
    moves = tmp_path / "moves.txt"
    moves.write_text("DDDD\nRRUL\nURRX\n")
    launcher = GameLauncher(server.url, "Robin")
    opened = await launcher.create(Client.create_island, **SAMPLE)
    async with playing(launcher, opened) as player:
        await player.press("s")
        await player.sees("Add at least one animal")
        await player.press("f")
        await player.paste("Duck 1,1\nMouse:2,2\nTurtle 5,5")
        await player.press("tab")
        await player.paste(str(moves))
        await player.press("enter")
        await player.sees("line 3")
        assert opened.room.state.animals == []
        moves.write_text("DDDD\nRRUL\nURRR\n")
        await player.press("enter")
        await player.until(lambda: "Add animals from" not in player.screen)
        await player.press("s")
        await player.sees("RESULTS")
        text = player.screen
        told = "Eaten by the cat.", "Starved Stuck inside the board.", "Escaped through the bridge."
        places = [text.rindex(each) for each in told]
        assert places == sorted(places)


async def test_a_member_adds_an_animal_after_a_refusal_and_names_stay_text(server):
    host = await GameLauncher(server.url, "[/b]").create(Client.create_island, host=True, **SAMPLE)
    for row, name in enumerate(HOSTILE_NAMES):
        await host.room.act(AddAnimal(name, row, 0, "RRRR"))
    launcher = GameLauncher(server.url, "Robin")
    async with playing(launcher, await launcher.join(Invite(None, host.room.code))) as player:
        await player.sees("[/b] (host)", "[@click=app.quit]x", "鶏" * 12)
        assert "s start" not in player.lines[-1]
        await player.press("a")
        for text in "Goat", "3,5", "u u r r":
            await player.paste(text)
            await player.press("enter")
        await player.sees("! ", "cat", "u u r r")
        await player.press("up", "6", ",", "6", "enter")
        await player.until(lambda: len(host.room.state.animals) == 4)
        await host.room.act(Start())
        await player.sees("RESULTS", "Goat ↑↑→→", "1 escaped, 3 starved.")
    await host.close()


async def test_a_hosts_many_keys_leave_room_for_help(server):
    launcher = GameLauncher(server.url, "Robin")
    opened = await launcher.create(Client.create_island, host=True, **SAMPLE)
    async with playing(launcher, opened) as player:
        await player.sees("h host")
        assert "s start" not in player.lines[-1]
        await opened.room.act(AddAnimal("Duck", 1, 1, "DDDD"))
        await player.sees("s start")
        await player.until(lambda: player.lines[-1].rstrip().endswith("t chat  ? help"))
        await player.press("d")
        await player.sees("Take an animal back")
        await player.press("enter")
        await player.sees("No animals yet.")


async def test_a_walk_shown_for_a_command_ends_by_itself(server, monkeypatch):
    monkeypatch.setattr("fowlplay_client.games.island.screen._EXIT_DELAY_SECONDS", 0.3)
    launcher = GameLauncher(server.url, "Robin")
    opened = await launcher.create(Client.create_island, **SAMPLE)
    await opened.room.act(AddAnimal("Duck", 1, 1, "DDDD"))
    await opened.room.act(Start())
    async with playing(launcher, opened, board_only=True) as player:
        await player.until(lambda: player.app.return_code == 0)
        assert opened.room.state.phase == "over"
