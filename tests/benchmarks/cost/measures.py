"""The measures. Each takes a fresh server and its load, and returns one run's figures by name."""

import sys
import time
from collections import Counter
from dataclasses import dataclass

import msgpack
from websockets.sync.client import connect

from .processes import Failed, most_duels, stolen_ms


@dataclass(frozen=True)
class Sizes:
    runs: int = 3
    seconds: float = 4
    warm_up_seconds: float = 3
    spectators: int = 1000
    idle_duels: tuple[int, int] = (500, 2500)
    crowd: int = 5000
    crowd_turns: int = 6
    games: int = 100_000
    audited: int = 200
    capacity_from: int = 4000
    capacity_steps: int = 12
    minutes: float = 10


QUERIES = "list", "history", "leaderboard"
QUICK = Sizes(1, 2, 1, 100, (50, 250), 200, 2, 2000, 30, 100, 2, 0.2)
CAPACITY_P99_MS, CAPACITY_GROWTH = 20, 1.15
PROBE_SECONDS = 0.005


def _play(server, load, **how):
    """Plays some turns, and returns their figures with the server's CPU time."""
    time.sleep(0.05)  # for what the server still has to do about the seating
    before = server.cpu()
    played = load.do("play", **how)
    time.sleep(0.02)  # and about the last turn
    return {**played, "cpu": server.cpu() - before}


def _play_batches(server, load, seconds, duels, **how):
    """Seats duels and plays them to their ends, until that much time has gone into turns."""
    total = Counter()
    before = server.cpu()
    while total["seconds"] < seconds:
        load.do("seat", count=duels)
        played = _play(server, load, **how)
        load.do("clear")
        total.update({name: played[name] for name in ("turns", "seconds", "cpu", "load_cpu")})
    return {
        "us_a_turn": total["cpu"] / total["turns"] * 1e6,
        "us_a_turn_with_seating": (server.cpu() - before) / total["turns"] * 1e6,
        "load_us_a_turn": total["load_cpu"] / total["turns"] * 1e6,
        "turns_a_second": total["turns"] / total["seconds"],
        "core_used": total["cpu"] / total["seconds"],
    }


def busy(server, load, sizes):
    _play_batches(server, load, sizes.warm_up_seconds, 200)
    figures = _play_batches(server, load, sizes.seconds, 200)
    return {**figures, "audited": server.audit(load, sizes.audited)}


def paced(server, load, sizes):
    _play_batches(server, load, sizes.warm_up_seconds, 60)
    figures = _play_batches(server, load, sizes.seconds, 60, rate=1000)
    return {**figures, "audited": server.audit(load, sizes.audited)}


def fan_out(server, load, sizes):
    _play_batches(server, load, sizes.warm_up_seconds / 3, 20)
    load.do("seat", count=1, spectators=sizes.spectators)
    load.do("play", turns=30, rate=30)
    played = _play(server, load, turns=round(sizes.seconds * 10), rate=10)
    return {
        "us_a_message": played["cpu"] / played["messages"] * 1e6,
        "audited": server.audit(load, sizes.audited),
    }


def memory(server, load, sizes):
    few, many = sizes.idle_duels
    rss = []
    for count in (few, many - few):
        load.do("seat", count=count)
        server.collect_garbage()
        rss.append(server.rss())
    load.do("play", turns=1)  # they really were seated
    return {"kib_a_connection": (rss[1] - rss[0]) / (2 * (many - few))}


def _crowd(server, load, sizes, duels):
    _play_batches(server, load, sizes.warm_up_seconds / 3, 5)
    empty = server.rss()
    load.do("seat", count=duels)
    load.do("play", turns=1, rate=duels / 2)
    played = _play(server, load, turns=sizes.crowd_turns, rate=duels / 2)
    return {
        **{name: played[name] for name in ("p50_ms", "p99_ms", "load_pause_ms")},
        "turns_a_second": played["turns"] / played["seconds"],
        "us_a_turn": played["cpu"] / played["turns"] * 1e6,
        "kib_a_connection": (server.rss() - empty) / (2 * duels),
        "audited": server.audit(load, sizes.audited),
    }


def crowd(server, load, sizes):
    return _crowd(server, load, sizes, sizes.crowd)


def tenth_of_crowd(server, load, sizes):
    return _crowd(server, load, sizes, sizes.crowd // 10)


def capacity(server, load, sizes):
    """Adds duels until p99 is too high. `duels` is 0 if it is too high at the first size."""
    _play_batches(server, load, sizes.warm_up_seconds, 100)
    steps, held = [], 0
    for step in range(sizes.capacity_steps):
        duels = min(round(sizes.capacity_from * CAPACITY_GROWTH**step), most_duels())
        if duels == held:
            break
        load.do("seat", count=duels - held)
        load.do("play", turns=1, rate=duels / 2)
        played = _play(server, load, turns=3, rate=duels / 2)
        steps.append({"duels": duels, **played})
        if played["p99_ms"] >= CAPACITY_P99_MS:
            break
        held = duels
    last = steps[-1]
    return {
        "duels": held,
        "last_duels": last["duels"],
        "last_p99_ms": last["p99_ms"],
        "core_used": last["cpu"] / last["seconds"],
        "load_core_used": last["load_cpu"] / last["seconds"],
        "steps": steps,
    }


def pauses(server, load, sizes):
    """Probes from this process, so that the load's own garbage collections are not counted."""
    load.do("start_churn", count=sizes.crowd)
    began, stolen_before, waits = time.monotonic(), stolen_ms(), []
    with connect(server.url, proxy=None) as probe:

        def ask(**request):
            stolen, sent_at = stolen_ms(), time.monotonic()
            probe.send(msgpack.packb({"id": 0, **request}))
            if (reply := msgpack.unpackb(probe.recv()))["type"] != "ok":
                raise Failed(f"the probe got {reply}")
            return (time.monotonic() - sent_at) * 1000, sent_at - began, stolen_ms() - stolen

        ask(type="hello", protocol=1, name="Probe")
        while time.monotonic() - began < sizes.minutes * 60 and load.is_running():
            waits.append(ask(type="unqueue"))  # a request that has nothing to do
            if waits[-1][0] > 50:  # at once, since a run that fails has no figures
                print("{:.0f} ms at second {:.1f}, {} stolen".format(*waits[-1]), file=sys.stderr)
            time.sleep(PROBE_SECONDS)
    seconds, played = time.monotonic() - began, load.do("stop_churn")
    longest = sorted(waits, reverse=True)[:20]
    return {
        "longest_ms": longest[0][0],
        "over_50_ms": sum(ms > 50 for ms, *_ in waits),
        "stolen_percent": (stolen_ms() - stolen_before) / seconds / 10,
        "turns_a_second": played["turns"] / seconds,
        "games": played["games"],
        "steps": [{"ms": ms, "at_second": at, "stolen_ms": stolen} for ms, at, stolen in longest],
    }


def restart(server, load, sizes):
    load.do("seat", count=sizes.crowd)
    load.do("play", turns=10)
    load.do("expect_restart")
    server.kill()
    restarted_at = time.time()
    server.start()
    listening = time.time() - restarted_at
    back = load.do("await_return")
    load.do("play", turns=2)
    return {
        "seconds": back["at"] - restarted_at,
        "seconds_to_listen": listening,
        "most_retries": back["most_retries"],
    }


def lifetime(server, load, sizes):
    steps = []
    for _ in range(10):
        games = load.do("short_games", count=sizes.games // 10)["games"]
        steps.append({"games": games, **load.do("time_queries"), "rss_mib": server.rss() / 1024})
    for step in steps:  # against a request that cannot slow, since the machine's own speed drifts
        step |= {name: step[f"{name}_us"] / step["info_us"] for name in QUERIES}
    audited = server.audit(load, sizes.audited)
    # The first tenth is the warm-up. Each end is the middle one of three readings.
    early, late = steps[1:4], steps[-3:]
    figures = {
        f"{when}_{name}": sorted(step[name] for step in part)[1]
        for name in ("rss_mib", *QUERIES)
        for when, part in (("early", early), ("late", late))
    }
    stored = server.stored_bytes()
    return {**figures, "bytes_a_game": stored / games, "audited": audited, "steps": steps}


def storage(server, load, sizes):
    empty = server.stored_bytes()
    server.start()
    games = sizes.games // 100
    load.do("seat", count=games)
    turns = load.do("play")["turns"]
    server.audit(load, sizes.audited)
    return {"bytes_a_game": (server.stored_bytes() - empty) / games, "turns_a_game": turns / games}
