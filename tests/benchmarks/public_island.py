"""Scripted watchers play the public island's real room, and see only its public state.

Each script plays alone, on the same seeds, so that none learns from another's animal.
"""

import argparse
from collections import Counter
from functools import partial
from itertools import combinations
from random import Random
from statistics import fmean, stdev

from fowlplay_protocol.island import AddAnimal
from fowlplay_protocol.requests import Act
from fowlplay_server.island.public_island import TICK_SECONDS, PublicIsland
from fowlplay_server.island.squares import OFFSETS, distance, neighbour
from fowlplay_server.island.waves import LAIRS, beside
from fowlplay_server.limits import Limits
from fowlplay_server.player import Player

WATCHER = Player("watcher", "Watcher")
BACK = str.maketrans("UDLR", "DURL")
SURE_ENOUGH = 0.85, 0.9, 0  # the chance of an escape at which `by_the_clues` goes, by wave


def footprints(state):
    squares = set()
    for animal in state.animals:
        at = animal.row, animal.col
        squares.add(at)
        for move in animal.walked[: -1 if animal.fate == "drowned" else None][::-1]:
            squares.add(at := neighbour(at, move.translate(BACK)))
    return squares - {*state.cats, state.bridge}


def hiding_places(state):
    """Returns the pairs of squares that fit all the clues, with how likely each is."""
    walked, shivers = footprints(state), set(state.shivers)
    cleared = walked.union(*map(beside, walked - shivers))
    return {
        (a, b): LAIRS[a] * LAIRS[b]
        for a, b in combinations(LAIRS.keys() - cleared, 2)
        if {a, b} >= set(state.cats) and shivers <= {*beside(a), *beside(b)}
    }


def safest(state):
    """Returns the start and moves that cross the least risk, and their chance of an escape."""
    pairs, risks = hiding_places(state), Counter()
    for pair, weight in pairs.items():
        risks.update(dict.fromkeys(pair, weight))
    ways, arrived = {at: (0, (at,), "") for at in state.starts}, []
    for _ in range(state.steps):
        ways, before = {}, ways
        for here, (risk, trail, moves) in before.items():
            for move in OFFSETS:
                to = neighbour(here, move)
                way = risk + risks[to] + 1e-9, (*trail, to), moves + move
                if to == state.bridge:
                    arrived.append(way)
                elif min(to) >= 0 and max(to) < state.size:
                    ways[to] = min(way, ways.get(to, way))
    _, trail, moves = min(arrived)
    missed = sum(weight for pair, weight in pairs.items() if not set(pair) & set(trail))
    return trail[0], moves, missed / sum(pairs.values())


def shortest_at_once(state, rng):
    at = start = rng.choice(state.starts)
    moves = ""
    while at != state.bridge:
        far = distance(at, state.bridge)
        moves += rng.choice([m for m in OFFSETS if distance(neighbour(at, m), state.bridge) < far])
        at = neighbour(at, moves[-1])
    return start, moves


def is_last_moment(state):
    return state.ms_left <= TICK_SECONDS * 1000 + 1


def in_wave(wave, state, rng):
    return safest(state)[:2] if state.wave == wave and is_last_moment(state) else None


def by_the_clues(state, rng):
    if not is_last_moment(state):
        return None
    start, moves, chance = safest(state)
    return (start, moves) if chance >= SURE_ENOUGH[state.wave - 1] else None


SCRIPTS = {
    "the shortest route, at once": shortest_at_once,
    "always the first wave": partial(in_wave, 1),
    "always the second wave": partial(in_wave, 2),
    "always the last wave": partial(in_wave, 3),
    "the wave that the clues suggest": by_the_clues,
}


def play(script, seed):
    """Returns the last state of one island, and the wave in which the script sent its animal."""
    room, rng, now, wave = PublicIsland.start(Random(seed), Limits(), 0), Random(-seed), 0, None
    room.seq = 1
    while (state := room.view(now)).phase != "over":
        if state.starts and not wave and (route := script(state, rng)):
            room.act(WATCHER, Act(room.code, AddAnimal("", *route[0], route[1])), now)
            room.seq, wave = room.seq + 1, state.wave
        room.expire(now := room.deadline())
        room.seq += 1
    return state, wave


def points(state, wave):
    (own,) = (animal for animal in state.animals if animal.player)
    return state.pays[wave - 1] if own.fate == "escaped" else -state.penalty


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--islands", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1_000_000, help="of the first island")
    arguments = parser.parse_args()
    print(
        "| script | points an island | standard error | escapes | by wave |\n|---|--:|--:|--:|---|"
    )
    for name, script in SCRIPTS.items():
        games = [play(script, arguments.seed + at) for at in range(arguments.islands)]
        scores = [points(*game) for game in games]
        error, escapes = stdev(scores) / len(scores) ** 0.5, fmean(each > 0 for each in scores)
        waves = sorted(Counter(wave for _, wave in games).items())
        print(f"| {name} | {fmean(scores):.1f} | {error:.1f} | {escapes:.0%} | {waves} |")
    fates = Counter(a.fate for state, _ in games for a in state.animals if not a.player)
    print("\nThe computer's animals on an island:", {f: n / len(games) for f, n in fates.items()})
    print("Shivers:", fmean(len(state.shivers) for state, _ in games))


if __name__ == "__main__":
    main()
