"""What `island run` stores, and moves that are typed in place of a file."""

import pytest

from fowlplay_client import Client
from fowlplay_client.cli.client_options import ClientOptions
from fowlplay_client.cli.island import run_island
from fowlplay_client.games import GameLauncher
from fowlplay_client.games.island.animals import Starter
from tests.support.scripts import FIRST_RESULTS

ANIMALS = [Starter("Duck", 1, 1), Starter("Mouse", 2, 2), Starter("Turtle", 5, 5)]


async def run(server, moves, size=9, cats=((3, 5), (4, 1))):
    chosen = ClientOptions(GameLauncher(server.url, "Ann"), plain=True)
    await run_island(chosen, size, list(cats), None, False, ANIMALS, moves, watch=False)


async def test_a_run_by_prompts_opens_one_room(server, monkeypatch, capsys):
    answers, opened = ["8", "9", "4,8", "9,0", "3,5", "3,5", "4,1"], []
    create = Client._create

    async def read_line():
        return answers.pop(0)

    def counted(client, *request):
        opened.append(request)
        return create(client, *request)

    monkeypatch.setattr("fowlplay_client.plain.terminal.read_line", read_line)
    monkeypatch.setattr(Client, "_create", counted)

    await run(server, "DDDD,RRUL,URRR", size=None, cats=())

    assert (capsys.readouterr().out, len(opened)) == (FIRST_RESULTS, 1)


@pytest.mark.parametrize("moves", ["DDDD,RRUL,URRR", "dddd, rrul, urrr", "DDDD RRUL URRR"])
async def test_moves_can_be_typed(server, capsys, moves):
    await run(server, moves)

    assert capsys.readouterr().out == FIRST_RESULTS


async def test_a_file_comes_before_typed_moves(server, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "UUUU,UUUU,UUUU").write_text("DDDD\nRRUL\nURRR\n")

    await run(server, "UUUU,UUUU,UUUU")

    assert capsys.readouterr().out == FIRST_RESULTS


@pytest.mark.parametrize(
    ("moves", "cause"),
    [("DDDD,RRXL,URRR", "RRXL"), ("dull", "no such file"), ("a,b.txt", "no such file")],
)
async def test_a_mistake_in_moves_or_a_file_name_is_not_guessed_at(server, moves, cause):
    with pytest.raises(ValueError, match=cause):
        await run(server, moves)
