"""Tests what every `Store` does, against both SQLite and PostgreSQL."""

import asyncio
from contextlib import closing

import pytest

from fowlplay_protocol.social import ChatLine, Muted
from fowlplay_server.player import Outcome, Player
from fowlplay_server.storage.postgres.store import open_store
from fowlplay_server.storage.programs import ProgramUses
from fowlplay_server.storage.sqlite.database_file import open_database
from fowlplay_server.storage.sqlite.store import SqliteStore
from fowlplay_server.storage.store import Key, LogEntry, StorageError, StoredRoom

ANN, BOB, CAT = Player("a1", "Ann"), Player("b2", "Bob", bot=True), Player("c3", "Çat 猫")


@pytest.fixture(params=["sqlite", "postgres"])
def url(request):
    if request.param == "postgres":
        postgres = request.getfixturevalue("postgres")
        return postgres.url(postgres.new_database())
    return None


@pytest.fixture
async def store(url, tmp_path):
    if url:
        async with open_store(url) as store:
            await store.lease.acquire()
            await add_players(store)
            yield store
    else:
        with closing(open_database(tmp_path / "test.db")) as db:
            await add_players(store := SqliteStore(db))
            yield store


async def add_players(store):
    for player in (ANN, BOB, CAT):
        assert await store.add_player(player, player.id.encode(), date=10)


def entry(code, seq, status="running", message=None, date=0, **more):
    room = StoredRoom(code, "duel", status, seq, b"saved %d" % seq)
    return LogEntry(room, message or b"update %d" % seq, date, **more)


async def play(store, code, winner, loser, rules="classic", date=0):
    await store.append(entry(code, 1, seated=[winner.id, loser.id]))
    outcomes = [
        Outcome(winner.id, "won", "v them", rules),
        Outcome(loser.id, "lost", "v them", rules),
    ]
    await store.append(last := entry(code, 2, "over", date=date, outcomes=outcomes))
    return last


def line(name, player, seat):
    return ChatLine(
        line=name, at=1.5, player=player.id, name=player.name, seat=seat, text="'; é %s ?"
    )


async def test_a_room_is_as_its_last_update_left_it_and_every_update_is_kept(store):
    for seq in range(1, 71):
        await store.append(entry("A", seq))
    assert await store.room("A") == StoredRoom("A", "duel", "running", 70, b"saved 70")
    assert await store.updates("A", 60, 100) == [b"update %d" % seq for seq in range(61, 71)]
    assert await store.updates("A", 2**62 - 1, 100) == []
    assert (await store.room("B"), await store.updates("B", 0, 10)) == (None, [])
    assert await store.room("ISLAND") is None


@pytest.mark.parametrize("seq", [1, 2, 4])
async def test_a_faulty_write_fails_alone_and_leaves_no_part_behind(store, seq):
    await store.append(entry("B", 1))
    await store.append(entry("B", 2))
    writes = [entry("A", 1), entry("B", seq, seated=[ANN.id]), entry("C", 1)]
    first, faulty, last = await asyncio.gather(*map(store.append, writes), return_exceptions=True)
    assert (first, isinstance(faulty, StorageError), last) == (None, True, None)
    assert {r.code: r.seq for r in await store.running_rooms()} == {"A": 1, "B": 2, "C": 1}
    assert not await store.has_had_seat(ANN.id, "B")


async def test_a_result_that_cannot_be_counted_takes_its_update_with_it_and_no_other(store):
    await store.append(entry("A", 1))
    twice = [Outcome(ANN.id, "won", "beat Bob")] * 2
    writes = [entry("A", 2, "over", outcomes=twice), entry("B", 1)]
    faulty, other = await asyncio.gather(*map(store.append, writes), return_exceptions=True)
    assert (type(faulty), other) == (StorageError, None)
    assert (await store.room("A")).seq == 1
    assert await store.records.past_games(ANN.id, 2**62, 10) == {}


async def test_writes_that_come_together_share_a_commit(store):
    before = store.stats.commits
    await asyncio.gather(*(store.append(entry(f"ROOM{n}", 1)) for n in range(20)))
    assert (store.stats.commits - before, store.stats.updates) == (1, 20)


async def test_reading_updates_stops_at_a_count_or_a_size_but_gives_at_least_one(store):
    for seq in range(1, 6):
        await store.append(entry("A", seq, message=bytes([seq]) * 100))
    assert [m[0] for m in await store.updates("A", 1, 3)] == [2, 3, 4]
    assert [m[0] for m in await store.updates("A", 1, 3, max_bytes=299)] == [2, 3]
    assert [m[0] for m in await store.updates("A", 1, 3, max_bytes=1)] == [2]


async def test_a_key_makes_one_room_whatever_text_it_is(store):
    keys = [Key(ANN.id, "k"), Key(BOB.id, "k"), Key(ANN.id, "k\0é"), Key(ANN.id, "k\ufffdé")]
    for number, key in enumerate(keys):
        await store.append(entry(f"R{number}", 1, key=key))
    assert [await store.room_by_key(key) for key in keys] == ["R0", "R1", "R2", "R3"]
    with pytest.raises(StorageError):
        await store.append(entry("TWIN", 1, key=keys[0]))
    assert not await store.is_code_taken("TWIN")


async def test_rooms_are_found_by_status_and_by_player(store):
    await store.append(entry("RUNS", 1, seated=[ANN.id]))
    await store.append(entry("RESTS", 1, seated=[ANN.id]))
    await store.append(entry("RESTS", 2, "resting", date=100))
    await store.append(entry("RESTS", 3, "resting", date=200))
    await play(store, "OVER", ANN, BOB)
    assert [room.code for room in await store.running_rooms()] == ["RUNS"]
    assert await store.running_rooms_of(ANN.id) == ["RUNS"]
    assert await store.running_rooms_of(BOB.id) == []
    assert [await store.resting_since(date, 10) for date in (100, 101)] == [[], ["RESTS"]]
    assert [await store.has_had_seat(BOB.id, code) for code in ("OVER", "RUNS")] == [True, False]


async def test_a_forgotten_game_leaves_its_code_and_its_ratings(store):
    await play(store, "OLD", ANN, BOB, date=5)
    await store.chat.add("OLD", line("one", ANN, 0))
    await play(store, "NEW", ANN, BOB, date=50)
    assert [await store.forget_games(10, 100) for _ in range(2)] == [1, 0]
    assert (await store.room("OLD"), await store.updates("OLD", 0, 9)) == (None, [])
    assert await store.is_code_taken("OLD")
    assert not await store.chat.has("OLD", "one")
    games = await store.records.past_games(ANN.id, 2**62, 10)
    assert [game.room for game in games.values()] == ["NEW"]
    assert (await store.records.ratings_of(ANN.id))[0].wins == 2


async def test_a_program_is_kept_while_a_stored_room_needs_it_and_for_a_while_otherwise(store):
    versions = ["duel", "replaced", "checked", "checked again"]

    async def left(date):
        await store.programs.forget_unused(date, grace=10)
        return [each for each in versions if await store.programs.get(each) == b"\0code"]

    for version in versions * 2:
        await store.programs.put(version, b"\0code")
    await store.append(entry("A", 1, programs=ProgramUses(["duel", "replaced"], [])))
    await store.append(entry("A", 2, "over", programs=ProgramUses([], ["replaced"])))
    assert await left(100) == await left(105) == versions
    await store.programs.put("checked again", b"\0code")
    assert await left(111) == ["duel", "checked again"]
    assert await left(1000) == ["duel"]
    await store.forget_games(10, 100)
    assert (await left(1001), await left(1012)) == (["duel"], [])


async def test_a_draft_replaces_only_the_revision_that_its_writer_saw_and_keeps_its_player(store):
    saves = [("one", 0), ("other tab", 0), ("tw\0o", 1), ("late", 1)]
    saved = [await store.drafts.save(ANN.id, "bot", *each) for each in saves]
    assert saved == [True, False, True, False]
    assert await store.forget_unplayed(40, limit=9) == 2
    assert await store.drafts.of(ANN.id) == {"bot": ("tw\0o", 2)}
    assert await store.drafts.of(BOB.id) == {}


async def test_the_last_room_under_an_owners_keys_is_found(store):
    for code, key in [("A", Key("x", "01")), ("B", Key("x", "02")), ("C", Key("y", "03"))]:
        await store.append(entry(code, 1, key=key))
    assert [await store.last_room_under(owner) for owner in "xz"] == [("02", "B"), None]


async def test_a_name_is_taken_in_any_case_and_a_token_finds_its_player(store):
    assert not await store.add_player(Player("x", "aNN"), b"x", date=0)
    found = [await store.player(token) for token in (b"b2", b"c3", b"x")]
    assert found == [BOB, CAT, None]


async def test_only_players_unseen_unseated_and_unbanned_are_forgotten(store):
    for name in ("Dan", "Eve"):
        await store.add_player(Player(name, name), name.encode(), date=10)
    await store.append(entry("A", 1, seated=[ANN.id]))
    await store.mark_seen({BOB.id, ANN.id}, date=30)
    await store.bans.add(CAT.id, date=0)
    await store.chat.mute(ANN.id, "Dan")
    assert [await store.forget_unplayed(20, limit=1) for _ in range(3)] == [1, 1, 0]
    assert await store.chat.who_muted("Dan") == set()
    assert await store.forget_unplayed(40, limit=9) == 1
    assert [await store.player(p.id.encode()) for p in (ANN, BOB, CAT)] == [ANN, None, CAT]


async def test_a_result_is_rated_once_and_under_its_own_rules(store):
    last = await play(store, "A", ANN, BOB, date=7)
    with pytest.raises(StorageError):
        await store.append(last)
    await play(store, "B", CAT, ANN, rules="eggs")
    await play(store, "C", CAT, ANN, rules=None)
    board = await store.records.leaderboard("classic", 0, 10)
    assert [(r.rank, r.name, r.bot, r.rating, r.wins, r.losses) for r in board] == [
        (1, "Ann", False, 1632, 1, 0),
        (2, "Bob", True, 1368, 0, 1),
    ]
    ranks = [(r.rules, r.rank) for r in await store.records.ratings_of(ANN.id)]
    assert ranks == [("classic", 1), ("eggs", 2)]
    assert await store.records.rating(CAT.id, "classic") == 1500
    games = await store.records.past_games(ANN.id, 2**62, 10)
    changes = [(game.room, game.rating_change) for game in games.values()]
    assert changes == [("C", None), ("B", -132), ("A", 132)]
    (older,) = (await store.records.past_games(ANN.id, sorted(games)[1], 10)).values()
    assert (older.room, older.at, older.verdict) == ("A", 7, "won")


async def test_two_results_of_one_player_in_one_commit_both_count(store):
    await asyncio.gather(play(store, "A", ANN, BOB), play(store, "B", ANN, CAT))
    games = (await store.records.past_games(ANN.id, 2**62, 10)).values()
    total = sum(game.rating_change for game in games)
    assert await store.records.rating(ANN.id, "classic") == 1500 + total > 1632


async def test_a_ban_covers_a_player_or_an_address_and_hides_a_rating(store):
    await play(store, "A", ANN, BOB)
    assert await store.bans.find_players("ann") == {ANN.id: "Ann"}
    for date, banned in enumerate([ANN.id, "192.0.2.1", ANN.id]):
        await store.bans.add(banned, date)
    assert await store.bans.all() == {ANN.id: "Ann", "192.0.2.1": None}
    assert await store.bans.covers("", "192.0.2.1")
    assert not await store.bans.covers(BOB.id, "192.0.2.2")
    assert [r.name for r in await store.records.leaderboard("classic", 0, 10)] == ["Bob"]
    assert [await store.bans.lift(ANN.id) for _ in range(2)] == [True, False]


async def test_chat_comes_back_in_order_less_what_the_reader_may_not_hear(store):
    await store.append(entry("A", 1))
    said = [line("z", ANN, 0), line("y", CAT, None), line("x", BOB, 1)]
    for each in said:
        await store.chat.add("A", each)
    for muted in (BOB.id, BOB.id, "nobody", "\0"):
        await store.chat.mute(CAT.id, muted)
    assert await store.chat.latest("A", ANN.id, True, 2) == said[1:]
    assert await store.chat.latest("A", ANN.id, False, 2) == [said[0], said[2]]
    assert await store.chat.latest("A", CAT.id, True, 9) == said[:2]
    assert await store.chat.muted_by(CAT.id) == [Muted(BOB.id, "Bob")]
    await store.chat.unmute(CAT.id, BOB.id)
    assert await store.chat.who_muted(BOB.id) == set()
