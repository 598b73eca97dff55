import base64
import csv
import io
import json
import shutil
import subprocess
import zipfile
from datetime import datetime, timedelta, timezone
from xml.etree import ElementTree

import pytest

from fowlplay_server import workbook
from fowlplay_server.export import table_file
from fowlplay_server.net import frozen_tables
from fowlplay_server.net.handlers import exports, social
from tests.support.joined_text import WHOLE
from tests.support.workbooks import read_workbook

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


def rate(server, players):
    """Gives "Hen 0" the best rating under the fuse rules, "Hen 1" the next, and so on."""
    for n in range(players):
        row = "INSERT INTO players (id, name, name_key, token_hash, bot, created_at) VALUES"
        server.damage(f"{row} (?1, 'Hen ' || ?1, ?1, ?1, 0, 0)", n)
        server.damage("INSERT INTO ratings VALUES (?, 'fuse', ?, 1, 1, 0, 0)", n, 30 - n / 100)


def export(client, table, after=0, **fields):
    text, page = "", {"next": after}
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
    rate(server, players)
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


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_workbook_has_numbers_dates_and_names_that_stay_text(tmp_path, on_disk):
    names = FORMULAS + VALUES + NAMES + WHOLE
    names += ["{=1+1}", "http://a.example", "mailto:a@b", "<r>&</r>", "_x0041_", "<b>"]
    noon = datetime(2026, 5, 2, 12, 30, 5)
    local_noon = noon.replace(tzinfo=timezone(timedelta(hours=2)))
    book = workbook.Workbook(file := io.BytesIO(), "t", "abcde", str(tmp_path) if on_disk else None)
    for name in names:
        book.add_row([name, 2.5, None, True, local_noon])
    book.save()

    rows = [[name, 2.5, "", True, noon] for name in names]
    assert read_workbook(file.getvalue()) == {"t": [list("abcde"), *rows]}
    sheet = ElementTree.fromstring(zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml"))
    assert sheet.findall(".//{*}f") == sheet.findall(".//{*}hyperlink") == []


def test_rows_that_a_sheet_cannot_hold_go_on_in_another(monkeypatch):
    monkeypatch.setattr(workbook, "_SHEET_ROWS", 2)
    book = workbook.Workbook(file := io.BytesIO(), "games", ["n"])
    for n in range(3):
        book.add_row([n])
    book.save()
    assert read_workbook(file.getvalue()) == {"games": [["n"], [0], [1]], "games 2": [["n"], [2]]}


def test_a_workbook_comes_in_pages_and_has_a_limit(server, monkeypatch):
    ann = server.player("Ann")
    rate(server, 300)
    ann.unread_bytes = server.limits.buffered_bytes - 20_000  # so that its pages are short
    ann.sizes.clear()
    text = export(ann, "leaderboard", rules="fuse", format="xlsx")
    header, *rows = read_workbook(base64.b64decode(text, validate=True))["leaderboard"]
    assert header[:2] == ["rank", "name"]
    assert [row[:2] for row in rows] == [[n + 1, f"Hen {n}"] for n in range(300)]
    assert len(ann.sizes) > 2 and max(ann.sizes) < 6000
    monkeypatch.setattr(exports, "_WORKBOOK_ROWS", 299)
    refusal = ann.ask("export", table="leaderboard", rules="fuse", format="xlsx")
    assert refusal["message"] == "A workbook can have at most 299 rows. Take these as CSV."


def test_a_leaderboard_is_as_it_stood_at_its_first_page(server):
    ann, bob = server.player("Ann"), server.player("Bob")
    rate(server, 300)
    before = export(ann, "leaderboard", rules="fuse")
    first = ann.ok("export", table="leaderboard", rules="fuse")
    server.damage("UPDATE ratings SET mu = -mu")
    assert read_csv(export(bob, "leaderboard", rules="fuse"))[1][:2] == ["1", "Hen 299"]
    for _ in range(2):  # a repeat is harmless
        assert first["text"] + export(ann, "leaderboard", first["next"], rules="fuse") == before


def test_a_server_that_has_lost_the_table_goes_on_only_if_it_is_unchanged(server):
    ann = server.player("Ann")
    rate(server, 300)
    before = export(ann, "leaderboard", rules="fuse")
    first = ann.ok("export", table="leaderboard", rules="fuse")
    server.restart()
    ann = ann.again()
    assert first["text"] + export(ann, "leaderboard", first["next"], rules="fuse") == before
    server.damage("UPDATE ratings SET mu = -mu")
    server.clock.advance(301)
    assert ann.refused("export", table="leaderboard", rules="fuse", after=first["next"]) == "stale"


def test_a_running_tournaments_standings_are_as_they_stood_at_their_first_page(server, monkeypatch):
    monkeypatch.setattr(exports, "_PAGE_ROWS", 1)
    host, players = server.player("Host"), {name: server.player(name) for name in ("Ann", "Bob")}
    room = host.ok("create", game="tournament", options={"format": "round_robin"})["room"]
    for entrant in players.values():
        entrant.ok("join", room=room)
    host.act(room, "start")
    before = export(host, "standings", room=room)
    first = host.ok("export", table="standings", room=room)
    leader = players[read_csv(before)[1][1]]
    leader.ok("join", room=(duel := host.state(room)["pairings"][0]["room"]))
    leader.act(duel, "resign")
    server.clock.advance(1)
    assert read_csv(export(host, "standings", room=room))[2][1] == leader.welcome["name"]
    assert first["text"] + export(host, "standings", first["next"], room=room) == before


def test_abandoned_exports_hold_a_bounded_amount(server, monkeypatch):
    monkeypatch.setattr(frozen_tables, "_MOST_BYTES", 20_000)
    ann, kept = server.player("Ann"), server.service.context.frozen_tables
    rate(server, 300)
    for _ in range(20):
        server.damage("UPDATE ratings SET wins = wins + 1")
        ann.ok("export", table="leaderboard", rules="fuse")
        assert 0 < kept.size <= 20_000
        server.clock.advance(1)


def test_a_record_has_each_game_once_though_more_end_between_its_pages(server, monkeypatch):
    monkeypatch.setattr(social, "_PAGE", 2)
    ann, bob = server.player("Ann"), server.player("Bob")

    def play():
        bob.ok("join", room=(room := ann.ok("create", game="duel")["room"]))
        ann.act(room, "resign")
        server.clock.advance(1)
        return room

    played, listed, page = [play() for _ in range(5)], [], {"next": 0}
    while page["next"] is not None:
        page = ann.ok("record", after=page["next"])
        listed += [game["room"] for game in page["games"]]
        play()
    assert listed == played[::-1]
