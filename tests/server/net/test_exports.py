import csv
import io
import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from fowlplay_server.export import table_file

FORMULAS = ["=1+1", "+1", "-1", "@x", "\uff1d1+1", "-Ann-", "'Ann"]
VALUES = ["007", "1/2", "1e5", "1E-5", "TRUE", "false", "50%", "$5", "(3)", "12:30", "5 pm"]
VALUES += ["May 2", "2-Jan", "April 3", "2026-01-02T10:00", "#N/A", "#DIV/0!", "١٢٣"]
NAMES = [
    "Ελένη",
    "ليلى",
    "小鸡",
    "🐔 Hen",
    'Ann, "the" Hen',
    "a;b",
    "Ann 2",
    "R2D2",
    "Maya 2",
    "May",
]


def written(format, columns, rows):
    file = table_file(format, columns)
    return file.head + "".join(file.row(*row) for row in enumerate(rows)) + file.tail


def read_csv(text):
    assert text.startswith("\ufeff") and text.count("\n") == text.count("\r\n")
    return list(csv.reader(io.StringIO(text[1:], newline="")))


def export(client, table, **fields):
    text, page = "", {"next": 0}
    while page["next"] is not None:
        page = client.ok("export", table=table, after=page["next"], **fields)
        text += page["text"]
    return text


def test_only_text_that_a_spreadsheet_would_change_gets_an_apostrophe():
    rows = [[name] for name in FORMULAS + VALUES + NAMES + ["x;=1+1"]]
    cells = [cell for (cell,) in read_csv(written("csv", ["name"], rows))]
    assert cells == ["name", *(f"'{name}" for name in FORMULAS + VALUES), *NAMES, "x;'=1+1"]
    assert json.loads(written("json", ["name"], rows)) == [{"name": name} for (name,) in rows]


def test_numbers_stay_numbers():
    rows = [[3.0, 2.5, -1, None, True]]
    assert written("csv", "abcde", rows) == '\ufeffa,b,c,d,e\r\n3,2.5,-1,"",True\r\n'
    assert '{"a":3,"b":2.5,"c":-1,"d":null,"e":true}' in written("json", "abcde", rows)


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("libreoffice"), reason="LibreOffice is not installed")
def test_libreoffice_reads_every_name_as_text(tmp_path):
    names = FORMULAS + VALUES + NAMES
    (tmp_path / "a.csv").write_bytes(written("csv", "ab", [[n, 2.5] for n in names]).encode())
    command = "libreoffice", f"-env:UserInstallation={tmp_path.as_uri()}", "--headless"
    # As in its import dialog: commas and semicolons, UTF-8, and dates and the like detected.
    options = "--infilter=CSV:44/59,34,76,1,,1033,false,true"
    subprocess.run([*command, options, "--convert-to", "fods", "a.csv"], cwd=tmp_path, check=True)
    cells = [
        (next(v for k, v in cell.items() if k.endswith("}value-type")), cell.findtext("{*}p"))
        for cell in ElementTree.parse(tmp_path / "a.fods").iterfind(".//{*}table-cell")
    ]
    assert cells[:2] == [("string", "a"), ("string", "b")]
    assert cells[2::2] == [("string", n if n in NAMES else f"'{n}") for n in names]
    assert set(cells[3::2]) == {("float", "2.5")}


@pytest.mark.parametrize("players", [0, 250, 251])
def test_the_leaderboards_pages_join_up_to_one_file(server, players):
    ann = server.player("Ann")
    for n in range(players):
        row = "INSERT INTO players (id, name, name_key, token_hash, bot, created_at) VALUES"
        server.damage(f"{row} (?1, 'Hen ' || ?1, ?1, ?1, 0, 0)", n)
        server.damage("INSERT INTO ratings VALUES (?, 'fuse', ?, 1, 1, 0, 0)", n, 30 - n / 100)
    expected = [(n + 1, f"Hen {n}") for n in range(players)]
    header, *rows = read_csv(export(ann, "leaderboard", rules="fuse"))
    assert header[:3] == ["rank", "name", "rating"]
    assert [(int(rank), name) for rank, name, *_ in rows] == expected
    ann.unread_bytes = server.limits.buffered_bytes - 20_000  # so that its pages are short
    ann.sizes.clear()
    listed = json.loads(export(ann, "leaderboard", rules="fuse", format="json"))
    assert [(each["rank"], each["name"]) for each in listed] == expected
    assert max(ann.sizes) < 6000


def test_a_rooms_tables_and_what_is_refused(server):
    host, ann, bob = server.player("Host"), server.player("=1+1"), server.player("Ελένη")
    room = host.ok("create", game="tournament", options={"format": "round_robin"})["room"]
    for entrant in ann, bob:
        entrant.ok("join", room=room)
    host.act(room, "start")
    duel = host.state(room)["pairings"][0]["room"]
    ann.ok("join", room=duel)
    ann.act(duel, "resign")
    server.clock.advance(1)
    standings = read_csv(export(bob, "standings", room=room))
    assert [row[:3] for row in standings[1:]] == [["1", "Ελένη", "1"], ["2", "'=1+1", "0"]]
    (game,) = json.loads(export(bob, "games", room=room, format="json"))
    assert ({game["first"], game["second"]}, game["room"]) == ({"=1+1", "Ελένη"}, duel)

    party = host.ok("create", game="party")["room"]
    assert read_csv(export(bob, "scores", room=party))[0][:3] == ["place", "name", "points"]
    assert bob.ask("export", table="scores", room=duel)["message"] == "That duel has no scores."
    assert bob.refused("export", table="games") == "bad_message"
    assert bob.refused("export", table="games", room="00000000") == "no_such_room"
    assert bob.refused("export", table="leaderboard", rules="chess") == "invalid_options"
