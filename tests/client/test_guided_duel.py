"""The guided duel, played by somebody who does what each lesson says."""

import pytest

from fowlplay_client import DuelState
from fowlplay_client.games.duel.coach_box import SIGNS
from fowlplay_client.games.duel.lessons import HITS_TO_LAND, lesson
from fowlplay_server.duel import Game
from fowlplay_server.duel.coach.analysis import hint
from fowlplay_server.duel.computer import choose

TURNS_IN_A_MINUTE = 12  # at five seconds to read a lesson and press its key


def state_of(game):
    chickens = [game.chicken_state(seat, "Hen") for seat in (0, 1)]
    return DuelState(
        phase="playing", ply=game.ply, turn=0, chickens=chickens, legal=[], clocks=None, result=None
    )


@pytest.mark.long
@pytest.mark.parametrize("seed", range(8))
def test_following_the_guide_lands_a_hit_within_a_minute_and_ends_ahead(seed):
    game = Game(rules="fuse")
    mine, rival = game.chickens
    while rival.hits_taken < HITS_TO_LAND and not game.result:
        assert rival.hits_taken or game.ply < 2 * TURNS_IN_A_MINUTE
        advised, hits, hp = hint(game.save()).action, rival.hits_taken, mine.hp
        words = lesson(state_of(game), 0, advised, SIGNS)
        game.play(advised)
        assert (rival.hits_taken > hits) == ("Fire, and" in words or "Shoot first" in words)
        assert (mine.hp < hp) == ("costs 1 HP" in words)
        assert rival.hits_taken or mine.hp == hp
        if not game.result:
            game.play(choose(game.save(), "easy", 1000 * seed + game.ply))
    assert mine.hp > rival.hp
