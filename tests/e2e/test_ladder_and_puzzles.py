"""The ladder and the puzzles through the real commands, in plain mode."""

import pytest

from fowlplay_client.games import GameLauncher
from fowlplay_client.games.duel.alone import open_puzzle, play_rung
from fowlplay_client.session.text import action_words
from fowlplay_server.duel.ladder import RIVALS
from tests.e2e.test_terminal import Terminal
from tests.support.playing_alone import duel_with_a_missed_win, play_well, puzzle_turn
from tests.support.processes import run


async def words_for(launcher, number):
    """Returns a wrong first turn in that puzzle, and then its solution, as they are typed."""
    opened = await open_puzzle(launcher, number)
    room = opened.room
    turns = [puzzle_turn(room.state, is_right=False)]
    async for _ in room.updates():
        if room.my_turn:
            turns.append(puzzle_turn(room.state))
            await room.act(turns[-1])
    await opened.close()
    return [f"{action_words(turn)}\n" for turn in turns]


def test_a_rung_is_played_by_its_number(server):
    done = run("play", "--rung", 4, "--server", server.url, input="move\nresign\n")

    assert f"Rung 4: {RIVALS[3].name}.\n{RIVALS[3].name}: {RIVALS[3].line}" in done.stdout
    assert f"B: {RIVALS[3].name} ({RIVALS[3].breed})" in done.stdout
    assert f"{RIVALS[3].name} is {RIVALS[3].breed} (HP" in done.stdout
    assert "To chat" not in done.stdout


@pytest.mark.long
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("play --rung 11", "--rung"),
        ("play --rung 2 --ladder", "Give one of them"),
        ("play --ladder --rules eggs", "rules"),
        ("play --rung 2 --level easy", "level"),
        ("puzzle 0", "numbered from 1"),
        ("puzzle one", "not a whole number"),
        ("puzzle 9999", "730"),
    ],
)
def test_a_rung_or_a_puzzle_that_cannot_be_is_refused(server, words, cause):
    done = run(*words.split(), "--server", server.url)

    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


@pytest.mark.long
async def test_the_ladder_goes_on_from_the_last_win_in_the_command_and_the_menu(server):
    opened = await play_rung(GameLauncher(server.url, "Robin"))
    await play_well(opened.room)
    await opened.close()

    assert "Rung 2: " in run("play", "--ladder", "--server", server.url, input="resign\n").stdout
    menu = run("--server", server.url, input="ladder\n\n\nresign\nquit\n").stdout
    assert f"Ladder: rung 2: {RIVALS[1].name}, 1 star." in menu and "Rung 2: " in menu


async def test_todays_puzzle_ends_with_a_line_to_share(server):
    _, *solution = await words_for(GameLauncher(server.url, "Wren"), None)
    done = run("puzzle", "--server", server.url, "--name", "Robin", input="".join(solution))

    assert "Today's puzzle: win in" in done.stdout
    assert done.stdout.endswith(": 🟩 Streak: 1 day.\n")


@pytest.mark.long
async def test_at_a_terminal_a_puzzle_is_tried_again_and_leads_to_the_next(server, start):
    wrong, first, last = await words_for(GameLauncher(server.url, "Wren"), 1)
    flags = "--plain", "--server", server.url, "--name", "Robin"
    terminal = start("puzzle", "1", *flags, kind=Terminal)
    for shown, typed in [
        ("2 turns left", wrong),
        ("Type again to try again", "next\n"),
        ("There is nothing to go on to", "again\n"),
        ("2 turns left", first),
        ("Last turn", last),
        ("Type next for puzzle 2", "next\n"),
    ]:
        terminal.sees(shown)
        terminal.output = b""
        terminal.type(typed.encode())
    terminal.sees("Puzzle 2: win in")


@pytest.mark.long
async def test_a_review_at_a_terminal_offers_a_missed_win(server, start):
    opened = await duel_with_a_missed_win(GameLauncher(server.url, "Robin"))
    await opened.close()

    terminal = start("review", opened.room.code, "--plain", "--server", server.url, kind=Terminal)
    terminal.sees("Turn 13: you could have forced a win in 2. To do so now, type: try 13")
    terminal.type(b"try 13\n")
    terminal.sees("Your missed win: win in 2")
