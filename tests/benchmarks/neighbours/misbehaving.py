"""The cases in which somebody at a school misbehaves. Each returns its own outcome in words."""

import asyncio
import time
from collections import Counter
from contextlib import suppress

from .client import Refused, connect
from .crowds import Crowd
from .playing import ANIMALS, open_duel, play_computer, play_party, spin, walk_island
from .trial import PATIENCE, SCHOOL, repeat

MOST_MB_A_MINUTE = 5
BURST_BYTES = 4_500_000  # a little over the minute's allowance, which can be spent at once
RATED_PLAYERS = 100_000
WRONG_CODE = "ZZZZZZZZ"


async def history(trial):
    room = await walk_island(await connect(trial.port))
    with await connect(trial.port, SCHOOL) as first:
        token = first.token
    done = Counter()

    async def read():
        with await connect(trial.port, SCHOOL, token) as reader:
            while not reader.is_closed:
                with suppress(Refused):
                    await reader.ask("history", room=room, after=ANIMALS)  # the walk's first page
                    done["pages"] += 1
                await asyncio.sleep(0.7)

    await trial.measure(*(repeat(read, 0.7) for _ in range(300)), during=trial.classmates())
    return f"{done['pages']:,} pages read"


async def rate_players(servers, scale):
    """Stores the rated players. Returns the token of one more, who is ranked below them all."""
    with await connect(servers.ports[0], SCHOOL) as last:
        count = max(1, round(RATED_PLAYERS * scale))
    servers.restart_after(
        f"""
        WITH RECURSIVE numbers (n) AS (
            SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count}
        )
        INSERT INTO players (id, name, name_key, token_hash, bot, created_at, skeleton)
        SELECT 'rated' || n, 'Rated ' || n, 'rated ' || n, {{bytes}}, false, 0, 'Rated ' || n
        FROM numbers;
        INSERT INTO ratings (player, rules, mu, sigma, wins, losses, draws)
        SELECT id, 'classic', 40 - 30.0 * row_number() OVER (ORDER BY id) / {count}, 2, 5, 5, 0
        FROM players WHERE id != '{last.player}';
        INSERT INTO ratings (player, rules, mu, sigma, wins, losses, draws)
        VALUES ('{last.player}', 'classic', 1, 2, 0, 10, 0)
        """
    )
    return last.token


async def leaderboard(trial):
    reader, done = await connect(trial.port, SCHOOL, trial.prepared), Counter()
    players = trial.size(RATED_PLAYERS) + 1

    async def read():
        for type, fields in ("leaderboard", {"after": max(0, players - 10)}), ("record", {}):
            page = await reader.ask(type, **fields)
            assert page.ratings[-1].rank == players, f"{type} did not reach the last rank"
            done[type] += 1

    await trial.measure(repeat(read), during=trial.classmates())
    return f"{done['leaderboard']} last pages and {done['record']} records of {players:,} players"


async def parties(trial):
    host, done = await connect(trial.port, SCHOOL), Counter()

    def play():
        return play_party(host, on_round=lambda: done.update(["rounds"]))

    await trial.measure(*(repeat(play) for _ in range(100)), during=trial.classmates())
    return f"{done['rounds']:,} rounds played"


async def islands(trial):
    host, rates = await connect(trial.port, SCHOOL), []

    async def weigh():
        give_up_at = time.monotonic() + 20
        while host.update_bytes < BURST_BYTES and time.monotonic() < give_up_at:
            await asyncio.sleep(0.1)
        before, began = host.update_bytes, time.monotonic()
        await asyncio.sleep(3 * trial.seconds)
        rates.append((host.update_bytes - before) / 1e6 / (time.monotonic() - began) * 60)

    during = asyncio.gather(weigh(), trial.classmates())
    await trial.measure(repeat(lambda: walk_island(host)), during=during)
    assert host.update_bytes, "no island was filled"
    if rates[0] >= MOST_MB_A_MINUTE:
        trial.misses.append("stored")
    return f"{rates[0]:.1f} MB of updates a minute; {host.update_bytes / 1e6:.1f} MB in all"


async def hard_duels(trial):
    player, learner, done = await connect(trial.port, SCHOOL), await connect(trial.port), Counter()

    async def choose(room, ply):
        done["turns"] += 1
        return {"kind": "move"} if ply % 4 else spin(ply // 2)

    async def ask_for_hints():
        await asyncio.sleep(trial.seconds / 2)
        options = {"opponent": "computer", "rules": "eggs"}
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                for _ in range(16):
                    room = (await learner.ask("create", game="duel", options=options)).room
                    with suppress(Refused):
                        await learner.ask("hint", room=room)
                        done["hints"] += 1

    duels = (repeat(lambda: play_computer(player, "hard", choose)) for _ in range(40))
    await trial.measure(*duels, during=asyncio.gather(ask_for_hints(), trial.classmates()))
    return f"another address got {done['hints']} of 16 hints; {done['turns']} turns against hard"


async def wrong_code(trial):
    room = await open_duel([await connect(trial.port) for _ in range(2)])
    with await connect(trial.port, SCHOOL) as spectator:
        await spectator.ask("watch", room=room)
    outcome = "got back"

    async def guess():
        with await connect(trial.port, SCHOOL, guesser.token) as client:
            while not client.is_closed:
                with suppress(Refused):
                    await client.ask("join", room=WRONG_CODE)
                await asyncio.sleep(0.002)

    async def come_back():
        nonlocal outcome
        await asyncio.sleep(trial.seconds / 2)
        try:
            await (await connect(trial.port, SCHOOL, spectator.token)).ask("watch", room=room)
        except Refused as refusal:
            outcome = f"got {refusal.code}"
            trial.misses.append("spectator")

    guesser = await connect(trial.port, SCHOOL)
    await trial.measure(repeat(guess), during=asyncio.gather(come_back(), trial.classmates()))
    return f"a reconnecting spectator {outcome}"


async def dropped_duels(trial, is_banned=False):
    hoarder, done = await connect(trial.port, SCHOOL), Counter()

    async def open_and_drop():
        with await connect(trial.port, SCHOOL, hoarder.token) as client:
            for _ in range(50):
                await client.ask("create", game="duel", options={"opponent": "computer"})
                done["duels"] += 1

    async def then_the_class():
        if is_banned:
            await asyncio.sleep(trial.seconds / 2)
            await asyncio.to_thread(trial.servers.ban, hoarder.player)
        await trial.classmates()

    await trial.measure(repeat(open_and_drop, 0.05), during=then_the_class())
    return f"{done['duels']:,} duels opened"


async def dropped_duels_and_ban(trial):
    return await dropped_duels(trial, is_banned=True)


async def chat(trial):
    watcher, done = await connect(trial.port), Counter()
    room = (await watcher.ask("watch", room="ISLAND")).room
    watcher.on_notice = lambda notice: done.update([notice.kind])

    async def speak():
        with await connect(trial.port, SCHOOL) as speaker:
            await speaker.ask("watch", room=room)
            for number in range(20):
                await speaker.ask("say", room=room, text=f"Line {number}")

    began = time.monotonic()
    await trial.measure(repeat(speak), during=trial.classmates())
    seconds = time.monotonic() - began
    return f"{done['chat']:,} lines reached a watcher in {seconds:.0f} s"


async def metrics(trial):
    await Crowd(trial.port).seat(trial.size(5000))
    statuses = Counter()

    async def scrape():
        reader, writer = await asyncio.open_connection(
            "127.0.0.1", trial.port, local_addr=(SCHOOL, 0)
        )
        try:
            writer.write(b"GET /metrics HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            statuses[(await reader.read())[9:12].decode() or "nothing"] += 1
        finally:
            writer.close()

    # The pause keeps the closed connections from using up the address's ports.
    await trial.measure(*(repeat(scrape, 0.02) for _ in range(20)), during=trial.classmates())
    return ", ".join(f"{count:,} answered {status}" for status, count in statuses.items())
